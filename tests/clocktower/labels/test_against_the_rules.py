"""The labels of many games, held against what the rules really told each seat."""

import os
from collections import Counter
from functools import cache

import numpy as np
import pytest

import jinx_agents
from jinx_benchmarks.playing import play_table
from jinx_envs import Table, make_game, statements
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.labels.history import Speech
from jinx_envs.games.clocktower.labels.labeller import Labeller
from jinx_envs.games.clocktower.model import events, meaning

EVERYONE = [each.id for each in cast.CHARACTERS]
FITTING = slice(-56, None)  # a script cannot hold them all, though the lots can
DISGUISED = {"recluse", "spy", "magician", "vortox", "legion", "lycanthrope", "atheist"}
IMPAIRING = {"drunk", "poisoner", "puzzlemaster", "sweetheart", "xaan", "nodashii", "lleech"}
IMPAIRING |= {"philosopher", "sailor", "innkeeper", "courtier", "minstrel", "goon", "pukka"}
IMPAIRING |= {"lunatic", "mastermind"}  # a false Demon's ability, and a Lleech's, can be void
IMPAIRING |= {"vigormortis", "marionette", "widow", "wizard", "cannibal", "villageidiot"}
IMPAIRING |= {"preacher", "organgrinder", "damsel", "boffin", "hermit"}
EARLIER, LATER = EVERYONE[:84], EVERYONE[84:]
UNDISGUISED = [each for each in EARLIER if each not in DISGUISED]
SOBER = [each for each in UNDISGUISED if each not in IMPAIRING]
LATER_UNDISGUISED = [each for each in LATER if each not in DISGUISED]
LATER_SOBER = [each for each in LATER_UNDISGUISED if each not in IMPAIRING]
LATER_CLUES = [
    "steward",
    "knight",
    "shugenja",
    "bountyhunter",
    "general",
    "villageidiot",
    "amnesiac",
]
TABLES = {
    "trouble brewing": {},
    "buyers remorse": {"script": "buyers_remorse", "players": 9},
    "bad moon rising": {"script": "bad_moon_rising", "players": 8},
    "sects and violets": {"script": "sects_and_violets", "players": 8},
    "everything": {"script": EARLIER[FITTING], "lots": EARLIER, "players": 12},
    "five seats": {"script": EARLIER[FITTING], "lots": EARLIER, "players": 5},
    "later": {"script": LATER, "lots": EVERYONE, "max_days": 3},
    "later sober": {"script": LATER_SOBER, "lots": LATER_CLUES, "max_days": 3},
    "undisguised": {"script": UNDISGUISED[FITTING], "lots": UNDISGUISED, "players": 10},
    "sober": {"script": SOBER[FITTING], "lots": SOBER, "players": 10},
    "questions": {"script": UNDISGUISED[FITTING], "lots": ["artist", "fisherman", "puzzlemaster"]},
}
# A real clue goes by its own ability's.
WITH_A_PAST = (topics.BALLOONIST, topics.JUGGLER, topics.MATHEMATICIAN, topics.EVIL_TWIN)
GAMES = int(os.environ.get("JINX_LABELLED_GAMES", "50"))  # at each table


def play(game, seed):
    """Random play that bids low, so that lots sell, and often asks and shares."""
    table, luck = Table(game), np.random.default_rng(seed)
    weights = np.ones(game.actions)
    for verb, weight in [(events.SHARE, 60), (events.ASK, 20), (events.PASS, 12)]:
        weights[game.first_actions[verb] : game.first_actions[verb + 1]] = weight
    weights[game.first_actions[events.BID]] = 20
    table.reset(seed)
    while not table.over:
        bounds = (weights * table.observe(table.seat)[1]).cumsum()
        table.play(table.seat, int(bounds.searchsorted(luck.random() * bounds[-1], "right")))
    return table


