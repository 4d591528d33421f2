"""`plyground serve`."""

import threading
import webbrowser
from typing import Annotated

import typer


def serve(
    rules: Annotated[
        list[str] | None,
        typer.Argument(metavar="[RULES.py]...", help="Your own games, or a folder of them."),
    ] = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other devices in.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="By default 8642, or the next free one."),
    ] = None,
    database: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            envvar="PLYGROUND_DATABASE",
            help="sqlite:///FILE or postgresql://…; by default a file in your data folder.",
        ),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name that the site answers to. May be repeated."),
    ] = None,
    max_games: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="The most that the database keeps. [1,000,000]"),
    ] = None,
    open_browser: Annotated[bool, typer.Option("--open", help="Open the browser.")] = False,
) -> None:
    """Serve the browser app. `plyground` alone does this, and opens the browser."""
    from plyground.web import listening

    with listening.listen(host, port) as listener:
        from plyground.play.model.registry import by_name
        from plyground.web.database import open_database

        games, store = by_name(rules or ()), open_database(database)
        url = listening.url_of(listener)
        if open_browser:
            # The browser starts while we do, and its request waits at the socket.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        from plyground.web.limits import GAMES
        from plyground.web.site import new_site, run

        names = [host, *listening.local_names(listener), *(allow_host or ())]
        site = new_site(store, games, names, max_games or GAMES)
        others = (f"Other devices: {each}" for each in listening.urls_for_other_devices(listener))
        print(f"Plyground is at {url} (Ctrl-C stops it)", *others, sep="\n", flush=True)
        run(site, listener)
