"""Each guard must fail on a change that is planted for it, and pass on a mere addition."""

import argparse

import numpy as np
import pytest

import jinx_agents
import jinx_envs
from golden import replay, store, surface, transcript
from golden.signatures import broken, describe
from jinx_envs.engine import draw, rule
from jinx_envs.games.clocktower import Clocktower

GAMES = store.read("games")
TOWN = GAMES["5ef39b6/clocktower/0"]
_SLICES = Clocktower(**TOWN["options"]).layout.slices
NOMINATORS, NOMINEES = _SLICES["nominators"], _SLICES["nominees"]
usual_observe, usual_advance = Clocktower.rules.observe, Clocktower.rules.advance


@rule
def observe_swapped(s, seat, out):
    size = usual_observe(s, seat, out)
    out[NOMINATORS], out[NOMINEES] = out[NOMINEES].copy(), out[NOMINATORS].copy()
    return size


@rule
def advance_with_a_draw(s):
    draw(s, 2)
    usual_advance(s)


def town_with(members=None, **rules):
    members = {"rules": Clocktower.rules._replace(**rules), **(members or {})}
    return {
        **TOWN,
        "game": type("Planted", (Clocktower,), members)(**TOWN["options"]),
        "options": {},
    }


def moved_in(case):
    return replay.moved(TOWN["table"], replay.play(case, compiled=False))


def test_a_subclass_that_changes_nothing_moves_nothing():
    assert moved_in(town_with()) == []


def test_swapped_observation_fields_are_found_and_named():
    planted = town_with(observe=observe_swapped)
    assert moved_in(planted) == ["observations", "state"]
    lines = (list(transcript.game_lines(case, compiled=False))[1:] for case in (TOWN, planted))
    changed = [old for old, new in zip(*lines, strict=True) if old != new and " sees " in old]
    assert "nominators[" in changed[0]


def test_an_extra_random_draw_is_found():
    assert "chance" in moved_in(town_with(advance=advance_with_a_draw))


def test_new_wording_moves_only_the_text():
    def describe(self, event, names):
        return Clocktower.describe(self, event, names).replace("nominates", "accuses")

    assert moved_in(town_with({"describe": describe})) == ["text"]


@pytest.mark.parametrize(("noise", "same"), [(1e-6, True), (1e-2, False)])
def test_an_agent_may_differ_by_rounding_and_no_more(monkeypatch, noise, same):
    policy, rng = jinx_agents.load("clocktower", "ppo"), np.random.default_rng(0)

    def noisy(observations, masks):
        return policy(observations, masks) * (1 + noise * rng.standard_normal(masks.shape))

    monkeypatch.setattr(jinx_agents, "load", lambda game, name: noisy)
    case = next(c for c in GAMES.values() if c["game"] == "clocktower" and "ppo" in c["agents"])
    golden = pytest.approx(case["agents"]["ppo"], abs=replay.AGENT_TOLERANCE)
    assert (replay.agent_sums(case, ["ppo"])["ppo"] == golden) is same


def test_a_renamed_parameter_is_found(monkeypatch):
    names = store.read_surfaces("names")["5ef39b6"]
    released = {name: facts for name, facts in names.items() if name.startswith("jinx_envs:Table")}

    def observe(self, player): ...

    observe.__module__ = "jinx_envs"
    monkeypatch.setattr(jinx_envs.Table, "observe", observe)
    assert broken(released, surface.names_now(released)) == [
        "jinx_envs:Table .observe lost the parameter seat",
        "jinx_envs:Table .observe newly requires player",
    ]


def test_a_removed_name_is_found(monkeypatch):
    monkeypatch.delattr(jinx_envs, "rollouts")
    released = {"jinx_envs:rollouts": {}}
    assert broken(released, surface.names_now(released)) == ["jinx_envs:rollouts is gone"]


@pytest.mark.parametrize(
    ("now", "fault"),
    [
        (lambda a, b=1, c=2, *, d=3, **more: 0, None),
        (lambda a=0, b=1, d=3, *, e=4, **more: 0, None),
        (lambda a, c=2, b=1, *, d=3, **more: 0, "no longer takes b as argument 2"),
        (lambda a, *, b=1, d=3, **more: 0, "no longer takes b as argument 2"),
        (lambda a, /, b=1, *, d=3, **more: 0, "lost the parameter a"),
        (lambda a, b=2, *, d=3, **more: 0, "changed the default of b from 1 to 2"),
        (lambda a, b=1, *, d, **more: 0, "changed the default of d from 3 to (required)"),
        (lambda a, b=1, *, d=3, e, **more: 0, "newly requires e"),
        (lambda a, b=1, *, d=3: 0, "no longer takes **more"),
    ],
)
def test_only_changes_that_break_a_caller_are_faults(now, fault):
    def was(a, b=1, *, d=3, **more): ...

    was.__module__ = now.__module__ = "jinx_envs"
    assert broken({"f": describe(was)}, {"f": describe(now)})[:1] == (
        [f"f {fault}"] if fault else []
    )


def test_a_renamed_flag_and_a_new_default_are_found(monkeypatch):
    usual = argparse.ArgumentParser.add_argument

    def add_argument(parser, *flags, **settings):
        settings |= {"default": 8080} if flags == ("--port",) else {}
        return usual(parser, *(flag.replace("--pace", "--tempo") for flag in flags), **settings)

    monkeypatch.setattr(argparse.ArgumentParser, "add_argument", add_argument)
    commands = store.read_surfaces("commands")["5ef39b6"]
    released = {name: facts for name, facts in commands.items() if name.startswith("jinx serve")}
    assert broken(released, surface.commands_now(released)) == [
        "jinx serve --port changed its default from 8000 to 8080",
        "jinx serve --pace is gone",
    ]
