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


def step(page, selector):
    """Add to a move, which plays nothing yet."""
    with page.expect_response("**/seat/draft"):
        page.click(selector)
    page.wait_for_selector("#undo")


# Whatever is there, if anything still is: a night choice may run out at any moment.
CLICK_AT_RANDOM = """(luck) => {
  const board = document.getElementById("board");
  const moves = board.querySelectorAll("#confirm, [data-verb], [data-menu][aria-expanded=false]");
  moves[Math.floor(luck * moves.length)]?.click();
  return board.dataset.state === "over";
}"""


def test_a_whole_game_on_a_phone(browser, server):
    luck = random.Random(0)
    with visit(browser, seat_link(server, 5, talk_rounds=1, max_days=2), PHONE) as page:
        page.click("#ready")
        while not page.evaluate(CLICK_AT_RANDOM, luck.random()):
            assert fits(page)
            page.wait_for_timeout(50)
        result = page.inner_text(".centre strong").lower()
        assert result in ("good wins", "evil wins", "out of time")
        assert page.locator(MOVES).count() == 0
        assert page.inner_text("[data-seat='1'] .name") == "<b>Bo</b>"
        assert page.inner_text("#outcome").startswith(
            ("Good wins: ", "Evil wins: ", "Nobody wins: ")
        )
        assert page.locator(".square .truth").count() == 5
        page.click(".tabs button:text-is('Night 1')")
        assert page.locator(".cast .name").all_inner_texts() == NAMES[:5]
        photograph(page, "clocktower-over")


def test_a_claim_a_whispered_report_and_a_bid(browser, server):
    with visit(browser, seat_link(server, 7, script=SLEEPERS, lots=["chef"])) as page:
        begin(page)
        page.focus("[data-menu=claim]")
        page.keyboard.press("Enter")
        for key in ("Tab", "Tab", "Enter"):
            page.keyboard.press(key)
        assert page.inner_text("[data-prompt=confirm] .draft") == 'Say: "I am the Librarian"'
        page.keyboard.press("Enter")  # a second one, which must not confirm it
        press(page, "#confirm")
        assert page.inner_text("[data-seat='2'] .claim") == "“Librarian”"

        turn = page.get_attribute("#board", "data-turn")
        page.click("[data-menu=whisper]")
        assert page.locator(".seat.choice").count() == 6
        step(page, "[data-seat='6']")
        page.click("#undo")
        page.click("[data-menu=whisper]")
        step(page, "[data-seat='0']")
        page.click("[data-menu=report]")
        step(page, "[data-verb=report]:has-text('Investigator')")
        page.wait_for_selector(".draft .blank:nth-of-type(3)")
        assert page.locator(".draft .blank.next:nth-of-type(1)").count() == 1

        # The second click of a double click finds the next blank's seats, and must leave them.
        step(page, "[data-seat='3']")
        page.wait_for_selector("[data-seat='3'].picked")
        page.dispatch_event("[data-seat='5']", "click", {"detail": 2})
        step(page, "[data-seat='4']")
        page.wait_for_selector(".draft:text-is('Dara or Emeka is the')")
        step(page, "[data-verb=name]:has-text('Baron')")
        assert page.get_attribute("#board", "data-turn") == turn
        press(page, "#confirm")
        said = 'Cyrus whispers: "Dara or Emeka is the Baron (Investigator, night 1)"'
        assert said in page.inner_text(".today")
        page.click("[data-seat='2']")
        dossier = page.inner_text(".dossier")
        assert [text in dossier for text in (said, "takes Ada aside", "Greta")] == [
            True,
            True,
            False,
        ]

        assert "Tonight the buyer" in page.inner_text(".controls")
        gold = page.locator("[data-verb=bid]").count() - 1
        press(page, "[data-verb=bid]:text-is('0')")
        assert page.text_content(".purse h3") == f"You have {gold} gold"


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_each_of_fifteen_seats_can_be_tapped(browser, server, size):
    with visit(browser, seat_link(server, 15, script=SLEEPERS, auction=False), size) as page:
        begin(page)
        page.click("[data-menu=suspect]")
        reached = page.eval_on_selector_all(
            ".seat.choice .disc",
            """discs => discs.filter((disc) => {
                const { x, y, width, height } = disc.getBoundingClientRect();
                return disc.contains(document.elementFromPoint(x + width / 2, y + height / 2));
            }).length""",
        )
        assert reached == 15
        assert fits(page)
        step(page, "[data-seat='14']")
        press(page, "#confirm")
        assert 'Cyrus says: "I suspect Otto"' in page.inner_text(".today")
        photograph(page, f"clocktower-15-{size['width']}")


