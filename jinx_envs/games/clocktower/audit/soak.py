"""Plays many seeded random games with every invariant checked.

python -m jinx_envs.games.clocktower.soak --games 20000
"""

import argparse
import json
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from numba import from_dtype, types

from jinx_envs.engine import Mask, lowest_bit, rule, streams, tell
from jinx_envs.engine.jit.intrinsics import below, random_bits
from jinx_envs.engine.jit.program import JIT, Program, announcing
from jinx_envs.engine.options import check_seed, check_whole
from jinx_envs.engine.registry import make_game
from jinx_envs.engine.runtime import kernels
from jinx_envs.engine.runtime.sampling import draw_legal, pack_mask, packed_masks
from jinx_envs.engine.state import PLAYING, TRUNCATED, configure, new_states, record_type
from jinx_envs.engine.worlds.trail import original
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.audit import fates, ledger
from jinx_envs.games.clocktower.audit.invariants import check_latest_event
from jinx_envs.games.clocktower.audit.ledger import Audited, require
from jinx_envs.games.clocktower.game import Clocktower
from jinx_envs.games.clocktower.model import catalogue, events
from jinx_envs.games.clocktower.model.marks import jinxed
from jinx_envs.games.clocktower.model.state import EXECUTE
from jinx_envs.games.clocktower.model.terms import NONE
from jinx_envs.games.clocktower.options import SCRIPTS, ClocktowerOptions, ids_of, read_ids
from jinx_envs.games.clocktower.rules import stages
from jinx_envs.games.clocktower.scripts import generator, own_rules
from jinx_envs.games.clocktower.scripts.files import read_entries

EVERYONE = [character.id for character in cast.CHARACTERS]
_LARGEST_MIX = (24, 8, 8, 8)  # of each type
# In place of a script, a new one with each draw of options: a random mix, one built round a jinx,
# or one of the generator's training split.
MIX, JINXED, GENERATED = DRAWN = "mix", "jinxed", "generated"
SIZES = {5: 4, 6: 4, 7: 6, 8: 3, 9: 3, 10: 2, 11: 1, 12: 1, 13: 1, 14: 1, 15: 1}  # weights
_BURST = Clocktower.burst
_LONGEST_DAY = 2000  # steps; a day of 15 seats with every vote and eight rounds takes about half


class SoakError(AssertionError):
    """A game broke an invariant. The message says how to play it again."""


_plain_tell, _plain_stage = original(tell), original(stages.run_stage)


@rule
def _checked_tell(
    s: Audited, audience: int, kind: int,
    a: int = 0, b: int = 0, c: int = 0, d: int = 0, e: int = 0, f: int = 0,
) -> None:  # fmt: skip
    _plain_tell(s, audience + 0, kind + 0, a + 0, b + 0, c + 0, d + 0, e + 0, f + 0)
    require(s, s.told <= _BURST, ledger.OVERFLOW)
    if not s.broken:
        check_latest_event(s)


@rule
def _checked_stage(s: Audited) -> None:
    require(s, s.asked == 0, ledger.OVERRUN)
    s.closed |= 1 if s.stage == EXECUTE and s.voted_out != NONE else 0
    _plain_stage(s)


@rule
def _count_jinx(s: Audited, jinx: int) -> None:
    s.jinxed[jinx] += 1


@rule
def _pick(s: Audited, seat: int, step: int, mask: Mask, words: Any) -> int:
    """A uniform legal action, or 0. Uniform players seldom hold back, so some games are calmer."""
    kernels.fill_mask(s, seat, mask)
    pack_mask(mask, words)
    luck, prompt = random_bits(s.seed, streams.SOAK + step), s.views.asking[seat, events.PROMPT]
    calm = 3 * below(random_bits(s.seed, streams.SOAK), 3)  # in eighths
    holds_back = prompt <= events.TO_BID and luck >> 32 & 7 < calm
    return draw_legal(words, 0 if holds_back else luck & 0xFFFFFFFF)


@rule
def _play_games(states: Any, seed: int, count: int, mask: Mask, words: Any) -> int:
    """Play `count` games, from `seed` upwards. Returns how many were sound."""
    s = states[0]
    for game in range(count):
        seat, action, step = kernels.START, seed + game, 0
        while True:
            kernels.run(s, seat, action, True)
            step += 1
            s.most_told = max(s.most_told, s.told)
            timely = step < _LONGEST_DAY * (s.day + 1) and s.day <= s.plan.max_days
            require(s, timely, ledger.STUCK)
            if s.status != PLAYING and s.status != TRUNCATED:
                fates.check_payout(s)
            if s.broken:
                return game
            if s.status != PLAYING:
                break
            seat = kernels.IDLE
            if s.owed:
                seat, s.told = lowest_bit(s.owed), 0
                action = _pick(s, seat, step, mask, words)
                s.decisions += 1
                if not action:
                    s.broken = ledger.EMPTY_MASK
                    return game
        s.outcomes[2 if s.status == TRUNCATED else s.winner] += 1
    return count


