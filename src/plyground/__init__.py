"""Plyground: one compiled minimax engine for Reversi, Morris, Tetris and your own games."""

import importlib
from typing import TYPE_CHECKING

# Importing the subpackage `game` now lets the decorator take its name here for good.
from plyground.game import (
    CHANCE,
    Board,
    IllegalMoveError,
    InputError,
    InvalidMoveError,
    InvalidPositionError,
    RulesError,
    game,
)
from plyground.game.declaration import Declaration
from plyground.game.diagram import Graph, Hexagons, Piece, Points, Squares, Wall
from plyground.game.presentation import Presentation
from plyground.native import plain_python

if TYPE_CHECKING:
    from plyground.api import analyse, analysis, solve
    from plyground.api.contests import match, score, tournament
    from plyground.api.studies import balance
    from plyground.arena.balance import Balance
    from plyground.arena.ratings import TournamentResult
    from plyground.arena.results import GameRecord, MatchResult
    from plyground.arena.solo import Score
    from plyground.catalog import new_game, player
    from plyground.explorer.index import Explorer
    from plyground.explorer.openings import NamedOpenings, opening_name
    from plyground.files.game_files import record_of
    from plyground.files.saved_games import explore, load_game, read_games, save_games
    from plyground.play.session import play_game
    from plyground.players import ResignationError
    from plyground.protocols.gtp import GtpDialect
    from plyground.records import Format, Record, RecordError, Source
    from plyground.records.pgn_dialect import PgnDialect
    from plyground.records.replay import Vocabulary
    from plyground.review import review_game
    from plyground.search.engine import Engine
    from plyground.search.evaluator import Evaluator, Tables
    from plyground.search.limits import Limit
    from plyground.search.perft import perft
    from plyground.search.results import Analysis, SearchInterrupted, Solution, SolverStoppedError
    from plyground.search.solver import Solver
    from plyground.search.tablebase.contract import Endings, Table
    from plyground.search.tablebase.lookup import Lookup

# The rest is imported on first use, so that `plyground --help` and a file of rules load quickly.
_HOMES = {
    "api": ("analyse", "analysis", "solve"),
    "arena.balance": ("Balance",),
    "arena.ratings": ("TournamentResult",),
    "arena.results": ("GameRecord", "MatchResult"),
    "arena.solo": ("Score",),
    "catalog": ("new_game", "player"),
    "api.studies": ("balance",),
    "api.contests": ("match", "score", "tournament"),
    "files.game_files": ("record_of",),
    "files.saved_games": ("explore", "load_game", "read_games", "save_games"),
    "explorer.index": ("Explorer",),
    "explorer.openings": ("NamedOpenings", "opening_name"),
    "play.session": ("play_game",),
    "players": ("ResignationError",),
    "protocols.gtp": ("GtpDialect",),
    "records": ("Format", "Record", "RecordError", "Source"),
    "records.pgn_dialect": ("PgnDialect",),
    "records.replay": ("Vocabulary",),
    "review": ("review_game",),
    "search.engine": ("Engine",),
    "search.evaluator": ("Evaluator", "Tables"),
    "search.limits": ("Limit",),
    "search.perft": ("perft",),
    "search.results": ("Analysis", "SearchInterrupted", "Solution", "SolverStoppedError"),
    "search.retrograde": ("Endings", "Lookup", "Table"),
    "search.solver": ("Solver",),
}

__all__ = [
    "CHANCE",
    "Analysis",
    "Balance",
    "Board",
    "Declaration",
    "Endings",
    "Engine",
    "Evaluator",
    "Explorer",
    "Format",
    "GameRecord",
    "Graph",
    "GtpDialect",
    "Hexagons",
    "IllegalMoveError",
    "InputError",
    "InvalidMoveError",
    "InvalidPositionError",
    "Limit",
    "Lookup",
    "MatchResult",
    "NamedOpenings",
    "PgnDialect",
    "Piece",
    "Points",
    "Presentation",
    "Record",
    "RecordError",
    "ResignationError",
    "RulesError",
    "Score",
    "SearchInterrupted",
    "Solution",
    "Solver",
    "SolverStoppedError",
    "Source",
    "Squares",
    "Table",
    "Tables",
    "TournamentResult",
    "Vocabulary",
    "Wall",
    "analyse",
    "analysis",
    "balance",
    "explore",
    "game",
    "load_game",
    "match",
    "new_game",
    "opening_name",
    "perft",
    "plain_python",
    "play_game",
    "player",
    "read_games",
    "record_of",
    "review_game",
    "save_games",
    "score",
    "solve",
    "tournament",
]


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
