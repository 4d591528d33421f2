"""A progress bar on standard error, for work that takes a while."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Final

_BAR_WIDTH: Final = 12


@contextlib.contextmanager
def progress(
    title: str, total: int, detail: Callable[[], str] = str
) -> Iterator[Callable[..., None]]:
    """Gives `advance(steps=1)`. `detail` is asked several times a second, from another thread."""
    if not sys.stderr.isatty():
        yield lambda steps=1: None
        return

    from rich import progress as bars
    from rich.console import Console
    from rich.text import Text

    class Detail(bars.ProgressColumn):
        def render(self, task: bars.Task) -> Text:
            return Text(detail(), no_wrap=True, overflow="ellipsis")

    counted = [bars.BarColumn(_BAR_WIDTH), bars.MofNCompleteColumn()] if total > 1 else []
    with bars.Progress(
        bars.SpinnerColumn(),
        title,
        *counted,
        bars.TimeElapsedColumn(),
        Detail(),
        console=Console(stderr=True),
        transient=True,
        # Results go above the bar on a terminal, and stay on standard output in a pipe.
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(title, total=total)
        yield lambda steps=1: bar.advance(task, steps)
