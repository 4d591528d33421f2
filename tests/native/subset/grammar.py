"""Writes random programs: mostly in the subset that compiles, and now and then just outside it.

A `$kind` is filled with an expression of that kind, and `$KIND` with a variable. `$block` is a few
statements, `$new:kind` binds a new variable for the rest of the text, and `$again` repeats it.
"""

import re

PRELUDE = """\
import enum, functools, itertools, math, operator
from collections import deque
from dataclasses import dataclass, field, replace
from typing import NamedTuple
from plyground.native import wrap

LINES = [(0, 1), (2, 5), (4, 4), (-1, 3)]
NEAR = [[1, 3], [0, 2, 4], [], [5]]
RAGGED = ((1,), (2, 3), (), (4, 5, 6, 7, 8))
PRICES = {0: 5, 3: -1, -2: 7, 64: 2}
JUMPS = {(0, 1): (2, 3), (1, 1): (4,)}
MAYBE = [None, 3, 0, None, 5]
WEIGHTS = (1, 0.5, -2, 3.25, 0)
STEPS = {"up": (0, 1), "down": (0, -1), "": (0, 0)}
WAYS = ("up", "down", "", "left")
CORNERS = {64, 0, 8, 3, -1}

class Side(enum.IntEnum):
    FIRST = 0
    SECOND = 1

class Point(NamedTuple):
    x: int
    y: int = 2
    @property
    def total(self): return self.x + self.y
    def moved(self, by=1): return self._replace(x=self.x + by)

@dataclass(frozen=True)
class Box:
    size: int
    cells: tuple = (1, 2)
    @classmethod
    def of(cls, size): return cls(size, cells=(size,))

@dataclass(frozen=True)
class Crate:
    size: int
    cells: tuple = (1, 2)

@dataclass(frozen=True)
class Loose:
    size: int
    age: int = field(default=0, compare=False)

class Odd(NamedTuple):
    x: int
    y: int
    def __getitem__(self, at): return 7
    def __eq__(self, other): return True
    def __lt__(self, other): return False
    def __bool__(self): return False
    def __len__(self): return 5
    def __contains__(self, item): return True

class State(NamedTuple):
    cells: tuple
    grid: tuple
    turn: int
    ratio: float

def push(items, item):
    if len(items) < 30:
        items.append(item)
    return len(items)

def noted(items, log):
    for item in items:
        push(log, item)
        yield item
    push(log, -1)

def twice(function, value): return function(function(value))
def lazily(items, by): return (item + by for item in items)
def first_even(items):
    for item in items:
        if item % 2 == 0:
            return item

def paths(path, depth):
    if depth <= 0:
        return [path]
    found = []
    for step in (1, 2):
        found += paths(path + [step], depth - step)
    return found

def is_even(n): return True if n <= 0 else is_odd(n - 1)
def is_odd(n): return False if n <= 0 else is_even(n - 1)
def spread(first, *rest, by=1): return first * by + sum(rest)
def scrap(n): return len([0] * 9000 + [n] * (n % 7))
"""

