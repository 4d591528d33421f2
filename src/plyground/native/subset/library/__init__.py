"""Python's built-ins, written in the subset itself, on top of a few primitives."""
