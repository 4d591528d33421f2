"""Seeded searches, run by this machine's Python and by an app's. The answers have to be equal."""

import json
import logging
import random

from plyground import Board, Limit, player
from plyground.game import CHANCE
from plyground.games.tetris.stream import Game
from plyground.search.searcher import Searcher

POSITIONS = 3
SIZES = ("19,19,5", "9,9,4")
NODES = 30_000
TETRIS_PIECES = 40
# The fixed depth is the one that so many nodes reach, which suits every game.
NODES_FOR_A_DEPTH = 200_000


def position(start, seed):
    dice, board = random.Random(seed), Board(start)
    for _ in range(4 + 13 * seed):
        board.push(dice.choice(board.legal_actions))
        if not board.legal_actions:
            board.pop()
    while board.turn == CHANCE:
        board.pop()
    return board


def answers(name, board):
    opponent = player(name, board)
    if hasattr(opponent, "new_game"):
        opponent.new_game(7)
    if not isinstance(opponent, Searcher):
        return opponent(board)
    results = [opponent.analyse(board, Limit(nodes=NODES))]
    if name == "engine":
        depth = opponent.analyse(board, Limit(nodes=NODES_FOR_A_DEPTH)).depth
        results.append(opponent.analyse(board, Limit(depth=max(depth, 1))))
    return [(each.best, each.score, each.nodes, each.depth, each.line) for each in results]


def drops(start, name):
    game = Game(start, "bag", seed=5)
    planner = player(name, Board(start))
    game.rush(planner, TETRIS_PIECES)
    result = planner.analyse(Board(game.state))
    return game.state.position_text(), result.best, result.score, result.nodes


def everything(app, opponents):
    """By game, opponent and seed, as JSON has it. Nothing may fall back to plain Python."""
    found, notices = {}, logging.Handler()
    notices.emit = lambda notice: found.setdefault(notice.getMessage(), "a notice")
    logging.getLogger("plyground.search").addHandler(notices)
    logging.getLogger("plyground.native.wasm").addHandler(notices)
    sizes = (
        [app.registry.game(f"tictactoe:{size}") for size in SIZES]
        if app.registry.listed()[-1].is_shipped
        else []
    )
    for offer in app.registry.listed() + sizes:
        if offer.page == "board":
            for name in opponents(offer):
                for seed in range(POSITIONS):
                    found[f"{offer.name} {name} {seed}"] = answers(
                        name, position(offer.start, seed)
                    )
        else:
            for name in offer.declaration.players:
                found[f"{offer.name} {name}"] = drops(offer.start, name)
    for logger in ("plyground.search", "plyground.native.wasm"):
        logging.getLogger(logger).removeHandler(notices)
    return json.loads(json.dumps(found))
