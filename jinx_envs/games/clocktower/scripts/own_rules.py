"""A script's own rules, as a file's `_meta` and the option `script_rules` write them."""

from collections.abc import Mapping
from typing import Any

from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.model import catalogue, meaning, on
from jinx_envs.games.clocktower.model.script_rules import (
    NIGHTS,
    Order,
    ScriptRules,
    is_fixed,
    turn_of,
)
from jinx_envs.games.clocktower.model.terms import DEMON, CharacterId
from jinx_envs.games.clocktower.scripts.ids import SENTINEL, UNDEALT, present_id

ORDER_KEYS = ("firstNight", "otherNight")
MAX_ORDER = 256
_LANDMARKS = ("dusk", "dawn", "minioninfo", "demoninfo", "minion", "demon")


def _is_official(order: Order, night: str) -> bool:
    turns = [turn_of(each, night) for each in order]
    return turns == sorted(turns)


def _kills(character: CharacterId) -> bool:
    return catalogue.CHARACTERS[character].type == DEMON or character in meaning.KILLS_BY_NIGHT


def _answers_deaths(character: CharacterId) -> bool:
    steps = (step for step in catalogue.STEPS if step.source == character)
    hears = character in on.own_death.hooks or character in on.death.hooks
    return hears and not _kills(character) and any(s.when == catalogue.TRIGGERED for s in steps)


def _deaths_first(order: Order, night: str) -> Order:
    """An ability that a death wakes, such as the Ravenkeeper's, waits for those that kill."""
    found = list(order)
    for each in reversed([each for each in order if _answers_deaths(each)]):
        turn = turn_of(each, night)
        killers = [at for at, c in enumerate(found) if _kills(c) and turn_of(c, night) < turn]
        if max(killers, default=0) > found.index(each):
            found.remove(each)
            found.insert(max(killers), each)
    return tuple(found)


def _read_order(given: Any, key: str, night: str) -> tuple[Order, list[str]]:
    listed = isinstance(given, list | tuple) and len(given) <= MAX_ORDER
    entries = [e.get("id") if isinstance(e, dict) else e for e in given] if listed else [None]
    if not all(isinstance(each, str) for each in entries):
        raise ValueError(f"{key} must be a list of at most {MAX_ORDER} ids, not {given!r:.80}")
    ids = list(dict.fromkeys(present_id(str(each)) for each in entries))
    known = (cast.NUMBERS[each] for each in ids if each in cast.NUMBERS)
    waking = tuple(each for each in known if turn_of(each, night))
    order = tuple(each for each in waking if not is_fixed(each, night))
    unknown = [e for e in ids if e not in cast.NUMBERS and e not in (*UNDEALT, *_LANDMARKS, "")]
    notes = [f"{key} has ids that Jinx lacks: {', '.join(unknown):.200}"] if unknown else []
    if order != waking and not _is_official(waking, night):
        fixed = (cast.CHARACTERS[each].id for each in waking if each not in order)
        notes.append(f"evil is introduced as usual, so {key} does not move {', '.join(fixed)}")
    played = _deaths_first(order, night)
    if late := [each for each in order if played.index(each) > order.index(each)]:
        waiting = ", ".join(cast.CHARACTERS[each].id for each in late)
        notes.append(f"a death must come before what it wakes, so {key} has these later: {waiting}")
    return () if _is_official(played, night) else played, notes


def read_rules(meta: Mapping[str, Any], sentinel: bool) -> tuple[ScriptRules, list[str]]:
    """The rules, and what the user should hear of them."""
    keys = zip(ORDER_KEYS, NIGHTS, strict=True)
    orders, notes = zip(*(_read_order(meta.get(k) or [], k, n) for k, n in keys), strict=True)
    return ScriptRules(sentinel, orders), [note for each in notes for note in each]


def unapplied(meta: Mapping[str, Any], sentinel: bool) -> list[str]:
    """What `read_rules` would change or refuse. An order that is the official one is neither."""
    found = [SENTINEL] if sentinel else []
    for key in ORDER_KEYS:
        try:
            found += [key] if read_rules({key: meta.get(key)}, False)[0] else []
        except ValueError:
            found.append(key)
    return found


def from_mapping(given: Mapping[Any, Any]) -> tuple[ScriptRules, list[str]]:
    keys = (SENTINEL, *ORDER_KEYS)
    for key in given:
        if key not in keys:
            raise ValueError(f"script_rules has no key {key!r:.80}; it has {', '.join(keys)}")
    if not isinstance(sentinel := given.get(SENTINEL, False), bool):
        raise ValueError(f"{SENTINEL} must be true or false, not {sentinel!r:.80}")
    return read_rules(given, sentinel)


def as_mapping(rules: ScriptRules) -> dict[str, Any]:
    orders = ([cast.CHARACTERS[each].id for each in order] for order in rules.orders)
    whole = {SENTINEL: rules.sentinel, **dict(zip(ORDER_KEYS, orders, strict=True))}
    return {key: value for key, value in whole.items() if value}
