"""The team example from consent to code, in three real browsers that scripts drive."""

import os
from contextlib import ExitStack
from pathlib import Path

import pytest
from browsing import PHONE, chromium, visit
from serving import Server
from studying import look, people, play_out, reach

from jinx_app.study.results import export

EXAMPLE = (Path(__file__).parents[2] / "examples/team-study.toml").read_text("utf-8")
PASS = """() => {
  const moves = [...document.querySelectorAll("#board [data-verb]:enabled")];
  document.getElementById("confirm")?.click();
  (moves.find((move) => ["pass", "no"].includes(move.dataset.verb)) ?? moves[0])?.click();
  return document.getElementById("board").dataset.state === "over";
}"""


def write_config(folder, players):
    text = EXAMPLE.replace("../runs/", "").replace("per_person = 2", "per_person = 1")
    text = text.replace("players = 7", f"players = {players}\nmax_days = 1\ntalk_rounds = 1")
    text = text.replace("max_days = 2", "max_days = 1")
    path = folder / "study.toml"
    text = text.replace("patience = 60", "pace = 0\nnight_step = 0.1\npatience = 8")
    path.write_text(f"simulated = true\n{text}", "utf-8")
    return path


def see(page, name, watched):
    if watched:
        look(page, f"team-{name}")


def get_ready(server, page, watched):
    page.check("#agree")
    see(page, "consent", watched)
    page.click("#go")
    reach(page, "practice")
    see(page, "practice", watched)
    page.click("#go")
    page.click("#ready")
    if watched:
        page.wait_for_selector("#guide:has-text('Say one thing')")
        see(page, "practice-game", watched)
    play_out(server, [page.url.partition("#")[2]])
    page.click("#continue")
    for answer in ["No", "Yes"] if watched else ["Yes"]:
        page.check("[value='When no Demon lives']")
        page.check(f"[value={answer}]")
        page.click("#go")
        if answer == "No":
            page.wait_for_selector("text=You have 1 attempt left")
            see(page, "quiz", watched)
    reach(page, "games")
    see(page, "games", watched)


def give_marks(page, players, watched):
    page.click("#continue")
    reach(page, "survey")
    assert page.locator(".mark").count() == players - 1
    page.evaluate("""document.querySelectorAll("[value=bot], [value='4']").forEach(
        (control) => control.click())""")
    page.reload()
    reach(page, "survey")
    see(page, f"survey-{players}", watched)
    page.click("#go")
    reach(page, "questions")
    page.click("#go")
    assert page.inner_text("#code") == "REPLACE-ME"
    see(page, "code", watched)


@pytest.mark.parametrize("players", [7, 15] if "JINX_SCREENSHOTS" in os.environ else [7])
def test_three_meet_in_the_waiting_room_one_drops_out_and_two_reach_their_codes(tmp_path, players):
    with ExitStack() as stack:
        server = stack.enter_context(Server("study", write_config(tmp_path, players)))
        browser, link = stack.enter_context(chromium()), f"{server.address}/study.html"
        ana, bo, cy = pages = [
            stack.enter_context(visit(browser, f"{link}?PROLIFIC_PID={letter * 24}", PHONE))
            for letter in "abc"
        ]
        for page in pages:
            get_ready(server, page, page is ana)
        for page in (ana, bo):
            page.click("#go")
            reach(page, "waiting")
        ana.reload()
        reach(ana, "waiting")
        see(ana, "waiting", True)
        assert [person["waiting"] for person in people(server)] == [True, True, False]
        cy.click("#go")
        for page in pages:
            page.wait_for_selector("#board[data-state]")
        for page in pages:
            page.evaluate("document.getElementById('ready').click()")
        ana.wait_for_selector("#board[data-state=deciding], #board[data-state=over]")
        assert cy.is_visible("#leave a[href='study.html?back']")
        cy.close()
        while not all([page.evaluate(PASS) for page in (ana, bo)]):  # noqa: C419
            ana.wait_for_timeout(300)
        see(ana, f"over-{players}", True)
        for page in (ana, bo):
            give_marks(page, players, page is ana)
        assert [bool(person["finished"]) for person in people(server)] == [True, True, False]
        bo.goto(f"{server.address}/progress.html#{server.host_token}")
        bo.wait_for_selector("text=3 joined")
        bo.evaluate("document.querySelectorAll('details').forEach((card) => card.open = true)")
        see(bo, "progress", True)
    *practice, table = export(tmp_path / "team-study.sqlite", tmp_path / "out").snapshot.tables
    assert (len(practice), table.status, table.record.over) == (3, "flagged", True)
    makers = {
        sitter.participant: {row["made_by"] for row in table.decisions if row["seat"] == seat}
        for seat, sitter in table.sitters.items()
    }
    assert "person" in makers[1] & makers[2]
    assert makers[3] == {"stand-in"}
    assert set(table.agents) == {None, "scripted", "stranger"}
