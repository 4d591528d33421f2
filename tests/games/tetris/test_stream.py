from collections import Counter
from itertools import islice

import pytest

from plyground import Board, IllegalMoveError, InputError, player
from plyground.games.tetris import Game, start
from plyground.games.tetris.events import Dealt, Ended, Placed, Rushed
from plyground.games.tetris.pieces import NAMES
from plyground.games.tetris.stream import DEALERS
from tests.games.tetris.oracle import TURNS, WEIGHTS, Well

START = start(10, 10)
DT10 = player("dt10", Board(START))


def dealt(dealer, seed, count):
    deal = DEALERS[dealer](seed).deal
    return "".join(NAMES[deal(START, number)] for number in range(count))


def test_the_uniform_dealer_favours_no_piece_and_no_pair():
    pieces = dealt("uniform", 1, 9801)
    pairs = Counter(pieces[at : at + 2] for at in range(9800))
    # Chi-squared, with 48 degrees of freedom, passes 85 once in a thousand times.
    assert len(pairs) == 49
    assert sum((count - 200) ** 2 / 200 for count in pairs.values()) < 85


def test_every_bag_holds_all_seven_in_an_order_of_its_own():
    pieces = dealt("bag", 1, 700)
    bags = [pieces[at : at + 7] for at in range(0, 700, 7)]
    assert all(sorted(bag) == sorted(TURNS) for bag in bags)
    assert len(set(bags)) > 95


@pytest.mark.parametrize("dealer", ["uniform", "bag"])
def test_the_seed_decides_the_pieces_whatever_is_played(dealer):
    def pieces(chooser, seed):
        events = Game(START, dealer, seed).events(chooser)
        return [each.piece for each in islice(events, 12) if isinstance(each, Dealt)]

    assert pieces(DT10, 1) == pieces(player("random,seed=1"), 1) != pieces(DT10, 2)


def test_the_hostile_dealer_picks_the_worst_piece():
    well = Well(10, 10, {(x, y) for x in range(9) for y in range(4)} - {(4, 3)})
    game = Game(well.board("O ?").state, "hostile")
    (event,) = game.deal()
    worths = {
        piece: max(well.worth(move, piece, WEIGHTS["dt10"], "none") for move in well.moves("O"))
        for piece in TURNS
    }
    assert worths[event.piece] == pytest.approx(min(worths.values()))
    assert event.piece != "I"


def test_events_tell_the_game_as_the_oracle_plays_it():
    well, cleared = Well(10, 10), 0
    events = Game(START, "bag", 3).drop(DT10, 60)
    events += Game(events[-1].state, "bag", 3, 60).events(player("random,seed=1"))
    for event in events:
        if isinstance(event, Placed | Ended):
            assert event.cells == well.landing(event.move)
            well = well.drop(event.move)[0]
        if isinstance(event, Placed):
            cleared += len(event.cleared)
            assert (Well.of(event.state).cells, event.state.lines) == (well.cells, cleared)
    assert (well, type(events[-1])) == (None, Ended)
    assert cleared > 20


@pytest.mark.parametrize(("dealer", "pieces"), [("uniform", 300), ("bag", 300), ("hostile", 12)])
def test_compiled_play_is_the_same_game(dealer, pieces):
    slow, dropped, rushed = (Game(START, dealer, 5) for _ in range(3))
    assert dropped.drop(DT10, pieces) == slow.drop(lambda board: DT10(board), pieces)
    rushed.rush(DT10, 7)
    resumed = Game(rushed.state, dealer, 5, rushed.pieces)
    assert resumed.rush(DT10, pieces - 7) == [Rushed(slow.state, pieces - 7)]


def test_a_rush_stops_at_the_end_of_the_game():
    reckless = player("dellacherie,weights=1,0,0,0,0,0", Board(START))
    game, slow = Game(START), Game(START)
    game.rush(reckless, 100)
    list(slow.events(reckless))
    assert (game.state, game.pieces, game.state.over) == (slow.state, slow.pieces, 1)
    assert game.rush(reckless, 100) == [Rushed(game.state, 0)]


def test_a_refused_move_places_nothing():
    game = Game(START.from_text("T I"))
    with pytest.raises(IllegalMoveError):
        game.place("I0a")
    assert (game.state.position_text(), game.pieces) == ("T I", 0)
    with pytest.raises(InputError, match="uniform, bag, hostile"):
        Game(START, "kind")
