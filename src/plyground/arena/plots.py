"""Pictures of ratings. They need Matplotlib, which is imported only when one is asked for."""

from pathlib import Path
from typing import TYPE_CHECKING, Final

from plyground.arena.ratings import TournamentResult
from plyground.game.errors import InputError, listed
from plyground.players.levels.ladder import LEVEL_NAMES, Ladder
from plyground.writing import new_binary_file

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FORMATS: Final = (".png", ".svg", ".pdf")
INK: Final = "#1f5fa8"

_WIDTH_INCHES: Final = 7.5
_INCHES_PER_ROW: Final = 0.4
_MARGIN_INCHES: Final = 1.3
_DOTS_PER_INCH: Final = 150
_LONGEST_LABEL: Final = 40


def check_plot(path: Path) -> None:
    """Refuse now what would fail only after all the games."""
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"{path}: the name of a plot must end in {listed(FORMATS)}")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}")
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise InputError('a plot needs Matplotlib: in the clone, pip install ".[plots]"') from None


def _new_plot(title: str, rows: int) -> "tuple[Figure, Axes]":
    """Empty axes in the style of all our plots, high enough for so many rows."""
    from matplotlib.figure import Figure

    height = _MARGIN_INCHES + _INCHES_PER_ROW * rows
    figure = Figure((_WIDTH_INCHES, height), dpi=_DOTS_PER_INCH, layout="constrained")
    axes = figure.subplots()
    axes.set_title(title, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.9")
    return figure, axes


def _save(figure: "Figure", path: Path) -> None:
    with new_binary_file(path, overwrite=True) as file:
        figure.savefig(file, format=path.suffix.lower().lstrip("."))


def plot_ratings(result: TournamentResult, path: Path, title: str = "Ratings") -> None:
    """Each player's rating with its 95% interval."""
    check_plot(path)
    standings = result.standings[::-1]
    figure, axes = _new_plot(title, len(standings))
    elos, margins = [each.elo for each in standings], [each.margin for each in standings]
    axes.errorbar(elos, range(len(elos)), xerr=margins, fmt="o", color=INK, capsize=3)
    for row, elo in enumerate(elos):
        axes.annotate(
            f"{round(elo):+}", (elo, row), (0, 6), textcoords="offset points", ha="center"
        )
    labels = [each.name[-_LONGEST_LABEL:] for each in standings]
    axes.set_yticks(range(len(elos)), labels, parse_math=False)
    axes.set_ylim(-0.5, len(elos) - 0.25)
    axes.set_xlabel("Elo, with 95% intervals")
    _save(figure, path)


def plot_ladder(ladder: Ladder, path: Path, title: str = "Levels") -> None:
    """The rating that each number of nodes earns, with the levels marked."""
    check_plot(path)
    figure, axes = _new_plot(title, len(LEVEL_NAMES) + 1)
    axes.semilogx([2**effort for effort in ladder.efforts], ladder.ratings, ".-", color="0.6")
    for level, effort in enumerate(ladder.levels, 1):
        point, label = (2**effort, ladder.rating_of(level)), f"{level} {LEVEL_NAMES[level - 1]}"
        axes.plot(*point, "o", color=INK)
        axes.annotate(label, point, (8, -8), textcoords="offset points")
    axes.margins(x=0.12)
    axes.set(xlabel="Nodes a move", ylabel="Elo above random play")
    _save(figure, path)
