"""Tetris cell by cell, as its rules and features are worded. A board is a set of (column, row)."""

from itertools import pairwise
from statistics import fmean

from hypothesis import strategies as st

from plyground import new_game

# Every turn of every piece, clockwise, from its top row down.
TURNS = {
    "O": ["##/##"],
    "I": ["####", "#/#/#/#"],
    "S": [".##/##.", "#./##/.#"],
    "Z": ["##./.##", ".#/##/#."],
    "T": [".#./###", "#./##/#.", "###/.#.", ".#/##/.#"],
    "L": ["..#/###", "#./#./##", "###/#..", "##/.#/.#"],
    "J": ["#../###", "##/#./#.", "###/..#", ".#/.#/##"],
}
LOST = -1e9
WEIGHTS = {
    "classic": {"lines": 0.760666, "heights": -0.510066, "holes": -0.35663, "bumps": -0.184483},
    "dt10": {
        "landing": -2.18,
        "eroded": 2.42,
        "row_transitions": -2.17,
        "column_transitions": -3.31,
        "holes": 0.95,
        "wells": -2.22,
        "hole_depth": -0.81,
        "rows_with_holes": -9.65,
        "diversity": 1.27,
    },
}


def cells_in(rows):
    lines = reversed(rows.split("/"))
    return {(x, y) for y, line in enumerate(lines) for x, mark in enumerate(line) if mark == "#"}


class Well:
    def __init__(self, width, height, cells=()):
        self.width, self.height, self.cells = width, height, frozenset(cells)

    @classmethod
    def of(cls, state):
        rows = state.position_text().split()[0]
        return cls(state.GRID.WIDTH, state.GRID.HEIGHT, cells_in(rows))

    def board(self, pieces):
        rows = (
            "".join("#" if (x, y) in self.cells else "." for x in range(self.width))
            for y in reversed(range(self.height))
        )
        return new_game(f"tetris:{self.width}x{self.height}", position=f"{'/'.join(rows)} {pieces}")

    def __repr__(self):
        return f"Well({self.width}, {self.height}, {set(self.cells)})"

    def moves(self, piece):
        return [
            f"{piece}{turns}{chr(ord('a') + column)}"
            for turns, rows in enumerate(TURNS[piece])
            for column in range(self.width - len(rows.split("/")[0]) + 1)
        ]

    def landing(self, move):
        shape, left = cells_in(TURNS[move[0]][int(move[1])]), ord(move[2]) - ord("a")
        piece = {(x + left, y + self.height) for x, y in shape}
        while all(y > 0 and (x, y - 1) not in self.cells for x, y in piece):
            piece = {(x, y - 1) for x, y in piece}
        return piece

    def drop(self, move):
        """The next well, or None if the game is over, and what the placement itself earns."""
        piece = self.landing(move)
        rows, cells = [y for _, y in piece], self.cells | piece
        if max(rows) >= self.height:
            return None, {}
        full = [y for y in set(rows) if all((x, y) in cells for x in range(self.width))]
        kept = {(x, y - sum(row < y for row in full)) for x, y in cells if y not in full}
        earned = {
            "lines": len(full),
            "landing": (min(rows) + max(rows)) / 2,
            "eroded": len(full) * sum(y in full for y in rows),
        }
        return Well(self.width, self.height, kept), earned

    def is_full(self, x, y):
        return x in (-1, self.width) or y == -1 or (x, y) in self.cells

    def run(self, x, y, step, *, full):
        """How many cells from here on, up or down, are all full or all empty."""
        count = 0
        while self.is_full(x, y + count * step) == full:
            count += 1
        return count

    def features(self):
        columns, rows, is_full = range(self.width), range(self.height), self.is_full
        heights = [max((y + 1 for y in rows if is_full(x, y)), default=0) for x in columns]
        steps = [right - left for left, right in pairwise(heights)]
        empty = [(x, y) for x in columns for y in rows if not is_full(x, y)]
        holes = [(x, y) for x, y in empty if y < heights[x]]
        return {
            "heights": sum(heights),
            "bumps": sum(map(abs, steps)),
            "holes": len(holes),
            "row_transitions": sum(
                is_full(x - 1, y) != is_full(x, y) for x in range(self.width + 1) for y in rows
            ),
            "column_transitions": sum(
                is_full(x, y - 1) != is_full(x, y) for x in columns for y in range(self.height + 1)
            ),
            "wells": sum(
                self.run(x, y, -1, full=False)
                for x, y in empty
                if is_full(x - 1, y) and is_full(x + 1, y)
            ),
            "hole_depth": sum(self.run(x, y + 1, 1, full=True) for x, y in holes),
            "rows_with_holes": len({y for _, y in holes}),
            "diversity": len({step for step in steps if abs(step) <= 2}),
        }

    def worth(self, move, later, weights, lookahead, earned=0.0, ply=1):
        """The move's value by every line of play: the `later` pieces, and then one of any kind."""
        after, gains = self.drop(move)
        if after is None:
            return LOST + ply
        earned += weighed(gains, weights)

        def best(piece, rest, further, plies):
            moves = after.moves(piece)
            return max(after.worth(m, rest, weights, further, earned, ply + plies) for m in moves)

        if later:
            return best(later[0], later[1:], lookahead, 1)
        if lookahead == "none":
            return earned + weighed(after.features(), weights)
        outcomes = [best(piece, "", "none", 2) for piece in TURNS]
        return min(outcomes) if lookahead == "worst" else fmean(outcomes)


def weighed(amounts, weights):
    return sum(amount * weights.get(name, 0) for name, amount in amounts.items())


pieces = st.sampled_from(sorted(TURNS))


@st.composite
def wells(draw, width, height):
    """Rows that lack little, so that lines clear, and a shaft down to them."""
    shaft, cells = draw(st.integers(0, width - 1)), set()
    for y in range(draw(st.integers(0, height))):
        gaps = draw(
            st.sets(st.integers(0, width - 1), max_size=draw(st.sampled_from([0, 2, width])))
        )
        gaps |= {shaft} if not gaps or draw(st.booleans()) else set()
        cells |= {(x, y) for x in range(width) if x not in gaps}
    return Well(width, height, cells)
