import json
import re
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from browsing import chromium, visit
from serving import Server
from studying import Site, join, knock, look, on_disk, people, reach

from jinx_app.study import api

EXAMPLE = (Path(__file__).parents[2] / "examples/study.toml").read_text("utf-8")
SAMPLES = Path(__file__).parents[1] / "samples"
ANSWERS = {"difficulty": 4, "others": "Programs", "strategy": "<img src=x>, =1+1 ünd so"}
LIST = """Note:
- <i>one</i>
  goes on
- two ([us](mailto:lab@lab.test))
See https://lab.test/a_(b), (or https://lab.test/c). [No](javascript:x)"""


def write_config(folder, patience=180, more=""):
    text = EXAMPLE.replace("../runs/", "").replace("per_person = 4", f"per_person = 2\n{more}")
    path = folder / "study.toml"
    path.write_text(text.replace("patience = 180", f"pace = 0\npatience = {patience}"), "utf-8")
    return path


@pytest.fixture
def site(tmp_path):
    with Site(write_config(tmp_path)) as site:
        yield site


def play_all(site, token):
    while seat := site.call(token, "study/next", {}).json().get("seat"):
        site.call(seat, "seat/about")
        site.finish(seat)
        site.call(seat, "seat/replay?step=8").raise_for_status()


def test_a_participant_plays_blind_and_earns_the_code(site, tmp_path):
    token = join(site, "pid-1")
    assert site.call(token, "study/answers", {"answers": ANSWERS}).status_code == 409
    play_all(site, token)
    giveaway = re.compile(r'scripted|"random"|\bbots?\b|\bagents?\b|opponent|REPLACE-ME')
    assert giveaway.findall("".join(site.sent)) == []
    for bad in (
        {"difficulty": 6},
        {"difficulty": True},
        {"others": None},
        {"others": "Cats"},
        {"strategy": "x" * 1001},
        {"age": 3},
    ):
        assert site.call(token, "study/answers", {"answers": ANSWERS | bad}).status_code == 400
    for answers in (ANSWERS, ANSWERS | {"difficulty": 1}):
        assert (
            site.call(token, "study/answers", {"answers": answers}).json()["code"] == "REPLACE-ME"
        )
    (person,) = people(site)
    assert giveaway.search(site.sent[-1])  # the researcher's view does give it away
    assert (person["external_id"], person["answers"]) == ("pid-1", ANSWERS)
    assert sorted(game["opponent"] for game in person["games"]) == ["random", "scripted"]
    assert b"203.0.113.9" not in on_disk(tmp_path)


def test_nothing_is_stored_without_consent(site, tmp_path):
    before = on_disk(tmp_path)
    token, reply = knock(site, "pid-1", consent=False)
    assert reply.status_code == 400
    assert site.call(token, "study/next", {}).status_code == 404
    assert site.call("a" * 57, "study/join", {"consent": True}).status_code == 403
    assert [knock(site, name)[1].status_code for name in ("x" * 65, "a\nb")] == [400, 400]
    assert on_disk(tmp_path) == before


def test_an_id_opens_nothing_and_a_token_only_its_own_place(site):
    token = join(site, "pid-1")
    assert site.call(token, "study/join", {"id": "pid-1", "consent": True}).status_code == 200
    other, reply = knock(site, " pid-1")
    assert reply.status_code == 409
    assert [site.call(key, "study/place").status_code for key in (other, "pid-1")] == [404, 404]
    seat = site.call(token, "study/next", {}).json()["seat"]
    assert site.call(token, "study/next", {}).json()["seat"] == seat
    table = {"game": "guess", "seats": [{"name": "A"}, {"name": "B"}]}
    for key in (token, seat, ""):
        assert site.call(key, "host/tables", table).status_code == 403
        assert site.call(key, "progress").status_code == 403
        assert site.call(key, "progress/1", method="DELETE").status_code == 403
    assert [len(person["games"]) for person in people(site)] == [1]


def test_joining_is_limited_in_number_and_in_rate(tmp_path, monkeypatch):
    monkeypatch.setattr(api, "JOINS_AT_ONCE", 4)
    monkeypatch.setattr(api, "JOINS_A_SECOND", 1 / 1024)
    with Site(write_config(tmp_path, more="max_participants = 3")) as site:
        replies = [knock(site, name)[1] for name in ("", "", "{{%PROLIFIC_PID%}}", "d", "e")]
        assert [reply.status_code for reply in replies] == [200, 200, 200, 409, 429]
        assert [person["external_id"][:6] for person in people(site)] == ["guest-"] * 3


