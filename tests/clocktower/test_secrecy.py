"""Pairs of games that differ in a secret, and views rebuilt from a seat's history alone."""

from collections import defaultdict
from functools import cache
from random import Random

import numpy as np
import pytest

import jinx_envs
from jinx_envs import Table
from jinx_envs.engine import EVERYONE, rule
from jinx_envs.engine.runtime import kernels
from jinx_envs.engine.state import configure, new_states
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.characters.experimental import magician
from jinx_envs.games.clocktower.mechanics import messages
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.terms import LOT
from jinx_envs.games.clocktower.rules import auction, night, turns
from jinx_envs.games.clocktower.view import encoder
from jinx_envs.testing import BrokenPromiseError, check_secrecy
from jinx_envs.testing.promises import freeze

ALL = [character.id for character in cast.CHARACTERS[: cast.CLASSIC]]
TOWNSFOLK = [each for each in ALL if cast.TYPE_OF[cast.NUMBERS[each]] == cast.TOWNSFOLK]
NAMES = [f"p{seat}" for seat in range(7)]
OTHERS = ["butler", "baron", "saint", "saint", "imp", "poisoner"]  # seats 1 to 6
IDLE = ("pass", "bid 0", "no", "choose p4", "choose p3")
FILMED = {"compiled": True}


@pytest.fixture(autouse=True)
def plain_rules_for_a_planted_leak(request):
    """A patch cannot reach compiled rules, which are far quicker."""
    FILMED["compiled"] = "monkeypatch" not in request.fixturenames


def film(seating, moves, watchers, presets=None, deal="free_seating", **options):
    """Play in the Parallel API, and keep all that each watcher gets at each step.

    `moves` gives each (seat, day) its actions. The first is played as soon as it is legal.
    """
    options = {"script": ALL, "lots": ["chef"], "talk_rounds": 1, "max_days": 2, **options}
    env = jinx_envs.parallel_env("clocktower", **FILMED, **options)
    table, agents = env.unwrapped.table, env.possible_agents
    names = [table.game.named_actions(seat, NAMES) for seat in range(7)]
    waiting = defaultdict(list, {key: list(actions) for key, actions in moves.items()})
    shown = env.reset(0, {"presets": {deal: seating, **(presets or {})}})
    frames, drawings = {seat: [] for seat in watchers}, {}
    while True:
        for seat in watchers:
            frame = [*(freeze(part[agents[seat]]) for part in shown), table.history(seat)]
            # Text and picture are made from the view alone, which most beats leave as it was.
            if not frames[seat] or frame != frames[seat][-1][0]:
                drawings[seat] = table.text(seat), table.svg(seat)
            frames[seat].append((frame, drawings[seat]))
        if not env.agents:
            assert not any(waiting.values()), "the story was not played out"
            return frames, table
        actions = {}
        for seat in table.owing:
            legal = {names[seat][each]: each for each in np.flatnonzero(table.observe(seat)[1])}
            queue = waiting[seat, table.true_state.day]
            wanted = [queue.pop(0)] if queue and queue[0] in legal else IDLE
            actions[agents[seat]] = next(legal[words] for words in wanted if words in legal)
        shown = env.step(actions)


def noticing(one, other):
    """The watchers that can tell two films apart, by any byte or by their length."""
    return {seat for seat in one[0] if one[0][seat] != other[0][seat]}


def life_of(townsfolk):
    """Seat 0 uses what it has, sees an execution, is nominated, and dies on the third night."""
    first = {"artist": ["ask artist is evil", "choose p5"], "slayer": ["shoot p2"]}
    first |= {"fisherman": ["ask fisherman"], "seamstress": ["choose p5", "choose p6"]}
    moves = {(seat, 1): ["yes"] for seat in (2, 4, 5, 6)}
    moves |= {(0, 1): first.get(townsfolk, []), (3, 1): ["nominate p1"], (3, 2): ["nominate p0"]}
    return moves | {(5, 2): ["choose p2"], (5, 3): [f"choose p{2 * (townsfolk == 'soldier')}"]}


@cache
def sober_life(townsfolk):
    return film([townsfolk, *OTHERS], life_of(townsfolk), [0], {"mayor_victim": 0}, max_days=3)


