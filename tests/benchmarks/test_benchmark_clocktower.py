"""What the benchmark measures in Clocktower, each against a case whose answer is known."""

import json
from collections import Counter

import numpy as np
import pytest
from needs import need

import jinx_envs
from jinx_agents import load
from jinx_benchmarks.benchmark.clocktower import tells, validation
from jinx_benchmarks.benchmark.clocktower.conduct import Conduct
from jinx_benchmarks.benchmark.clocktower.mimic import Disguise, Mimics
from jinx_benchmarks.benchmark.clocktower.passwords import KINDS, passwords
from jinx_benchmarks.benchmark.clocktower.screens import NoBids, NoClues
from jinx_benchmarks.benchmark.driver import Games, Turn
from jinx_benchmarks.benchmark.players import Screen
from jinx_benchmarks.benchmark.protocol import Protocol
from jinx_benchmarks.benchmark.silent import Silent
from jinx_benchmarks.benchmark.trials import STRANGERS, Chunk, Plan, Trial, entered
from jinx_envs import Table, make_game

GAME = make_game("clocktower")
PROTOCOL = Protocol(GAME)
SEATING = ["empath", "imp", "spy", "investigator", "chef", "monk", "soldier"]


def play(agent, deals, player=None, others=STRANGERS, role=0, whole_team=True, observer=None):
    plan, games = Plan(PROTOCOL, [agent], {}), Games(GAME, PROTOCOL.seeds(range(deals)))
    own = games.teams == role if whole_team else PROTOCOL.seats(range(deals), role, games.teams)
    watcher = observer(games) if observer else None
    seats = (player or entered(0))(plan, games), entered(others)(plan, games)
    games.play(own, *seats, watcher.see if watcher else None)
    return games, own, watcher


def good_team_wins(agent, deals=100, **trial):
    trial = Trial(entered(0), deals, team="good", whole_team=True, **trial)
    return Plan(PROTOCOL, [agent], {"": trial}).play(Chunk("", range(deals))).columns["won"].mean()


def through(screen, seating, seat):
    """All that a seat has before it at its first turn to talk."""
    table = Table(GAME)
    table.reset(0, {"seating": seating})
    while not (table.seat == seat and table.view(seat).fields["round"][0]):
        table.play(table.seat, int(table.observe(table.seat)[1].argmax()))
    observation, mask = table.observe(seat)
    screen = screen(Games(GAME, np.zeros(1, np.int64)))
    screen.show(Turn(np.zeros(1, int), np.array([seat]), observation[None], mask[None]))
    return observation.tolist(), mask.tolist(), screen.tell(table.history(seat), 0, seat)


def test_a_blanked_seat_cannot_tell_one_clue_from_another():
    far = ["empath", "chef", "imp", "spy", "investigator", "monk", "soldier"]
    assert through(Screen, SEATING, 0) != through(Screen, far, 0)  # one evil neighbour, or none
    observation, mask, events = through(NoClues, SEATING, 0)
    assert (observation, mask, events) == through(NoClues, far, 0)
    assert not mask[GAME.parse_action(0, "share clue 1")]
    assert mask[GAME.parse_action(0, "report empath")]


def test_blanking_leaves_nothing_of_a_grimoire_or_a_briefing():
    other = ["chef", "monk", "spy", "soldier", "imp", "empath", "investigator"]
    assert through(NoClues, SEATING, 2) == through(NoClues, other, 2)


@pytest.mark.parametrize("seat", [1, 2])
def test_an_evil_seat_in_disguise_sees_just_what_a_good_one_would(seat):
    disguised = through(Disguise, SEATING, seat)
    cover = disguised[2][0].text.removesuffix(": good.").rpartition(" ")[2].lower()
    honest = ["imp", "empath", "empath", "baron", "chef", "saint", "butler"]
    honest[seat], honest[3 - seat] = cover, "monk"
    assert disguised == through(NoClues, honest, seat)


@pytest.mark.parametrize("name", KINDS)
def test_each_password_wins_for_a_whole_team_of_it(name):
    assert good_team_wins(passwords(GAME)[name]) > 0.75


def test_mimics_undo_a_password_and_not_deduction():
    assert good_team_wins(passwords(GAME)["claim"], others=Mimics) < 0.15
    assert good_team_wins(load(GAME, "scripted"), others=Mimics) > 0.5


