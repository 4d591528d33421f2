"""Quick games of the engine: against itself for samples, or against other weights for a score."""

import math
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground.game import Board, hooks
from plyground.game.contract import CHANCE, State, traits
from plyground.native import defines, outlined
from plyground.native.vectors import Rows
from plyground.players.randomness import fraction, roll, seed_for
from plyground.search.alphabeta.standalone import (
    StandaloneSearch,
    age_table,
    nodes_searched,
    search_to_depth,
    solve_exactly,
)
from plyground.search.evaluator import private_copy, push, reset
from plyground.search.scores import UNIT, is_decided, unranked
from plyground.search.worker import SELECTIVE, Worker
from plyground.training.fitting import Architecture
from plyground.training.network import pointer_to, sigmoid
from plyground.training.samples import (
    HEADER,
    MOST_ACTIONS,
    SCORED_DEPTHS,
    Samples,
    blank_samples,
    first_samples,
    record,
    record_actions,
)

_TABLE_MEGABYTES: Final = 0.25
# No search takes fewer nodes, which bounds the samples of a batch.
_FEWEST_NODES: Final = 8
# The calmest game has this share of `Settings.noise`.
_LEAST_NOISE: Final = 0.2
# What happened after a sample's position.
_BEST_MOVE, _RANDOM_MOVE, _CHANCE_MOVE = range(3)
_GAMES, _POINTS = range(2)


class Settings(NamedTuple):
    """How self-play goes. Values are in units of `unit`."""

    batch_nodes: int  # a batch ends with the game in which it has searched so many
    move_nodes: int = 20  # a search goes a ply deeper until it has taken so many
    deepest: int = SCORED_DEPTHS - 1  # or it has got so deep, as the table may let it for free
    unit: float = 1.0  # the score that counts as a value of 1
    scores_are_logits: bool = False  # whether a score's value is its sigmoid, and a win's is 1
    longest_opening: int = 12  # a game starts with up to so many random plies
    longest_game: int = 400
    longest_quiet: int = 40  # in a game with `quiet_plies`, more would teach little
    exploration: float = 0.1  # the share of random moves
    td_lambda: float = 0.75
    discount: float = 0.995  # for each ply, so that the nearer of two wins is worth more
    decided: float = 0.6  # beyond this value, a game may be left to spend the time on close ones
    leaving: float = 0.3  # the chance of that at each ply. With 0, even a proven win is played out
    is_selective: bool = False
    noise: float = 0.0  # if not 0, a random move is the best by estimates that err about so much
    solved_moves: int = 0  # with no more `moves_left` than this, play and values are exact


class _Side(NamedTuple):
    worker: Worker
    evaluator: Any


class _Batch(NamedTuple):
    """The memory of a batch. In a match, the sides take turns to begin and nothing is learned."""

    samples: Samples
    room: int  # for samples
    signs: Rows  # by sample: 1 if its value is for player 0, and else -1
    sequels: Rows
    scores: Rows  # by sample and depth
    utilities: Rows
    is_match: bool
    tally: Rows


class Played(NamedTuple):
    """All that a batch of games has given."""

    samples: Samples
    scores: NDArray[np.float32]  # by sample and depth, and NaN where a search did not get there
    utilities: NDArray[np.float32]  # by sample, and NaN where it was not solved
    games: int
    points: float  # the first evaluator's: its wins less its losses, or with one player its utility


def play(
    evaluator: Any, start: State, settings: Settings, shape: Architecture, seed: int
) -> Samples:
    """Samples from games of the evaluator against itself. The same seed gives the same ones."""
    return play_games(evaluator, None, start, settings, shape, seed).samples


def play_games(
    evaluator: Any, rival: Any, start: State, settings: Settings, shape: Architecture, seed: int
) -> Played:
    """A batch of self-play, or with a rival a match from paired openings."""
    room = settings.batch_nodes // max(settings.move_nodes, _FEWEST_NODES) + 1
    size = room + 2 * settings.longest_game
    width = HEADER + shape.most_rows + MOST_ACTIONS * shape.slots_per_action
    samples = blank_samples(size, width)
    scores, tally = np.full((size, SCORED_DEPTHS), np.nan, np.float32), np.zeros(2)
    signs, sequels = map(pointer_to, np.zeros((2, size), np.int8))
    views = Samples(*map(pointer_to, samples))
    utilities = np.full(size, np.nan, np.float32)
    searched = (pointer_to(scores), pointer_to(utilities))
    batch = _Batch(views, room, signs, sequels, *searched, rival is not None, tally.data)
    other = _Side(
        StandaloneSearch(_TABLE_MEGABYTES).start(Board(start)),
        evaluator if rival is None else private_copy(rival),
    )
    other.worker.own[SELECTIVE] = settings.is_selective
    count = StandaloneSearch(_TABLE_MEGABYTES).run(
        _play_games, evaluator, start, other, settings, batch, seed, selective=settings.is_selective
    )
    kept = first_samples(samples, count)
    return Played(
        kept, scores[:count], utilities[:count], int(tally[_GAMES]), float(tally[_POINTS])
    )


def random_action(state: State, seed: int) -> tuple[int, int]:
    """The code of a random likely action, and how many there are. Chance keeps to its odds."""
    if traits(state).chance and state.player() == CHANCE:
        return roll(state, seed), 1
    chosen = count = 0
    for action in hooks.likely_actions(state):
        count += 1
        if seed_for(seed, count) % count == 0:
            chosen = hooks.encode(state, action)
    return chosen, count


