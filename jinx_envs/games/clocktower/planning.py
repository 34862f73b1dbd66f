"""Turns a game's options into the `Plan` that its compiled rules read."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import accumulate
from math import prod
from operator import or_
from typing import Any

import numpy as np

from jinx_envs.engine import Field
from jinx_envs.games.clocktower.model import catalogue, on
from jinx_envs.games.clocktower.model.catalogue import GRANTS, QUESTION_BEATS, TYPE_OF
from jinx_envs.games.clocktower.model.plan import wide
from jinx_envs.games.clocktower.model.setup import Setup
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    CLASSIC,
    NONE,
    OUTSIDER,
    TYPE_NAMES,
    set_of,
)
from jinx_envs.games.clocktower.model.views import MAX_NUMBERS, MAX_WORDS
from jinx_envs.games.clocktower.options import ClocktowerOptions
from jinx_envs.games.clocktower.rules import night_order
from jinx_envs.games.clocktower.storyteller.presets import numbered
from jinx_envs.games.clocktower.view import observation as o


def _starts(fields: Sequence[Field]) -> list[int]:
    return [0, *accumulate(prod(field.shape) for field in fields)]


def _layout(setup: Setup) -> dict[str, Any]:
    bits = _starts(o.bit_fields(setup))
    numbers = _starts([field for field in o.number_fields(setup) if field.name != "declared"])
    words = -(-bits[-1] // 32)
    if words > MAX_WORDS or numbers[-1] > MAX_NUMBERS:
        raise ValueError(
            f"a seat's view would need {bits[-1]} bits and {numbers[-1]} numbers, and has room for "
            f"{32 * MAX_WORDS} and {MAX_NUMBERS}; use fewer players, characters or lots"
        )
    return {
        "bit_count": bits[-1],
        "number_count": numbers[-1],
        "words": words,
        "at": bits + numbers,
    }


def _characters(setup: Setup) -> dict[str, Any]:
    order = numbered(setup.script)
    of_type = [
        set_of(*(order.index(each) for each in setup.script if TYPE_OF[each] == kind))
        for kind in range(len(TYPE_NAMES))
    ]
    return {
        "numbered": wide(order),
        "renumbered": max(setup.script) >= CLASSIC,
        "slots": np.bitwise_or.reduce(night_order.SLOTS[[NONE, *setup.script]]).tolist(),
        "reordered": any(setup.rules.orders),
        "own_order": night_order.own_order(setup.rules),
        "sentinel": setup.rules.sentinel,
        "script": sum(of_type),
        "of_type": of_type,
        "characters": len(setup.script),
        "false_demons": any(catalogue.BELIEVES[each] & ANY_DEMON for each in setup.script),
        "for_sale": wide(setup.lots),
        "lot_count": len(setup.lots),
        "lots": set_of(*setup.lots) if max(setup.lots, default=0) < CLASSIC else 0,
    }


def _special_rules(setup: Setup) -> dict[str, Any]:
    """What lets the rules skip the mechanisms that no ability in this game needs."""
    order, script = numbered(setup.script), setup.script
    occasions = reduce(or_, (int(catalogue.HEARS[each]) for each in setup.abilities))
    arranging = {each.source for each in catalogue.ARRANGEMENTS}.intersection(script)
    delusions = [int(catalogue.BELIEVES[each]) for each in script if TYPE_OF[each] == OUTSIDER]
    pleas = (topic for topic in setup.declarations if catalogue.TOPICS[topic].upon_nomination)
    return {
        "occasions": occasions,
        "odd_votes": bool(occasions & set_of(on.ballot.number, on.hush.number, on.tally.number)),
        "plea": next(pleas, NONE),
        "arranging": set_of(*map(order.index, arranging)),
        "founders": set_of(*map(order.index, setup.founders)),
        "briefs_late": any(catalogue.CHARACTERS[each].delays_briefing for each in script),
        "inherited": min(filter(None, delusions), default=0),  # a Townsfolk before a Demon
    }


def _by_day(setup: Setup) -> dict[str, Any]:
    grantable = reduce(or_, (int(GRANTS[each]) for each in setup.script))
    grantable = reduce(or_, (catalogue.CHARACTERS[lot].lot_lends for lot in setup.lots), grantable)
    longest = max(int(QUESTION_BEATS[each]) for each in setup.script)
    declared = [catalogue.TOPICS[topic] for topic in setup.declarations]
    return {
        "grantable": grantable,
        "question": setup.questions + setup.declarations,
        "question_bit": setup.limit_bits,
        "question_beats": longest * (2 if grantable else 1),
        "declaration_beats": max((1 + topic.picks for topic in declared), default=0),
        "last_words": any(topic.upon_death for topic in declared),
        "shooter": setup.shooter,
        "shots": setup.shooter in setup.script,
    }


@lru_cache(maxsize=256)
def _from_setup(setup: Setup) -> dict[str, Any]:
    return {
        "reports": wide(setup.reports),
        **_layout(setup),
        **_characters(setup),
        **_by_day(setup),
        **_special_rules(setup),
    }


def make_plan(options: ClocktowerOptions, first_actions: Sequence[int]) -> dict[str, Any]:
    return {
        "players": options.players,
        "late": options.auction_timing == "late",
        "talk_rounds": options.talk_rounds,
        "max_days": options.max_days,
        "first": first_actions,
        **_from_setup(options.setup),
    }
