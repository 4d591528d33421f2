import asyncio
import sqlite3

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from plyground import InputError
from plyground.play.app import ApiError, MemoryStore
from plyground.play.app.application import routes
from plyground.web.database import METADATA, REVISION, open_database
from plyground.web.host import Host
from plyground.web.sql_store import SqlStore

LARGE = {"version": 1, "updated": 0, "text": "x" * 50_000}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "games.sqlite"


def test_the_migrations_give_the_schema():
    with open_database().connect() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == REVISION
        assert compare_metadata(context, METADATA) == []


def test_a_newer_or_damaged_database_is_named_and_kept(path):
    with open_database(f"sqlite:///{path}").begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '99'")
    with pytest.raises(InputError, match="newer Plyground"):
        open_database(f"sqlite:///{path}")
    assert sqlite3.connect(path).execute("SELECT * FROM alembic_version").fetchall() == [("99",)]
    damaged = path.with_name("damaged")
    damaged.write_text("my notes " * 100)
    with pytest.raises(InputError, match="damaged cannot be used: file is not a database"):
        open_database(f"sqlite:///{damaged}")
    assert damaged.read_text() == "my notes " * 100


@pytest.mark.parametrize("new_store", [MemoryStore, lambda: SqlStore(open_database())])
def test_a_store_takes_only_the_next_version(new_store):
    store = new_store()

    def save(key, version, *holders):
        return store.save(key, {"version": version, "updated": version, "text": "'\0é"}, holders)

    assert [save("a", version, "ann") for version in (2, 1, 1, 3)] == [False, True, False, False]
    assert [save("b", version, "bob", "ann") for version in (1, 2, 2)] == [True, True, False]
    assert store.held_by("ann") == [store.load("b"), store.load("a")]
    assert store.load("a")["text"] == "'\0é"
    assert save("a", 2, "ann", "cat")
    assert store.held_by("cat") == [store.load("a")]
    store.delete("b")
    assert (store.load("b"), store.count_held_by("ann"), store.count_held_by("bob")) == (None, 1, 0)


def test_a_data_folder_that_cannot_be_made_is_named_with_a_way_out(path, monkeypatch):
    path.touch()
    monkeypatch.setenv("PLYGROUND_DATA", str(path / "data"))
    with pytest.raises(
        InputError, match=r"data/games\.sqlite cannot be used: Not a dir.*sqlite://"
    ):
        open_database()


def test_a_read_only_database_is_refused_at_the_start(path):
    open_database(f"sqlite:///{path}").dispose()
    with pytest.raises(InputError, match="readonly database"):
        open_database(f"sqlite:///file:{path}?mode=ro&uri=true")


def test_a_database_in_the_home_folder(tmp_path, path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    open_database("sqlite:///~/games.sqlite")
    assert path.exists()


def test_a_full_database_takes_moves_and_ratings_but_no_new_game():
    database = open_database()
    store = SqlStore(database, most_games=2)

    def save(store, key, version=1, holders=("ann",)):
        return store.save(key, {"version": version, "updated": 0}, holders)

    assert [save(store, "a"), save(store, "b"), save(store, "a", 2)] == [True] * 3
    for each in (store, SqlStore(database, most_games=2)):
        with pytest.raises(ApiError, match="all the games that it can"):
            save(each, "c")
    store.delete("a")
    assert save(store, "c")
    assert save(store, "rating", holders=())


def test_on_a_full_disk_nothing_that_shared_the_commit_is_acknowledged(path):
    store = SqlStore(open_database(f"sqlite:///{path}"))
    host = Host(store, {})
    posts = {route.path.rpartition("/")[2]: route for route in routes() if route.method == "POST"}

    def allow_pages(count):
        with store.engine.begin() as connection:
            connection.exec_driver_sql(f"PRAGMA max_page_count = {count}")

    async def story():
        game = await host.answer(posts["games"], {"seats": ["human", "human"]}, "ann")
        move = {"id": game["id"], "step": game["step"], "move": "f5"}
        large = posts["move"]._replace(answer=lambda _: store.save("large", LARGE, ()))
        allow_pages(1)
        replies = await asyncio.gather(
            host.answer(posts["move"], move, "ann"),
            host.answer(large, {}, "bob"),
            return_exceptions=True,
        )
        assert [isinstance(reply, ApiError) and reply.status for reply in replies] == [503, 503]
        allow_pages(1000)
        assert (await host.answer(posts["move"], move | {"move": "d3"}, "ann"))["ply"] == 1
        assert store.load(game["id"])["record"]["moves"] == ["d3"]
        host.close()

    asyncio.run(story())