def same_clues(table):
    """The presets that tell an impaired seat 0 what it learnt at this table."""
    presets = defaultdict(list)
    for event in table.history(0):
        topic, a, b, c = map(event.values.get, ("topic", "a", "b", "c"))
        if event.kind != "learnt" or topic in (cast.MONK, cast.SNAKE_CHARMER):
            continue
        if topic in (cast.WASHERWOMAN, cast.LIBRARIAN, cast.INVESTIGATOR):
            presets["impaired_clue"] += [ALL[c]]
            presets["impaired_clue_seats"] += [a, b]
        elif topic in (cast.CHEF, cast.EMPATH, cast.CHAMBERMAID):
            presets["impaired_number"] += [c if topic == cast.CHAMBERMAID else a]
        elif topic == cast.NOBLE:
            presets["noble_triple"] += [a, b, c]
        elif topic == cast.PIXIE:
            presets["pixie_character"] += [ALL[a]]
        elif topic in (cast.HIGH_PRIESTESS, cast.BALLOONIST):
            presets["balloonist_seat" if topic == cast.BALLOONIST else "priestess_seat"] += [a]
        elif topic == cast.FISHERMAN:
            presets["fisherman_advice"] += [topics.WORDS[b], a]
        elif topic in (cast.UNDERTAKER, cast.RAVENKEEPER):
            presets["impaired_character"] += [ALL[b]]
        elif topic == cast.DREAMER:
            presets["impaired_dream"] += [ALL[b], ALL[c]]
        else:
            presets["impaired_yes_no"] += [bool((a, b, c)[topics.PICKS[topic]])]
    return presets


def drunk_shows(townsfolk):
    sober = sober_life(townsfolk)
    presets = {"drunk_token": townsfolk, **same_clues(sober[1])}
    drunk = film(["drunk", *OTHERS], life_of(townsfolk), [0], presets, max_days=3)
    assert drunk[1].true_state.drunk & 1
    return noticing(sober, drunk)


def poison_shows(character):
    sober = sober_life(character)
    moves = life_of(character)
    moves |= {(6, day): ["choose p0", *moves.get((6, day), [])] for day in (1, 2, 3)}
    poisoned = film([character, *OTHERS], moves, [0], same_clues(sober[1]), max_days=3)
    assert [e["a"] for e in poisoned[1].history(6) if e.kind == "learnt"][-3:] == [0, 0, 0]
    return noticing(sober, poisoned)


def waking_shows():
    """Seat 0 sleeps through both nights, or wakes to choose two seats in each."""
    pair = (film([each, *OTHERS], {}, [1, 3, 6]) for each in ("soldier", "fortuneteller"))
    return noticing(*pair)


def holder_shows(lot="fortuneteller"):
    """Seat 0 buys the lot, seat 4 does, or nobody does."""
    films = [
        film(["soldier", *OTHERS], bids, [0, 1, 3], lots=[lot])
        for bids in ({(0, 1): ["bid 2"]}, {(4, 1): ["bid 2"]}, {})
    ]
    return noticing(films[0], films[1]) | noticing(films[1], films[2])


def whisper_shows():
    pair = (
        film(["soldier", *OTHERS], {(0, 1): ["whisper p1", *words]}, [1, 3, 5], max_days=1)
        for words in (
            ["claim mayor"],
            ["report fortune teller", "choose p5", "choose p6", "yes"],
        )
    )
    return noticing(*pair)


def magician_shows(minion, other):
    """The Magician, in seat 0, changes places with the Minion in seat 2 or the Demon in 5."""
    one = ["magician", "saint", "baron", "saint", "saint", "imp", minion]
    two = [one[other], *one[1:other], "magician", *one[other + 1 :]]
    presets = {"bluffs": ["chef", "monk", "mayor"]}
    return noticing(*(film(each, {}, [2, 5, 6], presets, max_days=1) for each in (one, two)))


def hidden_poison_shows(healthy, impaired, choices=(None, None)):
    """Seat 0, an Empath, is told 0 in both games, and is impaired only in the second."""
    pair = [
        film(["empath", *others], {}, [0, 1, 2], presets, max_days=1)
        for others, presets in (
            (healthy, choices[0]),
            (impaired, {"impaired_number": [0], **(choices[1] or {})}),
        )
    ]
    marks = [next(e for e in table.history(3) if e.kind == "grimoire") for _, table in pair]
    impairing = 1 << topics.IS_DRUNK | 1 << topics.IS_POISONED
    assert [bool(event["marks"] & impairing) for event in marks] == [False, True]
    return noticing(*pair)


@pytest.mark.parametrize("minion", ["baron", "spy"])
def test_no_minion_can_tell_the_magician_from_the_demon(minion):
    assert magician_shows(minion, 5) == {5}


