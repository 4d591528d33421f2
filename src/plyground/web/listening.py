"""The socket that the server listens on, and the addresses at which people find it."""

import errno
import ipaddress
import socket
from typing import Final

import psutil

from plyground.game import InputError
from plyground.game.errors import quoted

USUAL_PORT: Final = 8642

_PORTS_TO_TRY: Final = 20
_BACKLOG: Final = 2048


def listen(host: str, port: int | None) -> socket.socket:
    """Listen on this port, or else on the first free one from the usual."""
    ports = range(USUAL_PORT, USUAL_PORT + _PORTS_TO_TRY) if port is None else [port]
    host = host.strip().strip("[]")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in ports:
        try:
            return socket.create_server((host, candidate), family=family, backlog=_BACKLOG)
        except (OSError, UnicodeError, TypeError) as error:
            if getattr(error, "errno", None) != errno.EADDRINUSE:
                cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
                raise InputError(
                    f"cannot listen on {quoted(host)}, port {candidate}: {cause}"
                ) from None
    raise InputError(f"port {candidate} is in use; choose another with --port")


def url_of(listener: socket.socket) -> str:
    """Where a browser on this machine finds the server."""
    host, port = listener.getsockname()[:2]
    address = ipaddress.ip_address(host)
    if address.is_unspecified:
        host = "::1" if address.version == 6 else "127.0.0.1"
    return f"http://[{host}]:{port}/" if address.version == 6 else f"http://{host}:{port}/"


def local_names(listener: socket.socket) -> list[str]:
    """This machine's names on its network, unless the server is for this machine alone."""
    if ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
        return []
    name = socket.gethostname().removesuffix(".local")
    return [f"{name}.local", name]


def urls_for_other_devices(listener: socket.socket) -> list[str]:
    """A URL for each of this machine's networks, if the server listens on all of them."""
    host, port = listener.getsockname()[:2]
    if not ipaddress.ip_address(host).is_unspecified:
        return []
    return [
        f"http://{each.address}:{port}/"
        for addresses in psutil.net_if_addrs().values()
        for each in addresses
        if each.family == listener.family == socket.AF_INET
        and not ipaddress.ip_address(each.address).is_loopback
    ]
