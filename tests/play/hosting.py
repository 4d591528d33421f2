"""The simplest host: it runs each task at once, on the caller's thread."""

import json

import pytest

from plyground.play.app import ApiError, App, Control, MemoryStore, Request, Task


class WallClock:
    """It stands still until a test moves it."""

    now = 1_000_000.0

    def __call__(self):
        return self.now


def refused(status, words, action, *arguments, **params):
    with pytest.raises(ApiError, match=words) as caught:
        action(*arguments, **params)
    assert caught.value.status == status


def moves_of(game):
    return " ".join(each["move"] for each in game["moves"])


def restarted(store):
    """The store as a new process finds it."""
    return MemoryStore(json.loads(json.dumps(store.rows)))


class Visitor:
    def __init__(self, app=None, name="ann"):
        self.app, self.name = app or App(MemoryStore()), name

    def other(self, name):
        return Visitor(self.app, name)

    def ask(self, method, path, **params):
        reply = self.app.handle(Request(method, f"api/{path}", params, self.name))
        return list(reply.run(Control()))[-1] if isinstance(reply, Task) else reply

    def start(self, game="reversi", seats=("human", "human"), **params):
        return self.ask("POST", "games", game=game, seats=list(seats), **params)

    def get(self, game, what="", **params):
        return self.ask("GET", f"games/{game['id']}/{what}", **params)

    def do(self, game, what, **params):
        return self.ask("POST", f"games/{game['id']}/{what}", **{"step": game["step"]} | params)

    def play(self, game, moves):
        for move in moves.split():
            game = self.do(game, "move", move=move)
        return game

    def saved_and_loaded(self, game, kind="json", **params):
        """As on the first screen, where nothing but the file says what it holds."""
        found = self.ask("POST", "files", **self.get(game, "file", format=kind))
        return self.ask("POST", "games", record=found["record"], **params)

    def listed(self):
        return {line["id"]: line for line in self.ask("GET", "games")["games"]}

    def let_the_ai_move(self, game):
        while due := self.app.due(game["id"]):
            *_, last = due.task.run(Control(0.01))
            self.app.complete(game["id"], due.key, last)
        return self.get(game)
