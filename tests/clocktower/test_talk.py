"""Public claims and whispers."""

import pytest
from town import COMPILED, EVERYONE, Town

import jinx_envs
from jinx_envs.games.clocktower import topics

OPENINGS = {
    topics.CLAIM: "claim monk",
    topics.SUSPECT: "suspect p4",
    topics.TRUST: "trust p4",
    topics.PROMISE: "promise bid 3",
}


def village(**seats):
    return Town({0: "fortuneteller", 5: "imp"}, lots=["chef"], **seats)


def views(town):
    return [town.table.observe(seat)[0].tobytes() for seat in range(7)]


def speak(*actions):
    """Seat 0 opens so, and fills in the rest with the last words that it may use."""
    town = village().to_prompt(0, "talk").play(0, *actions)
    while town.prompt(town.table.seat)[0] != "bid":
        seat = town.table.seat
        town.skip(seat) if seat else town.play(0, max(town.legal(0)))
    return town


@pytest.mark.parametrize(
    "topic", [*OPENINGS, *village().table.game.reports], ids=lambda topic: topics.TOPICS[topic].name
)
def test_every_topic_reaches_its_listeners_and_no_one_else(topic):
    opening = OPENINGS.get(topic, f"report {topics.TOPICS[topic].name}")
    aloud, silent = speak(opening), views(speak("pass"))
    assert all(heard != before for heard, before in zip(views(aloud), silent, strict=True))
    assert [event["topic"] for event in aloud.events(3, "said")] == [topic]
    quiet, other = speak("whisper p2", opening), speak("whisper p2", "claim chef")
    assert [seat for seat in range(7) if views(quiet)[seat] != views(other)[seat]] == [0, 2]
    assert [event["topic"] for event in quiet.events(2, "whispered")] == [topic]
    assert quiet.table.history(3) == other.table.history(3)
    assert [(event["seat"], event["listener"]) for event in quiet.events(3, "huddled")] == [(0, 2)]


@pytest.mark.parametrize("start", [(), ("whisper p2",)])
def test_a_shared_clue_looks_like_one_made_up(start):
    by_hand = ("report fortune teller", "choose p5", "choose p3", "yes", "number 1")
    towns = [village().choose(0, "fortune teller", 3, 5).to_day(2) for _ in range(2)]
    towns[0].say(0, *start, "share clue 2")
    towns[1].say(0, *start, *by_hand)
    assert len(towns[0].events(2, "said", "whispered")) == 1
    assert views(towns[0])[1:] == views(towns[1])[1:]
    assert towns[0].table.history(2) == towns[1].table.history(2)
    assert towns[0].s.beats == towns[1].s.beats


@pytest.mark.parametrize(
    ("speech", "words"),
    [
        (["report bid", "number 3", "yes"], "did my bid of 3 win? Yes (day 1)"),
        (["report fisherman", "choose p4", "word doubt"], "to doubt p4 (Fisherman, day 1)"),
        (["report noble", "choose p6", "choose p1", "choose p3"], "one of p1, p3 and p6 is evil"),
        (["report harpy", "choose p6", "choose p1"], "make p6 mad that p1 is evil"),
    ],
)
def test_a_report_is_heard_as_it_was_meant(speech, words):
    (said,) = village().say(0, *speech).events(3, "said")
    assert words in said.text


QUESTION = ["ask artist same team", "choose p1", "choose p2"]
SPEECH = ["whisper p2", "report dreamer", "choose p1", "name chef", "name imp", "number 2"]


@pytest.mark.parametrize("make", [jinx_envs.env, jinx_envs.parallel_env])
def test_the_longest_turns_fit_their_beats(make):
    """An Artist asks and whispers on day 2. Another buys the lot, asks twice and nominates."""
    env = make("clocktower", script=EVERYONE, lots=["artist"], talk_rounds=1, compiled=COMPILED)
    seating = ["artist", "artist", *["soldier"] * 4, "imp"]
    env.reset(seed=0, options={"presets": {"free_seating": seating}})
    table, names = env.table, [f"p{seat}" for seat in range(7)]
    plans = {0: [*QUESTION, *SPEECH], 1: ["pass", "bid 1", *QUESTION, *QUESTION, "nominate p3"]}

    def decide(seat):
        words = table.game.named_actions(seat, names)
        if table.true_state.day == 2 and plans.get(seat):
            return words.index(plans[seat].pop(0))
        return (
            int(table.observe(seat)[1].argmax())
            if seat < 6 or not table.true_state.night
            else words.index("choose p2")
        )

    while table.true_state.day < 3:
        if make is jinx_envs.env:
            env.step(decide(env.possible_agents.index(env.agent_selection)))
        else:
            env.step(
                {
                    agent: decide(seat) if seat in table.owing else 0
                    for seat, agent in enumerate(env.agents)
                }
            )
    kinds = [event.kind for event in table.history(2)]
    assert plans == {0: [], 1: []}
    assert kinds.count("whispered") == kinds.count("nominated") == 1
    assert sum(event.kind.startswith("learnt") for event in table.history(1)) == 2
