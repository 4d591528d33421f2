"""The simplest host: it runs each task at once, on the caller's thread."""

from plyground.play.app import App, Control, MemoryStore, Request, Task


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

    def let_the_ai_move(self, game):
        while due := self.app.due(game["id"]):
            *_, last = due.task.run(Control(0.01))
            self.app.complete(game["id"], due.key, last)
        return self.get(game)
