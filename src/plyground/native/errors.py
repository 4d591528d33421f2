"""Why some code has to run as plain Python."""


class NotCompilableError(Exception):
    """The code or its arguments cannot be compiled. The message says where and why."""
