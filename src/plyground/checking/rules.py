"""Plays random games by a user's rules, and reports each promise that they break."""

import itertools
import random
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any, Final, NamedTuple

from plyground.checking.diagram import DiagramChecker
from plyground.checking.features import obstacles_in_features, problem_of_features
from plyground.checking.timing import Timing, time_methods
from plyground.game import Board, hooks, notation, traits
from plyground.game.diagram.boards import DiagramError
from plyground.game.errors import problem_of, quoted, users_line
from plyground.game.notation import ADDRESS
from plyground.native import NotCompilableError, compiling_is_on, defines
from plyground.native.source import place_of_method
from plyground.search.evaluator import OwnEstimate
from plyground.search.limits import MAX_DEPTH
from plyground.search.promises import NO_ACTION, Fault, Step, is_number, random_game
from plyground.search.trial import Trial, obstacles_in
from plyground.validation import positive, whole

DEFAULT_GAMES: Final = 200
DEFAULT_SECONDS: Final = 10.0
_MAX_GAMES: Final = 10**9
# A few positions may well be worth the same to both players, as the first often is.
_TELLING_ESTIMATES: Final = 20
_SAMPLES: Final = 2000
_SUBSETS: Final = ("vital_actions", "likely_actions", "late_actions", "forcing_actions")


class Finding(NamedTuple):
    """A breach of the contract, with the shortest line found that reaches it."""

    place: str | None  # the user's file and line
    problem: str
    detail: str
    state: str
    moves: list[str]


class Report(NamedTuple):
    """The result of `check_rules`."""

    games: int
    ended: int  # the games that reached their end
    states: int
    findings: list[Finding]
    plain_because: str | None  # why the rules run as plain Python, if they do
    obstacles: list[str]  # that reason, and all the others
    timings: list[Timing]  # of the methods, with the slowest first
    remarks: list[str]  # on what only `train` calls, which breaks no promise


def check_rules(
    board: Board, *, games: int = DEFAULT_GAMES, seconds: float = DEFAULT_SECONDS, seed: int = 0
) -> Report:
    """Play that many games from the board's position, or as many as fit in the time."""
    games, seconds = whole("games", games, 1, _MAX_GAMES), positive("time", seconds)
    checker, rng = _Checker(board), random.Random(seed)
    deadline, played = time.monotonic() + seconds, 0
    while played < games and not (played and time.monotonic() > deadline):
        checker.play(rng, deadline)
        played += 1
    findings = checker.findings()
    is_compiled, samples = checker.plain_because is None, checker.samples
    timings = time_methods(samples, is_compiled=is_compiled) if samples and not findings else []
    counts = played, checker.endings, checker.states
    remarks = [] if findings else _remarks_on_features(board.state, is_compiled)
    return Report(*counts, findings, checker.plain_because, checker.obstacles(), timings, remarks)


def _remarks_on_features(start: Any, is_compiled: bool) -> list[str]:
    if problem := problem_of_features(start):
        return [problem]
    obstacles = obstacles_in_features(start) if is_compiled else []
    return [f"`features` would make a trained game run as plain Python: {it}" for it in obstacles]


