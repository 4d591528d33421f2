"""Runs the site in this process, on a socket that is already listening."""

import gc
import resource
import signal
import socket
import sys
from typing import Final

import uvicorn
from fastapi import FastAPI

from plyground.web import limits

# A request changes threads several times, and each change may wait this long for Python's lock.
_SWITCH_SECONDS: Final = 0.001
# With a thousand games in memory, a full garbage collection holds everything up for 0.15 s.
_COLLECTIONS: Final = (10_000, 5, 200)
_SHUTDOWN_SECONDS: Final = 2
# Longer than nginx keeps a connection to us, so that it never sends on one that is closing.
_KEEP_ALIVE_SECONDS: Final = 75
# A page sends nothing on a WebSocket.
_LARGEST_MESSAGE: Final = 1024
_FILES: Final = 2 * limits.STREAMS


def run(site: FastAPI, listener: socket.socket) -> None:
    """Serve until Ctrl-C or SIGTERM."""
    allow_many_files()
    # uvicorn shuts down and then raises the signal again. This way, nothing waits for a compiler.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    new_server(site).run([listener])


def new_server(site: FastAPI) -> uvicorn.Server:
    """A server for the site, with this process tuned for it."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()
    gc.set_threshold(*_COLLECTIONS)
    config = uvicorn.Config(
        site,
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        ws="websockets-sansio",
        ws_max_size=_LARGEST_MESSAGE,
        ws_per_message_deflate=False,
    )
    return uvicorn.Server(config)


def allow_many_files() -> None:
    """Each open page holds a socket or two, and the usual allowance is 256 or 1,024 in all."""
    usual, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _FILES if most == resource.RLIM_INFINITY else min(_FILES, most)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(usual, wanted), most))
