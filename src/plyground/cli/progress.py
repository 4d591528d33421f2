"""Progress on standard error, for work that takes a while: a bar, or lines for a log."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Final

_BAR_WIDTH: Final = 12
_SECONDS_BETWEEN_LINES: Final = 60


@contextlib.contextmanager
def progress(
    title: str, total: int, detail: Callable[[], str] = str
) -> Iterator[Callable[..., None]]:
    """Show progress, and give `advance(steps=1)`. Another thread calls `detail` now and then."""
    if not sys.stderr.isatty():
        with _in_lines(title, total, detail) as advance:
            yield advance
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


@contextlib.contextmanager
def _in_lines(title: str, total: int, detail: Callable[[], str]) -> Iterator[Callable[..., None]]:
    done, ended = 0, threading.Event()

    def advance(steps: int = 1) -> None:
        nonlocal done
        done += steps

    def tell() -> None:
        # Nobody may be reading any more, and that should not end the work.
        with contextlib.suppress(OSError):
            while not ended.wait(_SECONDS_BETWEEN_LINES):
                print(f"{title} {done:,}/{total:,}  {detail()}".rstrip(), file=sys.stderr)

    threading.Thread(target=tell, daemon=True).start()
    try:
        yield advance
    finally:
        ended.set()
