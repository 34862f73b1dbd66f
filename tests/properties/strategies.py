"""Inputs that several properties share: games, their options, JSON, and damage to a file."""

import json
from contextlib import suppress

from hypothesis import assume
from hypothesis import strategies as st

import jinx_envs
from jinx_envs.games.clocktower import cast

IDS_BY_TYPE = [[each.id for each in cast.CHARACTERS if each.type == kind] for kind in range(4)]
IDS = [each for ids in IDS_BY_TYPE for each in ids]
SEEDS = st.integers(0, 2**63 - 1)


def _some(ids, fewest, most):
    return st.lists(st.sampled_from(ids), min_size=fewest, max_size=most, unique=True)


SCRIPTS = st.tuples(*map(_some, IDS_BY_TYPE, (6, 2, 1, 1), (13, 4, 4, 3))).map(
    lambda types: [each for ids in types for each in ids]
)
_DICE = {
    "players": st.integers(2, 6),
    "rounds_to_win": st.integers(1, 2),
    "pieces": st.integers(3, 36),
    "size": st.integers(3, 6),
    "max_turns": st.integers(1, 60),
}
OPTIONS = {
    "guess": {
        "players": st.integers(2, 16),
        "low": st.integers(-3, 1),
        "high": st.integers(1, 12),
        "tiers": st.integers(0, 4),
        "submission": st.sampled_from(["sealed", "open"]),
        "rounds": st.integers(1, 3),
    },
    "dice": _DICE,
    "dice_choice": _DICE,
    "auction": {
        "players": st.integers(2, 15),
        "gold": st.integers(1, 100),
        "days": st.integers(1, 5),
        "values": st.lists(st.integers(0, 1_000_000), min_size=1, max_size=4),
        "payoff": st.sampled_from(["team", "individual"]),
        "reveal": st.sampled_from(["none", "winner", "bids"]),
    },
    "clocktower": {
        "players": st.integers(5, 9),
        "script": st.sampled_from(["trouble_brewing", "buyers_remorse"]) | SCRIPTS,
        "auction": st.booleans(),
        "auction_timing": st.sampled_from(["early", "late"]),
        "lots": _some(IDS, 1, 3),
        "talk_rounds": st.integers(0, 1),
        "max_days": st.integers(1, 4),
    },
}


@st.composite
def games(draw, name):
    """A game with any options that it accepts."""
    options = draw(st.fixed_dictionaries(OPTIONS[name]))
    with suppress(ValueError):
        return jinx_envs.make_game(name, **options)
    return assume(False)


def play(table, rng, most=None):
    """Play on at random, to the end or for `most` decisions."""
    while not table.over and len(table.decisions) != most:
        table.play(table.seat, rng.choice(table.observe(table.seat)[1].nonzero()[0].tolist()))
    return table


_EDGES = st.sampled_from([-1, 0, 1, 2**31, 2**63, -(2**63) - 1, 10**400, "", "\x00", "\ud800"])
JSON = st.recursive(
    _EDGES | st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=8), inner, max_size=3)
    ),
    max_leaves=5,
)
JSON_ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])


@st.composite
def saved_json(draw, data):
    """The bytes of JSON data, as any editor might save it."""
    text = json.dumps(data, indent=draw(st.sampled_from([None, 2, "\t"])), ensure_ascii=False)
    ending = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    return f"{text}\n".replace("\n", ending).encode(draw(JSON_ENCODINGS))


@st.composite
def edited(draw, data, values=JSON):
    """JSON data with one value, at any depth, replaced or removed."""
    if not data or not isinstance(data, dict | list):
        return draw(values)
    data = data.copy()
    key = draw(st.sampled_from(list(data) if isinstance(data, dict) else range(len(data))))
    match draw(st.sampled_from(["enter", "enter", "enter", "replace", "remove"])):
        case "enter":
            data[key] = draw(edited(data[key], values))
        case "replace":
            data[key] = draw(values)
        case "remove":
            del data[key]
    return data


@st.composite
def damaged(draw, content):
    """A file's bytes with one stretch cut out, cut off or overwritten."""
    start = draw(st.integers(0, len(content)))
    lost = draw(st.sampled_from([0, 1, 1, 4, 40, len(content)]))
    return content[:start] + draw(st.binary(max_size=4)) + content[start + lost :]
