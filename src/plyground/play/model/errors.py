"""Why a change to a game is refused, where the cause is not a bad move or value."""

from plyground.game import InputError


class ForbiddenError(InputError):
    """This visitor may not do that."""


class NotFoundError(InputError):
    """No such game is stored."""


class ConflictError(InputError):
    """The game is no longer as the visitor last saw it."""


class NewerFormatError(InputError):
    """A later version of Plyground stored the game."""


class QuotaError(InputError):
    """The visitor has as many games as one may have."""
