"""Nights, votes and whole moves in the brisk timing, on a simulated clock."""

import asyncio
import random
import re
from contextlib import closing

import pytest

from jinx_app.web import seat_view, waiting
from jinx_app.web.database import Database
from jinx_app.web.lobby import Lobby, Seat
from jinx_app.web.offers import MoveError, stepped
from jinx_app.web.pacing import TICK
from jinx_app.web.stored import decisions_of, rebuild
from jinx_app.web.timing import BRISK, LONGEST_WAIT, MODES, ResponseTimes, Timing, now
from jinx_envs import Table, make_game
from jinx_envs.games.clocktower import cast

FIRST, STEP = 18, 12


class Village:
    """People who are named for their characters, and do nothing of note unless a story says."""

    def __init__(self, database, *characters, bots=(), **options):
        script = options.pop("script", characters)
        options = {"auction": False, "talk_rounds": 1, **options}
        table = Table("clocktower", players=len(characters), script=script, **options)
        for seed in range(500):
            table.reset(seed)
            self.names = [
                cast.CHARACTERS[c].id for c in table.true_state.character[: len(characters)]
            ]
            if sorted(self.names) == sorted(characters):
                break
        self.database, seats = (
            database,
            [Seat(n, "scripted" if n in bots else None) for n in self.names],
        )
        Lobby(database, Timing()).create(table.game, seats, seed=seed)
        self.start()

    def start(self):
        self.lobby = Lobby(self.database, Timing())
        self.lobby.agent_threads = waiting.Instant()
        self.live = self.lobby.live_table(1)
        for seat in range(len(self.names)):
            self.live.arrive(seat)

    def view(self, who):
        return self.live.show(self.names.index(who))

    def legal(self, who):
        return [move["name"] for move in self.view(who)["legal"]]

    def told(self, who):
        return [line for line in self.view(who)["lines"] if line]

    def actions(self, who, *words):
        return [self.live.game.parse_action(self.names.index(who), w, self.names) for w in words]

    def play(self, who, *words):
        first, *then = self.actions(who, *words)
        self.live.move(self.names.index(who), self.view(who)["turn"], first, then=then)

    async def until(self, line):
        while True:
            await asyncio.sleep(0.25)
            if line in self.told(self.names[0]):
                return
            for seat, who in enumerate(self.names):
                if (legal := self.legal(who)) and self.live.attended(seat):
                    self.play(who, next(w for w in ("pass", "no", *legal) if w in legal))


@pytest.fixture
def run(tmp_path):
    with closing(Database(tmp_path / "db")) as database:

        def run(story, *characters, **options):
            async def told():
                village = Village(database, *characters, **options)
                await asyncio.sleep(0.01)
                await story(village)
                # Whatever was played, and when, the stored game is the one that the seats saw.
                (row,) = database.rows("SELECT * FROM tables")
                assert rebuild(database, row).log() == village.live.table.log()
                village.lobby.close()

            with asyncio.Runner(loop_factory=waiting.SimulatedLoop) as runner:
                runner.run(told())

        yield run


TOWN = ("fortuneteller", "monk", "ravenkeeper", "scarletwoman", "imp")


def flag(village):
    return village.database.rows("SELECT flag FROM tables")[0][0]


def test_all_are_asked_at_dusk_and_played_in_order(run):
    async def story(village):
        await village.until("--- Night 2 ---")
        assert [who for who in TOWN if village.legal(who)] == ["fortuneteller", "monk", "imp"]
        village.play("fortuneteller", "choose imp", "choose monk")
        village.play("imp", "choose fortuneteller")
        village.play("monk", "choose fortuneteller")
        await asyncio.sleep(FIRST + STEP - 1)
        assert village.told("fortuneteller")[-1] == "--- Night 2 ---"
        await asyncio.sleep(1)
        assert any(
            "Yes (Fortune Teller, night 2)" in line for line in village.told("fortuneteller")
        )
        assert not any("died" in line for line in village.told("monk"))
        assert flag(village) is None

    run(story, *TOWN)


def test_the_choice_of_a_seat_that_is_killed_first_is_never_played(run):
    async def story(village):
        await village.until("--- Night 2 ---")
        village.play("imp", "choose fortuneteller")
        village.play("monk", "choose ravenkeeper")
        await asyncio.sleep(5)
        village.play(
            "fortuneteller", "choose imp", "choose monk"
        )  # still asked, though dead by now
        turn = village.view("fortuneteller")["turn"]
        await village.until("--- Day 2 ---")
        assert not any("night 2" in line for line in village.told("fortuneteller"))
        assert (village.view("fortuneteller")["turn"], flag(village)) == (turn, None)

    run(story, *TOWN)


