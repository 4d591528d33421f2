"""A stored game as one visitor may see it."""

from plyground.game import InputError
from plyground.play.app.frames import side_of
from plyground.play.app.routing import Json
from plyground.play.app.seats import Seat
from plyground.play.app.shelf import Offer, Shelf
from plyground.play.app.stored_game import StoredGame
from plyground.records.record import shared_plies


def view_of(game: StoredGame, visitor: str, preparing: str | None) -> Json:
    """All that a page shows. It holds no other visitor's identity."""
    offer, terms, record = game.offer, game.terms, game.record
    names = _names(offer, game.seats, record.players, visitor)
    return {
        "id": terms.id,
        "game": offer.name,
        "title": offer.look.title,
        "sides": offer.sides,
        "layout": offer.layout,
        "version": terms.version,
        "step": terms.step,
        "seats": [
            {
                "player": seat.player,
                "name": name,
                "human": seat.is_human,
                "mine": seat.holder == visitor,
                "open": seat.is_open,
                "uses_clock": seat.uses_clock,
            }
            for seat, name in zip(game.seats, names, strict=True)
        ],
        "invite": terms.invite if visitor == terms.owner else None,
        "can_control": game.is_controlled_by(visitor),
        "moves": [
            {"move": str(move), "side": side_of(state.player())}
            for move, state in zip(record.moves, game.main_line.states, strict=False)
        ],
        "ply": game.session.ply,
        "frame": game.frame,
        "variations": [
            {"ply": ply, "moves": list(map(str, line[ply:]))}
            for line in record.variations
            for ply in [record.branch_point(line)]
        ],
        "comments": {
            str(len(path)): text
            for path, text in record.comments.items()
            if shared_plies(record.moves, path) == len(path)
        },
        "tags": dict(record.tags),
        "think_seconds": terms.think_seconds,
        "pace_seconds": terms.pace_seconds,
        "paused": terms.paused,
        "thinking": game.waits_for_the_ai,
        "preparing": preparing,
        "problem": terms.problem,
        "rematch": terms.rematch if game.is_controlled_by(visitor) else None,
        "takeback": terms.takeback and _takeback(game, terms.takeback, visitor),
        "rating": terms.rating,
        "updated": terms.updated,
    }


def _takeback(game: StoredGame, asked: Json, visitor: str) -> Json:
    side = next(iter(game.sides_of(asked["asker"])), None)
    return {"ply": asked["ply"], "side": side, "mine": asked["asker"] == visitor}


def summary_of(document: Json, shelf: Shelf, visitor: str) -> Json | None:
    """A line of the visitor's list, or None for a game that this host does not offer."""
    try:
        offer = shelf.game(document["game"])
    except InputError:
        return None
    seats, turn = [Seat(**seat) for seat in document["seats"]], document["turn"]
    return {
        "id": document["id"],
        "game": offer.name,
        "title": offer.look.title,
        "names": _names(offer, seats, document["record"]["players"], visitor),
        "plies": len(document["record"]["moves"]),
        "outcome": document["outcome"],
        "my_turn": turn is not None and seats[turn].holder == visitor,
        "updated": document["updated"],
    }


def _names(offer: Offer, seats: list[Seat], recorded: tuple[str, ...], visitor: str) -> list[str]:
    shares_a_screen = len(seats) > 1 and len({seat.holder for seat in seats}) == 1

    def name(side: int, seat: Seat) -> str:
        if seat.is_human and shares_a_screen:
            return (recorded[side] if side < len(recorded) else "") or offer.sides[side]
        nameless = "Invited" if seat.is_open else "You" if seat.holder == visitor else "Guest"
        return seat.label(offer) or nameless

    return [name(side, seat) for side, seat in enumerate(seats)]
