"""All of the browser app's logic, from requests to replies. A server or a worker hosts it."""

from plyground.play.app.application import App
from plyground.play.app.opponents import Due
from plyground.play.app.refusal import Refusal
from plyground.play.app.routing import Feed, Json, Request
from plyground.play.app.store import MemoryStore, Store
from plyground.play.app.tasks import Control, Length, Task

__all__ = [
    "App",
    "Control",
    "Due",
    "Feed",
    "Json",
    "Length",
    "MemoryStore",
    "Refusal",
    "Request",
    "Store",
    "Task",
]
