"""`Declaration`: all that a game has besides its rules. Shipped games and users' make it alike."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Final

from plyground.game.contract import State, is_game
from plyground.game.errors import InputError, RulesError, listed, quoted
from plyground.game.presentation import Presentation

if TYPE_CHECKING:
    from plyground.explorer.openings import NamedOpenings
    from plyground.players import Player
    from plyground.protocols import ProtocolDialect
    from plyground.records import Format
    from plyground.records.pgn_dialect import PgnDialect
    from plyground.records.replay import Vocabulary
    from plyground.search.evaluator import Evaluator, Tables
    from plyground.training.model import Model

# The compile cache's key leaves out a class's double-underscore attributes, and so the declaration.
_ATTRIBUTE: Final = "__declaration__"
_NOTHING: Final[Mapping[str, Any]] = MappingProxyType({})


class Declaration:
    """What a game has besides its rules. Subclass it, set `rules`, and override what you need.

    It holds for the class in `rules` and for its subclasses. Every method is called only when its
    answer is needed, so it may import what is slow to load.
    """

    rules: type = object

    def __init_subclass__(cls) -> None:
        """Attach the declaration to its rules, where a state finds it in any process."""
        parts = [name for name in vars(Declaration) if not name.startswith("_")]
        if unknown := [name for name in vars(cls) if name[0] != "_" and name not in parts]:
            raise RulesError(
                f"a declaration has no part {quoted(unknown[0])}; choose {listed(parts)}"
            )
        if not is_game(cls.rules):
            raise RulesError(f"{cls.__name__} needs `rules`: the class that is marked @game")
        setattr(cls.rules, _ATTRIBUTE, cls())

    # Variants

    variants: Mapping[str, State] = _NOTHING
    """The start of each usual variant, by its name in lower case. The first is the default."""

    guesses: Mapping[str, int] = _NOTHING
    """The variants that a bare list of moves may be a game of. The higher number wins a tie."""

    def start(self, name: str) -> State | None:
        """The first state for a name in lower case, or None. Override it for aliases and sizes."""
        return self.variants.get(name)

    def start_of(self, state: Any) -> State:
        """The first state of a state's variant. Override it if a field holds the board's size."""
        first: State = type(state)()
        return first

    # Presentation

    presentation: type[Presentation] = Presentation
    """The title, the rules in words, and how a position is set up by hand."""

    # Evaluation

    def evaluator(self, state: Any) -> Evaluator | None:
        """The engine's evaluator, or None for the rules' own `evaluate`.

        Return the same object each time: the engine clears its table when the evaluator changes.
        """
        return None

    def textbook_evaluator(self, state: Any) -> Evaluator | None:
        """The evaluator of minimax, alpha-beta and negamax, or None for the engine's."""
        return None

    def read_evaluator(self, state: Any, path: Path) -> Evaluator:
        """The evaluator in a file of weights, for a player's option `evaluate=FILE.npz`."""
        raise InputError(f"this game has no files of weights, so {path} is of no use to it")

    def tables(self, state: Any) -> Tables | None:
        """The endgame tables of the state's variant. Return the same object each time."""
        return None

    # Openings

    def book(self, state: Any) -> Mapping[int, float]:
        """The opening book's score for each good action of the state. Empty once out of book."""
        return {}

    def openings(self, state: Any) -> NamedOpenings | None:
        """The openings that have names in the state's variant."""
        return None

    def key_function(self, state: Any) -> Callable[[Any], int] | None:
        """The explorer's hash of a position, if `table_key` tells mirror images apart for speed."""
        return None

    # Files and other programs

    formats: tuple[Format, ...] = ()
    """File formats besides the native one, CSV and lists of moves."""

    def pgn_dialect(self, start: Any) -> PgnDialect | None:
        """How the game is written in PGN, or None if it is not. With `picture` it also gets SGF."""
        return None

    def vocabulary(self, state: Any) -> Vocabulary | None:
        """Every move by name, with which a game of whole-number utilities is read much faster."""
        return None

    protocols: Mapping[str, ProtocolDialect] = _NOTHING
    """Its dialect of each engine protocol, by the protocol's name."""

    # Players and training

    players: Mapping[str, Callable[..., Player]] = _NOTHING
    """House players by name. Each is built by a function that takes its options as keywords."""

    solo_game: Callable[..., Any] | None = None
    """For `score`: a faster way to play one seeded game of one player."""

    def model(self, start: Any) -> Model | None:
        """For `train`: the game's own features, or None to have patterns found in its fields."""
        return None

    book_builder: Callable[[Any], Any] | None = None
    """For `train --book`: builds the book's learner, given the first state."""


_UNDECLARED: Final = Declaration()


def declaration_of(state: object) -> Declaration:
    """The declaration of a state or of its class. A game without one gets every default."""
    return getattr(state, _ATTRIBUTE, _UNDECLARED)


def presentation_of(start: State) -> Presentation:
    """The presentation of the game with this first state."""
    return declaration_of(start).presentation(start)
