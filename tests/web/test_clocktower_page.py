"""The Clocktower page, played with real clicks and keys."""

import random

import pytest
from browsing import DESKTOP, PHONE, deciding, fits, one_move, photograph, visit
from serving import Server

NAMES = ["Ada", "<b>Bo</b>", "Cyrus", "Dara", "Emeka", "Fen", "Greta", "Hugo", "Ines", "Jun"]
NAMES += ["Kofi", "Lena", "Maximiliana the Third", "Noor", "Otto"]
# Nobody here chooses on the first night or shoots, so the first day's talk always runs its course.
SLEEPERS = ["washerwoman", "librarian", "investigator", "chef", "empath", "undertaker", "virgin"]
SLEEPERS += ["mayor", "soldier", "recluse", "saint", "spy", "scarletwoman", "baron", "imp"]
MOVES = "#board [data-verb]"


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    database = tmp_path_factory.mktemp("clocktower") / "jinx.sqlite"
    with Server("serve", "--database", database, "--pace", "0", "--night-step", "0.8") as server:
        yield server


def seat_link(server, players, **options):
    agents = ["random"] * players
    agents[2] = None
    table = server.table("clocktower", agents, NAMES[:players], players=players, **options)
    return server.link(table, 2)


def begin(page):
    page.click("#ready")
    assert deciding(page)


def press(page, selector):
    with one_move(page):
        page.click(selector)
    assert deciding(page)


def click_at_random(page, luck):
    """Click where a control is, if one still is: a night choice may run out at any moment."""
    turn = page.get_attribute("#board", "data-turn")
    if page.locator(".fuse").count():
        for target in page.query_selector_all("button.seat")[:1]:
            if box := target.bounding_box():
                page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.wait_for_selector(f"#board:not([data-turn='{turn}'])")
    elif page.locator(f"#board[data-turn='{turn}'] .square:not(.night)").count() and (
        page.locator(f"#board[data-turn='{turn}'][data-state=deciding]").count()
    ):
        if menus := page.locator("[data-menu]").all():
            luck.choice(menus).click()
        with one_move(page):
            luck.choice(page.locator(MOVES).all()).click()


def test_a_whole_game_on_a_phone(browser, server):
    luck = random.Random(0)
    with visit(browser, seat_link(server, 5, talk_rounds=1, max_days=2), PHONE) as page:
        page.click("#ready")
        while deciding(page):
            click_at_random(page, luck)
            assert fits(page)
        result = page.inner_text(".centre strong").lower()
        assert result in ("good wins", "evil wins", "out of time")
        assert page.locator(MOVES).count() == 0
        assert page.inner_text("[data-seat='1'] .name") == "<b>Bo</b>"
        page.wait_for_selector("#ending img[src]")
        photograph(page, "clocktower-over")


def test_a_claim_a_whispered_report_and_a_bid(browser, server):
    with visit(browser, seat_link(server, 7, script=SLEEPERS, lots=["chef"])) as page:
        begin(page)
        page.focus("[data-menu=claim]")
        page.keyboard.press("Enter")
        page.keyboard.press("Tab")
        with one_move(page):
            page.keyboard.press("Enter")
        assert deciding(page)
        assert page.inner_text("[data-seat='2'] .claim") == "“Librarian”"

        page.click("[data-menu=whisper]")
        assert page.locator("button.seat").count() == 6
        press(page, "button[data-seat='0']")
        page.click("[data-menu=report]")
        press(page, "[data-verb=report]:has-text('Investigator')")
        assert page.locator(".draft .blank").count() == 3

        # The second click of a double click finds the next blank's seats, and must leave them.
        with one_move(page):
            page.click("button[data-seat='3']")
        assert deciding(page)
        page.dispatch_event("button[data-seat='5']", "click", {"detail": 2})
        press(page, "button[data-seat='4']")
        assert page.inner_text(".draft").strip() == "Dara or Emeka is the"
        press(page, "[data-verb=name]:has-text('Baron')")
        said = 'Cyrus whispers: "Dara or Emeka is the Baron (Investigator, night 1)"'
        assert said in page.inner_text(".today")

        gold = page.locator("[data-verb=bid]").count() - 1
        press(page, "[data-verb=bid]:text-is('0')")
        assert page.text_content(".purse h3") == f"You have {gold} gold"


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_each_of_fifteen_seats_can_be_tapped(browser, server, size):
    with visit(browser, seat_link(server, 15, script=SLEEPERS, auction=False), size) as page:
        begin(page)
        page.click("[data-menu=suspect]")
        reached = page.eval_on_selector_all(
            "button.seat .disc",
            """discs => discs.filter((disc) => {
                const { x, y, width, height } = disc.getBoundingClientRect();
                return disc.contains(document.elementFromPoint(x + width / 2, y + height / 2));
            }).length""",
        )
        assert reached == 15
        assert fits(page)
        press(page, "button[data-seat='14']")
        assert 'Cyrus says: "I suspect Otto"' in page.inner_text(".today")
        photograph(page, f"clocktower-15-{size['width']}")


