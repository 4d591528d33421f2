"""A game as one visitor may see it."""

from collections.abc import Sequence

from plyground.explorer.openings import opening_name
from plyground.game import InputError
from plyground.play.model.frames import frame_of, side_of
from plyground.play.model.game import Game, Proposal, ProposalKind
from plyground.play.model.registry import GameRegistry, GameType
from plyground.play.model.seats import HUMAN, Seat
from plyground.play.model.store import Json
from plyground.play.wording import winner_of
from plyground.records.record import Line, shared_plies


def view_of(game: Game, visitor: str, preparing: str | None, now: float) -> Json:
    """All that a page shows. It holds no other visitor's identity."""
    game_type, tree, line = game.type, game.tree, game.tree.line
    names = _names(game_type, game.seats, tree.record.players, visitor)
    can_control = game.is_controlled_by(visitor) and not game.outdated_record
    proposal, clock = game.proposal, game.clock
    board = tree.board_at(line)
    is_draw = proposal is not None and proposal.kind is ProposalKind.DRAW
    return {
        "id": game.id,
        "game": game_type.name,
        "title": game_type.presentation.title,
        "sides": game_type.sides,
        "layout": game_type.layout,
        "version": game.version,
        "step": game.step,
        "seats": [
            {
                "player": seat.player,
                "name": name,
                "human": seat.is_human,
                "mine": can_control and seat.holder == visitor,
                "open": seat.is_open,
                "left": seat.holder not in (None, *game.holders),
                "uses_clock": seat.uses_clock,
            }
            for seat, name in zip(game.seats, names, strict=True)
        ],
        "invite": game.invite if visitor == game.owner else None,
        "can_control": can_control,
        "moves": [
            {"move": str(move), "side": side_of(state.player())}
            for move, state in zip(line, board.states, strict=False)
        ],
        "ply": tree.ply,
        "frame": game.frame,
        "result": _result(game, line),
        "variations": [_branch(line, other) for other in tree.other_lines],
        "comments": {
            str(len(path)): text
            for path, text in tree.record.comments.items()
            if line[: len(path)] == path
        },
        "opening": opening_name(board),
        "tags": dict(tree.record.tags),
        "think_seconds": game.think_seconds,
        "pace_seconds": game.pace_seconds,
        "paused": game.paused,
        "thinking": game.waits_for_the_ai,
        "preparing": preparing,
        "problem": game.problem,
        "rematch": game.rematch if can_control else None,
        "takeback": _takeback(game, proposal, visitor) if proposal and not is_draw else None,
        "draw": _asked(game, proposal, visitor) if proposal and is_draw else None,
        "declined": game.declined and _asked(game, game.declined, visitor),
        "clock": clock
        and {
            "seconds": clock.seconds,
            "increment": clock.increment,
            "remaining": clock.remaining_at(now),
            "running": clock.running,
        },
        "rating": game.rating,
        "updated": game.updated,
    }


def _result(game: Game, line: Line) -> Json | None:
    if game.outcome is None:
        return None
    record = game.outdated_record or game.tree.record
    main, others = tuple(game.tree.record.moves), game.tree.other_lines
    return {
        "winner": winner_of(record),
        "text": game.outcome,
        "ply": len(main),
        "line": others.index(main) if main in others else None,
        "can_take_back": game.tree.can_reopen,
    }


def _branch(line: Line, other: Line) -> Json:
    ply = shared_plies(line, other)
    return {"ply": ply, "moves": list(map(str, other[ply:]))}


def _asked(game: Game, proposal: Proposal, visitor: str) -> Json:
    return {
        "kind": proposal.kind.value,
        "number": proposal.number,
        "side": next(iter(game.sides_of(proposal.asker)), None),
        "mine": proposal.asker == visitor,
    }


def _takeback(game: Game, proposal: Proposal, visitor: str) -> Json:
    """A takeback request, with the moves that it would add and the position that would follow."""
    path = proposal.line[: proposal.ply]
    if proposal.kind is ProposalKind.GO_TO:
        frame = game.frame_at(path)
    else:
        frame = frame_of(game.type.presentation, game.tree.board_at(path), path)
    moves = _branch(game.tree.path, path)["moves"]
    return _asked(game, proposal, visitor) | {"ply": proposal.ply, "moves": moves, "frame": frame}


def summary_of(document: Json, registry: GameRegistry, visitor: str) -> Json:
    """A line of the visitor's list. A game whose rules this host lacks goes by its stored name."""
    seats, turn = [Seat(**seat) for seat in document["seats"]], document["turn"]
    try:
        game_type = registry.game(document["game"])
    except InputError:
        title, names, turn = document["game"], [seat.name or seat.player for seat in seats], None
    else:
        recorded = document["record"].get("players", ())
        title, names = game_type.presentation.title, _names(game_type, seats, recorded, visitor)
    return {
        "id": document["id"],
        "game": document["game"],
        "title": title,
        "names": names,
        "plies": document["ply"],
        "outcome": document["outcome"],
        "my_turn": turn is not None and seats[turn].holder == visitor,
        "updated": document["updated"],
    }


def _names(
    game_type: GameType, seats: list[Seat], recorded: Sequence[str], visitor: str
) -> list[str]:
    """Each side's name. An AI goes by its recorded name, since it may have been changed."""
    shares_a_screen = len(seats) > 1 and len({seat.holder for seat in seats}) == 1
    known = {side: name for side, name in enumerate(recorded) if name not in ("", HUMAN)}

    def name(side: int, seat: Seat) -> str:
        if not seat.is_human:
            return known.get(side) or seat.label(game_type)
        if shares_a_screen:
            return known.get(side, game_type.sides[side])
        return seat.name or (
            "Invited" if seat.is_open else "You" if seat.holder == visitor else "Guest"
        )

    return [name(side, seat) for side, seat in enumerate(seats)]
