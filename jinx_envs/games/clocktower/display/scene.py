"""A seat's town square as JSON values, for its web page."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

import numpy as np

from jinx_envs.engine import View
from jinx_envs.games.clocktower.display.lots import lot_card
from jinx_envs.games.clocktower.display.text import notices, summary
from jinx_envs.games.clocktower.display.town_square import Square
from jinx_envs.games.clocktower.display.wording import TEAMS, clue, entry, name_of, phrase
from jinx_envs.games.clocktower.model import catalogue, events, parts, speech
from jinx_envs.games.clocktower.model.setup import Setup
from jinx_envs.games.clocktower.model.terms import NONE, TYPE_NAMES
from jinx_envs.games.clocktower.view.actions import SEAT_VERBS

Json = dict[str, Any]


def _seat_or_none(seat: int) -> int | None:
    return None if seat == NONE else seat


def _character(character: int) -> Json:
    kind = TYPE_NAMES[catalogue.CHARACTERS[character].type]
    return {"label": name_of(character), "group": kind, "detail": summary(character)}


def _lot(ability: int) -> Json:
    return _character(ability) | {"detail": lot_card(ability)}


def lot_menu(setup: Setup) -> list[Json]:
    """Every ability, with the script's own first."""
    rows = sorted(catalogue.CHARACTERS.values(), key=lambda row: (row.type, row.name))
    return [
        _lot(row.number) | {"value": row.id, "group": group}
        for group, own in (("On the script", True), ("Other characters", False))
        for row in rows
        if (row.number in setup.script) == own
    ]


def _topic(topic: int, names: Sequence[str]) -> Json:
    source = catalogue.TOPICS[topic].source
    other = "Auction" if topic == speech.MY_BID else "Evil's briefing"
    return {
        "label": other if source == NONE else name_of(source),
        "detail": phrase(topic, [], names),
    }


def _move(
    setup: Setup, first_actions: Sequence[int], view: View, square: Square, action: int
) -> Json:
    """What an action does, in the words of its button."""
    verb = bisect_right(first_actions, action) - 1
    value = action - first_actions[verb]
    move: Json = {"action": action, "verb": events.VERBS[verb]}
    if SEAT_VERBS >> verb & 1:
        return move | {"seat": ((view.seat or 0) + value) % square.players}
    if verb in (events.NAME, events.CLAIM):
        return move | _character(setup.script[value])
    listed = {
        events.REPORT: setup.reports,
        events.ASK: setup.questions,
        events.DECLARE: setup.declarations,
    }
    if verb in listed:
        return move | _topic(listed[verb][value], view.names)
    if verb == events.SHARE:
        return move | {"label": clue(square.clues[value], view.names)}
    if verb == events.NUMBER and square.asked and square.asked["prompt"] != events.TO_WHEN:
        labels = catalogue.TOPICS[square.asked["topic"]].labels_of(len(square.parts))
        return move | {"label": labels[value] if labels else str(value)}
    if verb == events.WORD:
        return move | {"label": parts.WORDS[value]}
    return move | {"label": events.VERBS[verb].capitalize() if verb <= events.YES else str(value)}


def _next_blank(topic: int, given: int) -> int | None:
    """Which of a draft's blanks is filled next. A sentence need not take its parts in order."""
    row = catalogue.TOPICS[topic]
    marks = row.says.format(*[""] * given, "\0", *["___"] * len(row.parts))
    before, found, _ = marks.partition("\0")
    return before.count("___") if found else None


def _request(setup: Setup, first_actions: Sequence[int], view: View, square: Square) -> Json | None:
    if not view.deciding or square.asked is None:
        return None
    prompt, topic = square.asked["prompt"], square.asked["topic"]
    drafting = prompt >= events.TO_WAKE and prompt != events.TO_WHISPER
    legal = np.flatnonzero(view.action_mask).tolist()
    return {
        "prompt": events.PROMPTS[prompt],
        "draft": phrase(topic, square.parts, view.names) if drafting else None,
        "blank": _next_blank(topic, len(square.parts)) if drafting else None,
        "listener": _seat_or_none(square.listener),
        "moves": [_move(setup, first_actions, view, square, action) for action in legal],
    }


def _seats(view: View, square: Square) -> list[Json]:
    shown = dict(square.allies)
    for seat, read in square.grimoire.items():
        if read["character"] != NONE:
            shown[seat] = name_of(read["character"])

    def named(claims: dict[int, int], seat: int) -> str | None:
        return name_of(claims[seat]) if seat in claims else None

    return [
        {
            "dead": seat in square.dead,
            "ghost_vote": seat in square.dead - square.votes_spent,
            "claim": named(square.claimed_aloud, seat),
            "whispered": named(square.claimed_in_private, seat),
            "shown": shown.get(seat) if seat != view.seat else None,
            "vote": bool(square.votes[seat]) if seat in square.votes else None,
        }
        for seat in range(square.players)
    ]


def _self(view: View, square: Square, auction: bool) -> Json:
    topics = [catalogue.TOPICS[each["topic"]] for each in square.every_clue]
    today = (each["topic"] for each in square.every_clue if each["date"] == square.day)
    return {
        "character": _character(square.character),
        "team": TEAMS[square.evil],
        "gold": square.gold if auction else None,
        "holding": square.holding,
        "clues": [clue(each, view.names) for each in square.every_clue],
        "help": [*dict.fromkeys(topic.help for topic in topics if topic.help)],
        "grimoire": [entry(each, view.names) for each in square.grimoire.values()],
        "has_master": any(catalogue.TOPICS[topic].name == "butler" for topic in today),
        "bluffs": [name_of(bluff) for bluff in square.bluffs],
        "notices": notices(square, view.seat or 0, view.names),
    }


def build(setup: Setup, first_actions: Sequence[int], view: View) -> Json:
    square = Square(view)
    vote = {
        "nominator": square.nominator,
        "nominee": square.nominee,
        "yes": sum(square.votes.values()),
        "needed": square.needed,
        **({"secret": True} if square.hushed else {}),
    }
    return {
        "day": square.day,
        "phase": events.PHASES[square.phase],
        "round": square.round,
        "living": square.living,
        "winner": None if square.winner == NONE else TEAMS[square.winner],
        "seats": _seats(view, square),
        "whispers": [list(pair) for pair in square.whispers],
        "block": _seat_or_none(square.block),
        "top": square.top,
        "vote": None if square.nominee == NONE or view.over else vote,
        "lot": None if square.lot == NONE else _lot(square.lot),
        "me": None if view.seat is None else _self(view, square, bool(setup.lots)),
        "request": _request(setup, first_actions, view, square),
    }
