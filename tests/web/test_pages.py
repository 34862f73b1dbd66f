"""The game pages and the host's page, played in a real browser with clicks and keys."""

import json
import time

import pytest
from browsing import DESKTOP, PHONE, deciding, fits, one_move, photograph, visit
from needs import need
from serving import QUICK, Server

from jinx_envs import Record

MARKUP = "<img src=x onerror=a()>"


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    need("fastapi")
    with Server("serve", "--database", tmp_path_factory.mktemp("pages") / "db", *QUICK) as server:
        yield server


def look(page, name):
    """The page must fit a phone and a desktop, and no name may have become an element."""
    size = page.viewport_size
    for label, other in {"phone": PHONE, "desktop": DESKTOP}.items():
        page.set_viewport_size(other)
        assert fits(page)
        photograph(page, f"{name}-{label}")
    page.set_viewport_size(size)
    assert page.locator("img:not(.replay)").count() == 0


def type_number(page, number):
    """With no click: the page must have put the focus in the box."""
    assert deciding(page)
    with one_move(page):
        page.keyboard.type(str(number))
        page.keyboard.press("Enter")


def click(page, key):
    assert deciding(page)
    with one_move(page):
        page.click(f"#board [data-key='{key}']")


def log(page):
    return [line.strip() for line in page.locator("#log li").all_text_contents()]


def is_a_new_table(reply):
    return reply.request.method == "POST" and reply.url.endswith("/tables")


def record_of(server, table):
    reply = server.call(server.host_token, f"host/tables/{table['id']}/record")
    return Record.from_dict(reply.raise_for_status().json())


def test_the_number_game_by_keyboard_with_a_reload_and_a_replay(server, browser):
    table = server.table("guess", ["random", None, "random"], [MARKUP, "Ben", "Cleo"], rounds=2)
    with visit(browser, server.link(table, 1), PHONE) as page:
        assert deciding(page)
        assert (page.input_value("#amount"), page.title()[:9]) == ("", "Your move")
        page.click("#to-rules")
        for shown in ("#banner", "#rules p:last-child"):
            assert 0 <= page.locator(shown).bounding_box()["y"] < PHONE["height"]
        page.focus("#amount")
        page.keyboard.type("301")
        page.keyboard.press("Enter")  # out of range, so the form keeps it back
        page.keyboard.press("Control+a")
        type_number(page, 42)
        assert deciding(page)
        look(page, "guess-move")
        for stray in ("Enter", "Space"):  # pressed twice, or to scroll
            page.keyboard.press(stray)
        with one_move(page):
            page.keyboard.press("Tab")
            page.keyboard.press("Tab")
            page.keyboard.press("Enter")
        type_number(page, 300)
        assert deciding(page)
        before = log(page)
        assert {"Ben: 42, shield", "Ben guesses 300."} <= set(before)

        page.reload()
        assert deciding(page)
        assert log(page) == before
        assert page.inner_text("[data-key='jinx Ben']") == "Yourself (forfeit)"
        assert page.inner_text(f"[data-key='meta jinx {MARKUP}']") == MARKUP
        click(page, "jinx Ben")
        assert not deciding(page)
        assert "Ben: 300, jinx Ben (forfeits)" in log(page)
        assert "Jinx on self: forfeits" in page.locator("#reveal .lane").nth(2).inner_text()

        page.wait_for_selector("text=Step 0 of 12")
        opening = page.get_attribute(".replay", "src")
        page.click("#next-step")
        page.wait_for_selector("text=Step 1 of 12")
        page.get_by_label("Step", exact=True).press("End")
        page.wait_for_selector("text=Step 12 of 12")
        assert page.get_attribute(".replay", "src") != opening
        assert page.locator("#ending li").last.inner_text() == log(page)[-1]
        look(page, "guess-over")
        page.click("#enlarge")
        assert page.locator(".replay").bounding_box()["width"] > PHONE["width"]
        assert fits(page)


