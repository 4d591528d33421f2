"""`plyground check`."""

import sys
import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Final

import typer

import plyground
from plyground.cli import options

if TYPE_CHECKING:
    from plyground.checking.rules import Finding, Report

_LONGEST_MOVES: Final = 400
_MICROSECONDS: Final = 1e6


def check(
    game: options.Game,
    games: Annotated[int, typer.Option(metavar="N", help="How many random games.")] = 200,
    time: Annotated[float, typer.Option(metavar="SECONDS", help="Stop sooner, after this.")] = 10,
    seed: Annotated[int, typer.Option(metavar="N", help="For other games.")] = 0,
    position: options.Position = None,
    moves: options.Moves = "",
    as_json: options.Json = False,
    no_compile: options.NoCompile = False,
) -> None:
    """Test your rules on random games.

    Each broken promise is shown with its line and the moves that lead to it. The status is then 1.
    """
    from plyground.checking.rules import check_rules
    from plyground.play.wording import count

    board = plyground.new_game(game, position=position, moves=moves)
    with options.compiling(no_compile):
        report = check_rules(board, games=games, seconds=time, seed=seed)
    if as_json:
        findings = [finding._asdict() for finding in report.findings]
        timings = [
            each._asdict() | {"helper": each.helper and each.helper._asdict()}
            for each in report.timings
        ]
        options.print_json(report._asdict() | {"findings": findings, "timings": timings})
    else:
        for finding in report.findings:
            print(_described(finding), end="\n\n")
        played = count(report.games, "random game", "random games")
        print(f"{type(board.state).__name__}: {played}, {count(report.states, 'state', 'states')}.")
        if not report.findings:
            print(*_remarks(report), sep="\n")
    if report.findings:
        sys.stdout.flush()
        broken = count(len(report.findings), "broken promise", "broken promises")
        print(f"plyground: {broken}", file=sys.stderr)
        raise typer.Exit(1)


def _remarks(report: "Report") -> Iterator[str]:
    if len(report.obstacles) > 1:
        yield f"It runs as plain Python, which is much slower, for {len(report.obstacles)} reasons:"
        yield from (f"  {obstacle}." for obstacle in report.obstacles)
    elif report.plain_because:
        yield f"It runs as plain Python, which is much slower: {report.plain_because}."
    else:
        yield "It compiles, and compiled it agrees with plain Python."
    yield from _timings(report)
    yield from (f"{remark}." for remark in report.remarks)
    if report.ended:
        yield "No promise is broken."
    else:
        yield "No game reached its end, so `utility` is untested; try a longer --time."


def _timings(report: "Report") -> Iterator[str]:
    if report.timings:
        yield "One call of each method takes:"
    total = sum(timing.seconds for timing in report.timings)
    width = max((len(timing.method) for timing in report.timings), default=0)
    for method, seconds, helper in report.timings:
        line = f"  {method:{width}} {seconds * _MICROSECONDS:10,.3f} µs {seconds / total:4.0%}"
        if helper:
            line += f", mostly in {helper.calls:,.0f} × `{helper.name}` ({helper.place})"  # noqa: RUF001
        yield line


def _described(finding: "Finding") -> str:
    lines = [f"{finding.place}: {finding.problem}." if finding.place else f"{finding.problem}."]
    lines += [f"  {finding.detail.rstrip('.')}."] if finding.detail else []
    lines.append(f"  State: {finding.state}")
    if finding.moves:
        moves = textwrap.shorten(" ".join(finding.moves), _LONGEST_MOVES, placeholder=" …")
        lines.append(f'  Reach it with --moves "{moves}"')
    return "\n".join(lines)