def draw_mix(rng: Random, players: int) -> list[str]:
    """A script that seats `players`. Small ones make rare meetings common."""
    pools = [[each.id for each in cast.CHARACTERS if each.type == kind] for kind in range(4)]
    while True:
        script = [
            each
            for pool, most in zip(pools, _LARGEST_MIX, strict=True)
            for each in rng.sample(pool, rng.randint(0, min(len(pool), most)))
        ]
        if _seats(script, players):
            return script


def _seats(script: Sequence[str], players: int) -> bool:
    try:
        ClocktowerOptions(players=players, script=tuple(script), auction=False)
    except ValueError:
        return False
    return True


def draw_jinxed(rng: Random, players: int) -> list[str]:
    """A small script with both characters of some jinx, so that they often meet."""
    jinx = rng.choice(catalogue.JINXES)
    minions, outsiders = int(cast.USUAL_MINIONS[players]), int(cast.USUAL_OUTSIDERS[players])
    sizes = (players - minions - outsiders + 1, outsiders + 1, minions + 1, 1)
    script = [cast.CHARACTERS[jinx.character].id, jinx.other]
    for kind, size in enumerate(sizes):
        pool = [each.id for each in cast.CHARACTERS if each.type == kind and each.id not in script]
        has_some = sum(cast.TYPE_OF[cast.NUMBERS[each]] == kind for each in script)
        script += rng.sample(pool, max(size + rng.randrange(2) - has_some, 0))
    return script


def read_samples(path: str) -> list[list[str]]:
    """The scripts of a JSON Lines file, each under `ids`, that load and seat some table."""
    scripts = []
    for line in Path(path).read_text("utf-8").splitlines():
        with suppress(ValueError):
            found = read_entries(json.loads(line)["ids"], path, auction=False).characters
            scripts.append([cast.CHARACTERS[each].id for each in cast.members_of(found)])
    return [each for each in scripts if any(_seats(each, players) for players in SIZES)]


def draw_options(rng: Random, scripts: Sequence[Any]) -> dict[str, Any]:
    options: dict[str, Any] = {
        "players": rng.choices(list(SIZES), list(SIZES.values()))[0],
        "script": rng.choice(scripts),
        "auction": rng.random() < 0.8,
        "auction_timing": rng.choice(("early", "late")),
        "talk_rounds": rng.choices((0, 1, 2), (3, 2, 1))[0],
        "max_days": rng.choices((20, 3), (9, 1))[0],
    }
    if options["script"] == MIX:
        options["script"] = draw_mix(rng, options["players"])
    elif options["script"] == JINXED:
        options["script"] = draw_jinxed(rng, options["players"])
    elif options["script"] == GENERATED:
        options["script"] = generator.generate("train", rng.randrange(generator.SPLITS["train"]))
    while isinstance(options["script"], list) and not _seats(options["script"], options["players"]):
        options["players"] = rng.choice(list(SIZES))
    suits = (
        not isinstance(options["script"], list)
        or read_ids(options["script"], "script") & cast.DEFAULT_LOTS
    )
    if rng.random() < 0.7 or not suits:
        options["lots"] = rng.sample(EVERYONE, rng.choice((1, 4, len(EVERYONE))))
    return options


def draw_rules(rng: Random, options: Mapping[str, Any]) -> dict[str, Any]:
    """Perhaps the Sentinel, and for each night any order of the script's characters."""
    ids = ids_of(ClocktowerOptions(**options).characters)
    orders = {key: rng.sample(ids, len(ids) * rng.randrange(2)) for key in own_rules.ORDER_KEYS}
    return own_rules.as_mapping(own_rules.read_rules(orders, rng.random() < 0.7)[0])


@dataclass
class Totals:
    games: dict[int, int] = field(default_factory=dict)
    """By number of players."""
    scripts: set[int] = field(default_factory=set)
    decisions: int = 0
    clues: int = 0
    most_told: int = 0
    outcomes: Any = 0
    """Good wins, evil wins and truncations."""
    fired: Any = 0
    """By character: times as itself, and times as a lot."""
    jinxed: Any = 0
    """By jinx: the times that it took effect."""
    faults: int = 0