def test_the_chain_of_steals(server, browser):
    """Whoever is closest is Jinxed by the next seat, unless the guess was exact."""
    names = ["Ada", "Ben", "Cleo"]
    table = server.table("guess", [None] * 3, names, high=10_000)
    tokens = [seat["token"] for seat in table["seats"]]
    for token in tokens[1:]:
        server.call(token, "seat/view")

    def others(*moves):
        for token, move in zip(tokens[1:], moves, strict=True):
            view = server.turn(token)
            (action,) = (each["action"] for each in view["legal"] if each["name"] == move)
            server.call(token, "seat/move", {"turn": view["turn"], "action": action})

    with visit(browser, server.link(table, 0)) as page:
        type_number(page, 2000)
        others("guess 5000", "guess 8000")
        click(page, "jinx Cleo")
        others("jinx Ada", "jinx Ben")
        assert not deciding(page)
        held = [e for e in record_of(server, table).replay().history(None) if e.kind == "held"]
        wins = ["Normal Win"] if held[0]["exact"] else ["Normal Win", "Jinx Win"]
        assert page.locator(".chain b").all_inner_texts() == wins
        assert page.locator(".chain bdi").all_inner_texts() == [names[e["seat"]] for e in held]
        pins = page.locator(".pin:not(.secret)")
        assert pins.all_inner_texts() == ["2000", "5000", "8000"]
        left, middle, right = (pin.bounding_box()["x"] for pin in pins.all())
        assert middle - left == pytest.approx(right - middle, abs=2)
        assert left < middle


@pytest.mark.parametrize("game", ["dice", "dice_choice"])
def test_the_board_game(server, browser, game):
    options = {"size": 3, "rounds_to_win": 1, "max_turns": 40}
    table = server.table(game, ["random", None], [MARKUP, "Ben"], **options)
    with visit(browser, server.link(table, 1), PHONE) as page:
        while deciding(page):
            turn = int(page.get_attribute("#board", "data-turn"))
            if turn == 1:
                look(page, game)
            with one_move(page):
                if game == "dice":
                    page.keyboard.press("Tab")
                    page.keyboard.press("Enter")
                else:
                    page.click(".square.offered" if turn else "[data-key=reroll]")
        view = record_of(server, table).replay().view(0)
        marks = [" AB"[int(a + 2 * b)].strip() for a, b in view.fields["board"].reshape(2, 9).T]
        assert page.locator(".square").all_inner_texts() == marks
        assert log(page) == [event.text for event in view.events]
        assert any(line.startswith("Ben rerolls") for line in log(page)) == (game != "dice")
        won = "wins the match" in page.inner_text(".verdict")
        assert (
            won == (page.locator(".winning").count() >= 3) == (view.events[-1].kind == "won_match")
        )


def test_the_auction_and_a_double_click(server, browser):
    options = {"days": 3, "values": [5], "payoff": "individual", "evil": 0, "reveal": "bids"}
    table = server.table("auction", [None, "random", "random"], ["Ada", MARKUP, "Cleo"], **options)
    with visit(browser, server.link(table, 0), PHONE) as page:
        assert deciding(page)
        page.fill("#amount", "2")
        click(page, "send")
        assert deciding(page)
        # The second half of a double click lands on the next day's button.
        page.keyboard.press("Enter")
        page.hover("[data-key=pass]")
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
        assert page.inner_text("#gold") == "5 gold"
        look(page, "auction")
        page.focus("#amount")
        type_number(page, 5)
        click(page, "pass")
        assert not deciding(page)
        bids = [line for line in log(page) if line.startswith(("Ada bids", "Ada passes"))]
        assert bids == ["Ada bids 2.", "Ada bids 5.", "Ada passes."]
        paid = page.locator(".ledger td:nth-child(4)").all_inner_texts()
        assert (paid, page.inner_text("#gold")) == (["2", "5", "0"], "0 gold")


def test_the_host_is_warned_of_the_talk_of_clocktowers_ppo(server, browser):
    with visit(browser, f"{server.address}/host.html#{server.host_token}") as host:
        caution = host.locator("#caution")
        host.select_option("#game", "clocktower")
        assert caution.is_hidden()
        host.get_by_label("Seat 7 is played by").select_option("ppo")
        assert "not meant for people" in caution.inner_text()
        look(host, "host-caution")
        host.select_option("#players", "6")
        assert caution.is_hidden()
        host.select_option("#game", "guess")
        host.get_by_label("Seat 2 is played by").select_option("ppo")
        assert caution.is_hidden()


