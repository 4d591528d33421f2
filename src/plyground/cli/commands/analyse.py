"""`plyground analyse`."""

import dataclasses
from typing import TYPE_CHECKING, Annotated

import typer

import plyground
from plyground.cli import game_options, options

if TYPE_CHECKING:
    from plyground import Analysis


def analyse(
    game: options.Game,
    *,
    start: game_options.Start,
    player: Annotated[
        str | None,
        typer.Option(metavar="PLAYER", help='Who searches, such as "classic,depth=4". [engine]'),
    ] = None,
    time: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Think this long. [1]")
    ] = None,
    depth: Annotated[int | None, typer.Option(metavar="PLIES", help="Search this deep.")] = None,
    nodes: Annotated[int | None, typer.Option(metavar="N", help="Search this many nodes.")] = None,
    threads: options.Threads = None,
    every_move: Annotated[bool, typer.Option("--all", help="Score every legal move.")] = False,
    as_json: options.Json = False,
    no_compile: options.NoCompile = False,
) -> None:
    """Find the best move, showing each deeper result.

    Scores are for the side to move.
    """
    from plyground.explorer.openings import opening_name

    board = start.board(game)
    report = (_JsonLines if as_json else _Table)(every_move, opening_name(board))
    with options.compiling(no_compile):
        results = plyground.analysis(
            board,
            time=time,
            depth=depth,
            nodes=nodes,
            threads=threads,
            player=player,
            every_move=every_move,
        )
        result = None
        try:
            for result in results:
                report.add(result)
        except KeyboardInterrupt as interruption:
            # Between two depths no search is running, and the last result stands.
            if isinstance(interruption, plyground.SearchInterrupted):
                report.add(result := interruption.analysis)
            if result:
                report.close(result)
            raise
    assert result is not None
    report.close(result)


class _JsonLines:
    def __init__(self, every_move: bool, opening: str | None) -> None:
        self._every_move, self._opening = every_move, opening

    def add(self, result: "Analysis") -> None:
        record = dataclasses.asdict(result)
        if not self._every_move:
            del record["moves"]
        options.print_json(record | ({"opening": self._opening} if self._opening else {}))

    def close(self, result: "Analysis") -> None:
        """The last line already is the result."""


class _Table:
    def __init__(self, every_move: bool, opening: str | None) -> None:
        self._every_move, self._opening, self._has_header = every_move, opening, False

    def add(self, result: "Analysis") -> None:
        from plyground.play.wording import describe_score

        if not self._has_header:
            self._has_header = True
            if self._opening:
                print(f"Opening: {self._opening}")
            print(f"{'depth':>5} {'score':>12} {'nodes':>14} {'seconds':>8}  line")
        figures = f"{result.depth:5} {describe_score(result):>12} {result.nodes:14,}"
        print(f"{figures} {result.seconds:8.3f} ", *result.line, flush=True)

    def close(self, result: "Analysis") -> None:
        from plyground.play.wording import describe_score

        print()
        if self._every_move:
            for move in result.moves:
                print(f"{move.move!s:>5} {describe_score(move):>12} ", *move.line)
            print()
        print(f"Best move: {result.best} ({describe_score(result)})")
        if result.cursed:
            print("A draw by repetition or quiet plies may come first. `solve` finds out.")
