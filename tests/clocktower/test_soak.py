"""A small soak, and proof that it catches faults. It runs uncompiled, which also checks bounds."""

import json
from pathlib import Path
from types import FunctionType

import pytest

from jinx_envs.engine import rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.audit import soak
from jinx_envs.games.clocktower.audit.soak import Soak, SoakError
from jinx_envs.games.clocktower.characters.bad_moon_rising import (
    courtier,
    devilsadvocate,
    exorcist,
    fool,
    gambler,
    godfather,
    grandmother,
    innkeeper,
    lunatic,
    mastermind,
    minstrel,
    moonchild,
    pacifist,
    po,
    professor,
    pukka,
    sailor,
    shabaloth,
    tealady,
    zombuul,
)
from jinx_envs.games.clocktower.characters.experimental import (
    acrobat,
    amnesiac,
    atheist,
    balloonist,
    banshee,
    cannibal,
    fearmonger,
    fisherman,
    general,
    goblin,
    golem,
    harpy,
    heretic,
    kazali,
    knight,
    legion,
    leviathan,
    lilmonsta,
    lordoftyphon,
    lycanthrope,
    magician,
    marionette,
    noble,
    organgrinder,
    politician,
    poppygrower,
    preacher,
    riot,
    shugenja,
    summoner,
    villageidiot,
    vizier,
    xaan,
    zealot,
)
from jinx_envs.games.clocktower.characters.sects_and_violets import (
    artist,
    barber,
    cerenovus,
    clockmaker,
    dreamer,
    eviltwin,
    fanggu,
    flowergirl,
    juggler,
    klutz,
    mathematician,
    oracle,
    philosopher,
    pithag,
    sage,
    savant,
    vigormortis,
    vortox,
)
from jinx_envs.games.clocktower.characters.trouble_brewing import empath, fortuneteller
from jinx_envs.games.clocktower.mechanics import (
    deaths,
    effects,
    grimoire,
    impairment,
    information,
    madness,
    messages,
    registration,
    uses,
)
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.effects import (
    CANNOT_DIE,
    DRUNK,
    FOR_GOOD,
    KIND,
    MARKED,
    MUST_DIE,
    POISONED,
    STANDING,
)
from jinx_envs.games.clocktower.model.terms import GOOD, LOT
from jinx_envs.games.clocktower.rules import auction, day, deal, resolution, turns, voting
from jinx_envs.games.clocktower.storyteller import choices

TOWN = ["chef", "empath", "mayor", "virgin", "monk"]
SMALL = [  # by type: scripts that lack little but a character of that type
    [*TOWN, "saint", "baron", "imp"],
    [*TOWN, "baron", "imp"],
    [*TOWN, "saint", "imp"],
    [*TOWN, "saint", "baron"],
]

COMPANY = {"choirboy": ["king"], "lilmonsta": ["poisoner"]}
RARE_GAMES = Path(__file__).with_name("rare_games.jsonl").read_text().splitlines()
BRIEFING = {"magician", "poppygrower"}


def test_random_games_of_every_size_keep_the_invariants():
    totals = Soak(compiled=False).run(100)
    assert sorted(totals.games) == list(range(5, 16))
    assert sum(totals.outcomes) == 100
    assert all(totals.outcomes)
    assert totals.clues > 1000
    assert len(totals.scripts) > 20


def test_every_ability_is_seen_to_fire():
    checker = Soak(compiled=False)
    for number, character in enumerate(cast.CHARACTERS):
        script = sorted({character.id, *SMALL[character.type], *COMPANY.get(character.id, ())})
        options = {"players": 7 if character.id in BRIEFING else 6, "talk_rounds": 0}
        options["talk_rounds"] += number == cast.MUTANT  # it has to speak
        for seed in range(400):
            checker.play(seed, script=script, lots=[character.id, "chef"], **options)
            if checker.totals.fired[number].any():
                break
        assert checker.totals.fired[number].any(), character.name


def forgets_dead_votes(s, seat, yes):
    s.votes |= yes << seat
    messages.announce(s, events.VOTED, seat, s.nominee, yes, 0)


def executes_twice(s, seat, *_):
    messages.announce(s, events.EXECUTED, seat, 0, 0, 0)


def refunds_nobody(s, seat):
    return GOOD


def never_closes(s):
    s.stage = g.FLOOR


def offers_no_action(s, seat, prompt, *_):
    messages.ask(s, seat, prompt, cast.NONE, 0, 1, 0)


def chatters(s):
    for _ in range(400):
        messages.announce(s, events.LOT, cast.CHEF, 0, 0, 0)


def counts_the_dead(s, seat, among, stride):
    return (seat + stride) % s.players


