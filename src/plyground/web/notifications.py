"""Listens, through PostgreSQL, for changes that other server processes have made."""

import asyncio
import logging
from collections.abc import Callable
from typing import Final

import psycopg

from plyground.web.sql_store import CHANNEL, SqlStore

_RETRY_SECONDS: Final = 1

log = logging.getLogger(__name__)


async def listen(
    store: SqlStore, on_change: Callable[[str], None], on_connect: Callable[[], None]
) -> None:
    """Report each change until cancelled. Those before each `on_connect` may have been missed."""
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
        await asyncio.sleep(_RETRY_SECONDS)
