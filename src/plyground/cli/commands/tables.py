"""`plyground tables`."""

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

import plyground
from plyground.cli import options

if TYPE_CHECKING:
    from plyground.search.tablebase.contract import Table
    from plyground.search.tablebase.store import TablebaseStore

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
    store = _open(game, threads)
    wanted = store.endings.table(name)
    if not as_json:
        print(_HEADER, flush=True)
    for table in store.endings.with_needs(wanted):
        started = time.perf_counter()
        if table.name not in store.built:
            _build(store, table)
        _show(store, table, as_json, seconds=time.perf_counter() - started)


@tables.command("list")
def list_tables(game: Game, as_json: options.Json = False) -> None:
    """Show what each table holds, or what it would cost."""
    store = _open(game, None)
    if not as_json:
        print(f"In {store.folder}\n{_HEADER}")
    for table in store.endings.tables:
        _show(store, table, as_json)


@tables.command()
def check(game: Game, threads: Threads = None, as_json: options.Json = False) -> None:
    """Test each file's checksum, and prove every entry from the rules."""
    store = _open(game, threads)
    faults = dict(store.damaged)
    present = [table for table in store.endings.tables if table.name in {*store.built, *faults}]
    if not present:
        raise plyground.InputError(f"there is no finished table to check in {store.folder}")
    for table in present:
        if table.name not in faults and (fault := _disprove(store, table)):
            faults[table.name] = fault
        fault = faults.get(table.name)
        if as_json:
            options.print_json({"table": table.name, "sound": not fault, "fault": fault})
        else:
            print(f"{table.name}  {fault or 'sound'}", flush=True)
    if faults:
        remedy = f"`plyground tables build {game} {present[-1].name}`"
        raise plyground.InputError(f"not sound: {', '.join(faults)}; {remedy} repairs that")


def _open(game: str, threads: int | None) -> "TablebaseStore":
    from plyground.search.tablebase.contract import endings_of
    from plyground.search.tablebase.store import TablebaseStore

    return TablebaseStore(endings_of(plyground.new_game(game).state), threads)


def _build(store: "TablebaseStore", table: "Table") -> None:
    from plyground.cli.progress import progress
    from plyground.search.tablebase.builder import Stage

    stages = [Stage()]
    with progress(f"Building {table.name}", 1, lambda: stages[-1].describe(table.slots)):
        store.build(table, stages.append)


def _disprove(store: "TablebaseStore", table: "Table") -> str | None:
    from plyground.cli.progress import progress

    if missing := store.missing(table):
        return f"it cannot be proved without {missing[0].name}"
    with progress(f"Checking {table.name}", len(table.slots)) as advance:
        wrong = store.count_wrong(table, advance)
    if not wrong:
        return None
    store.set_aside(table)
    return f"wrong entries: {wrong:,}"


def _show(store: "TablebaseStore", table: "Table", as_json: bool, **more: float) -> None:
    for record in _records(store, table):
        if as_json:
            options.print_json(record | more)
        elif record["status"] == "built":
            counts = ("-" if record[key] is None else f"{record[key]:,}" for key in _COUNTS)
            row = f"{record['table']:5}" + "".join(f"{each:>13}" for each in counts)
            print(row + _CURSED * record["may_be_cursed"], flush=True)
        else:
            print(f"{record['table']:5}  {record['status']}: {record['cost']}")


def _records(store: "TablebaseStore", table: "Table") -> Iterator[dict[str, Any]]:
    from plyground.game import traits
    from plyground.search.tablebase.store import cost_of

    if table.name in store.built:
        limit = traits(store.endings.numbering.state_at(table.slots.start)).quiet_plies
        for name, slots in table.parts.items():
            census = store.census(slots)
            is_long = 0 < limit < (census.longest_win or 0)
            yield {"table": name, "status": "built", **census._asdict(), "may_be_cursed": is_long}
        return
    status = "unfinished" if table.name in store.unfinished else "missing"
    yield {
        "table": table.name,
        "status": "damaged" if table.name in store.damaged else status,
        "cost": cost_of(sum(len(each.slots) for each in store.missing(table))),
    }
