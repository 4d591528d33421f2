"""The app's `Store` in a database, and the changes to it that other servers announce."""

import asyncio
import contextlib
import json
import logging
import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from http import HTTPStatus
from typing import Any, Final

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from plyground.play.app import ApiError, Json
from plyground.play.model.store import PAGE_SIZE
from plyground.web.database import DOCUMENTS, POSTGRESQL, cause_of
from plyground.web.limits import GAMES

# On it, PostgreSQL tells every server "SENDER KEY" for each document that has changed.
CHANNEL: Final = "plyground"

_OUT_OF_REACH: Final = (
    "The server cannot use its database just now. Try again shortly.",
    HTTPStatus.SERVICE_UNAVAILABLE,
)
_FULL: Final = (
    "This server holds all the games that it can. Delete one of yours to start another.",
    HTTPStatus.INSUFFICIENT_STORAGE,
)
# Counting reads a whole index. In between, a process follows only its own additions and deletions.
_RECOUNT_SECONDS: Final = 60
_SENDER_BYTES: Final = 8
_ROW: Final = DOCUMENTS.c
_THE_ONE: Final = _ROW.key == sa.bindparam("wanted")
_HELD: Final = sa.or_(
    _ROW.first_holder == sa.bindparam("visitor"), _ROW.second_holder == sa.bindparam("visitor")
)
_LOAD: Final = sa.select(_ROW.content).where(_THE_ONE)
# Both databases spell it so. A plain INSERT that failed would undo the whole transaction.
_INSERT: Final = sa.text(
    f"INSERT INTO {DOCUMENTS.name} ({', '.join(_ROW.keys())}) "
    f"VALUES (:{', :'.join(_ROW.keys())}) ON CONFLICT DO NOTHING"
)
_REPLACE: Final = DOCUMENTS.update().where(_THE_ONE, _ROW.version == sa.bindparam("previous"))
# Naming the holders in an UPDATE would rewrite a page of each index too, even if they are the same.
_REPLACE_CONTENT: Final = _REPLACE.where(
    _ROW.first_holder.is_not_distinct_from(sa.bindparam("first")),
    _ROW.second_holder.is_not_distinct_from(sa.bindparam("second")),
)
_DELETE: Final = DOCUMENTS.delete().where(_THE_ONE)
_LIST: Final = (
    sa.select(_ROW.content)
    .where(_HELD)
    .order_by(_ROW.updated.desc(), _ROW.key)
    .limit(PAGE_SIZE)
    .offset(sa.bindparam("skipped"))
)
_COUNT: Final = sa.select(sa.func.count()).where(_HELD)
_COUNT_ALL: Final = sa.select(sa.func.count()).select_from(DOCUMENTS)
_NOTIFY: Final = sa.select(sa.func.pg_notify(CHANNEL, sa.bindparam("message")))

_RECONNECT_SECONDS: Final = 1

log = logging.getLogger(__name__)


class SqlStore:
    """A `Store` on SQLAlchemy. Each call commits, unless it is made within `transaction`."""

    def __init__(self, engine: sa.Engine, most_games: int = GAMES) -> None:
        self.engine, self.sender = engine, secrets.token_hex(_SENDER_BYTES)
        self._most_games, self._count, self._next_count = most_games, 0, time.monotonic()
        self._connection: sa.Connection | None = None
        self._failure: DBAPIError | None = None

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        """One transaction. If any statement fails, none is stored and `ApiError` is raised."""
        if self._connection is not None:
            yield self._connection
            return
        try:
            with self.engine.begin() as self._connection:
                yield self._connection
                if self._failure:
                    raise self._failure
        except DBAPIError as error:
            log.error("The database failed: %s", cause_of(error))
            # What was counted in this transaction may be undone.
            self._next_count = time.monotonic()
            raise ApiError(*_OUT_OF_REACH) from error
        finally:
            self._connection = self._failure = None

    def _execute(self, statement: sa.Executable, **values: object) -> sa.CursorResult[Any]:
        assert self._connection is not None
        if self._failure is None:
            try:
                return self._connection.execute(statement, values)
            except DBAPIError as error:
                self._failure = error
        raise ApiError(*_OUT_OF_REACH)

    def load(self, key: str) -> Json | None:
        with self.transaction():
            content = self._execute(_LOAD, wanted=key).scalar()
        return None if content is None else dict(json.loads(content))

    def save(self, key: str, document: Json, holders: Sequence[str]) -> bool:
        first, second, *_ = *holders, None, None
        row = {
            "version": document["version"],
            "updated": document["updated"],
            # In ASCII, which a database of any encoding can hold.
            "content": json.dumps(document, separators=(",", ":")),
        }
        held = {"first_holder": first, "second_holder": second}
        with self.transaction():
            if not (previous := document["version"] - 1):
                if holders:
                    self._make_room()
                return self._execute(_INSERT, key=key, **row, **held).rowcount == 1
            row |= {"wanted": key, "previous": previous}
            if not (
                self._execute(_REPLACE_CONTENT, first=first, second=second, **row).rowcount
                or self._execute(_REPLACE, **row, **held).rowcount
            ):
                return False
            self._announce(key)
        return True

    def _make_room(self) -> None:
        if (now := time.monotonic()) >= self._next_count:
            self._count = self._execute(_COUNT_ALL).scalar_one()
            self._next_count = now + _RECOUNT_SECONDS
        if self._count >= self._most_games:
            raise ApiError(*_FULL)
        self._count += 1

    def held_by(self, visitor: str, offset: int = 0) -> list[Json]:
        with self.transaction():
            contents = self._execute(_LIST, visitor=visitor, skipped=offset).scalars()
            return list(map(json.loads, contents))

    def count_held_by(self, visitor: str) -> int:
        with self.transaction():
            return int(self._execute(_COUNT, visitor=visitor).scalar_one())

    def delete(self, key: str) -> None:
        with self.transaction():
            self._count -= self._execute(_DELETE, wanted=key).rowcount
            self._announce(key)

    def _announce(self, key: str) -> None:
        if self.engine.name == POSTGRESQL:
            self._execute(_NOTIFY, message=f"{self.sender} {key}")


async def listen(
    store: SqlStore, on_change: Callable[[str], None], on_connect: Callable[[], None]
) -> None:
    """Report each change until cancelled. Those before each `on_connect` may have been missed."""
    import psycopg  # an optional extra

    _, settings = store.engine.dialect.create_connect_args(store.engine.url)
    while True:
        try:
            async with await psycopg.AsyncConnection.connect(autocommit=True, **settings) as link:
                await link.execute(f"LISTEN {CHANNEL}")
                on_connect()
                async for notice in link.notifies():
                    sender, _, key = notice.payload.partition(" ")
                    if sender != store.sender:
                        on_change(key)
        except psycopg.Error as error:
            log.warning("Live updates from other servers are cut off: %s", str(error).strip())
        await asyncio.sleep(_RECONNECT_SECONDS)
