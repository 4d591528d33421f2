"""What a visitor hears when the server cannot do as it is asked."""

import logging
from collections.abc import Callable
from http import HTTPStatus
from typing import Final, TypeVar

from plyground.play.app import ApiError
from plyground.play.app.faults import fault_in_rules

BUSY: Final = ("The server is too busy. Try again shortly.", HTTPStatus.SERVICE_UNAVAILABLE)
STOPPING: Final = ("The server is stopping. Try again shortly.", HTTPStatus.SERVICE_UNAVAILABLE)
FAULT: Final = ("The server failed. Its log says why.", HTTPStatus.INTERNAL_SERVER_ERROR)

Result = TypeVar("Result")
log = logging.getLogger(__name__)


def outcome_of(job: Callable[[], Result]) -> Result | ApiError:
    """A fault, as in a user's rules, is logged and fails this job alone."""
    try:
        return job()
    except ApiError as refusal:
        return refusal
    except Exception as error:
        log.exception("A request failed.")
        return ApiError(fault_in_rules(error) or FAULT[0], FAULT[1])