# The fullest that seats can be: each has a tag, a claim and a different whisper.
OVERLAPS = """async (players) => {
  const { square } = await import("./games/clocktower-square.js");
  const seat = { claim: "Fortune Teller", whispered: "Washerwoman", shown: "Minion", vote: null };
  const names = Array.from({ length: players }, (_, n) => `Player ${n + 1}`);
  const scene = { seats: names.map(() => seat), whispers: [], block: null, phase: "talk", day: 1 };
  const drawn = square({ names, seat: 0 }, { scene }, new Map(), { picked: [] });
  document.querySelector(".square").replaceWith(drawn);
  const frame = drawn.getBoundingClientRect();
  const parts = [...drawn.querySelectorAll(".disc, .tag, .name, .claim")].map((node) => {
    const { left, right, top, bottom } = node.getBoundingClientRect();
    return { of: node.closest(".seat"), left: left + 2, right: right - 2, top, bottom: bottom - 2 };
  });
  const meet = (a, b) => a.of !== b.of && a.left < b.right && b.left < a.right
    && a.top < b.bottom && b.top < a.bottom;
  const cut = (a) => a.left < frame.left || a.right > frame.right
    || a.top < frame.top || a.bottom > frame.bottom;
  return parts.filter((a) => cut(a) || parts.some((b) => meet(a, b))).length;
}"""


def test_no_seat_covers_another_at_any_size_of_table(browser, server):
    with visit(browser, seat_link(server, 7)) as page:
        page.wait_for_selector(".square")
        for size in (PHONE, DESKTOP):
            page.set_viewport_size(size)
            found = {players: page.evaluate(OVERLAPS, players) for players in range(5, 16)}
            assert found == dict.fromkeys(found, 0), size


def test_the_first_night_waits_until_the_rules_are_read(browser, server):
    link = seat_link(server, 7, script=SLEEPERS)
    with visit(browser, link, PHONE) as page:
        page.wait_for_selector(".role")
        assert page.locator("#banner").bounding_box()["height"] < 60  # not squeezed by its button
        page.click("summary:has-text('Demon characters')")
        assert page.is_visible("#rules b:text('Imp:')")
        photograph(page, "clocktower-briefing")
        assert server.call(server.host_token, "host/tables").json()[0]["started"] is None
        begin(page)
        page.reload()
        assert deciding(page)
        assert page.is_hidden("#ready")
        assert page.is_hidden("#rules")  # or the log would lie screens further down


POISONED = ["chef", "empath", "mayor", "soldier", "poisoner", "imp"]
# Each tap is one event, which no redraw can split, and the clock stands still within a task. So the
# second tap follows the drawing of its choice by no time at all, however busy the machine is.
LOOK_A_SEAT_UP_AS_THE_NIGHT_FALLS = """() => {
  const now = performance.now.bind(performance);
  let held;
  performance.now = () => (held ??= (setTimeout(() => (held = undefined)), now()));
  const tap = (seat) => seat.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1 }));
  tap(document.querySelector("[data-seat='1']"));
  new MutationObserver((_, watcher) => {
    const seat = document.querySelector(".choice[data-seat='1']");
    if (!seat) return;
    watcher.disconnect();
    tap(seat);
    document.body.dataset.tapped = "yes";
  }).observe(document.getElementById("board"), { childList: true });
}"""


def poisoner(server, tokens, ready):
    views = [server.call(token, f"seat/view?ready={ready}").json() for token in tokens]
    return [view["scene"]["me"]["character"]["label"] for view in views].index("Poisoner")


def test_the_poisoner_wakes_and_only_a_tap_that_was_meant_for_it_counts(browser, tmp_path):
    with Server("serve", "--database", tmp_path / "jinx.sqlite", "--night-step", "200") as server:
        table = server.table("clocktower", [None] * 5, NAMES[:5], players=5, script=POISONED)
        tokens = [seat["token"] for seat in table["seats"]]
        seat = poisoner(server, tokens, ready=False)
        with visit(browser, server.link(table, seat), PHONE) as page:
            page.click("#ready")
            page.evaluate(LOOK_A_SEAT_UP_AS_THE_NIGHT_FALLS)
            poisoner(server, tokens, ready=True)
            page.wait_for_selector("[data-tapped]")
            assert page.inner_text(".draft").strip() == "I chose to poison"
            page.wait_for_selector("#time:text-matches('^4:[0-3]\\\\d left')")  # of 4:40
            page.reload()
            assert page.wait_for_selector("#time").inner_text() < "4:40"
            photograph(page, "clocktower-wake")
            with one_move(page):
                page.click("button[data-seat='3']")
            assert page.locator(MOVES).count() == 0
            assert "choose Dara, for the Poisoner's ability" in page.inner_text("#chosen")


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
            step(page, "[data-verb=claim]:has-text('Chef')")
            press(page, "#confirm")
            assert 'and adds: "<i>Trust</i> me"' in page.inner_text(".today")
            assert page.input_value("#words") == ""
            others_pass()
            page.click("[data-menu=whisper]")
            step(page, "[data-seat='0']")
            page.fill("#words", "Psst.")
            assert fits(page)
            photograph(page, "clocktower-words")
            press(page, "#say")
        with server.restarted() as again:
            heard = [str(again.turn(token)["events"]) for token in (ada, bo, cyrus)]
    assert ["Psst." in text for text in heard] == [True, False, True]
    assert all("<i>Trust</i> me" in text for text in heard)
