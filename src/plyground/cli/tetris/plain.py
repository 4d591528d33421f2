"""Tetris as lines of text or of JSON, for a pipe."""

import sys
from collections.abc import Iterator

from plyground.cli.options import print_json
from plyground.game import InputError
from plyground.games.tetris.events import Ended, Event, Placed
from plyground.play.tetris.session import TetrisSession


def play(session: TetrisSession, pieces: int, *, as_json: bool) -> None:
    """Show each of up to so many pieces. A person types a move, `hint` or `quit` on each line."""
    game, goal = session.game, session.game.pieces + pieces
    turns = _typed_turns(session) if session.plays else iter(session.drop, None)
    if not as_json:
        print(game.state, flush=True)
    while game.pieces < goal and not game.state.over and (events := next(turns, None)):
        (move,) = (event.move for event in events if isinstance(event, Placed | Ended))
        if as_json:
            print_json({"move": move, **_facts(session)})
        else:
            print(f"\n{game.pieces}. {move}\n{game.state}", flush=True)
    if as_json:
        print_json({**_facts(session), "seed": session.seed})
    else:
        print(f"\n{summary(session)}")


def summary(session: TetrisSession) -> str:
    """How the game stands."""
    game = session.game
    verdict = "Game over" if game.state.over else "Stopped"
    return f"{verdict}. Lines: {game.state.lines:,}. Pieces: {game.pieces:,}. Seed: {session.seed}."


def _facts(session: TetrisSession) -> dict[str, object]:
    state = session.game.state
    return {
        "pieces": session.game.pieces,
        "lines": state.lines,
        "over": bool(state.over),
        "position": state.position_text(),
    }


def _typed_turns(session: TetrisSession) -> Iterator[list[Event]]:
    for word in (word for line in sys.stdin for word in line.lstrip("\ufeff").split()):
        if word.lower() == "quit":
            return
        if word.lower() == "hint":
            print(f"Hint: {session.hint()}", file=sys.stderr)
            continue
        try:
            yield session.place(word)
        except InputError as error:
            print(f"plyground: {error}", file=sys.stderr)
