"""Tuples of words that change one item at a time and stay in registers."""


def with_item(words: tuple[int, ...], index: int, word: int) -> tuple[int, ...]:
    """The tuple with one item replaced. The index counts from 0 and lies inside it."""
    return (*words[:index], word, *words[index + 1 :])