def test_the_demon_cannot_tell_the_magician_from_a_minion():
    assert magician_shows("baron", 2) == {2, 6}


def test_neither_the_xaan_nor_its_victim_sees_which_night_is_poisoned():
    pair = (["saint", "xaan", "spy", "imp", fifth, "mayor"] for fifth in ("saint", "virgin"))
    assert hidden_poison_shows(*pair) == set()


def test_neither_a_neighbour_nor_a_minion_sees_that_the_demon_is_a_no_dashii():
    pair = (["saint", "baron", "spy", demon, "virgin", "mayor"] for demon in ("imp", "nodashii"))
    assert hidden_poison_shows(*pair) == set()


def test_neither_the_puzzlemaster_nor_its_drunk_sees_who_that_is():
    others = ["puzzlemaster", "baron", "spy", "imp", "virgin", "mayor"]
    choices = [{"puzzlemaster_drunk": seat} for seat in (6, 0)]
    assert hidden_poison_shows(others, others, choices) == set()


def test_only_the_lleech_sees_who_its_host_is():
    seating = ["mayor", "saint", "baron", "saint", "virgin", "lleech", "saint"]
    pair = (film(seating, {(5, 1): [f"choose p{host}"]}, range(7), max_days=1) for host in (0, 4))
    assert noticing(*pair) == {5}


LATER = {"script": [*ALL, "philosopher", "pithag", "vortox", "zombuul", "po", "juggler"]}
HANGS_P5 = {(seat, 1): ["yes"] for seat in (1, 2, 4)} | {(0, 1): ["nominate p5", "yes"]}


def test_the_town_cannot_tell_a_zombuul_that_seems_dead_from_a_dead_minion():
    good = ["chef", "saint", "mayor", "soldier", "virgin"]
    pair = (
        film([*good, *evil], HANGS_P5, range(5), **LATER)
        for evil in (("zombuul", "baron"), ("baron", "zombuul"))
    )
    one, other = pair
    assert (one[1].true_state.feigning, other[1].true_state.feigning) == (1 << 5, 0)
    assert noticing(one, other) == set()


def test_no_good_seat_sees_that_a_clue_is_the_vortoxs_lie():
    """The Chef hears 0 in both games: truly beside an Imp, and falsely beside a Vortox."""
    pair = (
        film(
            ["chef", "saint", *middle, "soldier", "virgin"],
            HANGS_P5,
            [0, 1, 6],
            presets,
            max_days=1,
            **LATER,
        )
        for middle, presets in (
            (("baron", "mayor", "imp"), {}),
            (("mayor", "baron", "vortox"), {"impaired_number": 0}),
        )
    )
    assert noticing(*pair) == set()


def test_nobody_sees_that_the_po_has_passed_or_what_a_philosopher_took_up():
    seating = ["philosopher", "saint", "baron", "soldier", "soldier", "po", "soldier"]
    quiet = {(5, 2): ["choose p4"]}
    busy = {(0, 1): ["name fortune teller"], (5, 3): ["choose p3", "choose p4", "choose p6"]}
    pair = (film(seating, moves, range(7), max_days=3, **LATER) for moves in (quiet, busy))
    assert noticing(*pair) == {0, 5}


def test_a_drunk_philosopher_sees_what_a_sober_one_would():
    moves, presets = {(0, 1): ["name empath"]}, {"impaired_number": [0, 0]}
    pair = (
        film(
            [character, "saint", "baron", "saint", "soldier", "imp", "soldier"],
            moves,
            [0],
            presets | token,
            **LATER,
        )
        for character, token in (("philosopher", {}), ("drunk", {"drunk_token": "philosopher"}))
    )
    assert noticing(*pair) == set()


def test_a_real_juggle_looks_like_a_false_one():
    moves = {(0, 1): ["declare juggler guess", "choose p5", "name imp"]}
    presets = {"bluffs": ["chef", "monk", "mayor"]}
    pair = (
        film([each, *OTHERS], moves, [0, 1, 5], presets, **LATER) for each in ("juggler", "soldier")
    )
    assert noticing(*pair) == {0}


def test_twins_find_no_leak_among_the_later_characters():
    script = [
        "philosopher",
        "juggler",
        "empath",
        "chef",
        "saint",
        "pithag",
        "vortox",
        "zombuul",
        "po",
    ]
    options = {"script": script, "lots": script, "players": 5, "talk_rounds": 0, "max_days": 3}
    check_secrecy("clocktower", games=2, twins=6, pictures=0, **options)