@pytest.mark.parametrize("hesitation", [0, 15])
def test_the_ravenkeeper_is_woken_at_the_second_call_however_long_the_demon_took(run, hesitation):
    async def story(village):
        await village.until("--- Night 2 ---")
        dusk = village.live.night.start
        village.play("fortuneteller", "choose imp", "choose monk")
        village.play("monk", "choose imp")
        await asyncio.sleep(hesitation)
        village.play("imp", "choose ravenkeeper")
        await village.live.until(lambda: village.legal("ravenkeeper"), 60)
        assert now() - dusk == pytest.approx(FIRST)
        village.play("ravenkeeper", "choose imp")
        await village.until("--- Day 2 ---")
        assert any("imp is the Imp" in line for line in village.told("ravenkeeper"))
        assert flag(village) is None

    run(story, *TOWN)


def test_a_choice_that_is_no_longer_allowed_is_asked_again(run):
    async def story(village):
        await village.until("--- Night 2 ---")
        asked = village.view("chambermaid")
        village.play("chambermaid", "choose chef", "choose imp")
        village.play("imp", "choose chef")
        await asyncio.sleep(FIRST + 1)
        assert "choose chef" not in village.legal("chambermaid")
        with pytest.raises(MoveError):  # an answer to the first call, which comes late
            village.live.move(
                village.names.index("chambermaid"),
                village.view("chambermaid")["turn"],
                *village.actions("chambermaid", "choose imp"),
                question=asked["question"],
            )
        village.play("chambermaid", "choose mayor", "choose imp")
        await village.until("--- Day 2 ---")
        assert any(": 1 (Chambermaid, night 2)" in line for line in village.told("chambermaid"))

    run(story, "chambermaid", "chef", "mayor", "scarletwoman", "imp")


@pytest.mark.parametrize(("second_thought", "victim"), [(True, "chef"), (False, "empath")])
def test_a_demon_may_choose_again_once_it_hears_the_lunatic(run, second_thought, victim):
    async def story(village):
        await village.until("--- Night 2 ---")
        village.play("lunatic", "choose chef")
        village.play("imp", "choose empath")
        await asyncio.sleep(FIRST + 1)
        assert "the Lunatic chose chef" in village.told("imp")[-1]
        assert not village.legal("lunatic")
        if second_thought:
            village.play("imp", "choose chef")
        await asyncio.sleep(STEP)
        assert f"{victim} died in the night." in village.told("chef")
        assert flag(village) is None

    run(story, "chef", "empath", "undertaker", "lunatic", "scarletwoman", "imp")


def test_last_words_at_dawn_are_no_part_of_the_night(run):
    async def story(village):
        await village.until("--- Night 2 ---")
        village.play("imp", "choose klutz")
        await asyncio.sleep(60)
        assert (village.legal("klutz"), flag(village)) == (["declare klutz"], None)

    run(story, "chef", "empath", "undertaker", "klutz", "scarletwoman", "imp")


def test_a_missed_choice_is_owned_up_to_and_a_restart_keeps_the_others(run):
    async def story(village):
        await village.until("--- Night 2 ---")
        village.play("monk", "choose imp")
        village.play("imp", "choose scarletwoman")
        await asyncio.sleep(7)
        seat = village.names.index("fortuneteller")
        assert seat_view.clocks(village.live, seat)["move"]["left"] == pytest.approx(9.7, abs=0.2)
        before = [village.view(who) for who in TOWN]
        village.lobby.close()
        village.start()
        await asyncio.sleep(0.01)
        assert [village.view(who) for who in TOWN] == before
        await asyncio.sleep(FIRST + STEP)
        assert "scarletwoman died in the night." in village.told("monk")
        (move,) = village.view("fortuneteller")["stand_in"]["moves"]
        assert re.fullmatch(r"Night 2: choose \w+ and \w+, for the Fortune Teller's ability", move)
        assert (village.view("monk")["stand_in"], flag(village)) == (None, "a player timed out")

    run(story, *TOWN)


