"""How much a request may ask for."""

from typing import Final

THINK_SECONDS: Final = (0.05, 30)
PACE_SECONDS: Final = (0, 10)
CLOCK_SECONDS: Final = (1, 86_400)
INCREMENT_SECONDS: Final = (0, 3_600)
ANALYSIS_SECONDS: Final = 30
READING_SECONDS: Final = 20
TREE_DEPTH: Final = 4
REVIEW_DEPTH: Final = 4
UPLOAD_BYTES: Final = 2_000_000
NAME_CHARACTERS: Final = 40
TEXT_CHARACTERS: Final = 10_000
RECORD_CHARACTERS: Final = 100_000
LISTED_PROBLEMS: Final = 10
LARGEST_COUNT: Final = 10**15  # which JavaScript holds exactly

FOR_THE_PAGE: Final = {
    "think_seconds": THINK_SECONDS,
    "pace_seconds": PACE_SECONDS,
    "upload_bytes": UPLOAD_BYTES,
    "name_characters": NAME_CHARACTERS,
    "tree_depth": TREE_DEPTH,
}
