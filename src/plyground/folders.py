"""Where Plyground keeps things for the user."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path


def cache_folder() -> Path:
    """For what can be made again in seconds: `PLYGROUND_CACHE`, or the system's place."""
    return Path(os.environ.get("PLYGROUND_CACHE") or user_cache_path("plyground"))


def data_folder() -> Path:
    """For what the user would miss: `PLYGROUND_DATA`, or the system's place."""
    return Path(os.environ.get("PLYGROUND_DATA") or user_data_path("plyground"))