class _Checker:
    def __init__(self, board: Board) -> None:
        self._board, self.states, self.endings = board, 0, 0
        self._found: dict[object, Finding] = {}
        self._steps: list[Step] = []
        self.samples: list[Step] = []
        self._trial: Trial | None = None
        self.plain_because: str | None = "compiling is turned off"
        self._ran_long = False
        self._diagrams = DiagramChecker(board)
        self._estimates = Counter[bool]()  # those other than 0, by whether the player mattered
        if compiling_is_on():
            try:
                self._trial, self.plain_because = Trial(OwnEstimate(), board.state), None
            except NotCompilableError as error:
                self.plain_because = str(error)

    def findings(self) -> list[Finding]:
        """One for each kind of fault in each place."""
        state, found = self._board.state, list(self._found.values())
        problems: dict[str, str] = {}
        if self._ran_long and not (self.endings or traits(state).has_history):
            problems["terminal"] = (
                f"no random game ended within {MAX_DEPTH:,} plies, the longest line searched; "
                "see that `terminal` comes true, or write `@game(repetitions=3, quiet_plies=100)`"
            )
        if self._estimates[False] >= _TELLING_ESTIMATES and not self._estimates[True]:
            problems["evaluate"] = (
                "`evaluate` always gives both players the same; what is good for one is bad for "
                "the other, so negate it by its argument `player`"
            )
        for fault in self._diagrams.last_faults():
            place = fault.place(state)
            found.append(
                Finding(place and str(place), fault.problem, fault.detail, quoted(state), [])
            )
        for method, problem in problems.items():
            place = place_of_method(type(state), method)
            found.append(Finding(place and str(place), problem, "", quoted(state), []))
        return found

    def obstacles(self) -> list[str]:
        """Why the rules do not compile."""
        if self.plain_because is None or not compiling_is_on():
            return []
        action = next((step.action for step in self.samples if step.action is not NO_ACTION), 0)
        return obstacles_in(self._board.state, action) or [self.plain_because]

    def play(self, rng: random.Random, deadline: float) -> None:
        """Play and check one random game."""
        self._steps, state = [], self._board.state
        try:
            for step in random_game(state, rng):
                state = step.state
                self._examine(step)
                self._steps.append(step)
                self.states += 1
                if len(self.samples) < _SAMPLES:
                    self.samples.append(step)
                if step.action is not NO_ACTION:
                    state = state.result(step.action)
                if time.monotonic() > deadline:
                    return
        except DiagramError as error:
            place = place_of_method(type(state), "diagram")
            self._note(place, "the diagram does not fit the rules", error.problem, state)
            return
        # Whatever the user's code raises is a finding.
        except Exception as error:
            self._note(users_line(error), problem_of(error), str(error), state)
            return
        self.endings += bool(state.terminal())
        self._ran_long |= len(self._steps) == MAX_DEPTH
        self._check_length()

    def _examine(self, step: Step) -> None:
        state, faults = step.state, list(step.faults)
        if not any(fault.is_fatal for fault in faults):
            faults += self._diagrams.examine(step, len(self._steps))
            faults += _faults_of_text(state)
            faults += _faults_of_end(state) if step.action is NO_ACTION else _faults_of_move(step)
            self._compare(step)
            self._count_estimate(step)
        for fault in faults:
            self._note(fault.place(state), fault.problem, fault.detail, state)

    def _compare(self, step: Step) -> None:
        if self._trial:
            try:
                self._trial.compare(step, len(self._steps))
            except NotCompilableError as error:
                self._trial, self.plain_because = None, str(error)
                self._note(None, f"compiled and plain Python disagree: {error}", "", step.state)

    def _count_estimate(self, step: Step) -> None:
        if step.action is not NO_ACTION and traits(step.state).players == 2:
            first, second = (hooks.evaluate(step.state, player) for player in range(2))
            self._estimates[first != second] += bool(first or second)

    def _check_length(self) -> None:
        """`moves_left` must not fall short of what the game went on to last."""
        lasted = 0
        while self._steps and defines(self._board.state, "moves_left"):
            state, _, action = self._steps.pop()
            is_pass = action is NO_ACTION or action == notation.forced_pass(state)
            lasted += not is_pass
            if not is_pass and state.moves_left() < lasted:
                problem = (
                    "the game lasts longer than `moves_left` says; return the most it can last"
                )
                detail = f"It says {state.moves_left()}, and {lasted} moves followed"
                self._note(place_of_method(type(state), "moves_left"), problem, detail, state)
                return

    def _note(self, place: object, problem: str, detail: str, state: Any) -> None:
        played = [(step.state, step.action) for step in self._steps if step.action is not NO_ACTION]
        moves = [*self._board.moves, *itertools.starmap(notation.action_name, played)]
        known = self._found.get((place, problem))
        if known is None or len(moves) < len(known.moves):
            where = None if place is None else str(place)
            self._found[place, problem] = Finding(
                where, problem, detail, quoted(state), list(map(str, moves))
            )


def _faults_of_text(state: Any) -> Iterator[Fault]:
    if not isinstance(state.__str__(), str):
        yield Fault("__str__", "`__str__` must return the board's text, and not print it")
    if defines(state, "position_text") and hasattr(state, "from_text"):
        text = state.position_text()
        if state.from_text(text).position_text() != text:
            problem = "`from_text` does not undo `position_text`; read back all that is written"
            yield Fault("from_text", problem, f"The text is {quoted(text)}")


def _faults_of_end(state: Any) -> Iterator[Fault]:
    utility = state.utility(0)
    seen = f"It gives {utility}"
    if abs(utility) > getattr(state, "MAX_UTILITY", hooks.MAX_UTILITY):
        yield Fault("utility", "a utility exceeds `MAX_UTILITY`; raise that constant", seen)
    if defines(state, "moves_left") and utility % 1 and not traits(state).maximises_utility:
        yield Fault("utility", "a game with `moves_left` needs whole utilities; scale them", seen)


def _faults_of_move(step: Step) -> Iterator[Fault]:
    state, actions = step.state, list(step.state.actions())
    advice = "a state holds no random generator, so let `player` return CHANCE for dice"
    codes = hooks.codes_of(state, actions)
    if (
        codes != hooks.codes_of(state, state.actions())
        or hooks.encode(state, step.action) not in codes
    ):
        yield Fault("actions", f"`actions` varies for one state; {advice}")
    if len({ADDRESS.sub("", repr(state.result(step.action))) for _ in range(2)}) > 1:
        yield Fault("result", f"`result` varies for one state and action; {advice}")
    if hooks.action_count(state) != len(actions) and defines(state, "action_count"):
        yield Fault("action_count", "`action_count` must return the number of `actions`")
    for method in _SUBSETS:
        if defines(state, method) and not {*hooks.codes_of(state, getattr(state, method)())} <= {
            *codes
        }:
            yield Fault(method, f"`{method}` gives an action that `actions` does not")
    names = {str(notation.action_name(state, action)) for action in actions}
    if len(names) < len(set(codes)) or any(len(name.split()) != 1 for name in names):
        yield Fault("action_name", "`action_name` must give each action one word of its own")
    if state.player() not in range(traits(state).players):
        weights = [hooks.probability(state, action) for action in actions]
        if not (all(map(is_number, weights)) and min(weights) >= 0 and sum(weights) > 0):
            yield Fault(
                "probability", "`probability` must be 0 or more, and not 0 for every action"
            )
