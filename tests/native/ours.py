"""Plyground's own functions may use memory and vectors, which a user's may not."""


def as_ours(function):
    """Have Numba compile the function, as it does those of the package."""
    function.__module__ = "plyground.tests"
    return function
