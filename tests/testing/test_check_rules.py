"""Number games with one fault each in their rules. The leaky ones run uncompiled, to be quick."""

from dataclasses import dataclass
from functools import partial

import pytest

import jinx_envs
from jinx_envs.engine import EVERYONE, rule, tell
from jinx_envs.engine.registry import game_type
from jinx_envs.games import GAMES
from jinx_envs.games.guess import Guess, observation, rules, state
from jinx_envs.testing import BrokenPromiseError, check_env, check_parity, check_secrecy


def variant(members=None, **replaced):
    return type("Variant", (Guess,), {"rules": Guess.rules._replace(**replaced), **(members or {})})


@rule
def observe_secret(s, seat, out):
    size = observation.observe(s, seat, out)
    out[2] = s.now.secret / s.numbers
    return size


@rule
def apply_aloud(s, seat, action):
    rules.apply(s, seat, action)
    tell(s, EVERYONE, state.GUESSED, seat, action)


@rule
def legal_but_the_secret(s, seat, mask):
    rules.legal(s, seat, mask)
    mask[1 + s.now.secret] = 0


@dataclass
class Pausing(state.State):
    paused: int


@rule
def advance_after_secret_pause(s):
    if s.stage == state.NUMBER and s.paused < s.now.secret % 3:
        s.paused += 1
    else:
        rules.advance(s)


@rule
def advance_after_fixed_pause(s):
    if s.stage == state.NUMBER and s.paused < 2:
        s.paused += 1
    else:
        rules.advance(s)


@rule
def cannot_redeal(s, seat):
    return False


@rule
def redeal_nothing(s, seat):
    return True


def entitled(self, true_state, events, seat):
    private = ("guessed", "moved")
    return tuple(
        event.text
        for event in events
        if event.kind != "drawn" and (event.kind not in private or event["seat"] == seat)
    )


LEAKS = {
    "observation": ({}, {"observe": observe_secret}),
    "history": ({}, {"apply": apply_aloud}),
    "mask": ({}, {"legal": legal_but_the_secret}),
    "idle beats": ({"state_type": Pausing}, {"advance": advance_after_secret_pause}),
}


@pytest.mark.parametrize("leak", LEAKS)
def test_a_leak_is_caught_in_a_game_that_redeals(leak):
    members, replaced = LEAKS[leak]
    with pytest.raises(BrokenPromiseError, match=f"secrecy: the .*{leak}"):
        check_secrecy(variant(members, **replaced)(players=3), compiled=False)


@pytest.mark.parametrize("leak", LEAKS)
def test_a_leak_is_caught_in_a_game_that_states_entitlements(leak):
    members, replaced = LEAKS[leak]
    game = variant({**members, "entitled": entitled}, redeal=cannot_redeal, **replaced)
    with pytest.raises(BrokenPromiseError, match="gives away"):
        check_secrecy(game(players=3), compiled=False)


@pytest.mark.parametrize("api", [jinx_envs.env, jinx_envs.parallel_env])
@pytest.mark.parametrize("leak", ["observation", "history", "mask"])
def test_check_env_catches_leaky_rules(api, leak):
    game = variant(**LEAKS[leak][1])(players=3)
    with pytest.raises(BrokenPromiseError, match=f"secrecy: the .*{leak}"):
        check_env(partial(api, game, compiled=False), games=1)


def test_an_entry_told_aloud_is_caught_even_if_the_same_beat_reveals_it():
    with pytest.raises(BrokenPromiseError, match="history"):
        check_secrecy(variant(apply=apply_aloud)(tiers=0), compiled=False)


@pytest.mark.parametrize(("method", "part"), [("status", "text"), ("picture", "picture")])
def test_text_and_picture_are_compared(method, part):
    shown = []

    def unsteady(self, view):
        shown.append(view)
        if method == "status":
            return str(len(shown))
        picture = Guess.picture(self, view)
        picture.text(0, 0, str(len(shown)), 10)
        return picture

    with pytest.raises(BrokenPromiseError, match=f"the {part} of"):
        check_secrecy(variant({method: unsteady})())


def test_a_pause_of_public_length_passes():
    game = variant({"state_type": Pausing}, advance=advance_after_fixed_pause)
    counts = check_secrecy(game(players=3), compiled=False, games=1)
    assert min(counts.redeals, counts.twins, counts.pictures) > 0


def test_entitlements_alone_can_pass():
    game = variant({"entitled": entitled}, redeal=cannot_redeal)
    counts = check_secrecy(game(players=3), compiled=False, games=1)
    assert counts.redeals == 0
    assert counts.twins > 0


@pytest.mark.parametrize("redeal", [cannot_redeal, redeal_nothing])
def test_comparing_nothing_is_a_failure(redeal):
    with pytest.raises(BrokenPromiseError, match="nothing was compared"):
        check_secrecy(variant(redeal=redeal)(players=3), compiled=False, games=1)


@rule
def apply_with_faults(s, seat, action):
    """One compiled variant holds every fault, chosen by `low`."""
    rules.apply(s, seat, action)
    if s.low == 2:
        s.exact[15] = 200 + seat  # too big for its int8
    if s.low == 3 and s.logging:
        s.won[seat] += 1  # a Batch does not log
    if s.low == 4:
        s.stage = state.MOVE  # the later seats of this beat see it
    if s.low == 5:
        s.outbox[3, 0] = 0  # a Batch has no outbox
    if s.low == 6 and s.presets[90, 1] == 7:  # only a read, which shows the next game's secrets
        s.won[seat] += 1
    if s.low == 7 and action == 137:  # too rare for the few uncompiled games to meet
        s.outbox[3, 0] = 0
    if s.low == 8:
        s.exact[16 + seat] = 1


@pytest.mark.parametrize(
    ("low", "words"),
    [(2, r"uncompiled rules .* state\.exact"), (3, "a Batch"), (4, "the Parallel env")],
)
def test_parity_names_the_way_that_disagrees(low, words):
    with pytest.raises(BrokenPromiseError, match=words):
        check_parity(variant(apply=apply_with_faults)(low=low))


@pytest.mark.parametrize(
    ("low", "words"),
    [
        (5, "used `outbox`, which only a table has"),
        (6, "used `presets`"),
        (7, "wrote into the next game: to `outbox`"),
        (8, "index 16 is out of bounds"),
    ],
)
def test_parity_catches_a_rule_that_reaches_outside_its_game(low, words):
    with pytest.raises(BrokenPromiseError, match=words) as caught:
        check_parity(variant(apply=apply_with_faults)(low=low), games=1)
    assert caught.value.promise == "bounds"


@rule
def scribble(s, seat, action):
    s.outbox[0, 0] = action


@pytest.mark.parametrize("game", list(GAMES))
def test_an_uncompiled_batch_of_any_game_lacks_what_a_compiled_one_does(game):
    kind = game_type(game)
    broken = type("Broken", (kind,), {"rules": kind.rules._replace(apply=scribble)})
    batch = jinx_envs.Batch(broken(), 2, 0, compiled=False)
    batch.reset()
    with pytest.raises(IndexError, match="would reach into the next game"):
        batch.step(batch.random_actions())


def test_parity_serves_an_unregistered_game_and_a_truncated_one():
    assert check_parity(variant()(players=3), games=2) == 12
    assert check_parity("guess", games=2, rounds=5, max_cycles=3) == 24
