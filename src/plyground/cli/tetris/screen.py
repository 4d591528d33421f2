"""Tetris's full-screen view in the terminal. A cell is two characters wide."""

import asyncio
import contextlib
from collections.abc import Callable
from functools import partial
from typing import ClassVar, Final, NamedTuple

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid, Horizontal, Vertical
from textual.widgets import Button, Static

from plyground.cli import INTERRUPTED
from plyground.games.tetris.notation import EMPTY, FULL
from plyground.games.tetris.pieces import NAMES, NO_PIECE, PIECE_CELLS, ROTATIONS
from plyground.play.tetris.session import FLAT_OUT, TetrisSession
from plyground.records.record import printable

_FRAME_SECONDS: Final = 1 / 30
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


class _Control(NamedTuple):
    label: str
    keys: str
    act: Callable[[TetrisSession], object]


_CONTROLS: Final = {
    "drop": _Control("Drop: Space", "space,enter,down", TetrisSession.drop),
    "auto": _Control("Auto: A", "a,A", TetrisSession.switch_automatic),
    "slower": _Control(
        "Slower: -", "minus,underscore", partial(TetrisSession.change_speed, steps=-1)
    ),
    "faster": _Control(
        "Faster: +", "plus,equals_sign", partial(TetrisSession.change_speed, steps=1)
    ),
    "left": _Control("Left: ←", "left", partial(TetrisSession.steer, columns=-1, quarters=0)),
    "right": _Control("Right: →", "right", partial(TetrisSession.steer, columns=1, quarters=0)),
    "turn": _Control("Turn: ↑", "up,x,X", partial(TetrisSession.steer, columns=0, quarters=1)),
    "hint": _Control("Hint: H", "h,H", TetrisSession.hint),
    "new": _Control("New game: N", "n,N", TetrisSession.restart),
}


class TetrisScreen(App[None]):
    """The Textual app. One task makes all changes to the session, off the thread that draws."""

    CSS_PATH = "screen.tcss"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(each.keys, f"do('{name}')", priority=True) for name, each in _CONTROLS.items()),
        Binding("q,Q,escape", "quit", priority=True),
        Binding("ctrl+c", "interrupt", priority=True),
    ]

    def __init__(self, session: TetrisSession, player_name: str) -> None:
        super().__init__()
        self._session, self._player_name = session, printable(player_name)
        self._commands: asyncio.Queue[Callable[[TetrisSession], object]] = asyncio.Queue()
        self.failure: Exception | None = None

    def compose(self) -> ComposeResult:
        with Horizontal(id="table"):
            yield Static(id="well")
            with Vertical(id="side"):
                with Horizontal(id="pieces"):
                    yield Static(id="piece")
                    yield Static(id="next")
                yield Static(id="figures")
                with Grid(id="controls"):
                    for name, control in _CONTROLS.items():
                        yield Button(control.label, id=name, action=f"app.do('{name}')")
                    yield Button("Quit: Q", id="quit", action="app.quit")

    def on_mount(self) -> None:
        self.query_one("#piece").border_title = "Piece"
        self.query_one("#next").border_title = "Next"
        for button in self.query(Button):
            button.can_focus, button.compact, button.active_effect_duration = False, True, 0
        self._draw()
        self.run_worker(self._play())

    def action_do(self, name: str) -> None:
        """Queue what a key or a button asks for."""
        self._commands.put_nowait(_CONTROLS[name].act)

    def action_interrupt(self) -> None:
        """Leave as any command does on Ctrl-C."""
        self.exit(return_code=INTERRUPTED)

    async def _play(self) -> None:
        while True:
            command = await self._next_command()
            try:
                await asyncio.to_thread(command, self._session)
            # It may be a user's player that failed, and that is told once the terminal is back.
            except Exception as error:
                self.failure = error
                self.exit()
                return
            self._draw()

    async def _next_command(self) -> Callable[[TetrisSession], object]:
        """What was asked for, or else a tick when automatic mode is due."""
        session, timeout = self._session, None
        if session.is_automatic:
            timeout = 0 if session.speed == FLAT_OUT else _FRAME_SECONDS
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                return await self._commands.get()
        return TetrisSession.tick

    def _draw(self) -> None:
        session, state = self._session, self._session.game.state
        well = self.query_one("#well", Static)
        well.update(_drawn_well(session))
        title = "N again ends it" if session.asks_to_restart else "Tetris"
        well.border_title = "Game over" if state.over else title
        well.set_class(bool(state.over), "over")
        self.query_one("#piece", Static).update(_drawn_piece(state.piece), layout=False)
        self.query_one("#next", Static).update(_drawn_piece(state.upcoming), layout=False)
        self.query_one("#figures", Static).update(self._figures(), layout=False)
        self.query_one("#auto", Button).variant = "success" if session.is_automatic else "default"

    def _figures(self) -> Text:
        session = self._session
        rows = {
            "Lines": f"{session.game.state.lines:,}",
            "Pieces": f"{session.game.pieces:,}",
            "Pieces/s": f"{session.pieces_per_second:,.0f}",
            "Speed": "flat out" if session.speed == FLAT_OUT else f"{session.speed:,} a second",
            "Automatic": "on" if session.is_automatic else "off",
            "Hints by" if session.plays else "Player": self._player_name,
            "Dealer": f"{session.dealer.lower()}, seed {session.seed}",
        }
        lines = (Text.assemble((f"{name:<10}", "dim"), value) for name, value in rows.items())
        return Text("\n").join(lines)


def show(session: TetrisSession, player_name: str) -> None:
    """Run the view until the person leaves it."""
    # Compiling prints a notice, which would garble the screen.
    session.warm_up()
    screen = TetrisScreen(session, player_name)
    screen.run()
    if screen.failure:
        raise screen.failure
    if screen.return_code == INTERRUPTED:
        raise KeyboardInterrupt


def _drawn_well(session: TetrisSession) -> Text:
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


def _drawn_piece(number: int) -> Text:
    """A piece as it appears."""
    if number == NO_PIECE:
        return Text()
    rows = (
        "".join(_BLOCK if (x, y) in ROTATIONS[number][0] else "  " for x in range(PIECE_CELLS))
        for y in reversed(range(_PIECE_ROWS))
    )
    return Text("\n".join(rows), _COLOURS[NAMES[number]])
