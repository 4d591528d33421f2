"""`plyground export`."""

import shlex
from pathlib import Path
from typing import Annotated, Final

import typer

from plyground.cli import options

_MEGABYTE: Final = 10**6


def export(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new folder, or that of an earlier export.")
    ],
    rules: Annotated[
        list[str] | None, typer.Argument(metavar="[RULES.py]...", help="Your own games.")
    ] = None,
    only: Annotated[bool, typer.Option("--only", help="Leave out the shipped games.")] = False,
    as_json: options.Json = False,
) -> None:
    """Write an app that installs on a phone and needs no server."""
    from plyground import InputError
    from plyground.catalog.user_files import names_a_file
    from plyground.cli.progress import progress
    from plyground.export.contents import Contents
    from plyground.export.site import Export
    from plyground.play.model.registry import by_name

    if names_a_file(str(folder)):
        raise InputError(f"name the folder first, as in `plyground export app {folder}`")
    work = Export(folder.expanduser(), Contents(by_name(rules or ()), shipped=not only))
    with progress("Compiling for phones", work.steps) as advance:
        size = work.write(advance)
    if as_json:
        options.print_json({"folder": str(folder), "bytes": size})
    else:
        command = f"python3 -m http.server --bind 127.0.0.1 --directory {shlex.quote(str(folder))}"
        print(f"The app is in {folder} ({size / _MEGABYTE:.1f} MB). Any HTTPS host can serve it.")
        print(f"To try it here: {command}")
