"""`plyground check`."""

import sys
import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Final

import typer

import plyground
from plyground.cli import options

if TYPE_CHECKING:
    from plyground.review.rules_check import Finding, Report

_LONGEST_MOVES: Final = 400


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
    from plyground.play.wording import count
    from plyground.review.rules_check import check_rules

    board = plyground.new_game(game, position=position, moves=moves)
    with options.compiling(no_compile):
        report = check_rules(board, games=games, seconds=time, seed=seed)
    if as_json:
        findings = [finding._asdict() for finding in report.findings]
        options.print_json(report._asdict() | {"findings": findings})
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
    if report.plain_because:
        yield f"It runs as plain Python, which is much slower: {report.plain_because}."
    else:
        yield "It compiles, and compiled it agrees with plain Python."
    if report.ended:
        yield "No promise is broken."
    else:
        yield "No game reached its end, so `utility` is untested; try a longer --time."


def _described(finding: "Finding") -> str:
    lines = [f"{finding.place}: {finding.problem}." if finding.place else f"{finding.problem}."]
    lines += [f"  {finding.detail.rstrip('.')}."] if finding.detail else []
    lines.append(f"  State: {finding.state}")
    if finding.moves:
        moves = textwrap.shorten(" ".join(finding.moves), _LONGEST_MOVES, placeholder=" …")
        lines.append(f'  Reach it with --moves "{moves}"')
    return "\n".join(lines)
