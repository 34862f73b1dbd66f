"""The golden games of `guess`, the dice games and the auction."""

from random import Random

import jinx_agents
from golden.players import ByVerb, Shipped, play_out

_DICE = [
    {"size": 3, "pieces": 4, "rounds_to_win": 1},
    {},
    {"players": 3, "size": 4, "pieces": 3, "rounds_to_win": 2},
    {"players": 6, "size": 5, "pieces": 36, "rounds_to_win": 2},
    {"players": 4, "pieces": 5, "max_turns": 30},
    {"size": 3, "pieces": 3, "rounds_to_win": 5},
    {"players": 5, "max_cycles": 25},
]
OPTIONS = {
    "guess": [
        {"players": 3, "high": 10, "rounds": 2},
        {},
        {"players": 2},
        {"players": 3},
        *(
            {"players": players, "tiers": tiers, "submission": way, "high": 20, "rounds": 6}
            for tiers, players in enumerate((2, 3, 5, 7, 9))
            for way in ("sealed", "open")
        ),
        {"players": 16, "low": -5, "high": 5, "rounds": 3},
        {"players": 2, "low": 7, "high": 7, "rounds": 2},
        {"players": 2, "low": 1, "high": 10_000, "tiers": 1},
        {"rounds": 9, "max_cycles": 5},
    ],
    "dice": _DICE,
    "dice_choice": _DICE,
    "auction": [
        {"players": 3, "days": 3},
        {},
        *(
            {"players": 5, "payoff": payoff, "reveal": reveal, "gold": 4}
            for payoff in ("team", "individual")
            for reveal in ("none", "winner", "bids")
        ),
        {"players": 3, "evil": 0, "payoff": "individual", "days": 1, "values": 5, "gold": 3},
        {"players": 15, "evil": 14, "gold": 100, "days": 32, "values": [0, 3, 1_000_000]},
        {"players": 2, "gold": 1, "days": 2, "values": 0},
        {"max_cycles": 2},
    ],
}
_DICE_PRESETS = {"opening": [[3, 3], [3, 3]], "roll": [[1, 1], [1, 1], [2, 2], [3, 3]], "lot": 1}
PRESETS = {
    "guess": [
        ({}, {"secret": 137, "order": [1, 2, 3]}),
        ({"submission": "open", "rounds": 2}, {"secret": [1, 300], "first_seat": 2}),
    ],
    "dice": [({}, _DICE_PRESETS)],
    "dice_choice": [({}, _DICE_PRESETS)],
    "auction": [({"evil": 3}, {"evil": [2, 5, 6], "lot": [8, 3]})],
}
_ENDLESS_TIE = ({}, {"opening": [[3, 3]] * 24, "lot": 1}, 0)
# As (options, presets, a seed that gets there).
CORNERS = {
    "guess": [
        ({"high": 8, "rounds": 12}, {}, 4),  # a shield is broken
        ({"players": 2, "high": 3, "rounds": 12}, {}, 1),  # everyone forfeits
    ],
    "dice": [_ENDLESS_TIE],
    "dice_choice": [_ENDLESS_TIE],
    "auction": [],
}


def _case(game, rng, options, **more):
    return {"game": game, "options": options, "seed": rng.getrandbits(32), **more}


def games(game, rng):
    """The first is the one to read."""
    cases = [_case(game, rng, options) for options in OPTIONS[game]]
    cases += [_case(game, rng, options, presets=presets) for options, presets in PRESETS[game]]
    for case in cases:
        play_out(case, ByVerb, rng)
    for name in jinx_agents.agent_names(game):
        cases.append(_case(game, rng, {}))
        try:
            play_out(cases[-1], Shipped, rng, name=name)
        except ValueError:  # it does not play the default options
            cases.pop()
    for options, presets, seed in CORNERS[game]:
        cases.append({"game": game, "options": options, "seed": seed, "presets": presets})
        play_out(cases[-1], ByVerb, Random(seed))
    return cases


def batches(game, rng):
    return [_case(game, rng, options, games=16, steps=150) for options in OPTIONS[game]]
