"""A client that keeps its cookie, as a browser does."""

import http.client
import json
import secrets
import socket
import time
from urllib.parse import urlencode

from websockets.sync.client import connect

PATIENCE = 120
# Twenty random plies, so that no opening book spares the engine its thinking.
MIDGAME = "f5 f6 e6 f4 g6 d7 c3 c5 d3 g4 c6 c4 e8 g7 f3 c7 h4 b2 g5 h3"


class Browser:
    """It talks to this machine alone, whatever name it gives as the host."""

    def __init__(self, port, host=None, tls=None):
        self.port, self.host, self.tls = port, host or f"127.0.0.1:{port}", tls
        self.headers = {"Cookie": f"plyground={secrets.token_hex(16)}"}

    def _socket(self):
        return socket.create_connection(("127.0.0.1", self.port), PATIENCE)

    def send(self, method, path, body=None, **headers):
        """The response, with its `body` read."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        connection.sock = self._socket()
        if self.tls:
            name = self.host.partition(":")[0]
            connection.sock = self.tls.wrap_socket(connection.sock, server_hostname=name)
        try:
            connection.request(method, path, body, {"Host": self.host} | self.headers | headers)
            response = connection.getresponse()
            response.body = response.read()
            return response
        finally:
            connection.close()

    def get(self, path, **params):
        return json.loads(self.send("GET", f"{path}?{urlencode(params)}").body)

    def post(self, path, **params):
        return json.loads(self.send("POST", path, json.dumps(params)).body)

    def start(self, game="reversi", seats=("human", "human"), **params):
        return self.post("/api/games", game=game, seats=seats, **params)

    def show(self, game):
        return self.get(f"/api/games/{game['id']}")

    def do(self, game, what, **params):
        return self.post(f"/api/games/{game['id']}/{what}", step=game["step"], **params)

    def watch(self, game, what="live", **headers):
        return connect(
            f"{'wss' if self.tls else 'ws'}://{self.host}/api/games/{game['id']}/{what}",
            sock=self._socket(),
            ssl=self.tls,
            additional_headers=self.headers | headers,
            open_timeout=PATIENCE,
            max_queue=None,
        )


def first(stream, condition=lambda message: True):
    """The stream's next message that meets the condition."""
    while not condition(message := json.loads(stream.recv(PATIENCE))):
        assert "error" not in message, message
    return message


def at_ply(stream, ply):
    return first(stream, lambda game: game.get("ply") == ply)


def eventually(probe):
    """The probe's first true result."""
    deadline = time.monotonic() + PATIENCE
    while not (result := probe()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result
