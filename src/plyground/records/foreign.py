"""Kinds of file that are not read, by their first bytes, so that an error can name them."""

import re
from typing import Final

_SIGNATURES: Final = {
    rb"\x1f\x8b": "compressed with gzip",
    rb"BZh\d": "compressed with bzip2",
    rb"\xfd7zXZ": "compressed with xz",
    rb"\x28\xb5\x2f\xfd": "compressed with zstd",
    rb"7z\xbc\xaf": "a 7z archive",
    rb"Rar!": "a RAR archive",
    rb"PK\x03\x04": "a zip archive or an Office document",
    rb"\xd0\xcf\x11\xe0": "an Office document",
    rb"%PDF-": "a PDF document",
    rb"\{\\rtf": "an RTF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"SQLite format": "an SQLite database",
    rb"PAR1": "a Parquet table",
    rb"([A-Za-z][^\n,]*\n){2}(\d\d?,\d\d?,\d+\r?\n){4}": "a game in Gomotur's .rec",
    rb"\xffRenLib": "a RenLib library",
    rb"XADE(KOOB|LAVE)": "an opening book or weights of Edax",
    rb"(?i:\s*<(!doctype html|html))": "a web page",
    rb"\s*<(\?xml|svg)(?!(?s:.*)<desc>Othello Game<)": "XML",
}


def name_of_foreign(head: bytes) -> str | None:
    """What a file that starts with these bytes is, if it is of a kind that is not read."""
    return next((name for start, name in _SIGNATURES.items() if re.match(start, head)), None)
