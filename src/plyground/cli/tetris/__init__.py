"""`plyground play tetris`."""

import logging
import sys

from plyground import jobs
from plyground.arena.solo import UNCAPPED
from plyground.catalog.players import for_board
from plyground.cli.tetris import plain
from plyground.game import Board, InputError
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
            plain.play(session, limit, as_json=as_json)
        else:
            from plyground.cli.tetris.screen import show

            show(session, name)
            print(plain.summary(session))
    finally:
        if is_saved or plays:
            session.write_moves()
            if session.game.pieces > RECORDED_PIECES:
                log.warning("The saved game holds the first %s pieces.", f"{RECORDED_PIECES:,}")