def sees_the_token(s, seat, bend):
    return s.shown[seat]


def never_sober(s, use):
    return use < LOT and grimoire.sober(s, use)


def always(*_):
    return True


def never(*_):
    return False


def wears_every_mask(s, seat):
    return s.plan.script


def falls_anyway(s, use, *_):
    deaths.kill(s, use, grimoire.owner(s, use))


def tells_everyone(s, seats, topic, first, second):
    messages.inform_all(s, s.alive, topic, first, second)


def sustains_nothing(kind):
    def sustain(s, use, sustained, targets):
        effects.place(s, use, sustained, 0 if sustained == KIND else targets, STANDING)

    return FunctionType(sustain.__code__, {**globals(), "KIND": kind})


def sees_no_minion(s, seat):
    return 0b10001


def charges_for_ever(s, use):
    return s.memory[use] != 0


def forgets_the_herring(s, use, topic, a, b, _):
    messages.learn(s, use, topic, a, b, int(cast.IMP in (s.character[a], s.character[b])))


def nobody(*_):
    return 0


def poisons_every_night(s, use):
    effects.place(s, use, MARKED, 1 << s.owner[use], effects.until_dusk(s, 0))


def adds_an_outsider(s, wanted, good, outsiders, fitting):
    return deal._fill_good(s, wanted, good, outsiders + 1)


def forgets_who_complied(s, use):
    for seat in range(s.players):
        s.pressed[seat] = 0
    return grimoire.works(s, use)


def calls_all_townsfolk(s, own, types, misleading):
    return cast.TOWNSFOLK


def shows_three_good_seats(s, use, topic, *_):
    messages.learn(s, use, topic, *cast.members_of(~s.evil & (1 << s.players) - 1)[:3])


def toasts_for_good(s, use, *_):
    effects.aim(s, use, DRUNK, grimoire.others(s, use), FOR_GOOD)


def strikes_at_once(s, use, target):
    deaths.attack(s, use, target)


def raises_its_neighbour(s, use):
    deaths.revive(s, (grimoire.owner(s, use) + 1) % s.players)


def passes_it_on(s, use, value):
    return value


def feasts_on_the_living(s, use, *_):
    uses.lend(s, use, grimoire.owner(s, use), cast.IMP)


def has_no_herring_to_draw(s, use):
    choices.choose_fixed(s, fortuneteller.HERRING, 0, 0)


def small(character, **options):
    """Options under which a character is dealt often."""
    script = [character, *SMALL[cast.CHARACTERS[cast.NUMBERS[character]].type]]
    return {"script": script, "players": 6, "auction": False, **options}