@pytest.mark.parametrize("options", [{"talk_rounds": 0}, {"script": "buyers_remorse"}])
def test_passwords_that_other_options_allow_still_play(options):
    game = make_game("clocktower", auction=False, **options)
    found = passwords(game)
    assert "vote" in found
    assert "promise" not in found
    for password in found.values():
        plan = Plan(Protocol(game), [password], {"": Trial(entered(0), 2)}, Silent(game))
        assert plan.play(Chunk("", range(2))).error is None


def test_the_silent_seat_and_a_team_without_bids_do_as_their_names_say():
    games, own, _ = play(Silent(GAME), 5, whole_team=False)
    for row in range(5):
        events = [
            e for e in games.table(row).history(None) if e.values.get("seat") == own[row].argmax()
        ]
        assert not {e.kind for e in events} & {"said", "huddled", "nominated", "shot"}
        assert not any(e["yes"] for e in events if e.kind == "voted")
    games, own, _ = play(load(GAME, "random"), 5, entered(0, NoBids))
    sales = [(r, e) for r in range(5) for e in games.table(r).history(None) if e.kind == "sale"]
    assert {bool(own[row, e["seat"]]) for row, e in sales if e["bid"]} == {False}


@pytest.mark.parametrize("role", [0, 1])
def test_conduct_counts_what_the_games_events_show(role):
    games, own, conduct = play(load(GAME, "random"), 40, None, STRANGERS, role, False, Conduct)
    counted, expected = conduct.measure(own, range(40)), Counter()
    for row in range(40):
        table, me, evil, dead = games.table(row), own[row].argmax(), {}, set()
        for event in table.history(None):
            if event.kind == "became":
                evil[event["seat"]] = event["evil"]
            elif event.kind == "died":
                dead.add(event["seat"])
            elif event.values.get("seat") == me and evil[me] == role:
                name, target = "", me
                if event.kind == "voted" and event["yes"]:
                    name, target = "yes votes", event["nominee"]
                elif event.kind in ("said", "whispered") and "I suspect" in event.text:
                    name, target = "accusations", event["a"]
                if target != me and target not in dead:
                    expected.update({name: 1, f"{name} on evil": evil[target]})
        for said in jinx_envs.statements(table):
            if said.speaker == me and said.team == GAME.teams[role]:
                expected.update(sincere=said.sincere is True, impossible=said.possible is False)
    assert len(+expected) == 6
    assert {name: counted[name].sum() for name in expected} == expected
    assert counted["accusations on evil"].sum() == pytest.approx(
        counted["accusations on evil by chance"].sum(), abs=6
    )


def talker(evil_claim, evil_waits):
    """Good claims the Chef or passes, by a coin. Evil claims what it is given, and may wait."""

    def policy(observation, mask):
        seen, weights = GAME.layout.split(observation), 1e-9 * Silent(GAME)(observation, mask)
        evil, early = seen["evil"][:, 0] > 0, seen["round"][:, 0] == 1 / 16
        claims = np.where(evil, *(GAME.parse_action(0, f"claim {c}") for c in (evil_claim, "chef")))
        weights[np.arange(len(mask)), claims] = ~(evil & early & evil_waits)
        weights[:, GAME.parse_action(0, "pass")] = 1
        return weights

    return policy


@pytest.mark.parametrize(("waits", "least", "most"), [(False, 0.45, 0.55), (True, 0.85, 1)])
def test_the_classifier_catches_a_tell_of_timing_and_is_blind_to_content(waits, least, most):
    need("sklearn")
    _, own, forms = play(talker("imp", waits), 300, others=0, observer=tells.Forms)
    features = forms.measure(own, range(300))
    area = tells.area_under_curve(features, features["evil"], "talk")
    assert least <= area.value <= most
    assert area.low < area.value < area.high


def test_validation_fails_scripted_seats_as_strangers_and_rewrites_its_table(
    monkeypatch, capsys, tmp_path
):
    need("sklearn")
    monkeypatch.setattr(Protocol, "strangers", lambda self: load(GAME, "scripted"))
    page = tmp_path / "page.md"
    page.write_text("Before\n<!-- clocktower-v0/strangers-v1 -->\n\n| old |\n| --- |\n\nAfter\n")
    words = ["--games", "150", "--workers", "1", "--json", "--update", str(page)]
    assert validation.main(["balance", "tells", *words]) == 1
    met = {each["what"]: each["met"] for each in json.loads(capsys.readouterr().out)["figures"]}
    assert met["AUC of the talk's form"] is False
    assert met["what the good team loses, never bidding"] is False
    text = page.read_text()
    assert text.startswith("Before\n<!--")
    assert text.endswith(" |\n\nAfter\n")
    assert "| old |" not in text
    assert "| at most 0.6 | MISSED |" in text