@pytest.mark.parametrize("townsfolk", TOWNSFOLK)
def test_a_drunk_sees_what_its_townsfolk_would(townsfolk):
    assert drunk_shows(townsfolk) == set()


@pytest.mark.parametrize("townsfolk", TOWNSFOLK)
def test_being_poisoned_shows_nowhere(townsfolk):
    assert poison_shows(townsfolk) == set()


@pytest.mark.parametrize("seat", [1, 5])
def test_poison_shows_to_no_butler_and_no_onlooker(seat):
    moves = {(3, 1): ["nominate p2"], (5, 2): ["choose p0"]}  # the Soldier, so nobody dies
    pair = (
        film(["soldier", *OTHERS], moves | {(6, 1): [pick], (6, 2): [pick]}, [seat, 3, 6])
        for pick in ("choose p4", f"choose p{seat}")
    )
    assert noticing(*pair) == {6}


def violets(seat_0, minion, moves, watchers, presets=None):
    script = [*ALL, "savant", "sage", "klutz", "mutant", "eviltwin", "cerenovus", "vigormortis"]
    seating = [seat_0, *OTHERS[:4], "vigormortis", minion]
    presets = {"bluffs": ["monk", "mayor", "virgin"], **(presets or {})}
    return film(seating, moves, watchers, presets, script=script)


@pytest.mark.parametrize(
    ("character", "moves", "presets"),
    [
        ("savant", {(0, 1): ["ask savant"]}, {"savant_seat": [1, 2, 5]}),
        ("sage", {(5, 2): ["choose p0"]}, {"clue_decoy": 3, "impaired_clue_seats": [3, 5]}),
        ("klutz", {(5, 2): ["choose p0"], (0, 2): ["declare klutz", "choose p1"]}, {}),
    ],
)
def test_no_savant_sage_or_klutz_sees_that_it_is_poisoned_and_no_onlooker_what_it_is(
    character, moves, presets
):
    sober = violets(character, "poisoner", moves, [0, 1], presets)
    poison = {(6, day): ["choose p0"] for day in (1, 2)}
    assert not noticing(sober, violets(character, "poisoner", moves | poison, [0, 1], presets))
    public = {} if character == "savant" else moves
    assert noticing(sober, violets("chef", "poisoner", public, [0, 1])) == {0}


def test_only_the_twins_see_who_they_are():
    pair = (violets("chef", "eviltwin", {}, [0, 1, 3, 5], {"eviltwin_seat": n}) for n in (0, 1))
    assert noticing(*pair) == {0, 1}


def test_only_the_mad_seat_sees_whom_the_cerenovus_chose():
    def game(seat):
        moves = {(6, day): [f"choose p{seat}", "name chef"] for day in (1, 2)}
        return violets("chef", "cerenovus", moves, [0, 1, 3, 5], {"madness_execution": ["no"] * 2})

    assert noticing(game(0), game(1)) == {0, 1}


def test_nobody_sees_who_woke():
    assert waking_shows() == set()


def test_nobody_sees_whom_a_scripts_own_order_woke_or_whether_the_sentinel_added_an_outsider():
    order = ["fortuneteller", "imp", "poisoner"]
    rules = {"sentinel": True, "firstNight": ["fortuneteller", "poisoner"], "otherNight": order}
    others = ["chef", "virgin", "mayor", "soldier", "imp", "poisoner"]
    options = {"script": "trouble_brewing", "script_rules": rules, "deal": "seating"}
    bluffs = {"bluffs": ["monk", "slayer", "butler"]}
    pair = [
        film([each, *others], {}, range(7), bluffs, **options)
        for each in ("fortuneteller", "saint")
    ]
    asked = [event["topic"] for event in pair[0][1].history(None) if event.kind == "asked"]
    assert asked.index(cast.FORTUNE_TELLER) < asked.index(cast.POISONER)  # not the official order
    assert noticing(*pair) == {0}


@pytest.mark.parametrize("lot", ["fortuneteller", "artist", "slayer", "butler", "spy"])
def test_only_the_buyer_sees_who_holds_the_lot(lot):
    assert holder_shows(lot) == {0}


def test_only_the_listener_sees_what_was_whispered():
    assert whisper_shows() == {1}