CLUE = "information is not legal"
UNCAUSED = f"drunk or poisoned|{CLUE}"  # a false clue may show such drunkenness first
FAULTS = [
    (voting, "vote", forgets_dead_votes, "voted twice", {}),
    (deaths, "doom", executes_twice, "two executions", {}),
    (auction, "believed_team", refunds_nobody, "gold is not", {}),
    (day, "close", never_closes, "stuck", {"players": 5}),
    (auction, "ask", offers_no_action, "mask is empty", {}),
    (auction, "name_lot", chatters, "burst", {"lots": ["chef"]}),
    (turns, "_question_beats", always, "unfinished", {"lots": ["artist"]}),
    (resolution, "_judge", never, "outlived", {}),
    (grimoire, "nearest", counts_the_dead, CLUE, {"lots": ["empath"]}),
    (dreamer, "counts_as", sees_the_token, CLUE, {"lots": ["dreamer"], "players": 9}),
    (information, "sober", never_sober, CLUE, {"lots": ["washerwoman"]}),
    (registration, "disguises", wears_every_mask, CLUE, {"lots": ["chef"]}),
    (artist, "holds", always, CLUE, {"lots": ["artist"]}),
    (fortuneteller, "learn", forgets_the_herring, CLUE, {"lots": ["fortuneteller"]}),
    (noble, "learn", shows_three_good_seats, CLUE, small("noble")),
    (balloonist, "counts_as_type", calls_all_townsfolk, CLUE, small("balloonist")),
    (day, "appearance", sees_no_minion, CLUE, small("towncrier")),
    (fisherman, "team_of", always, CLUE, small("fisherman")),
    (magician, "on_change", never, CLUE, small("magician", players=7)),
    (effects, "sustain", sustains_nothing(CANNOT_DIE), "Lleech's life", small("lleech")),
    (effects, "sustain", sustains_nothing(MUST_DIE), "Lleech's life", small("lleech")),
    (impairment, "_apply_sources", never, "drunk or poisoned", small("lleech")),
    (effects, "sustain", sustains_nothing(POISONED), "drunk or poisoned", small("nodashii")),
    (xaan, "act", poisons_every_night, "drunk or poisoned", small("xaan")),
    (deal, "_deal_good", adds_an_outsider, "counts", {"script": "buyers_remorse"}),
    (politician, "on_end", never, "reward", small("politician")),
    (barber, "on_own_death", never, "swap", small("barber")),
    (fearmonger, "on_execution", never, "wrong team", small("fearmonger")),
    (harpy, "works", forgets_who_complied, "madness", small("harpy")),
    (philosopher, "on_change", never, "drunk or poisoned", small("philosopher")),
    (pithag, "become", never, "did not become", small("pithag")),
    (information, "inverted", never, "true under a Vortox", small("vortox")),
    (vortox, "on_dusk", never, "wrong team", small("vortox")),
    (zombuul, "on_dying", never, "should have been prevented", small("zombuul")),
    (zombuul, "after_a_quiet_day", always, CLUE, small("zombuul")),
    (po, "is_charged", charges_for_ever, "woke, or slept", small("po")),
    (clockmaker, "distance", always, CLUE, small("clockmaker")),
    (flowergirl, "registered", always, CLUE, small("flowergirl")),
    (oracle, "counts_evil", always, CLUE, small("oracle")),
    (mathematician, "failures", always, CLUE, small("mathematician")),
    (savant, "in_play", never, CLUE, small("savant")),
    (sage, "could_be", always, CLUE, small("sage")),
    (klutz, "declare_winner", never, "wrong team", small("klutz")),
    (eviltwin, "on_execution", never, "wrong team", small("eviltwin")),
    (fanggu, "jump", never, "should have been prevented", small("fanggu")),
    (vigormortis, "on_change", never, "poisoned", small("vigormortis")),
    (juggler, "registered", always, CLUE, small("juggler", lots=["juggler"], auction=True)),
    (sailor, "on_change", never, "should have been prevented", small("sailor")),
    (tealady, "on_change", never, "should have been prevented", small("tealady")),
    (fool, "on_dying", never, "should have been prevented", small("fool")),
    (devilsadvocate, "on_dying", never, "should have been prevented", small("devilsadvocate")),
    (pacifist, "counts_evil", never, "should have been prevented", small("pacifist")),
    (gambler, "counts_as", never, "had no cause", small("gambler")),
    (artist, "holds", always, "had no cause", small("gossip")),
    (godfather, "an_outsider_died", always, "woke, or slept", small("godfather")),
    (lunatic, "unmask", never, "woke, or slept", small("lunatic")),
    (mastermind, "team_of", never, "wrong team", small("mastermind")),
    (grandmother, "has", always, "had no cause", small("grandmother")),
    (moonchild, "counts_evil", never, "had no cause", small("moonchild")),
    (professor, "counts_among", always, "had no cause", small("professor")),
    (shabaloth, "regurgitate", raises_its_neighbour, "had no cause", small("shabaloth")),
    (pukka, "poison", strikes_at_once, "had no cause", small("pukka")),
    (exorcist, "is_a", always, CLUE, small("exorcist")),
    (minstrel, "is_a", always, UNCAUSED, small("minstrel")),
    (courtier, "act", toasts_for_good, UNCAUSED, small("courtier")),
    (innkeeper, "act", toasts_for_good, UNCAUSED, small("innkeeper")),
    (madness, "voiced_today", wears_every_mask, "madness", small("mutant")),
    (cerenovus, "fails", never, CLUE, small("cerenovus", lots=["poisoner"], auction=True)),
    (knight, "seats_of", never, CLUE, small("knight")),
    (
        fortuneteller,
        "draw_red_herring",
        has_no_herring_to_draw,
        "nothing to choose",
        small("fortuneteller"),
    ),
    (shugenja, "counts_evil", always, CLUE, small("shugenja")),
    (general, "living_demons", always, CLUE, small("general")),
    (villageidiot, "choose_drunk", never, "counts", small("villageidiot", players=7)),
    (amnesiac, "_warmth", never, CLUE, small("amnesiac")),
    (cannibal, "eat", feasts_on_the_living, "did not earn", small("cannibal")),
    (lycanthrope, "counts_evil", never, "had no cause", small("lycanthrope")),
    (acrobat, "act", falls_anyway, "had no cause", small("acrobat")),
    (
        preacher,
        "undeceived",
        always,
        CLUE,
        small("preacher", script=["preacher", *SMALL[2], "marionette"]),
    ),
    (impairment, "_suspend", never, "suspended", small("preacher")),
    (banshee, "act", never, "was not made", small("banshee")),
    (poppygrower, "on_change", never, CLUE, small("poppygrower", players=7)),
    (atheist, "declare_winner", never, "wrong team", small("atheist")),
    (golem, "is_spent", never, "nomination", small("golem")),
    (zealot, "must_vote", never, "vote or its tally", small("zealot")),
    (
        heretic,
        "reverse",
        passes_it_on,
        "wrong team|reward",
        small("heretic", script=["heretic", *TOWN, "goblin", "imp"]),
    ),
    (marionette, "arrange", never, "counts", small("marionette")),
    (summoner, "arrange", never, "counts", small("summoner")),
    (goblin, "on_execution", never, "wrong team", small("goblin")),
    (vizier, "on_dying", never, "should have been prevented", small("vizier")),
    (organgrinder, "hides_the_vote", never, "vote or its tally", small("organgrinder")),
    (impairment, "_suspend", never, "suspended", small("boffin")),
    (legion, "needs_a_good_vote", passes_it_on, "vote or its tally", small("legion")),
    (kazali, "arrange", never, "counts", small("kazali")),
    (
        lordoftyphon,
        "arrange",
        never,
        "counts",
        small("lordoftyphon", script=["lordoftyphon", *SMALL[3], "spy"]),
    ),
    (lilmonsta, "inform_all", tells_everyone, CLUE, small("lilmonsta")),
    (riot, "_leads", always, "had no cause", small("riot", players=7)),
    (leviathan, "on_execution", never, "wrong team", small("leviathan")),
]