def mix(seed):
    """A small script, in which one character's absence often rules something out."""
    luck, script = np.random.default_rng(seed), []
    for kind, count in enumerate((6, 3, 2, 2)):
        ids = [each.id for each in cast.CHARACTERS if each.type == kind]
        script += luck.choice(ids, count, replace=False).tolist()
    lots, players = luck.choice(EVERYONE, 3, replace=False).tolist(), int(luck.integers(5, 9))
    return make_game("clocktower", talk_rounds=1, script=script, lots=lots, players=players)


@cache
def games(name):
    if name == "mixes":
        return [play(mix(seed // 2), seed) for seed in range(GAMES)]
    game = make_game("clocktower", talk_rounds=1, **TABLES[name])
    return [play(game, seed) for seed in range(GAMES)]


def repeated(labeller):
    """Each real clue of a game, and a speech that repeats it on the day after."""
    history = labeller.history
    for seat, clues in enumerate(history.clues):
        for clue in clues:
            if clue.date in history.dawns:
                said = (seat, None, clue.topic, clue.date, clue.parts, clue.date + 1, 1)
                yield clue, Speech(*said, cast.NONE, len(clues), clue.grimoire)


def answers_to(table, kind):
    return {answer for each, _, answer in table.chances() if table.game.chances[each] == kind}


def sound_clues(table, lots_only):
    """The labels of clues that no drink, poison or red herring can have touched."""
    labeller, herrings = Labeller(table), answers_to(table, "red_herring")
    for clue, speech in repeated(labeller):
        fooled = bool(
            clue.topic == cast.FORTUNE_TELLER and clue.parts[2] and herrings & {*clue.parts[:2]}
        )
        # A Bounty Hunter with no other evil seat to be shown has no true answer.
        fooled |= topics.SOURCE[clue.topic] == cast.BOUNTY_HUNTER and not (
            clue.grimoire.evil - {speech.speaker}
        )
        charmed = any(changed for changed in labeller.history.changes[speech.speaker][1:])
        if not fooled and (clue.by_lot or not (lots_only or charmed)):
            yield labeller, clue, speech


def test_every_clue_that_tells_something_has_a_meaning():
    telling = {number for number in topics.TOPICS if topics.INFORMS[number]}
    declared = {
        number for number, each in topics.TOPICS.items() if each.per_day or each.upon_nomination
    }
    assert [topics.TOPICS[each].name for each in telling - declared - set(meaning.TRUE)] == []


@pytest.mark.parametrize("name", [*TABLES, "mixes"])
def test_whatever_a_seat_was_told_is_sincere_and_possible(name):
    for table in games(name):
        labeller = Labeller(table)
        for clue, speech in repeated(labeller):
            labels = labeller.label(speech)
            assert (labels.sincere, labels.possible) == (True, True), (table.seed, clue)
        for speech in labeller.history.speeches[:: table.game.players]:
            real = (speech.grimoire.characters[speech.speaker],)
            assert labeller.label(speech._replace(topic=topics.CLAIM, parts=real)).possible


def false_sound_clues():
    seen, false = Counter(), []
    for name in ("sober", "undisguised", "questions", "later sober"):
        lots_only = name != "sober"
        for table in games(name):
            for labeller, clue, speech in sound_clues(table, lots_only):
                seen[clue.topic] += 1
                if labeller.label(speech).true is False:
                    false.append((name, table.seed, clue))
    return seen, false


def test_a_sober_clue_that_nothing_fooled_is_never_false():
    seen, false = false_sound_clues()
    assert false == []
    rare = {"washerwoman zero", "investigator zero", "spy", "spy hidden"}
    rare |= {"lunatic"}  # no lot tells it, and no sober script has one
    sold = {cast.NUMBERS[each] for each in (*EARLIER, *LATER_CLUES)} | {cast.NONE}
    unseen = (topics.TOPICS[each] for each in set(meaning.TRUE) - set(seen))
    assert {each.name for each in unseen if each.source in sold} <= rare


def test_that_check_catches_a_wrong_meaning(monkeypatch):
    def counts_the_dead_too(truth, count):
        me, seats = truth.speaker, truth.seats
        return count == truth.evil(seats[me - 1]) + truth.evil(seats[me + 1 - len(seats)])

    monkeypatch.setitem(meaning.TRUE, topics.EMPATH, counts_the_dead_too)
    assert {clue.topic for *_, clue in false_sound_clues()[1]} == {cast.EMPATH}


def test_a_sound_answer_or_count_is_the_only_true_one():
    checked = 0
    for table in games("sober"):
        for labeller, clue, speech in sound_clues(table, lots_only=False):
            form = topics.TOPICS[clue.topic].parts[-1:]
            either = topics.SOURCE[clue.topic] == cast.SAVANT  # so many a count is as true
            if form in [(topics.ANSWER,), (topics.COUNT,), (topics.NUMBER,)] and not either:
                other = (*clue.parts[:-1], 0 if clue.parts[-1] else 1)
                labels = labeller.label(speech._replace(parts=other))
                assert labels.sincere or not labels.true, (table.seed, clue)
                checked += 1
    assert checked > 100


def test_a_nights_clue_is_as_true_from_a_seat_that_made_it_up():
    for table in games("everything"):
        labeller = Labeller(table)
        for clue, speech in repeated(labeller):
            by_night = not topics.TOPICS[clue.topic].by_day
            if by_night and clue.topic in meaning.TRUE and clue.topic not in WITH_A_PAST:
                invented = labeller.label(speech._replace(clues=0))
                assert invented == (False, labeller.label(speech).true, True), (table.seed, clue)


def test_a_spy_lot_reads_just_the_marks_that_are_true():
    game, marked = make_game("clocktower", talk_rounds=1, lots=["spy"], players=9), set()
    for seed in range(12):
        labeller = Labeller(play(game, seed))
        history = labeller.history
        for (reader, night, seat), pages in history.pages.items():
            if night in history.dawns and history.bids.get((reader, night - 1), (0, 0))[1]:
                character, marks = pages[-1]
                for mark in range(topics.MARK_COUNT):
                    said = (reader, None, cast.SPY, night, (seat, character, mark), night, 1)
                    labels = labeller.label(Speech(*said, cast.NONE, 0, history.dawns[night]))
                    assert labels.true == bool(marks >> mark & 1), (seed, said)
                    assert labels.sincere or not labels.true
                marked |= set(cast.members_of(marks))
    assert {topics.IS_PROTECTED, topics.IS_POISONED, topics.IS_HOLDER} <= marked


def scripted_games(count):
    for script in ("trouble_brewing", "buyers_remorse"):
        game = make_game("clocktower", script=script)
        agents = [jinx_agents.load(game, "scripted")] * game.players
        yield from (play_table(game, agents, seed) for seed in range(count))


def test_in_whole_games_what_is_shared_is_sincere_and_what_is_sincere_or_true_is_possible():
    seen = Counter()
    for table in [*games("trouble brewing"), *games("everything"), *scripted_games(15)]:
        shared, verbs = [], {}
        for _, kind, seat, verb, *_ in table.log():
            if kind == events.CHOSE and events.CLAIM <= verb <= events.SHARE:
                verbs[seat] = verb
            elif kind in (events.SAID, events.WHISPERED):
                shared.append(verbs[seat] == events.SHARE)
        for said, was_shared in zip(statements(table), shared, strict=True):
            assert said.sincere or not was_shared, (table.seed, said)
            assert said.possible is not False or not (said.sincere or said.true), (table.seed, said)
            seen[said.sincere, said.true, said.possible] += 1
    for labels in [(1, 1, 1), (1, 0, 1), (0, 1, 1), (0, 0, 1), (0, 0, 0)]:
        assert seen[labels] > 20
