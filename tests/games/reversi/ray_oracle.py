"""Reversi by walking rays over a dictionary of squares."""

DIRECTIONS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def read(text, size):
    cells, turn = text.split()
    return {(index % size, index // size): cell for index, cell in enumerate(cells)}, turn


def other(turn):
    return "O" if turn == "X" else "X"


def flipped(cells, turn, square):
    turned = []
    for dx, dy in DIRECTIONS:
        run, (x, y) = [], square
        while cells.get((x + dx, y + dy)) == other(turn):
            x, y = x + dx, y + dy
            run.append((x, y))
        if cells.get((x + dx, y + dy)) == turn:
            turned += run
    return turned


def placements(cells, turn):
    return [at for at, cell in cells.items() if cell == "-" and flipped(cells, turn, at)]


def successors(text, size):
    """Each legal move with the position after it."""
    cells, turn = read(text, size)
    found = {}
    for x, y in placements(cells, turn):
        after = cells | dict.fromkeys([(x, y), *flipped(cells, turn, (x, y))], turn)
        found[f"{'abcdefgh'[x]}{y + 1}"] = f"{''.join(after.values())} {other(turn)}"
    if not found and placements(cells, other(turn)):
        found["pass"] = f"{''.join(cells.values())} {other(turn)}"
    return found
