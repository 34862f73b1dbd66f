"""Chooses Clocktower's golden games: of many candidates, those that show something new."""

from collections import Counter
from contextlib import suppress
from itertools import pairwise
from random import Random

import jinx_envs
from golden import firing
from golden.players import Shipped, Town, play_out
from jinx_envs.games.clocktower import cast

CLASSIC = cast.CHARACTERS[:44]
IDS = [character.id for character in CLASSIC]
SCRIPTS = ("trouble_brewing", "buyers_remorse")
CANDIDATES, PRESET_TRIES = 2500, 40
READABLE = {"players": 5, "script": "buyers_remorse", "talk_rounds": 1}
_QUIET, _PLAIN = {"script": IDS, "talk_rounds": 0}, {"auction": False}
# Corners of the rules that the candidates miss, as (options, presets, a seed that gets there).
CORNERS = [
    ({**_QUIET, **_PLAIN, "players": 8}, {"deal": ["harpy"], "harpy_deaths": ["ab", "ba"]}, 0),
    ({**_QUIET, "players": 5, "lots": ["highpriestess"]}, {}, 1),  # an evil buyer
    ({**_QUIET, "players": 5}, {"seating": ["pixie", "spy"], "pixie_seat": 1}, 3),
    ({**_QUIET, **_PLAIN}, {"seating": ["pixie", "artist"], "pixie_seat": 1}, 0),
    (
        {**_QUIET, **_PLAIN, "players": 6, "talk_rounds": 1},
        {"seating": ["puzzlemaster", "lleech", "poisoner"]},
        0,
    ),
    ({**_QUIET, "players": 5, "script": ["chef", "empath", "monk", "baron", "imp"]}, {}, 0),
    (
        {**_QUIET, "players": 5},
        {"free_seating": ["nodashii", "saint", "recluse", "butler", "baron"]},
        0,
    ),
]


def _mix(rng, players, focus):
    """A script that seats `players`. Small ones make rare meetings common."""
    pools = [[each.id for each in CLASSIC if each.type == kind] for kind in range(4)]
    while True:
        chosen = {each for pool in pools for each in rng.sample(pool, rng.randint(0, len(pool)))}
        script = [each for each in IDS if each in chosen or each == focus]
        with suppress(ValueError):
            jinx_envs.make_game("clocktower", players=players, script=script)
            return script


def _options(rng, focus, players):
    script = rng.choice((*SCRIPTS, IDS, None, None, None)) or _mix(rng, players, focus)
    options = {"players": players, "script": script, "talk_rounds": rng.choice((0, 0, 1, 1, 2))}
    if rng.random() < 0.1:
        options["auction"] = False
    if rng.random() < 0.5:
        options["auction_timing"] = "late"
    if rng.random() < 0.8:
        options["lots"] = sorted({focus, *rng.sample(IDS, rng.choice((0, 0, 1, 3)))})
    if rng.random() < 0.05:
        options["max_days"] = rng.choice((1, 3, 50))
    return options


def _case(rng, options, **more):
    return {"game": "clocktower", "options": options, "seed": rng.getrandbits(32), **more}


def _features(table):
    """Abilities at work, the Storyteller's kinds of choice, causes of death and endings."""
    game, events = table.game, table.history(None)
    found = firing.abilities(table) | {game.chances[kind] for kind, *_ in table.chances()}
    for event, following in pairwise(events):
        if event.kind == "killed":
            found.add(("killed", event["cause"], following.kind))
        elif event.kind in ("learnt", "learnt_by_lot", "said", "whispered"):
            found.add((event.kind.startswith("learnt") and event.kind, event["topic"]))
        elif event.kind not in ("asked", "chose"):
            found.add((event.kind, following.kind))
    return found