@pytest.mark.parametrize("talk_rounds", [0, 1])
@pytest.mark.parametrize(
    "question",
    [
        ["ask artist same team", "choose p5", "choose p6"],
        ["ask fisherman"],
        ["ask puzzlemaster", "choose p5"],
    ],
    ids=lambda question: question[0],
)
def test_nobody_sees_that_a_seat_asked(question, talk_rounds):
    asker = question[0].split()[1]
    pair = (
        film([asker, *OTHERS], moves, [0, 1, 5], max_days=1, talk_rounds=talk_rounds)
        for moves in ({}, {(0, 1): question})
    )
    assert noticing(*pair) == {0}


def hear(blank, seat, event, secret):
    kind = next(n for n, words in events.EVENTS.items() if words.split()[0] == event.kind)
    plan, views, values = blank.plan, blank.views, [*event.values.values(), 0, 0, 0, 0]
    if kind in (events.SAID, events.WHISPERED):
        encoder.hear_talk(plan, views, 1 << seat, kind, *values[:3], values[3:6])
    elif kind == events.DECLARED:
        encoder.hear_declaration(views, *values[:3], values[3:6])
    elif kind in (events.LEARNT, events.LEARNT_BY_LOT):
        encoder.hear_clue(plan, views, kind, *values[:3], values[3:6])
    elif kind == events.ASKED:
        encoder.hear_prompt(plan, views, *values[:6])
    elif kind == events.CHOSE:
        encoder.hear_choice(plan, views, *values[:3])
    elif kind == events.ANNOUNCED:
        encoder.hear_announcement(plan, views, *values[:2], values[2:5])
    elif kind == events.VOTED and secret:
        encoder.hear_own_vote(plan, views, *values[:3])
    elif kind == events.VOTED:
        encoder.hear_vote(plan, views, *values[:3])
    elif kind in (events.TOKEN, events.SALE, events.GRIMOIRE):
        encoder.hear_secret(plan, views, kind, *values[:5])
    else:
        encoder.hear_public(plan, views, kind, *values[:4])


def history_explains_views(players, seed, script=ALL):
    """Whether, all game long, a state that has heard only a seat's events looks the same to it."""
    table = Table(
        "clocktower", players=players, script=script, lots=script, max_days=3, compiled=False
    )
    table.reset(seed)
    game, rng, heard = table.game, Random(seed), [0] * players
    hushed = [False] * players
    blanks = new_states(game.state_type, game.burst, players, compiled=False)
    configure(blanks, game.settings())
    look = kernels.kernels_for(game, compiled=False).look_many
    while True:
        for seat in range(players) if table.over else {table.seat, rng.randrange(players)}:
            history, blank = table.history(seat), blanks[seat]
            for event in history[heard[seat] :]:
                hushed[seat] = event.kind == "hushed" or (hushed[seat] and event.kind != "sealed")
                hear(blank, seat, event, hushed[seat])
            heard[seat] = len(history)
            blank.owed = table.owed & 1 << seat  # when its turn comes is for the pairs to test
            rebuilt = np.zeros(game.layout.size, np.float32), np.zeros(game.actions, np.int8)
            look([blank], [seat], *(array[None] for array in rebuilt))
            if freeze(rebuilt) != freeze(table.observe(seat)):
                return False
        if table.over:
            return True
        table.play(table.seat, rng.choice(np.flatnonzero(table.observe(table.seat)[1]).tolist()))


@pytest.mark.parametrize(("players", "seed"), [(5, 0), (7, 1), (10, 3)])
def test_observation_and_mask_follow_from_a_seats_history(players, seed):
    assert history_explains_views(players, seed)


@pytest.mark.parametrize("seed", range(2))
def test_the_same_holds_among_the_later_characters(seed):
    assert history_explains_views(6, seed, list(cast.NUMBERS)[43 + seed : 84])


@pytest.mark.parametrize("evil", ["organgrinder riot", "marionette leviathan", "vizier legion"])
def test_the_same_holds_where_votes_are_secret_or_the_storyteller_speaks(evil):
    assert history_explains_views(
        6, 0, ["banshee", "amnesiac", "cannibal", "atheist", "knight", "zealot", *evil.split()]
    )


def lunatic_shows(demon, moves):
    """Seat 0 is a Demon, or a Lunatic that is briefed alike. Nobody dies of what either chooses."""
    script, bluffs = [*ALL, "lunatic", "po", "pukka", "shabaloth"], ["chef", "monk", "mayor"]
    rest = ["butler", "saint", "soldier", "soldier"]
    deceit = {"lunatic_minions": 6, "lunatic_bluffs": bluffs}
    pair = (
        film(seating, moves, [0, 1, 3], {"bluffs": bluffs, **presets}, script=script)
        for seating, presets in (
            ([demon, *rest, "saint", "baron"], {}),
            (["lunatic", *rest, demon, "baron"], deceit),
        )
    )
    return noticing(*pair)


