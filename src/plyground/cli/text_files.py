"""Opens a text file that a user names."""

import sys
from pathlib import Path
from typing import TextIO


def open_text(path: Path) -> TextIO:
    """The file, or standard input for `-`, as UTF-8 with or without a byte order mark."""
    is_standard_input = str(path) == "-"
    source = sys.stdin.fileno() if is_standard_input else path
    return open(source, encoding="utf-8-sig", errors="replace", closefd=not is_standard_input)
