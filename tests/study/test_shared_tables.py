"""Studies with several people at a table. Scripts stand in for the people."""

import json
import re
import time

import pytest
from studying import Site, join, on_disk, people, play_out, sheet

from jinx_app.study import waiting_room
from jinx_app.study.results import export
from jinx_app.study.sections import Bonus
from jinx_app.study.waiting_room import Queue

IDS = [letter * 24 for letter in "abcdef"]
BASE = """
game = "auction"
opponents = ["random", "scripted"]
consent = "May we?"
completion_code = "DONE"
simulated = true
timing.pace = 0
"""
THREE = "people_per_table = 3\nagents_per_table = 2\n"
WHY = 'game_questions = [{id = "why", kind = "text", text = "Why so?"}]\n'
QUIZ = 'quiz.questions = [{text = "Days?", choices = ["4", "9"], answer = "4", hint = "Count."}]\n'


@pytest.fixture
def open_site(tmp_path, monkeypatch):
    monkeypatch.setattr(waiting_room, "PRESENT_FOR", 60)  # these scripts ask one at a time

    def opened(more, games=1):
        (tmp_path / "study.toml").write_text(f"{BASE}games_per_person = {games}\n{more}")
        return Site(tmp_path / "study.toml")

    return opened


def place(site, token, path="place", body=None):
    return site.call(token, f"study/{path}", body).raise_for_status().json()


def gather(site, tokens):
    for token in tokens:
        place(site, token, "next", {})
    return [place(site, token)["seat"] for token in tokens]


def judge(site, token, why):
    """Mark everyone rightly, but for `scripted`, which passes for a person."""
    asked = place(site, token)
    query = "SELECT agent FROM seats WHERE table_id = (SELECT table_id FROM seats WHERE token = ?)"
    agents = [agent for (agent,) in site.database.rows(f"{query} ORDER BY seat", asked["replay"])]
    wanted = {None: 5, "scripted": 4, "random": 1}
    marks = [
        {"seat": seat, "person": agents[seat] != "random", "wanted": wanted[agents[seat]]}
        for seat in (other["seat"] for other in asked["others"])
    ]
    body = {"played": asked["played"], "marks": marks, "answers": {"why": why}}
    return place(site, token, "survey", body)


def results(site):
    out = site.database.path.with_name("out")
    return export(site.database.path, out, agent_games=0), out


def test_a_queue_seats_the_first_who_are_still_there():
    queue = Queue(2)
    for now, person in enumerate([7, 8, 9]):
        queue.attend(person, now / 10)
    assert list(queue.first(1)) == [7, 8]
    queue.step_out(7)
    assert list(queue.first(1)) == [8, 9]
    assert queue.attend(7, 30) == 30  # a reload keeps their turn
    assert queue.first(30) == {7: 30}
    assert queue.attend(8, 61) == 0  # a long absence does not
    assert list(queue.first(61)) == [8]


def test_six_people_play_judge_and_are_paid(open_site):
    more = f"{THREE}{WHY}turing_test = true\nbonus = {{per_win = 0.5, per_game = 0.1}}"
    with open_site(more, games=2) as site:
        tokens, wins = [join(site, name) for name in [*IDS[:5], "a,999"]], [0] * 6
        assert place(site, tokens[0], "next", {})["stage"] == "waiting"
        for _ in range(2):
            views = play_out(site, gather(site, tokens))
            wins = [won + view["share"] for won, view in zip(wins, views, strict=True)]
            assert place(site, tokens[0], "next", {})["stage"] == "survey"
            for token in tokens:
                judge(site, token, "so")
        ends = [place(site, token, "answers", {"answers": {}}) for token in tokens]
        assert re.findall(r'scripted|"random"|agent|opponent', "".join(site.sent)) == []
        found, out = results(site)
    owed = [f"{0.2 + won / 2:.2f}" for won in wins]
    assert [end["bonus"] for end in ends] == owed
    assert (out / "bonuses.txt").read_text().split() == list(map(",".join, zip(IDS[:5], owed)))  # noqa: B905
    assert "leaves out 1 whose ids are not Prolific's" in found.warnings()[1]
    (group,) = json.loads((out / "results.json").read_text())["people"]
    assert group["against"]["random + scripted + other people"]["people"] == 6
    seen = {"people": group["real_people"], **group["agents"]}
    assert {
        name: (each["judgements"], each["taken_for_person"]["value"], each["wanted"]["value"])
        for name, each in seen.items()
    } == {
        "people": pytest.approx((24, 1, 5)),
        "random": pytest.approx((24, 0, 1)),
        "scripted": pytest.approx((24, 1, 4)),
    }
    assert seen["people"]["taken_for_person"]["low"] < 0.1  # two groups prove very little
    assert list(group["effect_on_team"]) == ["random", "scripted"]
    rows = sheet(out / "judgements.csv")
    assert {(row["judged_agent"], row["taken_for_person"]) for row in rows} == {
        *(("", "1"), ("random", "0"), ("scripted", "1"))
    }
    assert [row["game_number"] for row in sheet(out / "game_answers.csv")] == ["1"] * 6 + ["2"] * 6
    page = (out / "report.html").read_text()
    assert all(words in page for words in ("(simulated participants)", "Person or bot?", "Why so?"))