def test_an_abandoned_place_goes_to_a_newcomer_and_a_full_study_says_so_first(tmp_path):
    def full():
        return site.call("", "study/about").json()["full"]

    with Site(write_config(tmp_path, more="max_participants = 3")) as site:
        finisher, player, idler = (join(site, name) for name in ("finisher", "player", "idler"))
        play_all(site, finisher)
        site.call(finisher, "study/answers", {"answers": ANSWERS})
        site.turn(site.call(player, "study/next", {}).json()["seat"])
        assert full()
        site.database.run("UPDATE participants SET consented = consented - 901, seen = NULL")
        site.database.run("UPDATE tables SET finished = finished - 901")
        assert [person["holds_place"] for person in people(site)] == [True, True, False]
        assert not full()
        newcomer = join(site, "newcomer")
        assert full()
        query = "SELECT json_extract(plan, '$.slot') FROM participants ORDER BY id"
        assert [slot for (slot,) in site.database.rows(query)] == [0, 1, 2, 2]
        assert site.call(newcomer, "study/stop", {}).json()["code"] is None
        assert not full()
        assert site.call(idler, "study/next", {}).json()["seat"]  # who came back after all
        assert full()
        site.call(site.host_token, "progress/3/stop", {}).raise_for_status()
        assert not full()
        assert site.call(finisher, "study/stop", {}).json()["stage"] == "done"


@pytest.mark.parametrize(
    ("name", "setting", "link"),
    [
        ("pid-1", "", "https://app.prolific.com/submissions/complete?cc=REPLACE-ME"),
        ("", "", None),
        ("pid-1", 'return_link = ""', None),
        ("", 'return_link = "https://lab.test/?c={code}"', "https://lab.test/?c=REPLACE-ME"),
    ],
)
def test_the_return_link_carries_the_code(tmp_path, name, setting, link):
    with Site(write_config(tmp_path, more=setting)) as site:
        token = join(site, name)
        site.database.run("UPDATE participants SET finished = 1")
        assert site.call(token, "study/place").json()["return_link"] == link


def test_a_study_of_format_1_goes_on_where_it_was(tmp_path):
    database = shutil.copy(SAMPLES / "study-v1.sqlite", tmp_path / "study.sqlite")
    with closing(sqlite3.connect(database)) as old:
        ((stored,),) = old.execute("SELECT value FROM settings WHERE key = 'study'")
        tokens = [token for (token,) in old.execute("SELECT token FROM participants ORDER BY id")]
    config = json.loads(stored)
    for question in config["questions"]:
        own = {"scale": ["points", "ends"], "choice": ["choices"], "text": []}[question["kind"]]
        for key in ("points", "ends", "choices"):
            if key not in own or not question[key]:
                del question[key]
    written = {k: v for k, v in config.items() if not k.startswith(("format", "rules_version"))}
    (tmp_path / "study.toml").write_text("\n".join(f"{k} = {toml(v)}" for k, v in written.items()))
    with Site(tmp_path / "study.toml") as site:
        places = [site.call(token, "study/place").json() for token in tokens]
        assert [place["stage"] for place in places] == ["done", "done", "done", "games"]
        assert site.finish(places[3]["seat"])["over"]
        assert site.call(tokens[3], "study/place").json()["stage"] == "questions"
        assert site.call(join(site, "new"), "study/next", {}).json()["seat"]


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(each)}" for key, each in value.items()) + "}"
    return f"[{', '.join(map(toml, value))}]" if isinstance(value, list) else json.dumps(value)


def test_a_block_of_people_meets_every_pairing_even_after_a_deletion(site):
    tokens = [join(site, f"pid-{number}") for number in range(8)]
    site.call(site.host_token, "progress/3", method="DELETE").raise_for_status()
    tokens[2] = join(site, "late")
    seats = [site.call(token, "study/next", {}).json()["seat"] for token in tokens]
    seats.append(seats.pop(2))
    abouts = [site.call(seat, "seat/about").json() for seat in seats]
    opponents = [person["games"][0]["opponent"] for person in people(site)]
    assert len(set(zip(opponents, [about["seat"] for about in abouts], strict=True))) == 8
    assert abouts[0]["names"] == ["Player 1", "Player 2", "Player 3", "Player 4"]


def test_an_absent_participants_game_is_flagged(tmp_path):
    with Site(write_config(tmp_path, patience=0.3)) as site:
        seat = site.call(join(site, "pid-1"), "study/next", {}).json()["seat"]
        while not site.turn(seat)["over"]:
            time.sleep(0.1)
        assert people(site)[0]["games"][0]["flag"] is not None


