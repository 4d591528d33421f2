"""The database's one table, and how SQLite or PostgreSQL is opened and migrated."""

from pathlib import Path
from typing import Any, Final

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, DBAPIError

from plyground.folders import data_folder
from plyground.game import InputError

# The newest migration. A database that is at it starts without loading Alembic.
REVISION: Final = "1"

METADATA: Final = sa.MetaData()
# A change to the table needs a migration.
DOCUMENTS: Final = sa.Table(
    "documents",
    METADATA,
    sa.Column("key", sa.String, primary_key=True),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("updated", sa.Double, nullable=False),
    sa.Column("first_holder", sa.String, index=True),
    sa.Column("second_holder", sa.String, index=True),
    sa.Column("content", sa.Text, nullable=False),
)
SQLITE, POSTGRESQL = "sqlite", "postgresql"

_DRIVERS: Final = {
    SQLITE: SQLITE,
    POSTGRESQL: "postgresql+psycopg",
    "postgres": "postgresql+psycopg",
}
_ELSEWHERE: Final = "Name another place with --database, or sqlite:// to keep games only in memory"
_USAGE: Final = "write sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME"
# Moves wait while SQLite folds its log into the file. Done rarely, that is a few long writes, and
# not hundreds of scattered ones each second.
_CHECKPOINT_PAGES: Final = 10_000
_MIGRATION_LOCK: Final = int.from_bytes(b"plygrnd")
# A database that falls silent is given up on within a minute, and not after TCP's two hours.
_TIMEOUTS: Final = {
    "connect_timeout": "5",
    "keepalives_idle": "30",
    "keepalives_interval": "3",
    "tcp_user_timeout": "15000",
}
# One thread stores for a whole process, so it must not wait for ever on another that hangs.
_LOCK_SECONDS: Final = 5


def open_database(url: str | None = None) -> sa.Engine:
    """The database at the URL, or the user's own. It is created if it is new."""
    address = _address(url)
    try:
        if url is None:
            data_folder().mkdir(parents=True, exist_ok=True)
        engine = _sqlite(address) if address.drivername == SQLITE else _postgresql(address)
        upgrade(engine)
    except ModuleNotFoundError as error:
        raise InputError(
            'PostgreSQL needs its driver: pip install "plyground[postgres]"'
        ) from error
    except (DBAPIError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else cause_of(error)
        advice = f". {_ELSEWHERE}" * (url is None)
        raise InputError(
            f"the database {address.database} cannot be used: {cause}{advice}"
        ) from error
    return engine


def cause_of(error: DBAPIError) -> str:
    """The driver's message, without the statement and its values."""
    return str(error.orig).strip().partition("\n")[0]


def _address(url: str | None) -> sa.URL:
    if url is None:
        return sa.URL.create(SQLITE, database=str(data_folder() / "games.sqlite"))
    try:
        address = sa.make_url(url.strip())
        return address.set(drivername=_DRIVERS[address.get_backend_name()])
    except (ArgumentError, KeyError, ValueError):
        # The text is not repeated, since it may hold a password.
        raise InputError(f"that is not the URL of a database; {_USAGE}") from None


def _sqlite(address: sa.URL) -> sa.Engine:
    # One thread at a time uses the store, so one connection serves, even for a database in memory.
    settings = {"check_same_thread": False, "timeout": _LOCK_SECONDS}
    file = address.database and str(Path(address.database).expanduser())
    engine = sa.create_engine(
        address.set(database=file), poolclass=sa.StaticPool, connect_args=settings
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute("PRAGMA journal_mode = WAL")
        # Each commit reaches the disk, so that not even a power cut takes back a move.
        connection.execute("PRAGMA synchronous = FULL")
        # On macOS a plain fsync stops at the drive's cache.
        connection.execute("PRAGMA fullfsync = ON")
        connection.execute(f"PRAGMA wal_autocheckpoint = {_CHECKPOINT_PAGES}")

    return engine


def _postgresql(address: sa.URL) -> sa.Engine:
    # Otherwise a database in SQL_ASCII gives bytes in place of text.
    query = {**_TIMEOUTS, **address.query, "client_encoding": "utf8"}
    engine = sa.create_engine(address.set(query=query), pool_pre_ping=True)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute(f"SET lock_timeout = '{_LOCK_SECONDS}s'")
        # Whatever the cluster's own setting, no move is acknowledged before it is on disk.
        if connection.execute("SHOW synchronous_commit").fetchone() == ("off",):
            connection.execute("SET synchronous_commit = on")
        connection.commit()

    return engine


def upgrade(engine: sa.Engine) -> None:
    """Run the migrations that are due: all or none, and in one process at a time."""
    with engine.begin() as connection:
        if engine.name == POSTGRESQL:
            connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        else:
            # Python's driver would begin no transaction for a CREATE.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        if _revision(connection) != REVISION:
            _migrate(connection)
        # This changes nothing, but fails now and not at each move if the database is read-only.
        connection.execute(DOCUMENTS.delete().where(sa.false()))


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    return revision


def _migrate(connection: sa.Connection) -> None:
    from alembic import command, config, util

    settings = config.Config(attributes={"connection": connection})
    folder = Path(__file__).with_name("migrations")
    settings.set_main_option("script_location", str(folder).replace("%", "%%"))
    try:
        command.upgrade(settings, "head")
    except util.CommandError as error:
        raise InputError(
            f"the database was made by a newer Plyground or by another program: {error}"
        ) from error
