"""`plyground tables`."""

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

import plyground
from plyground.cli import options

if TYPE_CHECKING:
    from plyground.search.retrograde import Shelf, Table

tables = typer.Typer(help="Build, list and check endgame tables.", rich_markup_mode=None)

Game = Annotated[str, typer.Argument(metavar="GAME", help="A game with tables, such as morris.")]
Threads = Annotated[int | None, typer.Option(metavar="N", help="How many work. [one a core]")]

_COUNTS = ("positions", "won", "drawn", "lost", "longest_win")
_HEADER = "table" + "".join(f"{name.replace('_', ' '):>13}" for name in _COUNTS)
_CURSED = "  (the longest wins may outlast the rule of quiet plies)"


@tables.command()
def build(
    game: Game,
    name: Annotated[str, typer.Argument(metavar="TABLE", help="Such as 4v4.")],
    threads: Threads = None,
    as_json: options.Json = False,
) -> None:
    """Build a table and the smaller ones that it needs. After Ctrl-C, it resumes."""
    shelf = _open(game, threads)
    wanted = shelf.endings.table(name)
    if not as_json:
        print(_HEADER, flush=True)
    for table in shelf.endings.with_needs(wanted):
        started = time.perf_counter()
        if table.name not in shelf.built:
            _build(shelf, table)
        _show(shelf, table, as_json, seconds=time.perf_counter() - started)


@tables.command("list")
def list_tables(game: Game, as_json: options.Json = False) -> None:
    """Show what each table holds, or what it would cost."""
    shelf = _open(game, None)
    if not as_json:
        print(f"In {shelf.folder}\n{_HEADER}")
    for table in shelf.endings.tables:
        _show(shelf, table, as_json)


@tables.command()
def check(game: Game, threads: Threads = None, as_json: options.Json = False) -> None:
    """Test each file's checksum, and prove every entry from the rules."""
    shelf = _open(game, threads)
    faults = dict(shelf.damaged)
    present = [table for table in shelf.endings.tables if table.name in {*shelf.built, *faults}]
    if not present:
        raise plyground.InputError(f"there is no finished table to check in {shelf.folder}")
    for table in present:
        if table.name not in faults and (fault := _disprove(shelf, table)):
            faults[table.name] = fault
        fault = faults.get(table.name)
        if as_json:
            options.print_json({"table": table.name, "sound": not fault, "fault": fault})
        else:
            print(f"{table.name}  {fault or 'sound'}", flush=True)
    if faults:
        remedy = f"`plyground tables build {game} {present[-1].name}`"
        raise plyground.InputError(f"not sound: {', '.join(faults)}; {remedy} repairs that")


def _open(game: str, threads: int | None) -> "Shelf":
    from plyground.search.retrograde import Shelf, endings_of

    return Shelf(endings_of(plyground.new_game(game).state), threads)


def _build(shelf: "Shelf", table: "Table") -> None:
    from plyground.cli.progress import progress
    from plyground.search.retrograde.builder import Stage

    stages = [Stage()]
    with progress(f"Building {table.name}", 1, lambda: stages[-1].describe(table.slots)):
        shelf.build(table, stages.append)


def _disprove(shelf: "Shelf", table: "Table") -> str | None:
    from plyground.cli.progress import progress

    if missing := shelf.missing(table):
        return f"it cannot be proved without {missing[0].name}"
    with progress(f"Checking {table.name}", len(table.slots)) as advance:
        wrong = shelf.count_wrong(table, advance)
    if not wrong:
        return None
    shelf.set_aside(table)
    return f"wrong entries: {wrong:,}"


def _show(shelf: "Shelf", table: "Table", as_json: bool, **more: float) -> None:
    for record in _records(shelf, table):
        if as_json:
            options.print_json(record | more)
        elif record["status"] == "built":
            counts = ("-" if record[key] is None else f"{record[key]:,}" for key in _COUNTS)
            row = f"{record['table']:5}" + "".join(f"{each:>13}" for each in counts)
            print(row + _CURSED * record["may_be_cursed"], flush=True)
        else:
            print(f"{record['table']:5}  {record['status']}: {record['cost']}")


def _records(shelf: "Shelf", table: "Table") -> Iterator[dict[str, Any]]:
    from plyground.game import traits
    from plyground.search.retrograde.shelf import cost_of

    if table.name in shelf.built:
        limit = traits(shelf.endings.numbering.state_at(table.slots.start)).quiet_plies
        for name, slots in table.parts.items():
            census = shelf.census(slots)
            is_long = 0 < limit < (census.longest_win or 0)
            yield {"table": name, "status": "built", **census._asdict(), "may_be_cursed": is_long}
        return
    status = "unfinished" if table.name in shelf.unfinished else "missing"
    yield {
        "table": table.name,
        "status": "damaged" if table.name in shelf.damaged else status,
        "cost": cost_of(sum(len(each.slots) for each in shelf.missing(table))),
    }
