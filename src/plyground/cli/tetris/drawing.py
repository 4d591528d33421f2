"""The well and the pieces in a terminal's colours. A cell is two characters wide."""

from typing import Final

from rich.text import Text

from plyground.games.tetris.notation import EMPTY, FULL
from plyground.games.tetris.pieces import NAMES, NO_PIECE, PIECE_CELLS, ROTATIONS
from plyground.play.tetris.session import TetrisSession

_COLOURS: Final = {
    "I": "#35c4dc",
    "O": "#f0c93b",
    "T": "#b070e0",
    "S": "#62c554",
    "Z": "#ec5560",
    "J": "#5080ec",
    "L": "#f0923b",
    FULL: "#8a8f98",
}
_FAINT: Final = "#4a4f58"
_ALARM: Final = "#ff3030"
_BLOCK: Final = "██"
_PIECE_ROWS: Final = 2


def well(session: TetrisSession) -> Text:
    """The stack, with the outline of the piece in hand, or of the one that ended the game."""
    state, ending = session.game.state, session.ending
    outline = ending.cells if ending else session.ghost
    is_fatal = any(row >= state.GRID.HEIGHT for _, row in outline)
    # A piece that lies wholly above the well still has to show where it is.
    outline = frozenset((x, min(y, state.GRID.HEIGHT - 1)) for x, y in outline)
    lines = []
    for y, row in enumerate(session.painting.rows):
        lines.append(line := Text())
        for x, mark in enumerate(row):
            if (x, y) in outline:
                line.append("[]", f"bold {_ALARM if is_fatal else _COLOURS[NAMES[state.piece]]}")
            elif mark == EMPTY:
                line.append(" ·", _FAINT)
            else:
                line.append(_BLOCK, _COLOURS[mark])
    return Text("\n").join(reversed(lines))


def piece(number: int) -> Text:
    """A piece as it appears."""
    if number == NO_PIECE:
        return Text()
    rows = (
        "".join(_BLOCK if (x, y) in ROTATIONS[number][0] else "  " for x in range(PIECE_CELLS))
        for y in reversed(range(_PIECE_ROWS))
    )
    return Text("\n".join(rows), _COLOURS[NAMES[number]])