class Soak:
    """The game's own rules, with a check put in at each event and each stage.

    `replacing` maps rules to others that stand in for them, to show that a fault is caught.
    With `on_fault`, each fault's message goes there and play goes on.
    """

    def __init__(
        self,
        compiled: bool = True,
        replacing: Mapping[Any, Any] | None = None,
        on_fault: Callable[[str], None] | None = None,
    ) -> None:
        self.compiled, self.totals, self._on_fault = compiled and JIT, Totals(), on_fault
        hooks: dict[Any, Any] = dict(zip(kernels.HOOKS, Clocktower.rules, strict=True))
        hooks[jinxed] = _count_jinx
        hooks |= {tell: _checked_tell, stages.run_stage: _checked_stage, **(replacing or {})}
        record = record_type(Audited, _BURST)
        program = Program("soak", {"play": _play_games}, hooks, salt=str(record), inline=False)
        self._play: Callable[..., int] = program.entries["play"]
        if self.compiled:
            states, whole = types.Array(from_dtype(record), 1, "C"), types.int64
            signature = (states, whole, whole, types.int8[::1], types.uint32[::1])
            with announcing("Clocktower's soak"):
                self._play = program.compile({"play": signature})["play"]

    def play(self, seed: int, count: int = 1, **options: Any) -> None:
        """Play the games of `count` seeds, from `seed` upwards, with one set of options."""
        game, totals = make_game("clocktower", **options), self.totals
        states = new_states(Audited, _BURST, 1, self.compiled)
        configure(states, {**game.settings(), "logging": 1})
        mask, words = np.zeros(game.actions, np.int8), packed_masks(1, game.actions)[0]
        s, seed, end = states[0], check_seed(seed), seed + count
        while seed < end:
            try:
                seed += self._play(states, seed, end - seed, mask, words)
                fault = ledger.FAULTS[s.broken]
            except RuntimeError as error:  # one of the rules' tables is full
                seed, fault = int(s.seed), str(error)
            if seed == end:
                break
            message = (
                f"{fault}, on {'night' if s.night else 'day'} {s.day} of "
                f"Soak(compiled=False).play({seed}, **{options})"
            )
            if self._on_fault is None:
                raise SoakError(message)
            self._on_fault(message)
            totals.faults, seed = totals.faults + 1, seed + 1
        totals.games[game.players] = totals.games.get(game.players, 0) + count
        totals.scripts.add(game.options.characters)
        totals.decisions += int(s.decisions)
        totals.clues += int(s.clues_checked)
        totals.most_told = max(totals.most_told, int(s.most_told))
        totals.outcomes += np.array(s.outcomes)
        totals.fired += np.array(s.fired)
        totals.jinxed += np.array(s.jinxed)

    def run(
        self, games: int, seed: int = 0, scripts: Sequence[Any] = (), script_rules: bool = False
    ) -> Totals:
        """Play `games` games, drawing new options after each few."""
        rng, left = Random(check_seed(seed)), check_whole("games", games, 1, 10**9)
        block = min(max(games // 1000, 1), 200)
        while left:
            options = draw_options(rng, scripts or (*SCRIPTS, MIX, MIX))
            options |= {"script_rules": draw_rules(rng, options)} if script_rules else {}
            self.play(rng.getrandbits(48), min(block, left), **options)
            left -= min(block, left)
        return self.totals


def report(totals: Totals) -> str:
    sizes = ", ".join(f"{n}: {count:,}" for n, count in sorted(totals.games.items()))
    faults = f"a fault in {totals.faults:,} of the games" if totals.faults else "no fault"
    lines = [
        f"{sum(totals.games.values()):,} games and {totals.decisions:,} decisions, with {faults}",
        f"games by players: {sizes}",
        f"different scripts: {len(totals.scripts):,}",
        "good won {:,}, evil won {:,}, truncated {:,}".format(*totals.outcomes),
        f"sober clues and choices checked: {totals.clues:,}",
        f"most events between two decisions: {totals.most_told} of {_BURST}",
        f"{'ability fired':<16}{'as itself':>12}{'as a lot':>12}",
    ]
    for character, (own, lot) in zip(cast.CHARACTERS, totals.fired, strict=False):
        lines.append(f"{character.name:<16}{own:>12,}{lot:>12,}")
    lines.append(f"{'jinx':<32}{'took effect':>12}")
    for jinx, count in zip(catalogue.JINXES, totals.jinxed, strict=True):
        pair = f"{cast.CHARACTERS[jinx.character].id}, {jinx.other}"
        lines.append(f"{pair:<32}{count:>12,}")
    return "\n".join(lines)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Play random Clocktower games, checking each.")
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--script",
        nargs="+",
        default=[],
        help=f"scripts to draw from: names, ids joined by commas, a .jsonl file of them, "
        f"or at random one of {', '.join(DRAWN)}",
    )
    parser.add_argument(
        "--script-rules", action="store_true", help="with the Sentinel and random night orders"
    )
    parser.add_argument("--uncompiled", action="store_true", help="slow, but checks array bounds")
    parser.add_argument("--keep-going", action="store_true", help="list every fault")
    given = parser.parse_args(arguments)
    scripts = [script.split(",") if "," in script else script for script in given.script]
    try:
        check_whole("games", given.games, 1, 10**9)
        files = [each for each in given.script if each.endswith(".jsonl")]
        scripts = [script for script in scripts if script not in files]
        for script in scripts:
            if script not in DRAWN:
                make_game("clocktower", script=script, players=max(SIZES))
        scripts += [script for file in files for script in read_samples(file)]
        on_fault = partial(print, file=sys.stderr, flush=True) if given.keep_going else None
        soak, start = Soak(not given.uncompiled, on_fault=on_fault), time.process_time()
        print(report(soak.run(given.games, given.seed, scripts, given.script_rules)))
    except (SoakError, ValueError, OSError) as error:
        raise SystemExit(f"soak: {error}") from None
    print(f"{time.process_time() - start:.1f} s of processor time")
    if soak.totals.faults:
        raise SystemExit(1)