EXPRESSIONS = {
    "int": """
        $int + $int | $int - $int | $int * $int | $int // $divisor | $int % $divisor | -$int | ~$int
        $int & $int | $int ^ $int | operator.or_($int, $int) | $int << $small | $int >> $small
        ($int << $int % 70) & 0xFFFF | ($int * $large + $int) % 2**31 | wrap($int * $large)
        $int ** $small | pow($int, 2) | $int >> $int | abs($int) | $bool | int($float)
        round($float) | math.floor($float) | math.ceil($float) | $int if $bool else $int
        $int or $int | $int and $int | len($sized) | $list[$index] | $tuple[$index] | $pair[$index]
        $range[$index] | $LIST.pop() | $LIST.pop($index) | $list.count($int) | $tuple.index($int)
        sum($items) | sum($items, $int) | min($int, $int) | max($int, $int, $int)
        min($items, default=$int) | max($items) | max($items, key=lambda $new:int: $key, default=0)
        min($set, default=1) | sum($set) | next($lazy, $int)
        functools.reduce(lambda $new:int, $new:int: $int, $items, $int)
        functools.reduce(operator.xor, $items) | $int.bit_count() | $int.bit_length()
        bin($int).count("1") | $dict.get($int, $int) | $dict[$small] | $DICT.setdefault($int, $int)
        $DEQUE.popleft() | $DEQUE.pop() | $DEQUE[$index] | $point.x | $point.total | $box.size
        push($LIST, $int) | twice(lambda $new:int: $int, $int) | $optional or $int | Side($int % 2)
        Side.SECOND.value | spread($int, *$pair, by=$int) | scrap($int) | ($INT := $int)
        divmod($int, $divisor)[$small % 2] | state.grid[$small % 3][$index] | $optional + 1
        {0: $int, 1: $int}[$int & 1] | [$int, $int, $int][$index] | len(paths($list, $small))
        sum($int for $new:int in $set) | max([$int for $new:int in $set if $bool])
        STEPS[$label][1] | {$label: $int, $label: $int}.get($label, 0) | WAYS.index($label)
    """,
    "label": 'WAYS[$index] | "up" | "left" | $label if $bool else "down" | $label or "up"',
    "small": "$int % 4 | $int & 3 | 0 | 1 | 2 | 3",
    "divisor": "$small + 1 | -3 | 7 | 8 | -1 | $int",
    "index": "0 | -1 | $small | -$small | 1 | 0 | -1",
    "bound": "$small | -$small | $int | None | None",
    "large": "0x5851F42D4C957F2D | 2**62 | -2**63 | 2**53 + 1 | 0x9E3779B97F4A7C15 | 2**63 - 1",
    "key": "$int | $float | $pair | $tuple | -$int",
    "bool": """
        $set.issubset($range) | $set.isdisjoint($list) | len(Side) > $int
        $int < $int | $int == $int | $int != $int | $int <= $int < $int | $float >= $int
        $float == $float | not $any | bool($any) | $bool and $bool | $bool or $bool | $int in $items
        $int not in $sized | $pair in $pairs | $pair in $places | $any == $any | $tuple < $tuple
        $list >= $list | $pair > $pair | $list == $list | $tuple == $tuple | $set == $set
        $set <= $set | $rows == $rows | $point == $pair | $optional is None | $optional == $int
        any($items) | all($items) | any([$int, $int]) | any($bool for $new:int in $items)
        $box == $box | is_even($small) | $int in {1, 5} | $int in $dict.values()
        $int in $dict.keys() | $point in $places | $tuple in JUMPS | $pair <= $tuple
        $int in CORNERS | all($bool for $new:int in $set) | $label == $label | $label in STEPS
        $label != $any
    """,
    "float": """
        $int / $divisor | $float + $float | $float * $int | $int - $float | -$float | abs($float)
        float($int) | $float / $float | max($float, $int) | $int if $bool else $float
        WEIGHTS[$index] | math.sqrt($small) | math.sqrt($float) | math.tanh($float)
        math.exp($small) | $float ** 2 | min(math.inf, $float) | max(float("-inf"), $int)
        math.log($small + 1) | $small ** 0.5
    """,
    "optional": "None if $bool else $int | first_even($items) | $dict.get($int) | MAYBE[$index]",
    "list": """
        [$int, $int] | [$int] * $small | $small * $list | $list + $list | list($items)
        sorted($items) | [$int for $new:int in $items] | [$int for $new:int in $items if $bool]
        $list[$bound:$bound] | [$int for $new:int, $new:int in $pairs for $new:int in $range]
        $list[$bound:$bound:$divisor] | sorted($items, key=lambda $new:int: $key, reverse=$bool)
        sorted($set) | $list.copy() | $rows[$index] | [*$items, $int] | $list or [$int]
        $list if $bool else [] | sum($rows, []) | list($DEQUE) | NEAR[$index][:]
        paths($list, $small)[-1] | [$int for $new:int in CORNERS]
    """,
    "tuple": """
        tuple($items) | $tuple + $tuple | $tuple + ($int,) | $tuple * $small | $tuple[$bound:$bound]
        $tuple[::-1] | ($int, $int, $int) | () | (*$items, $int) | $pair | RAGGED[$index]
        $box.cells | state.cells[:$INT] + ($int,) + state.cells[$INT + 1:] | state.grid[$index]
        sum(state.grid, ()) | $tuple if $bool else $pair | JUMPS.get($pair, ())
        min($tuple, $tuple) | $pair[:$small]
    """,
    "pair": "($int, $int) | divmod($int, $divisor) | LINES[$index] | max($pairs, default=(0, 0))",
    "point": "Point($int) | Point(y=$int, x=$int) | $point.moved($int) | Point(*$pair)",
    "box": "Box($int) | Box.of($int) | replace($box, cells=$tuple) | type($box)($int, $tuple)",
    "range": "range($small) | range($small, $int % 9) | range($int % 9, -$small, -$small - 1)",
    "set": """
        $set.union($list) | $set.intersection($set) | $set.difference($tuple) | set(Side)
        set($items) | {$int, $int} | {$int for $new:int in $items} | $set - $set | $set & $set
        operator.or_($set, $set) | $set.copy() | set($set) | set(range($int % 200))
        {$int for $new:int in $set}
    """,
    "places": "set($pairs) | {$pair} | {$pair for $new:int in $items} | frozenset($pairs)",
    "dict": """
        {$int: $int, $int: $int} | {$int: $int for $new:int in $items} | dict($pairs) | $dict.copy()
        dict(PRICES) | dict(enumerate(range($int % 150)))
    """,
    "deque": "deque($items) | deque([$int, $int])",
    "rows": """
        [$list, $list] | [$list] * $small | [$list for $new:int in $range]
        [list(r) for r in state.grid] | [list(r) for r in zip(*$rows)] | paths($list, $small)
        $rows[$bound:] | sorted($rows)
    """,
    "lazy": """
        ($int for $new:int in $items) | ($int for $new:int in $items if $bool)
        noted($items, $LIST) | map(lambda $new:int: $int, $items)
        filter(lambda $new:int: $bool, $items) | filter(None, $items) | reversed($list)
        reversed($range) | itertools.chain($items, $items) | lazily($items, $int)
        itertools.chain.from_iterable($rows) | iter($list) | map(abs, $items)
    """,
    "pairs": """
        enumerate($items) | enumerate($items, start=$int) | zip($items, $list) | $dict.items()
        LINES | zip($tuple, $range, strict=$bool) | itertools.product($range, $items)
        [$pair, $pair] | itertools.combinations($items, 2) | itertools.pairwise($items)
        sorted($places) | itertools.product($range, repeat=2) | ($pair for $new:int in $items)
    """,
    "items": """
        $list | $list | $tuple | $range | $lazy | $dict | $dict.values() | NEAR[$index]
        $list if $bool else $range | $tuple or $list
    """,
    "sized": "$list | $tuple | $range | $set | $dict | $DEQUE",
    "any": """
        $int | $float | $list | $tuple | $pair | $point | $optional | $box | $set | $rows | $label
    """,
}
# Each is either declined, or has to be exact.
STRAYS = {
    "int": """
        Odd($int, $int)[0] | len(Odd(1, $int)) | next(iter($set), 0) | list($set)[0] | $large | $any
        sum($list, $large) | Side($int) | $int ** $int | int($large + $float)
        isinstance($bool, int) | $large // $int | $large * $int | abs($large) | $int << $int
        (-2**63) // ($int - 1)
    """,
    "bool": """
        $int is True | $list is $list | Odd(1, 2) == Odd($int, 3) | Odd(0, 0) < Odd(1, $int)
        $any < $any | not Odd($int, 1) | $int in Odd(0, 0) | Loose($int, 1) == Loose($int, 2)
        Box($int) == Crate($int) | $large == $float | $large > $large + 0.5 | $any in $sized
        $range == $range | $dict == $dict
    """,
    "float": """
        $float // 2 | $large / 3 | math.inf - math.inf | math.sqrt(-1) | $float ** $float | $large
    """,
    "list": """
        NEAR[$index] | $any | [$float, $int] | [$optional, $int] | $tuple | list(zip($lazy, $lazy))
    """,
    "items": "$set | $DEQUE | $any | $LAZY",
}
ATOMS = {
    "int": ["0", "1", "2", "3", "-1", "5", "17", "-6", "True", "state.turn", "n", "n"],
    "float": ["0.5", "-1.25", "3.0", "0.1", "state.ratio"],
    "list": ["[1, 2, 3]", "[n, 0]", "[]", "list(state.cells)"],
    "tuple": ["state.cells", "(n, 1, 2)", "state.grid[1]"],
}
STATEMENTS = """
    $INT, *$LIST = $items | *$LIST, $INT = $list | $INT, *$LIST, $INT = $tuple
    $INT = $int | $INT += $int | $INT, $INT = $pair | $INT, $INT = $items | $FLOAT = $float
    $FLOAT += $int | $LIST = $list | $TUPLE = $tuple | $TUPLE += ($int,) | $OPTIONAL = $optional
    $PAIR = $pair | $SET = $set | $DICT = $dict | $ROWS = $rows | $POINT = $point | $BOX = $box
    $LIST = $LIST | push($list, $int) | $LIST[$index] = $int | $LIST[$index] -= $int
    $LIST.reverse() | $LIST.sort() | $LIST[$index], $LIST[$index] = $int, $int
    $LIST.sort(key=lambda $new:int: $key) | $LIST.clear() | $LIST.remove($int) | del $LIST[$index]
    $ROWS[$index][$index] = $int | push($ROWS, $list)
    if len($LIST) < 30:;$again.insert($int, $int) | if len($LIST) < 30:;$again += $tuple
    if len($LIST) < 30:;$again.extend(list($items))
    if len($LIST) < 30:;$again[$bound:$bound] = $list | $SET.add($int) | $SET.discard($int)
    $SET.remove($small) | $SET.update($items) | $SET -= $set | $DICT[$int] = $int
    $DICT[$small] += 1 | $DEQUE.append($int) | $DEQUE.appendleft($int) | $DEQUE.extend($items)
    if $bool:;$block | if $any and $any:;$block;<else:;$block | assert $bool or n
    for $new:int in $items:;$loop | for $new:int, $new:int in $pairs:;$loop
    for $INT in $items:;$loop | for $new:list in $rows:;$loop
    for $new:int in $items:;$loop;<else:;$block
    $new:count = $small;<while $again > 0 and $bool:;$again -= 1;$loop
    if $bool and $bool:;return $int, $list | if $bool and $bool and $bool:;raise ValueError("no")
    $new:lazy = $lazy;<$INT += 1;<$LIST = list($again)
    if $bool:;$new:int = $int;<if $bool:;$INT = $again | $new:int = $int;<$new:list = [$again]
    def $new:function(k):;return $int if k < 1 else $again(k - 1) + push($LIST, k);<b = $again(3)
    def $new:function():;for $new:int in $items:; yield $int;yield n;<for a in $again():;$loop
    $new:function = lambda k: $int + k;<$INT += 1;<$INT = $again($int)
    $new:list = [];<for $new:int in $items:;push($LIST, $int)
    for $new:int in $SET:;xs[$again % 6] = -n | for $INT in $SET:;g[$again & 1][b] = a
"""
VARIABLES = {
    "int": {"a": "n", "b": "state.turn - 1"},
    "float": {"x": "state.ratio"},
    "list": {"xs": "list(state.cells)", "ys": "[n, 2]"},
    "tuple": {"t": "state.cells"},
    "pair": {"p": "(n, 1)"},
    "point": {"pt": "Point(n)"},
    "box": {"bx": "Box(n)"},
    "optional": {"o": "None"},
    "set": {"s": "{0, n}"},
    "dict": {"d": "{0: 1, 1: n, 2: 2, 3: 0}"},
    "deque": {"q": "deque([n, 4, 5])"},
    "rows": {"g": "[[1, n], [3, 4]]"},
    "lazy": {"z": "(c + 1 for c in state.cells)"},
}
# How each variable is seen in the end.
OBSERVED = {
    "x": "int(x * 2**20), x > 0.3",
    "o": "-99 if o is None else o",
    "s": "sorted(s)",
    "d": "list(d.items())",
    "q": "list(q)",
    "z": "0",
}

