"""Reversi's moves as files spell them."""

from typing import Final

from plyground.games.reversi.notation import PASS
from plyground.games.reversi.rules import Reversi
from plyground.records.quick_replay import Vocabulary, vocabulary_of

_USUAL: Final = Vocabulary.of(Reversi(), range(PASS + 1), PASS)
_VOCABULARY: Final = _USUAL._replace(actions={**_USUAL.actions, "pa": PASS, "PA": PASS})

vocabulary_of.register(Reversi, lambda _: _VOCABULARY)
