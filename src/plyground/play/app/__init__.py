"""All of the browser app's logic, from requests to replies. A server or a worker hosts it."""

from plyground.play.app.application import App
from plyground.play.app.errors import ApiError
from plyground.play.app.opponents import DueTask
from plyground.play.app.routing import Feed, Json, Request
from plyground.play.app.tasks import Control, Task, TaskLength
from plyground.play.model.store import MemoryStore, Store

__all__ = [
    "ApiError",
    "App",
    "Control",
    "DueTask",
    "Feed",
    "Json",
    "MemoryStore",
    "Request",
    "Store",
    "Task",
    "TaskLength",
]
