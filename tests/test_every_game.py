"""Every registered game passes every check, at its default, smallest and largest table."""

from functools import partial

import pytest

import jinx_envs
from jinx_envs.engine.registry import game_type
from jinx_envs.games import GAMES
from jinx_envs.testing import check_env, check_parity, check_secrecy

# Option sets that reach rules which the defaults do not.
EXTRA_OPTIONS = {
    "guess": [{"submission": "open", "rounds": 2}, {"tiers": 0}, {"tiers": 4, "high": 3}],
}
# A game with long episodes lowers a check's effort here, as `game: {check: keywords}`.
EFFORT = {}


def cases():
    for game in GAMES:
        limits = game_type(game).options_type.specs()["players"].bounds
        sizes = sorted(set(limits) - {jinx_envs.make_game(game).players})
        for options in [{}, *({"players": n} for n in sizes), *EXTRA_OPTIONS.get(game, [])]:
            label = "-".join([game, *(f"{key}={value}" for key, value in options.items())])
            yield pytest.param(game, options, id=label)


every_case = pytest.mark.parametrize(("game", "options"), list(cases()))


def effort(game, check, **usual):
    return usual | EFFORT.get(game, {}).get(check, {})


@every_case
@pytest.mark.parametrize("api", [jinx_envs.env, jinx_envs.parallel_env])
def test_the_env_keeps_its_promises(api, game, options):
    check_env(partial(api, game, **options), **effort(game, "env", games=1, steps=100))


@every_case
def test_no_secret_leaks(game, options):
    counts = check_secrecy(game, **effort(game, "secrecy", games=2), **options)
    assert counts.twins > 0
    assert counts.pictures > 0


@every_case
def test_every_way_of_running_agrees(game, options):
    assert check_parity(game, **effort(game, "parity", games=3), **options) > 0