def test_two_people_play_a_table_made_on_the_hosts_page(server, browser, tmp_path):
    with visit(browser, f"{server.address}/host.html#{server.host_token}") as host:
        host.context.grant_permissions(["clipboard-read", "clipboard-write"])
        host.select_option("#game", "auction")
        host.select_option("#players", "2")
        host.get_by_label("Name of seat 1").fill(MARKUP)
        host.get_by_label("Seat 2 is played by").select_option("")
        host.click("#more summary")
        host.fill("[name=days]", "0")
        host.fill("[name=values]", "4, 4")
        host.select_option("[name=payoff]", "individual")
        host.click("#create")
        assert "days" in host.wait_for_selector("#refusal").inner_text()
        host.fill("[name=days]", "1")
        with host.expect_response(is_a_new_table) as made:
            host.dblclick("#create")
        table = made.value.json()
        card = host.locator(f"[data-table='{table['id']}']")
        links = []
        for seat in range(2):
            card.locator(".invitation button").nth(seat).click()
            card.get_by_text("Copied").nth(seat).wait_for()
            links.append(host.evaluate("navigator.clipboard.readText()"))
        assert card.locator("b").all_inner_texts() == [MARKUP, "Ben"]
        assert card.locator(".state").inner_text() == "waiting for players"

        with visit(browser, links[0]) as first, visit(browser, links[1], PHONE) as second:
            type_number(first, 3)
            assert first.inner_text(".envelope") == "Your bid of 3 is sealed."
            assert deciding(second)
            assert log(second)[-1] == "Day 1: the lot is worth 4."
            type_number(second, 2)
            assert not deciding(first)
            assert not deciding(second)
            scores = [page.inner_text("#score") for page in (first, second)]
            assert scores == ["Your score: +1", "Your score: -2"]
            assert first.inner_text("#banner") == "The game is over. You won!"
            assert second.inner_text("#banner") == "The game is over. You lost."

        with host.expect_download() as download:
            card.get_by_text("Download the record").click()
        download.value.save_as(tmp_path / "game.json")
        assert Record.load(tmp_path / "game.json") == record_of(server, table)
        assert server.call(server.host_token, "host/tables").json()[0]["id"] == table["id"]
        look(host, "host")

        host.once("dialog", lambda question: question.accept())
        card.get_by_text("Remove").click()
        card.wait_for(state="detached")
        assert server.call(table["seats"][0]["token"], "seat/view").status_code == 404


def make_table(host):
    host.wait_for_selector("#new[aria-busy=false]")
    with host.expect_response(is_a_new_table) as made:
        host.click("#create")
    return made.value.json()["seats"][0]["token"]


def test_the_hosts_controls_for_scripts_lots_and_numbers(server, browser):
    def options(host):
        return server.call(make_table(host), "seat/about").json()["options"]

    with visit(browser, f"{server.address}/host.html#{server.host_token}") as host:
        host.select_option("#game", "clocktower")
        host.get_by_label("Seat 2 is played by").select_option("ppo")
        host.select_option("#script", label="Buyer's Remorse, by mist")
        host.wait_for_selector("#misfits:has-text('ppo')")
        assert host.get_by_label("Seat 2 is played by").input_value() == "search"
        assert host.locator("#seats option[value=ppo]").count() == 0
        for seat in range(2, 8):  # so that no table waits for a search to be ready
            host.get_by_label(f"Seat {seat} is played by").select_option("scripted")

        host.select_option("#script", "own file")
        host.fill("#script-text", '["chef", "imp",]')
        assert host.wait_for_selector(".own .notice").inner_text().endswith('"imp",]\'')
        host.fill("#script-text", '["chef", "nobody"]')
        host.wait_for_selector(".own .notice:has-text('Jinx lacks: nobody')")
        script = ["chef", "empath", "monk", "soldier", "mayor", "poisoner", "imp"]
        entries = [{"id": "_meta", "name": "x" * 70_000}, *script, "thief", "sentinel"]
        host.fill("#script-text", json.dumps(entries))
        host.wait_for_selector(".own :text('not applied: thief')")
        host.click("#more > summary")
        host.check("#auction")
        host.check("#script_rules")
        host.wait_for_selector("#lots summary:text-is('On the script: 5 ticked')").click()
        host.uncheck("#lots [value=monk]")
        look(host, "host-script")
        made = options(host)
        assert (made["script"], made["lots"]) == (
            ["chef", "empath", "monk", "soldier", "mayor", "poisoner", "imp"],
            ["chef", "empath", "soldier", "poisoner"],
        )
        assert made["script_rules"] == {"sentinel": True}

        host.select_option("#game", "auction")
        host.fill("#values", "1-3, 1,000")
        assert options(host)["values"] == [1, 2, 3, 1000]
        host.select_option("#game", "guess")
        host.fill("#high", "1,000")
        assert options(host)["high"] == 1000