@pytest.mark.parametrize("demon", ["imp", "pukka", "shabaloth", "po"])
def test_a_lunatic_sees_what_its_demon_would(demon):
    bids = {(seat, 1): ["bid 2"] for seat in (0, 1)}  # evil gets a tied bid back
    picks = {(0, 2): ["choose p4"]}
    assert lunatic_shows(demon, bids | picks) == set()


def demons_always_wait(s, step, copy):
    """Every real Demon chooses after the Lunatic, as at a table."""
    held = s.users[night.order.ABILITY[step]]
    if not cast.is_a(night.order.ABILITY[step], cast.ANY_DEMON) or copy == 2:
        return held & night.USES_OF_COPY[copy]
    return held & (~s.hollow if copy else s.hollow)


def test_the_pairs_catch_a_lunatic_that_is_woken_early(plant):
    plant(night, "_uses_due", demons_always_wait)
    assert lunatic_shows("imp", {}) == {0}


@pytest.fixture
def plant(monkeypatch):
    """Replaces a rule for one test. The engine keeps its own copies, so those are set aside."""

    def replace(module, name, leaky):
        monkeypatch.setattr(kernels, "_LOADED", {})
        monkeypatch.setattr(module, name, rule(leaky))

    return replace


def sleeps_if_impaired(s, step, use):
    return not s.impaired >> s.owner[use] & 1 and honest_wakes(s, step, use)


def waits_only_for_the_woken(s, ability, copy):
    return bool(s.users[ability] & night.USES_OF_COPY[copy])


def tells_everyone(s, audience, *event):
    honest_tell(s, EVERYONE, *event)


def overhears(s, seat, listener, *statement):
    messages.say(s, seat, listener, *statement)
    encoder.hear_talk(s.plan, s.views, (1 << s.players) - 1, events.WHISPERED, seat, *statement)


def shows_the_holder(s, seat, prompt, topic, by_lot, seats, limit):
    sold = s.ability[LOT] != cast.NONE
    messages.ask(s, seat, prompt, topic, by_lot, seats & ~(sold << s.owner[LOT]), limit)


def hides_evil_nominees(s, seat, prompt, topic, by_lot, seats, limit):
    messages.ask(s, seat, prompt, topic, by_lot, seats & ~s.evil, limit)


def tells_all_bids(s, kind, seat, bid, gold, won, _):
    messages.confide(s, kind, seat, max(s.bid), gold, won, 0)


honest_wakes, honest_tell = night._wakes, messages.tell


def test_the_pairs_catch_an_impaired_seat_left_asleep(plant):
    sober_life("empath")
    plant(night, "_wakes", sleeps_if_impaired)
    assert drunk_shows("empath") == poison_shows("empath") == {0}


def test_the_pairs_catch_a_night_that_waits_only_for_the_woken(plant):
    plant(night, "_could_act", waits_only_for_the_woken)
    assert waking_shows() == {1, 3, 6}


def test_the_pairs_catch_a_spy_that_reads_the_magician(plant):
    plant(magician, "hidden_from_spy", lambda s: 0)
    assert magician_shows("spy", 5) == {5, 6}


def test_the_pairs_catch_a_mask_that_shows_the_holder(plant):
    plant(turns, "ask", shows_the_holder)
    assert holder_shows() == {0, 1, 3}


def test_the_pairs_and_the_replay_catch_an_overheard_whisper(plant):
    plant(turns, "say", overhears)
    assert whisper_shows() == {1, 3, 5}
    assert not history_explains_views(5, 0)


@pytest.mark.parametrize(
    "leak",
    [
        (messages, "tell", tells_everyone),
        (turns, "ask", hides_evil_nominees),
        (auction, "confide", tells_all_bids),
    ],
    ids=lambda leak: leak[2].__name__,
)
def test_check_secrecy_catches_a_planted_leak(plant, leak):
    plant(*leak)
    options = {"players": 5, "talk_rounds": 0, "max_days": 1, "compiled": False}
    with pytest.raises(BrokenPromiseError, match="gives away"):
        check_secrecy("clocktower", games=10, twins=16, pictures=0, **options)
