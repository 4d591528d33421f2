"""`plyground serve` in a process of its own, which a test can stop and start again."""

import os
import socket
import subprocess
import sys
import time
from contextlib import closing
from http.client import HTTPConnection

HOST = "127.0.0.1"
START_SECONDS = 120


class Server:
    def __init__(self, folder, *arguments):
        with socket.create_server((HOST, 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://{HOST}:{self.port}/"
        self._command = [sys.executable, "-m", "plyground", "serve", *map(str, arguments)]
        self._environment = os.environ | {"PLYGROUND_DATA": str(folder)}

    def start(self):
        command = [*self._command, "--port", str(self.port)]
        self._process = subprocess.Popen(command, env=self._environment)
        deadline = time.monotonic() + START_SECONDS
        while not self._answers():
            if self._process.poll() is not None or time.monotonic() > deadline:
                self._process.kill()
                raise RuntimeError("the server did not start")
            time.sleep(0.2)

    def stop(self):
        self._process.terminate()
        self._process.wait(START_SECONDS)

    def _answers(self):
        try:
            with closing(HTTPConnection(HOST, self.port, timeout=START_SECONDS)) as connection:
                connection.request("GET", "/healthz")
                return connection.getresponse().status == 200
        except ConnectionError:
            return False

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