def test_a_move_made_offline_is_said_to_be_on_its_way(server, browser):
    table = server.table("guess", [None, "random"], ["Ada", "Ben"])
    with visit(browser, server.link(table, 0)) as page:
        assert deciding(page)
        page.context.set_offline(True)
        page.keyboard.type("20")
        page.keyboard.press("Enter")
        page.wait_for_selector("text=Your move (guess 20) is on its way")
        assert page.is_disabled("#amount")
        with one_move(page):
            page.context.set_offline(False)
        assert log(page)[-1] == "Ada guesses 20."
        page.wait_for_selector("#notice", state="hidden")


def test_seven_seats_in_one_browser_hold_no_connection_open(server, browser):
    table = server.table("guess", [None] * 7, tiers=0)
    with visit(browser, server.link(table, 0)) as first:
        pages = [first, *(first.context.new_page() for _ in range(6))]
        for seat, page in enumerate(pages[1:], 1):
            page.goto(server.link(table, seat))
        assert all(map(deciding, pages))
        with first.expect_request("**/seat/view*") as asked:
            pass
        assert asked.value.url.endswith("&tag=")
        for page in pages:
            page.fill("#amount", "5")
            click(page, "send")
        assert "a random draw favours" in first.wait_for_selector("#outcome").inner_text()


def test_the_last_piece_comes_with_a_warning(server, browser):
    """With three pieces on 36 squares, the third seldom makes a line."""
    table = server.table("dice_choice", [None, "random"], pieces=3, rounds_to_win=100)
    with visit(browser, server.link(table, 0)) as page:
        while deciding(page) and "last piece" not in page.inner_text("[data-key=place]"):
            click(page, "place")
        assert "jinx" in page.get_attribute("[data-key=place]", "class")
        told = len(log(page))
        click(page, "place")
        assert log(page)[told].endswith("so all their pieces leave the board.")


def test_a_person_who_was_away_can_come_back_even_after_a_restart(browser, tmp_path):
    with Server("serve", "--database", tmp_path / "db", "--patience", "1", "--pace", "10") as first:
        table = first.table("guess", [None, "random"], rounds=1000)
        with visit(browser, first.link(table, 0)) as page:
            page.wait_for_selector("text=a stand-in is playing for you")
            assert page.wait_for_selector(".stood-in li:last-child").inner_text()
            with page.expect_response("**/seat/back"):
                page.click("text=I am back")
            first.kill()
            page.wait_for_selector("text=The connection dropped")
            with Server("serve", "--database", tmp_path / "db", *QUICK, port=first.port):
                page.wait_for_selector("#notice", state="hidden")
                assert deciding(page)


def test_a_game_that_a_stand_in_played_does_not_read_as_ones_own(browser, tmp_path):
    with Server("serve", "--database", tmp_path / "db", "--patience", "0.1", *QUICK) as server:
        table = server.table("guess", [None, "random"], ["Ada", "Ben"])
        while not server.call(table["seats"][0]["token"], "seat/view").json()["over"]:
            time.sleep(0.1)
        with visit(browser, server.link(table, 0)) as page:
            assert not deciding(page)
            assert page.inner_text("#banner").endswith("A stand-in played all of it for you.")
            guess = page.inner_text(".stood-in li:last-child").removeprefix("guess ")
            assert f"Ada guesses {guess}." in log(page)


def test_a_wrong_link_says_so(server, browser):
    with visit(browser, f"{server.address}/host.html#wrong") as page:
        assert page.wait_for_selector("#notice").inner_text().startswith("This needs the private")
        page.goto(f"{server.address}/play.html#wrong")
        assert page.wait_for_selector("#notice").inner_text().startswith("This link opens no seat")
        assert page.locator(".card:visible").count() == 0
