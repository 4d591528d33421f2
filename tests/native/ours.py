"""Functions that Numba compiles may use memory and vectors, which the subset has not."""

__numba__ = True


def as_ours(function):
    """Have Numba compile the function, though its module's other functions are translated."""
    function.__module__ = __name__
    return function