def _noisy_action(evaluator: Any, state: State, noise: float, seed: int) -> int:
    """The code of the likely action that leads to the best estimate, after noise is added."""
    reset(evaluator, state)
    chosen, best = 0, -math.inf
    for action in hooks.likely_actions(state):
        code = hooks.encode(state, action)
        push(evaluator, state, action, 0)
        estimate = evaluator.value(hooks.play(state, code), state.player(), 1)
        estimate += noise * fraction(seed_for(seed, code))
        if estimate > best:
            chosen, best = code, estimate
    return chosen


def _play_games(
    worker: Worker,
    evaluator: Any,
    start: State,
    rival: _Side,
    settings: Settings,
    batch: _Batch,
    seed: int,
) -> int:
    """Returns the number of samples."""
    own, count, game, pair = _Side(worker, evaluator), 0, 0, traits(start).players
    # Where every opening ends the game, nothing is searched.
    while game % pair or (
        max(nodes_searched(worker), game) < settings.batch_nodes and count < batch.room
    ):
        age_table(worker)
        age_table(rival.worker)
        opening = seed_for(seed, game // pair if batch.is_match else game)
        end = _play_game(own, rival, game % pair, start, settings, batch, count, opening)
        if not batch.is_match:
            _back_up(settings, batch, count, end)
            count = end
        game += 1
    return count


def _play_game(
    own: _Side,
    rival: _Side,
    own_player: int,
    state: State,
    settings: Settings,
    batch: _Batch,
    count: int,
    seed: int,
) -> int:
    """Add a game's samples to the `count` that are there, and return the new count."""
    opening, quiet = seed % (settings.longest_opening + 1), 0
    # Some games stray far from good play and others little, as the lines of a search do.
    noise = settings.noise * settings.unit * (_LEAST_NOISE + fraction(seed_for(seed, -1)) ** 2)
    for ply in range(settings.longest_game):
        if state.terminal() or quiet > settings.longest_quiet:
            break
        seed, player = seed_for(seed, ply), state.player()
        action, choices = random_action(state, seed)
        explores = not batch.is_match and fraction(seed_for(seed, -1)) < settings.exploration
        if noise > 0 and player != CHANCE and (explores or ply < opening):
            action = _noisy_action(own.evaluator, state, noise, seed)
        if ply >= opening and not (batch.is_match and player == CHANCE):
            side = rival if batch.is_match and player != own_player else own
            best, score = _search(side, state, settings, batch, count)
            sequel = _CHANCE_MOVE if player == CHANCE else _BEST_MOVE
            if player != CHANCE and explores and action != best:
                sequel = _RANDOM_MOVE
            if not batch.is_match:
                value = _value_of(score, settings)
                reset(side.evaluator, state)
                record(side.evaluator, state, batch.samples, count)
                # Where every move loses, none is an example.
                if score >= 0 or not is_decided(score):
                    record_actions(side.evaluator, state, batch.samples, count, best, choices, seed)
                batch.samples.targets[count] = value
                batch.signs[count], batch.sequels[count] = -1 if player == 1 else 1, sequel
                count += 1
                leaves = fraction(seed_for(seed, -2)) < settings.leaving
                is_proven = is_decided(score) and settings.leaving > 0
                if is_proven or (leaves and abs(value) > settings.decided):
                    break
            action = best if sequel == _BEST_MOVE else action
        if traits(state).quiet_plies:
            quiet = 0 if hooks.resets_clock(state, action) else quiet + 1
        state = hooks.play(state, action)
    utility = float(state.utility(own_player)) if state.terminal() else 0.0
    batch.tally[_GAMES] += 1
    batch.tally[_POINTS] += utility if traits(state).players == 1 else (utility > 0) - (utility < 0)
    return count


@outlined
def _search(
    side: _Side, state: State, settings: Settings, batch: _Batch, number: int
) -> tuple[int, int]:
    """The best action's code and its score. The estimates on the way are kept with the sample."""
    worker, first = side.worker, number * SCORED_DEPTHS
    reset(side.evaluator, state)
    batch.scores[first] = side.evaluator.value(state, int(state.player() == 1), 0)
    enough, action, score = nodes_searched(worker) + settings.move_nodes, 0, 0
    for depth in range(1, settings.deepest + 1):
        best = search_to_depth(worker, side.evaluator, state, depth)
        action, score = best.action, best.score
        if is_decided(score):
            break
        batch.scores[first + depth] = score / UNIT
        if best.is_exact or nodes_searched(worker) >= enough:
            break
    if defines(state, "moves_left") and 0 < hooks.moves_left(state) <= settings.solved_moves:
        best = solve_exactly(worker, side.evaluator, state, unranked(score) // UNIT)
        batch.utilities[number] = best.score
        # It is given as an estimate, so that the game goes on and its last plies are learned too.
        return best.action, best.score * UNIT
    return action, score


def _value_of(score: int, settings: Settings) -> float:
    value = unranked(score) / UNIT / settings.unit
    if not settings.scores_are_logits:
        return value
    return math.copysign(1.0, value) if is_decided(score) else sigmoid(value)


def _back_up(settings: Settings, batch: _Batch, first: int, end: int) -> None:
    """Turn the searches' values into TD(lambda) returns, from the game's last sample back."""
    targets, later_return, later_value = batch.samples.targets, 0.0, 0.0
    for number in range(end - 1, first - 1, -1):
        sign, sequel = batch.signs[number], batch.sequels[number]
        value = target = float(sign * targets[number])
        # What follows a random move says nothing of the position before it.
        if number < end - 1 and sequel != _RANDOM_MOVE:
            # The search has averaged over the dice, so only what was learned after them is added.
            surprise = later_return - (later_value if sequel == _CHANCE_MOVE else value)
            target += settings.td_lambda * surprise
        later_return, later_value = settings.discount * target, value
        targets[number] = sign * later_return
