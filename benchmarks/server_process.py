"""A server in a process of its own, on this machine's loopback."""

import re
import subprocess
import sys
from typing import Self

from plyground.game import InputError


class ServerProcess:
    """`plyground serve` with these options. It is listening once this is made."""

    def __init__(self, database: str, *options: str, port: int = 0) -> None:
        command = ["-m", "plyground", "serve", "--port", str(port), "--database", database]
        self.process = subprocess.Popen(
            [sys.executable, *command, *options], stdout=subprocess.PIPE, text=True
        )
        assert self.process.stdout is not None
        with self.process.stdout as output:
            found = re.search(r"http://\S+:(\d+)/", output.readline())
        if found is None:
            raise InputError(f"the server ended with status {self.process.wait()}")
        self.url, self.port = found[0], int(found[1])

    def kill(self) -> None:
        """As `kill -9`."""
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