def _plain_cases(rng):
    """Both scripts at every size, the extreme options, and the shipped agents' own play."""
    for players in range(5, 16):
        for script in SCRIPTS:
            options = {"players": players, "script": script, "talk_rounds": 2 - players // 8}
            yield _case(rng, options), Town, {}
    for options in (
        {"players": 5, "talk_rounds": 8, "max_days": 2},
        {"players": 6, "max_days": 1, "auction": False},
        {"players": 15, "script": IDS, "lots": IDS, "talk_rounds": 1, "max_days": 50},
        {"max_cycles": 40},
    ):
        yield _case(rng, options), Town, {}
    for name in ("scripted", "scripted", "ppo", "ppo"):
        yield _case(rng, {}), Shipped, {"name": name}
    for players in (5, 6, 7, 8, 9, 10, 12):
        for script in (*SCRIPTS, IDS):
            yield _case(rng, {"players": players, "script": script}), Shipped, {"name": "scripted"}


def _candidate(rng, wanted):
    focus = rng.choice(wanted if wanted and rng.random() < 0.5 else IDS)
    players = rng.choice((5, 5, 6, 6, 7, 7, 8, 9, 10, 12))
    case = _case(rng, _options(rng, focus, players))
    if rng.random() < 0.5:
        case["presets"] = {"deal": [focus]}
    return case, focus


def _overruled(rng, case, table, kind):
    """The same case with one of the Storyteller's answers of this kind changed."""
    game = table.game
    calls = [call[1:] for call in table.chances() if game.chances[call[0]] == kind]
    place = rng.randrange(min(len(calls), 6))
    legal, usual = calls[place]
    answer = rng.choice([each for each in legal if each != usual] or [usual])
    answers = [None] * place + [game.decode_answer(kind, answer)]
    if kind in ("lot", "first_to_act"):
        return {**case, "late_presets": {kind: answers}}
    return {**case, "presets": {**case.get("presets", {}), kind: answers}}


def _preset_cases(rng, examples):
    """For each kind of choice, a game that uses up a preset answer."""
    for kind, games in sorted(examples.items()):
        for _ in range(PRESET_TRIES * 10):
            base, table = rng.choice(games)
            case = _overruled(rng, base, table, kind)
            with suppress(ValueError):  # other play can make the answer illegal
                table = play_out(case, Town, rng)
                calls = sum(table.game.chances[call[0]] == kind for call in table.chances())
                if calls >= len({**case.get("presets", {}), **case.get("late_presets", {})}[kind]):
                    yield case
                    break
    seating = ["imp", "imp", "drunk", "spy", "recluse", "empath", "saint"]
    case = _case(rng, {"talk_rounds": 1}, presets={"free_seating": seating})
    play_out(case, Town, rng)
    yield case


def _corner_cases():
    for options, presets, seed in CORNERS:
        case = {"game": "clocktower", "options": options, "seed": seed, "presets": presets}
        play_out(case, Town, Random(seed))
        yield case


def games(rng):
    """The first is the one to read."""
    while True:
        case = _case(rng, READABLE)
        table = play_out(case, Town, rng)
        worked = {way for _, way in firing.abilities(table)}
        if 90 < len(table.decisions) < 130 and {firing.OWN, firing.LOT} <= worked:
            break
    cases, seen, examples = [case], Counter(), {}
    for case, player, given in _plain_cases(rng):
        seen.update(_features(play_out(case, player, rng, **given)))
        cases.append(case)
    for _ in range(CANDIDATES):
        lots = [each for each in IDS if each not in firing.IDLE_AS_LOTS]
        wanted = [each for each in IDS if seen[each, firing.OWN] < 2]
        case, focus = _candidate(rng, wanted + [e for e in lots if seen[e, firing.LOT] < 2])
        try:
            table = play_out(case, Town, rng, focus=focus)
        except ValueError:  # no legal deal has that character
            continue
        features = _features(table)
        for kind in features & set(table.game.chances):
            if len(examples.setdefault(kind, [])) < PRESET_TRIES:
                examples[kind].append((case, table))
        # An ability must fire in two games; anything else need be seen just once.
        if any(
            seen[each] < (2 if each[-1] in (firing.OWN, firing.LOT) else 1) for each in features
        ):
            seen.update(features)
            cases.append(case)
    return [*cases, *_preset_cases(rng, examples), *_corner_cases()]


def batches(rng):
    """Thousands of random games, for the meetings of abilities that no chosen game has."""
    spread = [{}, {"script": "buyers_remorse"}, {"max_cycles": 60}]
    spread += [{"players": n, "script": IDS, "lots": IDS, "talk_rounds": 0} for n in (5, 7, 9, 15)]
    spread += [_options(rng, focus, rng.choice((5, 6, 7, 7, 8, 9, 10))) for focus in IDS]
    return [_case(rng, options, games=48, steps=500) for options in spread]