_HOLE = re.compile(r"\$(new:)?([A-Za-z]+)")
_STRAY_SHARE = 0.015


def _choices(text):
    return [choice.strip() for line in text.strip().splitlines() for choice in line.split(" | ")]


class Writer:
    def __init__(self, dice):
        self._dice, self._serial, self._is_inner = dice, 0, False
        self._scope = {kind: list(names) for kind, names in VARIABLES.items()}

    def program(self):
        body = [line for _ in range(self._dice.randint(1, 3)) for line in self._statement(2, False)]
        starts = {name: start for each in VARIABLES.values() for name, start in each.items()}
        used = [name for name in starts if re.search(rf"\b{name}\b", "\n".join(body))]
        seen = "".join(f"{OBSERVED.get(name, name)}, " for name in used)
        lines = [*(f"{name} = {starts[name]}" for name in used), *body, f"return {seen}0,"]
        return "def rules(state, n):\n" + "".join(f"    {line}\n" for line in lines)

    def _statement(self, depth, in_loop):
        choices = [it for it in _choices(STATEMENTS) if depth or not re.search("block|loop", it)]
        if in_loop and self._dice.random() < 0.15:
            choices = ["if $bool:;break", "if $bool:;continue"]
        saved, lines, again = self._saved(), [], []
        for number, part in enumerate(self._dice.choice(choices).split(";")):
            indent = "" if number == 0 or part.startswith("<") else "    "
            if part in ("$block", "$loop"):
                for _ in range(self._dice.randint(1, 2)):
                    inner = self._statement(depth - 1, in_loop or part == "$loop")
                    lines += [indent + line for line in inner]
            else:
                lines.append(indent + self._filled(part.removeprefix("<"), 2, again))
        self._scope = saved
        return lines

    def _saved(self):
        return {kind: names.copy() for kind, names in self._scope.items()}

    def _filled(self, text, depth, again):
        """What follows ` in ` is filled first, without the variables that are new before it."""
        new = {}
        for hole in _HOLE.finditer(text):
            if hole[1]:
                self._serial += 1
                new[hole.start()] = hole[2], f"v{self._serial}"
        outer, inner = self._saved(), self._saved()
        for kind, name in new.values():
            if kind in ("int", "list"):
                inner[kind].append(name)

        def fill(hole):
            if hole[2] == "again":
                return again[0]
            if hole[1] or hole[2].isupper():
                kind = hole[2].lower()
                name = new[hole.start()][1] if hole[1] else self._dice.choice(outer[kind])
                again.append(name)
                return name
            sees_new = "lambda" in text[: hole.start()] or " for " in text[hole.end() :]
            sees_new &= not text[: hole.start()].endswith((" in ", "default=", "reverse=", ", "))
            self._scope = inner if sees_new or text[: hole.start()].endswith(" if ") else outer
            return f"({self._expression(hole[2], depth)})"

        filled = _HOLE.sub(fill, text)
        self._scope = inner
        return filled

    def _expression(self, kind, depth):
        dice, saved = self._dice, self._saved()
        atoms = [*ATOMS.get(kind, ()), *3 * self._scope.get(kind, [])]
        if atoms and kind != "lazy" and (depth <= 0 or dice.random() < 0.25):
            return dice.choice(atoms)
        is_stray = kind in STRAYS and dice.random() < _STRAY_SHARE
        choices = _choices((STRAYS if is_stray else EXPRESSIONS)[kind])
        if depth < -1:
            choices = sorted(choices, key=lambda it: (f"${kind}" in it, it.count("$")))[:3]
        is_only_a_choice = kind in ("items", "sized", "any", "key")
        text = self._filled(dice.choice(choices), depth - (not is_only_a_choice), [])
        self._scope = saved
        return text