def test_a_survey_must_mark_every_other_seat_and_its_first_answers_stand(open_site):
    with open_site("turing_test = true", games=2) as site:
        token = join(site, "a")
        play_out(site, gather(site, [token]))
        asked = place(site, token)
        marks = [{"seat": each["seat"], "person": True, "wanted": 2} for each in asked["others"]]
        for bad in ({"seat": asked["you"]["seat"]}, {"wanted": 6}, {"person": "yes"}):
            body = {"played": 1, "marks": [marks[0] | bad, *marks[1:]]}
            assert site.call(token, "study/survey", body).status_code == 400
        place(site, token, "survey", {"played": 1, "marks": marks})
        play_out(site, gather(site, [token]))
        assert place(site, token, "survey", {"played": 1, "marks": marks})["stage"] == "survey"


@pytest.mark.parametrize("then", ["bots", "release"])
def test_after_the_wait_bots_fill_the_table_or_the_person_is_released(open_site, then):
    with open_site(
        f'{THREE}waiting_room = {{wait = 0.3, then = "{then}", code = "SORRY"}}'
    ) as site:
        found = place(site, join(site, "alone"), "next?hold=true", {})
        seats = site.database.rows("SELECT count(*), count(agent) FROM seats")
        if then == "bots":
            assert (bool(found["seat"]), tuple(seats[0])) == (True, (7, 6))
            assert site.database.rows("SELECT waited FROM sittings")[0][0] >= 0.3
        else:
            assert (found["why"], found["code"], tuple(seats[0])) == ("released", "SORRY", (0, 0))
            assert found["return_link"].endswith("cc=SORRY")
            assert not people(site)[0]["holds_place"]


def test_a_leaver_is_replaced_at_once_and_only_the_others_are_paid(open_site):
    with open_site(f"{THREE}bonus.per_game = 1\ntiming.patience = 86400") as site:
        tokens = [join(site, name) for name in IDS[:3]]
        seats = gather(site, tokens)
        for seat in seats:
            site.call(seat, "seat/view")
        site.turn(seats[0])
        assert place(site, tokens[0], "stop", {})["bonus"] is None
        play_out(site, seats[1:])
        for token in tokens[1:]:
            assert place(site, token, "answers", {"answers": {}})["code"] == "DONE"
        assert {person["games"][0]["flag"] for person in people(site)} == {"a player left"}
        assert site.call(site.host_token, "host/tables").json() == []
        found, out = results(site)
    assert found.games()["flagged"] == 1
    assert (out / "bonuses.txt").read_text() == f"{IDS[1]},1.00\n{IDS[2]},1.00\n"


def test_someone_who_missed_a_game_is_neither_asked_about_it_nor_paid_for_it(open_site):
    with open_site("turing_test = true\nbonus.per_game = 1\ntiming.patience = 0.2") as site:
        token = join(site, "a")
        (seat,) = gather(site, [token])
        while not site.turn(seat)["over"]:
            time.sleep(0.1)
        assert place(site, token, "answers", {"answers": {}})["bonus"] == "0.00"
        assert results(site)[0].snapshot.bonuses() == {1: "0.00"}


def test_deleting_one_person_keeps_their_tablemates_data(open_site, tmp_path):
    with open_site(f"{THREE}{WHY}turing_test = true", games=2) as site:
        tokens = [join(site, name) for name in IDS[:3]]
        first = gather(site, tokens)
        play_out(site, first)
        for number, token in enumerate(tokens):
            judge(site, token, f"reason {number}")
        second = gather(site, tokens)
        traces = [IDS[0], "reason 0", tokens[0], first[0], second[0]]
        assert all(trace.encode() in on_disk(tmp_path) for trace in traces)
        results(site)
        assert site.call(site.host_token, "progress/1", method="DELETE").json() == {"erased": True}
        assert site.call(second[0], "seat/view").status_code == 404
    with Site(tmp_path / "study.toml") as site:  # it is not waited for after a restart either
        play_out(site, second[1:])
        found, out = results(site)
        exported = b"".join(path.read_bytes() for path in out.rglob("*.*"))
        assert [each for each in traces if each.encode() in on_disk(tmp_path) + exported] == []
        (rate,) = found.people[0].against.values()
        assert (rate.people, rate.games) == (2, 2)
        assert found.among_people[0].impressions[None].judgements == 4
        assert [row["answer_why"] for row in sheet(out / "game_answers.csv")] in (
            *(["reason 1", "reason 2"], ["reason 2", "reason 1"]),
        )
        for number in (2, 3):
            site.call(site.host_token, f"progress/{number}", method="DELETE")
        assert site.database.rows("SELECT * FROM tables") == []


