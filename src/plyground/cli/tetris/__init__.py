"""`plyground play tetris`: on a full screen, or as lines of text or JSON for a pipe."""

import logging
import sys
from collections.abc import Iterator

from plyground import jobs
from plyground.arena.solo import UNCAPPED
from plyground.catalog.players import for_board
from plyground.cli.options import print_json
from plyground.game import Board, InputError
from plyground.games.tetris.events import Ended, Event, Placed
from plyground.play.tetris.session import RECORDED_PIECES, TetrisSession
from plyground.players import Human
from plyground.validation import whole

log = logging.getLogger(__name__)


def run(
    board: Board,
    first: str | None,
    second: str | None,
    *,
    seed: int | None,
    as_json: bool,
    dealer: str | None,
    pieces: int | None,
    is_saved: bool,
) -> None:
    """Show a game, and add its moves to the board. After `human`, `second` gives the hints."""
    name = first or "classic"
    player = for_board(name, board)
    if plays := isinstance(player, Human):
        name = second or "engine"
        if isinstance(player := for_board(name, board), Human):
            raise InputError("Tetris has one player; after human, name who gives the hints")
    elif second is not None:
        raise InputError("Tetris has one player; choose the dealer with --dealer")
    limit = UNCAPPED if pieces is None else whole("pieces", pieces, 1, UNCAPPED)
    is_plain = as_json or pieces is not None or not (sys.stdout.isatty() and sys.stdin.isatty())
    dealer, seed = dealer or "uniform", jobs.choose_seed(seed)
    session = TetrisSession(
        board, player, dealer, seed, plays=plays, is_automatic=is_plain and not plays
    )
    try:
        if is_plain:
            _play_in_text(session, limit, as_json=as_json)
        else:
            from plyground.cli.tetris.screen import show

            show(session, name)
            print(_summary(session))
    finally:
        if is_saved or plays:
            session.write_moves()
            if session.game.pieces > RECORDED_PIECES:
                log.warning("The saved game holds the first %s pieces.", f"{RECORDED_PIECES:,}")


def _play_in_text(session: TetrisSession, pieces: int, *, as_json: bool) -> None:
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
        print(f"\n{_summary(session)}")


def _summary(session: TetrisSession) -> str:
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
