import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from browsing import DESKTOP, PHONE, chromium, fits, photograph, visit
from fastapi.testclient import TestClient
from serving import Server

from jinx_app.study import api
from jinx_app.study.config import read_study
from jinx_app.web.server import make_app

EXAMPLE = (Path(__file__).parents[2] / "examples/study.toml").read_text("utf-8")
ANSWERS = {"difficulty": 4, "others": "Programs", "strategy": "<img src=x>, =1+1 ünd so"}


def write_config(folder, patience=180, more=""):
    text = EXAMPLE.replace("../runs/", "").replace("per_person = 4", f"per_person = 2\n{more}")
    path = folder / "study.toml"
    path.write_text(text.replace("patience = 180", f"pace = 0\npatience = {patience}"), "utf-8")
    return path


class Site(Server):
    """The study's app in this process. `sent` collects every reply."""

    def __init__(self, config):
        lobby, routes = api.open_study(read_study(config))
        self.database, self.host_token, self.sent = lobby.database, lobby.host_token, []
        self.http = TestClient(make_app(lobby, routes), client=("203.0.113.9", 1)).__enter__()

    def kill(self):
        self.http.__exit__(None, None, None)
        self.database.close()

    def call(self, *request, **more):
        reply = super().call(*request, **more)
        self.sent.append(reply.text)
        return reply


@pytest.fixture
def site(tmp_path):
    with Site(write_config(tmp_path)) as site:
        yield site


def knock(site, name, consent=True):
    token = site.call("", "study/about").json()["token"]
    return token, site.call(token, "study/join", {"id": name, "consent": consent})


def join(site, name):
    token, reply = knock(site, name)
    reply.raise_for_status()
    return token


def play_all(site, token):
    while seat := site.call(token, "study/next", {}).json().get("seat"):
        site.call(seat, "seat/about")
        site.finish(seat)
        site.call(seat, "seat/replay?step=8").raise_for_status()


def people(site):
    return site.call(site.host_token, "progress").json()["participants"]


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.glob("study.sqlite*"))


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


def look(page, name):
    for label, size in (("desktop", DESKTOP), ("phone", PHONE)):
        page.set_viewport_size(size)
        assert fits(page)
        photograph(page, f"study-{name}-{label}")


def reach(page, stage):
    page.wait_for_selector(f"#content[data-stage={stage}]")


def test_in_a_browser_from_consent_to_code_across_a_kill(tmp_path):
    with chromium() as browser:
        server = Server("study", write_config(tmp_path))
        try:
            link = re.search(r"http\S+", server.printed)[0] + "?PROLIFIC_PID=<b>5f3a</b>&STUDY_ID=1"
            with visit(browser, link) as page:
                reach(page, "consent")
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
                page.fill("[name=strategy]", ANSWERS["strategy"])
                look(page, "questions")
                page.click("#go")
                reach(page, "done")
                page.reload()
                assert page.inner_text("#code") == "REPLACE-ME"
                look(page, "code")
                page.goto(f"{server.address}/study.html?PROLIFIC_PID=next-at-this-desk")
                reach(page, "consent")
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