def test_practice_and_a_quiz_come_first_and_the_practice_never_counts(open_site):
    more = f'{QUIZ}quiz.attempts = 2\nquiz.code = "NO"\npractice.options = {{days = 1}}'
    with open_site(f"{more}\nbonus.per_game = 1") as site:
        passer, failer = tokens = [join(site, name) for name in IDS[:2]]
        assert place(site, passer)["stage"] == "practice"
        seats = gather(site, tokens)
        site.turn(seats[0])
        assert "Bid for this lot" in place(site, seats[0], "tip")["tip"]
        assert [view["turn"] for view in play_out(site, seats)] == [1, 1]
        asked = place(site, passer, "next", {})
        assert asked["questions"] == [{"text": "Days?", "choices": ["4", "9"], "hint": None}]
        assert site.call(passer, "study/quiz", {"attempt": 0, "answers": []}).status_code == 400
        for token in (*tokens, *tokens):  # sent twice, it is still one attempt
            again = place(site, token, "quiz", {"attempt": 0, "answers": ["9"]})
            assert (again["left"], again["questions"][0]["hint"]) == (1, "Count.")
        failed = place(site, failer, "quiz", {"attempt": 1, "answers": ["9"]})
        assert (failed["why"], failed["code"]) == ("failed the quiz", "NO")
        assert place(site, failer, "next", {})["stage"] == "stopped"
        assert place(site, passer, "quiz", {"attempt": 1, "answers": ["4"]})["played"] == 0
        seats = gather(site, [passer])
        assert site.call(seats[0], "study/tip").status_code == 404
        play_out(site, seats)
        assert place(site, passer, "answers", {"answers": {}})["bonus"] == "1.00"
        found, _ = results(site)
    assert (found.games()["counted"], found.games()["practice"]) == (1, 2)
    assert found.snapshot.bonuses() == {1: "1.00"}


def test_people_meet_only_their_own_condition(open_site):
    conditions = """people_per_table = 2
    conditions = [
        {name = "short", instructions = "Be quick.", opponents = ["random"], options = {days = 1}},
        {name = "long", opponents = ["scripted"], options = {days = 2}},
    ]"""
    with open_site(conditions) as site:
        tokens = [join(site, name) for name in IDS[:4]]
        mixed = [tokens[at] for at in (0, 2, 1, 3)]
        told = [place(site, token)["instructions"] for token in mixed]
        turns = [view["turn"] for view in play_out(site, gather(site, mixed))]
        assert sorted(zip(told, turns, strict=True)) == [("", 2)] * 2 + [("Be quick.", 1)] * 2
        assert "short" not in "".join(site.sent)
        found, _ = results(site)
    assert {each.condition: list(each.against) for each in found.people} == {
        "long": ["scripted + other people"],
        "short": ["random + other people"],
    }


def test_a_bonus_is_rounded_to_the_penny_and_capped():
    assert Bonus(per_win=0.25).earned([0.5]) == "0.13"
    assert Bonus(per_win=0.1, per_game=0.05).earned([1, 1, 1, 0]) == "0.50"
    assert Bonus(per_win=1, most=1.5).earned([1, 1]) == "1.50"


def test_a_deleted_person_s_words_go_with_them(tmp_path, monkeypatch):
    monkeypatch.setattr(waiting_room, "PRESENT_FOR", 60)
    more = "people_per_table = 5\ngames_per_person = 1\ntiming.night_step = 0.1\n"
    options = "options = {players = 5, free_talk = true, talk_rounds = 1}\n"
    (tmp_path / "study.toml").write_text(BASE.replace("auction", "clocktower") + more + options)
    with Site(tmp_path / "study.toml") as site:
        seats = gather(site, [join(site, name) for name in IDS[:5]])
        silent = dict(enumerate(seats))
        while silent:
            for number, token in list(silent.items()):
                time.sleep(0.05)
                view = site.call(token, "seat/view").json()
                if "words" in view:
                    move = {"turn": view["turn"], "action": view["words"]["say"]}
                    site.call(token, "seat/move", {**move, "words": f"secret {number}"})
                    del silent[number]
        assert "secret 0" in site.call(seats[1], "seat/view").text
        site.call(site.host_token, "progress/1", method="DELETE").raise_for_status()
        left = site.call(seats[1], "seat/view").content + on_disk(tmp_path)
        assert (b"secret 0" in left, b"secret 2" in left) == (False, True)
