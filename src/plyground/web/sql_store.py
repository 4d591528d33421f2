"""The app's `Store`, in a database."""

import contextlib
import json
import logging
import secrets
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from typing import Final

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError, IntegrityError

from plyground.play.app import Json, Refusal, limits
from plyground.web.database import POSTGRESQL
from plyground.web.schema import DOCUMENTS

# On it, PostgreSQL tells every server "SENDER KEY" for each document that has changed.
CHANNEL: Final = "plyground"

_ROW: Final = DOCUMENTS.c
_THE_ONE: Final = _ROW.key == sa.bindparam("wanted")
_HELD: Final = sa.or_(
    _ROW.first_holder == sa.bindparam("visitor"), _ROW.second_holder == sa.bindparam("visitor")
)
_LOAD: Final = sa.select(_ROW.content).where(_THE_ONE)
_INSERT: Final = DOCUMENTS.insert()
_REPLACE: Final = DOCUMENTS.update().where(_THE_ONE, _ROW.version == sa.bindparam("previous"))
_DELETE: Final = DOCUMENTS.delete().where(_THE_ONE)
_LIST: Final = (
    sa.select(_ROW.content).where(_HELD).order_by(_ROW.updated.desc()).limit(limits.LISTED_GAMES)
)
_COUNT: Final = sa.select(sa.func.count()).where(_HELD)
_NOTIFY: Final = sa.select(sa.func.pg_notify(CHANNEL, sa.bindparam("message")))

log = logging.getLogger(__name__)


class SqlStore:
    """A change is committed before `save` returns."""

    def __init__(self, engine: sa.Engine) -> None:
        self.engine, self.sender = engine, secrets.token_hex()[:12]

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[sa.Connection]:
        try:
            with self.engine.begin() as connection:
                yield connection
        except IntegrityError:
            raise
        except DBAPIError as error:
            log.error("The database failed: %s", str(error.orig).strip())
            raise Refusal(
                "The server cannot use its database just now. Try again shortly.",
                HTTPStatus.SERVICE_UNAVAILABLE,
            ) from error

    def load(self, key: str) -> Json | None:
        with self._transaction() as connection:
            content = connection.scalar(_LOAD, {"wanted": key})
        return None if content is None else dict(json.loads(content))

    def save(self, key: str, document: Json, holders: Sequence[str]) -> bool:
        first, second, *_ = *holders, None, None
        row = {
            "version": document["version"],
            "updated": document["updated"],
            "first_holder": first,
            "second_holder": second,
            "content": json.dumps(document, separators=(",", ":")),
        }
        previous = document["version"] - 1
        with contextlib.suppress(IntegrityError), self._transaction() as connection:
            if not previous:
                connection.execute(_INSERT, row | {"key": key})
                return True
            if connection.execute(_REPLACE, row | {"wanted": key, "previous": previous}).rowcount:
                self._announce(connection, key)
                return True
        return False

    def held_by(self, visitor: str) -> list[Json]:
        with self._transaction() as connection:
            return list(map(json.loads, connection.scalars(_LIST, {"visitor": visitor})))

    def count_held_by(self, visitor: str) -> int:
        with self._transaction() as connection:
            return connection.execute(_COUNT, {"visitor": visitor}).scalar_one()

    def delete(self, key: str) -> None:
        with self._transaction() as connection:
            connection.execute(_DELETE, {"wanted": key})
            self._announce(connection, key)

    def _announce(self, connection: sa.Connection, key: str) -> None:
        if self.engine.name == POSTGRESQL:
            connection.execute(_NOTIFY, {"message": f"{self.sender} {key}"})