def test_the_first_night_waits_until_the_rules_are_read(browser, server):
    link = seat_link(server, 7, script=SLEEPERS)
    with visit(browser, link, PHONE) as page:
        page.wait_for_selector(".role")
        page.click("summary:has-text('Demon characters')")
        assert page.is_visible("#rules b:text('Imp:')")
        photograph(page, "clocktower-briefing")
        assert server.call(server.host_token, "host/tables").json()[0]["started"] is None
        begin(page)
        page.reload()
        assert deciding(page)
        assert page.is_hidden("#ready")


def test_the_poisoner_wakes_and_taps_a_seat(browser, tmp_path):
    script = ["chef", "empath", "mayor", "soldier", "poisoner", "imp"]
    with Server("serve", "--database", tmp_path / "jinx.sqlite", "--night-step", "200") as server:
        table = server.table("clocktower", [None] * 5, NAMES[:5], players=5, script=script)
        views = [server.call(seat["token"], "seat/view").json() for seat in table["seats"]]
        seat = [view["scene"]["me"]["character"]["label"] for view in views].index("Poisoner")
        with visit(browser, server.link(table, seat), PHONE) as page:
            assert deciding(page)
            assert page.inner_text(".draft").strip() == "I chose to poison"
            assert page.get_attribute(".fuse", "aria-label") == "180 seconds to choose"
            photograph(page, "clocktower-wake")
            with one_move(page):
                page.click("button[data-seat='3']")
            assert page.locator(MOVES).count() == 0


def test_own_words_reach_their_audience_as_text_and_outlast_a_restart(browser, tmp_path):
    options = {"script": SLEEPERS, "auction": False, "free_talk": True}
    flags = "--database", tmp_path / "jinx.sqlite", "--pace", "0", "--night-step", "0.1"
    with Server("serve", *flags) as server:
        table = server.table("clocktower", [None] * 3 + ["random"] * 4, NAMES[:7], **options)
        ada, bo, cyrus = (seat["token"] for seat in table["seats"][:3])

        def others_pass():
            for token in (ada, bo):
                view = server.turn(token)
                move = {"turn": view["turn"], "action": view["legal"][0]["action"]}
                refused = server.call(token, "seat/move", {**move, "words": "a" * 401})
                assert "400 characters" in refused.text
                server.call(token, "seat/move", move).raise_for_status()

        with visit(browser, server.link(table, 2), PHONE) as page:
            page.click("#ready")
            for token in (ada, bo):
                server.call(token, "seat/view")
            others_pass()
            assert deciding(page)
            page.fill("#words", "<i>Trust</i> me")
            page.click("[data-menu=claim]")
            press(page, "[data-verb=claim]:has-text('Chef')")
            assert 'and adds: "<i>Trust</i> me"' in page.inner_text(".today")
            assert page.input_value("#words") == ""
            others_pass()
            page.click("[data-menu=whisper]")
            press(page, "button[data-seat='0']")
            page.fill("#words", "Psst.")
            assert fits(page)
            photograph(page, "clocktower-words")
            press(page, "#say")
        with server.restarted() as again:
            heard = [str(again.turn(token)["events"]) for token in (ada, bo, cyrus)]
    assert ["Psst." in text for text in heard] == [True, False, True]
    assert all("<i>Trust</i> me" in text for text in heard)