@pytest.mark.parametrize("bots", [(), ("chef", "mayor")])
def test_hands_are_counted_on_a_fixed_tick_and_can_change_until_then(run, bots, monkeypatch):
    monkeypatch.setattr(ResponseTimes, "wait", lambda *_: 0.1)

    async def story(village):
        live, people = village.live, [who for who in village.names if who not in bots]
        await village.until("Nominations open.")
        while not live.game.lookahead.in_order(live.table):
            for who in filter(village.legal, people):
                village.play(
                    who, "nominate imp" if "nominate imp" in village.legal(who) else "pass"
                )
            await asyncio.sleep(0.2)
        for who in people:
            await asyncio.sleep(3)
            assert not any("votes" in line for line in village.told("imp"))
            village.play(who, "no")
        start, times = now(), []
        hand = village.view("imp")["hand"]
        live.change_hand(
            village.names.index("imp"), hand["question"], *village.actions("imp", "yes")
        )
        while len(times) < 5:
            await live.changed()
            times += [now() - start] * (
                sum(" votes " in x for x in village.told("imp")) - len(times)
            )
        assert times == pytest.approx([TICK * place for place in range(1, 6)])
        assert "imp votes yes." in village.told("imp")
        with pytest.raises(MoveError):
            live.change_hand(village.names.index("imp"), hand["question"], hand["action"])

    run(story, "chef", "mayor", "empath", "scarletwoman", "imp", bots=bots)


def test_a_butlers_hand_counts_only_after_its_masters(run):
    async def story(village):
        village.play("butler", "choose imp")
        await village.until("Nominations open.")
        village.play("chef", "nominate imp")  # so the master is counted last
        await village.until("chef nominates imp.")
        assert village.view("butler")["scene"]["me"]["has_master"]
        if "yes" in village.legal("butler"):
            village.play("butler", "yes")
        await village.until("imp gets 0 votes. Nobody is on the block.")

    run(story, "chef", "mayor", "empath", "butler", "scarletwoman", "imp")


def test_a_draft_plays_nothing_and_gives_no_answer_away(run):
    async def story(village):
        seat, live = village.names.index("savant"), village.live
        before = village.view("savant")
        draft = seat_view.draft(live.offer(seat), seat, village.actions("savant", "ask savant"))
        blanks = "___ and ___ are on one team, or ___ is evil"
        assert draft == {"move": f'ask in private: "just one is true: {blanks}"', "next": None}
        steps = "whisper chef", "report investigator", "choose imp", "choose chef", "name baron"
        actions = village.actions("savant", *steps)
        draft = seat_view.draft(live.offer(seat), seat, actions[:3])
        assert "choose imp" not in [move["name"] for move in draft["next"]["legal"]]
        with pytest.raises(MoveError, match="fewer steps"):
            stepped(live.table, seat, village.actions("savant", "ask savant", "pass"))
        live.notify()
        assert (village.view("savant"), decisions_of(village.database, 1)) == (before, [])
        village.play("imp", "whisper chef", "claim savant")  # another's steps are no obstacle
        village.play("savant", *steps)
        assert not village.legal("savant")
        await village.until("Nominations open.")
        assert any("is the Baron (Investigator" in line for line in village.told("chef"))

    script = ["savant", "chef", "investigator", "baron", "imp"]
    run(story, *script)


@pytest.mark.parametrize("script", ["buyers_remorse", "bad_moon_rising", "sects_and_violets"])
def test_a_nights_calls_rest_on_public_facts_and_foresee_the_real_beats(script):
    table, luck = Table("clocktower", script=script, players=9, paced=True), random.Random(0)
    lookahead, plans = table.game.lookahead, {}
    for seed in range(8):
        table.reset(seed)
        while not table.over and table.true_state.day < 3:
            s, night = table.true_state, table.true_state.night
            if night:
                plan = lookahead.surprises(table), lookahead.beats_left(table)
                assert plans.setdefault((s.day, s.lot), plan) == plan
            beats = 0
            while not table.over and s.night == night:
                beats += 1
                for seat in table.owing or [table.idle()] * 0:
                    table.play(seat, luck.choice(table.observe(seat)[1].nonzero()[0].tolist()))
            assert not night or table.over or beats == plan[1]


def test_a_median_game_has_under_four_minutes_of_waiting_and_a_stepwise_one_has_more():
    game = make_game("clocktower")
    brisk, stepwise = (waiting.measure(game, Timing(mode=mode), 3, seed=0) for mode in MODES)
    assert brisk["median_s"] <= 240 < stepwise["median_s"]


@pytest.mark.parametrize("mode", MODES)
def test_bots_do_not_copy_a_long_wait(mode):
    times = ResponseTimes()
    for seconds in [3, 90] * 50:
        times.note(mode, "guess", "", seconds)
    assert all(2.5 < times.wait(mode, "guess", "") < 3.5 for _ in range(200))
    assert max(times.wait(BRISK, "dice", "") for _ in range(5000)) <= LONGEST_WAIT[BRISK]
