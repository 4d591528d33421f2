"""What each feature is asked to do. All inputs come from seeded random play."""

import itertools
import os
import random
from pathlib import Path
from typing import Final, NamedTuple

from plyground.catalog import new_game
from plyground.files import game_files, saved_games
from plyground.game import Board

# An opponent as most people meet. It answers at once, and so hides no cost of an interface.
LEVEL: Final = "level:4"
TABLES: Final = {1: "3v3", 10: "4v3"}

_TWO_PLAYERS: Final = ("reversi", "morris", "tictactoe:5,5,4", "gomoku")
_ALL: Final = (*_TWO_PLAYERS, "tetris")
_MIDGAME_PLIES, _GAME_PLIES = 10, 60
_DISTINCT_GAMES: Final = 50
_PLIES_TO_SOLVE: Final = {"reversi": 44, "tictactoe:5,5,4": 4}
_MEN_TO_SOLVE: Final = 3


class Feature(NamedTuple):
    """The first interface is the library."""

    games: tuple[str, ...]
    sizes: tuple[int, ...]
    others: tuple[str, ...] = ()  # besides the library and the command line
    protocols: tuple[str, ...] = ()  # which are Reversi's alone

    def interfaces(self, game: str) -> tuple[str, ...]:
        """Those that have the feature for the game."""
        return ("library", "command", *self.others, *self.protocols * (game == "reversi"))


FEATURES: Final = {
    "play": Feature(_TWO_PLAYERS, (1, 10), ("http",), ("nboard", "gtp")),  # games
    "drop": Feature(("tetris",), (250, 2500), ("http",)),  # pieces
    # In milliseconds. 5,5,4 is solved before they are up.
    "analyse": Feature(("reversi", "morris", "gomoku"), (100, 1000), ("http",), ("nboard",)),
    "solve": Feature((*_PLIES_TO_SOLVE, "morris"), (5, 50), (), ("nboard",)),  # positions
    "review": Feature(_TWO_PLAYERS, (1, 10), ("http",)),  # games
    "read": Feature(_ALL, (200, 2000), ("http",)),  # games
    "convert": Feature(_ALL, (200, 2000)),  # games
    "match": Feature(_TWO_PLAYERS, (20, 200)),  # games
    "score": Feature(("tetris:10x10",), (2, 20)),  # games
    "tree": Feature(_TWO_PLAYERS, (1, 10), ("http",)),  # positions
    "tables": Feature(("morris",), tuple(TABLES)),
    "train": Feature(("tetris:10x6", "morris", "reversi"), (1,)),  # rounds
}


class Job(NamedTuple):
    """`file` holds the boards: as positions to solve, or else as games."""

    game: str
    size: int
    seed: int
    boards: list[tuple[str, str]]  # each as a position and the moves from it
    file: Path

    @property
    def seconds(self) -> float:
        """Of an analysis."""
        return self.size / 1000

    @property
    def review_depth(self) -> int:
        """Four plies of gomoku take seconds a game."""
        return 2 if self.game == "gomoku" else 4

    def forget_data(self) -> None:
        """Move to an empty data folder, where no table or checkpoint is left to resume."""
        os.environ["PLYGROUND_DATA"] += f"-{self.seed}"

    def board(self, number: int = 0) -> Board:
        """One of the boards."""
        position, moves = self.boards[number]
        return new_game(self.game, position=position or None, moves=moves)


def new_job(feature: str, game: str, size: int, seed: int, folder: Path) -> Job:
    """The same for every interface."""
    rng, file = random.Random(seed), folder / f"input-{seed}"
    if feature == "solve":
        positions = [_ending(game, rng) for _ in range(size)]
        file.write_text("".join(f"{position}\n" for position in positions))
        return Job(game, size, seed, [(position, "") for position in positions], file)
    is_whole = feature in ("review", "read", "convert")
    count = min(size, _DISTINCT_GAMES) if is_whole or feature == "tree" else 1
    plies = _GAME_PLIES if is_whole else _MIDGAME_PLIES
    boards = [random_board(game, rng, plies) for _ in range(count)]
    if is_whole:
        records = itertools.cycle([game_files.record_of(board, game) for board in boards])
        saved_games.save_games(itertools.islice(records, size), file)
    return Job(game, size, seed, [("", " ".join(map(str, each.moves))) for each in boards], file)


def random_board(game: str, rng: random.Random, plies: int) -> Board:
    """A game after so many random plies, or just before its end."""
    board = new_game(game)
    for _ in range(plies):
        board.push(rng.choice(board.legal_actions))
        if not board.legal_actions:
            board.pop()
            break
    return board


def _ending(game: str, rng: random.Random) -> str:
    if game in _PLIES_TO_SOLVE:
        return random_board(game, rng, _PLIES_TO_SOLVE[game]).position()
    points = rng.sample(list(map(str, new_game(game).legal_moves)), 2 * _MEN_TO_SOLVE)
    return f"{','.join(points[::2])}/{','.join(points[1::2])}/0/0/w"
