"""Every registered game passes every check, at its default, smallest and largest table."""

import re
from functools import partial

import pytest

import jinx_envs
from jinx_envs.engine.registry import game_type
from jinx_envs.games import GAMES
from jinx_envs.games.clocktower import cast
from jinx_envs.testing import check_env, check_parity, check_secrecy

# A script holds at most 60 characters, so it takes three to deal them all.
EVERYONE = tuple(cast.NUMBERS)
CLASSIC, MIDDLE, LATEST = EVERYONE[: cast.CLASSIC], EVERYONE[34:84], EVERYONE[84:]
OWN_RULES = {"sentinel": True, "otherNight": ["imp", "monk", "poisoner"]}

# Option sets that reach rules which the defaults do not.
EXTRA_OPTIONS = {
    "auction": [{"reveal": "winner"}, {"reveal": "bids", "gold": 100}, {"payoff": "individual"}],
    "guess": [{"submission": "open", "rounds": 2}, {"tiers": 0}, {"tiers": 4, "high": 3}],
    "dice": [{"size": 3, "pieces": 3, "max_turns": 30}],
    "dice_choice": [{"size": 3, "pieces": 36, "rounds_to_win": 1}],
    "clocktower": [
        {"auction_timing": "late", "lots": ("artist", "butler", "snakecharmer", "spy", "witch")},
        {"script": "buyers_remorse"},
        {"script": CLASSIC, "lots": CLASSIC, "talk_rounds": 1},
        {"script": MIDDLE, "lots": EVERYONE[:84], "talk_rounds": 0},
        {"script": LATEST, "lots": EVERYONE, "talk_rounds": 0, "max_days": 3},
        {"script": "generated:train/0", "talk_rounds": 1, "max_days": 3},
        {"script_rules": OWN_RULES, "talk_rounds": 0, "max_days": 3},
    ],
}
# A game with long episodes lowers a check's effort here, as `game: {check: keywords}`.
EFFORT = {
    "clocktower": {"secrecy": {"games": 1, "twins": 6, "steps": 300}, "parity": {"games": 1}},
}

# Games that hide nothing but future luck, so that no two of their games look alike to a seat.
OPEN_GAMES = ("dice", "dice_choice")


def cases():
    for game in GAMES:
        limits = game_type(game).options_type.specs()["players"].bounds
        sizes = sorted(set(limits) - {jinx_envs.make_game(game).players})
        for options in [{}, *({"players": n} for n in sizes), *EXTRA_OPTIONS.get(game, [])]:
            label = "-".join([game, *(f"{key}={value}" for key, value in options.items())])
            yield pytest.param(game, options, id=re.sub(r"\([^()]{99,}\)", "many", label))


every_case = pytest.mark.parametrize(("game", "options"), list(cases()))


def effort(game, check, **usual):
    return usual | EFFORT.get(game, {}).get(check, {})


@every_case
@pytest.mark.parametrize("api", [jinx_envs.env, jinx_envs.parallel_env])
def test_the_env_keeps_its_promises(api, game, options):
    # Away from the defaults, AEC shows these of the table that both APIs share, and the next test
    # follows twins through both.
    skip = ("seed", "copy", "secrecy") if options and api is jinx_envs.parallel_env else ()
    check_env(partial(api, game, **options), skip=skip, **effort(game, "env", games=1, steps=100))


@every_case
def test_no_secret_leaks(game, options):
    counts = check_secrecy(game, **effort(game, "secrecy", games=2), **options)
    if game in OPEN_GAMES:
        # With nothing compared, check_secrecy raises if it saw an untold event or a hidden field.
        assert (counts.twins, counts.redeals) == (0, 0)
        return
    assert counts.twins > 0
    assert counts.pictures > 0


@every_case
def test_every_way_of_running_agrees(game, options):
    assert check_parity(game, **effort(game, "parity", games=3), **options) > 0