def test_deleting_a_participant_leaves_no_bytes_and_spares_the_others(site, tmp_path):
    leaver, quitter, stayer = (join(site, name) for name in ("leaver", "quitter", "stayer"))
    play_all(site, leaver)
    site.call(leaver, "study/answers", {"answers": ANSWERS})
    seat, kept = (site.call(key, "study/next", {}).json()["seat"] for key in (quitter, stayer))
    site.turn(seat)
    traces = [each.encode() for each in ("leaver", "quitter", leaver, seat, ANSWERS["strategy"])]
    assert all(trace in on_disk(tmp_path) for trace in traces)
    for number in (1, 2):
        reply = site.call(site.host_token, f"progress/{number}", method="DELETE")
        assert reply.json() == {"erased": True}
    assert [trace for trace in traces if trace in on_disk(tmp_path)] == []
    assert site.database.rows("SELECT count(*) FROM decisions")[0][0] == 0
    assert site.call(seat, "seat/view").status_code == 404
    assert site.call(site.host_token, "progress/1", method="DELETE").status_code == 404
    assert site.finish(kept)["over"]


def test_a_deletion_that_a_reader_holds_up_says_so_and_ends_at_the_next_start(site, tmp_path):
    join(site, "leaver")
    with closing(sqlite3.connect(tmp_path / "study.sqlite")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM participants").fetchall()
        reply = site.call(site.host_token, "progress/1", method="DELETE")
    assert (reply.json(), b"leaver" in on_disk(tmp_path)) == ({"erased": False}, True)
    site.database.release()  # as a kill does; closing the file would tidy the log itself
    with Site(tmp_path / "study.toml"):
        assert b"leaver" not in on_disk(tmp_path)


def test_in_a_browser_from_consent_to_code_across_a_kill(tmp_path):
    with chromium() as browser:
        config = write_config(tmp_path)
        config.write_text(config.read_text().replace("Replace this text", f"{LIST}\nReplace it"))
        server = Server("study", config)
        try:
            link = re.search(r"http\S+", server.printed)[0] + "?prolific_pid=<b>5f3a</b>&STUDY_ID=1"
            with visit(browser, link) as page:
                reach(page, "consent")
                assert page.locator("li").all_inner_texts() == ["<i>one</i> goes on", "two (us)"]
                assert [a.get_attribute("href") for a in page.locator("#content a").all()] == [
                    *("mailto:lab@lab.test", "https://lab.test/a_(b)", "https://lab.test/c")
                ]
                look(page, "consent")
                page.click("#go")  # without the tick, nothing happens
                assert people(server) == []
                page.check("#agree")
                page.click("#go")
                for number in (1, 2):
                    page.wait_for_selector(f"text=Game {number} of 2")
                    look(page, f"game-{number}")
                    assert page.is_visible("text=more than 3 minutes") == (number == 1)
                    page.click("#go")
                    page.wait_for_url("**/play.html#*")
                    seat = page.url.partition("#")[2]
                    if number == 2:
                        server = server.restarted()
                        page.goto(link)
                        page.click("text=Return to the game")
                        page.wait_for_url(f"**/play.html#{seat}")
                    server.finish(seat)
                    page.click("#continue")
                page.check("[name=difficulty][value='4']")
                page.check("[name=others][value=Programs]")
                page.fill("[name=strategy]", "😀" * 1300)
                page.click("#go")
                page.reload()
                assert page.inner_text(".count") == "1,300 of 1,000 characters"
                page.fill("[name=strategy]", ANSWERS["strategy"])
                page.reload()
                look(page, "questions")
                page.click("#go")
                reach(page, "done")
                page.reload()
                assert page.inner_text("#code") == "REPLACE-ME"
                look(page, "code")
                page.goto(f"{server.address}/study.html?PROLIFIC_PID=next-at-this-desk")
                page.click("#decline")
                assert "return your submission" in page.inner_text("#content")
                look(page, "declined")
                page.goto(f"{server.address}/study.html")
                reach(page, "who")
                look(page, "who")
                page.click("#someone-else")
                reach(page, "consent")
                page.reload()
                page.click("text=whose id ends in")
                assert page.get_attribute("#return", "href").endswith("?cc=REPLACE-ME")
            assert people(server)[0]["answers"] == ANSWERS
            change_device_then_delete(browser, server, link)
        finally:
            server.kill()


def change_device_then_delete(browser, server, link):
    progress = f"{server.address}/progress.html#{server.host_token}"
    with visit(browser, link) as device, visit(browser, progress) as page:
        device.check("#agree")
        device.click("#go")
        device.wait_for_selector("text=This id has already joined")
        page.click("summary")
        assert page.inner_text("summary") == "<b>5f3a</b> · finished"
        assert page.locator("dd").all_inner_texts() == ["4", "Programs", ANSWERS["strategy"]]
        look(page, "progress")
        device.goto(page.input_value(".person input"))
        assert device.inner_text("#code") == "REPLACE-ME"
        page.on("dialog", lambda dialog: dialog.accept())
        page.click("text=Delete their data")
        page.wait_for_selector("text=0 joined")
        device.goto(f"{server.address}/study.html?back")  # as from a game, with no id
        device.check("#agree")
        device.click("#go")
        reach(device, "games")
        assert people(server)[0]["external_id"] == "<b>5f3a</b>"
