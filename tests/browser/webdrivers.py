"""Debian's own Firefox and WebKitGTK, which Playwright cannot drive.

Firefox speaks WebDriver BiDi itself, and WebKitGTK comes with a driver for classic WebDriver.
"""

import contextlib
import itertools
import json
import os
import shutil
import signal
import socket
import subprocess
from http.client import HTTPConnection

import pytest
from websockets.sync.client import connect

from tests.web.browsing import PATIENCE, eventually

HOST = "127.0.0.1"
WIDTH, HEIGHT = 1100, 700
# With no names to look up, Firefox cannot call home. Without animation, no move is waited for.
FIREFOX_SETTINGS = """
user_pref("network.dns.disabled", true);
user_pref("ui.prefersReducedMotion", 1);
"""
GTK_SETTINGS = "[Settings]\ngtk-enable-animations = false\n"


def _program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on the PATH")


def _free_port():
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


@contextlib.contextmanager
def _running(command, home, port):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    environment = os.environ | {"HOME": str(home)}
    with subprocess.Popen(command, env=environment, process_group=0, **quiet) as process:
        try:
            eventually(lambda: _is_listening(port))
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def _mouse_click(x, y):
    steps = [
        {"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0},
        {"type": "pointerDown", "button": 0},
        {"type": "pointerUp", "button": 0},
    ]
    return [{"type": "pointer", "id": "mouse", "actions": steps}]


class Firefox:
    def __init__(self, link):
        self._link, self._ids = link, itertools.count()
        self._send("session.new", capabilities={})
        self._page = {"context": self._send("browsingContext.create", type="tab")["context"]}
        size = {"width": WIDTH, "height": HEIGHT}
        self._send("browsingContext.setViewport", **self._page, viewport=size)

    def _send(self, method, **params):
        number = next(self._ids)
        self._link.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._link.recv(PATIENCE))).get("id") != number:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self._send("browsingContext.navigate", **self._page, url=url, wait="complete")

    def evaluate(self, expression):
        text = f"JSON.stringify(({expression}) ?? null)"
        reply = self._send(
            "script.evaluate", expression=text, target=self._page, awaitPromise=False
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def click(self, x, y):
        self._send("input.performActions", **self._page, actions=_mouse_click(x, y))


class WebKit:
    def __init__(self, port):
        self._port, self._path = port, "/session"
        self._path += "/" + self._send("", capabilities={})["sessionId"]
        self._send("/window/rect", width=WIDTH, height=HEIGHT)

    def _send(self, path, **params):
        with contextlib.closing(HTTPConnection(HOST, self._port, timeout=PATIENCE)) as connection:
            connection.request("POST", self._path + path, json.dumps(params))
            response = connection.getresponse()
            reply = json.loads(response.read())
        assert response.status == 200, reply
        return reply["value"]

    def open(self, url):
        self._send("/url", url=url)

    def evaluate(self, expression):
        return self._send("/execute/sync", script=f"return ({expression})", args=[])

    def click(self, x, y):
        self._send("/actions", actions=_mouse_click(x, y))


@contextlib.contextmanager
def firefox(folder):
    port = _free_port()
    (folder / "user.js").write_text(FIREFOX_SETTINGS)
    options = ["--headless", "--profile", folder, "--remote-debugging-port", str(port)]
    with (
        _running([_program("firefox-esr"), *options], folder, port),
        connect(f"ws://{HOST}:{port}/session", proxy=None, open_timeout=PATIENCE) as link,
    ):
        yield Firefox(link)


@contextlib.contextmanager
def webkit(folder):
    port = _free_port()
    (settings := folder / ".config" / "gtk-3.0").mkdir(parents=True)
    (settings / "settings.ini").write_text(GTK_SETTINGS)
    screen = [_program("xvfb-run"), "-a", "-s", f"-screen 0 {WIDTH}x{HEIGHT}x24"]
    with _running([*screen, _program("WebKitWebDriver"), f"--port={port}"], folder, port):
        yield WebKit(port)
