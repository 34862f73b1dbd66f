"""What a seat's page is sent. While a game lasts, it is built from that seat's view alone."""

import hashlib
import json
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from jinx_app.web.offers import Offer, stepped
from jinx_app.web.stored import win_shares
from jinx_app.web.timing import Span, now
from jinx_envs import Game
from jinx_envs.engine import View

if TYPE_CHECKING:
    from jinx_app.web.live_table import LiveTable

Json = dict[str, Any]


def _legal(game: Game[Any], view: View) -> list[Json]:
    names = game.named_actions(view.seat or 0, view.names)
    legal = np.flatnonzero(view.action_mask).tolist()
    return [{"action": action, "name": names[action]} for action in legal]


def _choice(game: Game[Any], view: View, asked: bool) -> Json:
    legal = _legal(game, view) if asked else []
    choice = {"legal": legal, "status": game.status(view), "scene": game.scene(view)}
    if asked and (talk := game.free_talk) and (carriers := sorted(talk.carriers(view))):
        choice["words"] = {"limit": talk.limit, "actions": carriers, "say": talk.say(view)}
    return choice


def _stand_in(live: "LiveTable", seat: int) -> Json | None:
    """The moves that a stand-in made for the seat, wholly or in part."""
    made = zip(live.table.decisions, live.makers, strict=False)
    makers = [maker for (actor, _), maker in made if actor == seat]
    if "stand-in" not in makers:
        return None
    moves, left = live.game.narrator.moves(live.table, seat), iter(makers)
    played = [move for move in moves if "stand-in" in list(islice(left, move.decisions))]
    return {"moves": [": ".join(filter(None, move[:2])) for move in played], "of": len(moves)}


def describe(live: "LiveTable", seat: int) -> Json:
    game, offer, table = live.game, live.offer(seat), live.woken.get(seat, live.table)
    told = table.view(seat)
    view = offer.table.view(seat) if offer and offer.table is not table else told
    clock = live.clocks.get(seat) if offer and live.secret else None
    shown = {
        "started": live.started,
        "over": told.over,
        "away": seat in live.away,
        "turn": live.turn(seat),
        "question": offer and offer.question.key,
        "early": bool(offer and offer.early),
        "whole": game.lookahead is not None and (live.asks_ahead or not live.secret),
        "seconds": clock and round(clock.end - clock.start, 3),
        **_choice(game, view, offer is not None),
        "event_count": len(told.events),
        "stand_in": _stand_in(live, seat),
        "reward": table.returns[seat],
        "share": win_shares(table)[seat] if told.over else None,
    }
    if hand := live.raised_hand(seat):
        legal = _legal(game, hand[0].table.view(seat))
        shown["hand"] = {"question": hand[1].question, "action": hand[1].action, "legal": legal}
    if told.over:
        shown["outcome"] = game.narrator.outcome(table)
        shown["truth"] = game.narrator.truth(table)
        shown["scoring"] = game.narrator.scoring(table, seat)
    tag = hashlib.blake2s(json.dumps(shown).encode(), digest_size=8).hexdigest()
    lines = game.narrator.lines(table, told.events)
    return {**shown, "tag": tag, "events": told.events, "lines": lines}


def clocks(live: "LiveTable", seat: int) -> Json:
    """The seconds that are left to decide in and of the night, each with its whole length."""

    def read(span: Span | None) -> Json | None:
        if span is None:
            return None
        return {"left": round(max(span.end - now(), 0), 2), "of": round(span.end - span.start, 2)}

    deciding = live.show(seat)["legal"] and live.attended(seat)
    return {"move": read(live.clocks.get(seat) if deciding else None), "night": read(live.night)}


def draft(offer: Offer, seat: int, actions: Sequence[int]) -> Json:
    """A move so far in words, and its next step. Nothing that finishing it would reveal."""
    table = stepped(offer.table, seat, actions)
    game, view = table.game, table.view(seat)
    if game.lookahead is None:
        return {"move": game.named_actions(seat, table.names)[actions[0]], "next": None}
    following = _choice(game, view, True) if game.continues(view) else None
    return {"move": game.narrator.moves(table, seat)[-1].what, "next": following}