@pytest.mark.parametrize("fault", FAULTS, ids=lambda f: f"{f[0].__name__.split('.')[-1]}.{f[1]}")
def test_a_planted_fault_is_caught(monkeypatch, fault):
    module, name, faulty, words, options = fault
    honest = getattr(module, name)
    monkeypatch.setattr(module, name, rule(faulty))
    # The game calls a character's own rules as they were declared, and not by name.
    declared = {honest: faulty} if honest.__module__ == module.__name__ else {}
    with pytest.raises(SoakError, match=words):
        Soak(compiled=False, replacing=declared).play(0, 200, talk_rounds=0, **options)


def test_a_failure_names_the_game_that_repeats_it(monkeypatch):
    monkeypatch.setattr(grimoire, "nearest", rule(counts_the_dead))
    with pytest.raises(SoakError) as first:
        Soak(compiled=False).run(200)
    with pytest.raises(SoakError) as again:
        eval(str(first.value).partition(" of ")[2])
    assert str(again.value) == str(first.value)


def test_told_to_keep_going_it_names_each_faulty_game_and_still_fails(monkeypatch, capsys):
    monkeypatch.setattr(voting, "vote", rule(forgets_dead_votes))
    with pytest.raises(SystemExit) as stopped:
        soak.main(["--games", "8", "--uncompiled", "--keep-going", "--script", "trouble_brewing"])
    said, faults = (each.splitlines() for each in capsys.readouterr())
    assert stopped.value.code == 1
    assert len(set(faults)) > 1
    assert said[0].startswith("8 games and ")
    assert said[0].endswith(f"a fault in {len(faults)} of the games")


def overflows(s, seat, yes):
    raise RuntimeError("some table is full")


def test_a_game_that_overflows_a_table_is_named_too(monkeypatch):
    monkeypatch.setattr(voting, "vote", rule(overflows))
    faults = []
    Soak(compiled=False, on_fault=faults.append).play(41, 2)
    assert [fault.partition(" of ")[2] for fault in faults] == [
        f"Soak(compiled=False).play({seed}, **{{}})" for seed in (41, 42)
    ]


def test_a_topic_without_a_check_is_refused(monkeypatch):
    monkeypatch.setattr(empath, "learn", rule(learns_a_claim))
    with pytest.raises(SoakError, match=CLUE):
        Soak(compiled=False).play(0, 20, lots=["empath"])


def learns_a_claim(s, use, _, a, b, c):
    messages.learn(s, use, topics.CLAIM, a, b, c)


def test_the_command_reports_and_refuses_a_bad_script(capsys):
    soak.main(["--games", "2", "--uncompiled", "--script", "buyers_remorse", "mix"])
    assert capsys.readouterr().out.startswith("2 games and ")
    with pytest.raises(SystemExit, match="characters that Jinx lacks: nobody"):
        soak.main(["--script", "imp,nobody"])


@pytest.mark.parametrize("line", RARE_GAMES, ids=lambda line: str(json.loads(line)["seed"]))
def test_a_game_that_once_failed_the_audit_is_sound(line):
    checker = Soak(compiled=False)
    checker.play(**json.loads(line))
    assert sum(checker.totals.outcomes) == 1
