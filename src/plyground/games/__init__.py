"""The shipped games: each is a folder with a `Declaration`, as a user's game may be."""
