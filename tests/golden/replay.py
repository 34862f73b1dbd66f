"""Plays a golden case again and hashes what it sees, through released interfaces alone.

Stored hashes depend on every line here. To pin something more, add a part: a golden is compared
only on the parts that it holds.
"""

import hashlib
import json
from collections import defaultdict

import numpy as np

import jinx_agents
import jinx_envs
from golden.store import unpack

ALL_SEATS_EVERY = 12  # decisions. The acting seat is observed at each.
QUIET_ACTIONS = ("pass", "no", "bid 0")
AGENT_ROWS, AGENT_SUMS = 240, 4
AGENT_TOLERANCE = 2e-4  # rounding moves a sum by about 1e-6


class Hashes:
    """A running hash for each part of a game, so that a failure names the part that moved."""

    def __init__(self):
        self._parts = defaultdict(hashlib.sha256)

    def arrays(self, part, *arrays):
        for array in arrays:
            self._parts[part].update(f"{array.dtype}{array.shape}".encode())
            self._parts[part].update(np.ascontiguousarray(array))

    def values(self, part, *values):
        self._parts[part].update(json.dumps(values, sort_keys=True, default=int).encode())

    def digests(self):
        return {part: each.hexdigest()[:8] for part, each in sorted(self._parts.items())}


def moved(golden, now):
    """The parts of `golden` that differ now."""
    return [part for part in golden if now.get(part) != golden[part]]


def deal(case, compiled=True):
    table = jinx_envs.Table(case["game"], compiled=compiled, **case["options"])
    table.reset(case["seed"], case.get("presets"))
    if "late_presets" in case:
        table.preset(**case["late_presets"])
    return table


def decisions(table, case):
    """Yields (seat, observation, mask, action, what it paid) after each stored decision.

    A stored choice is a place among the legal actions, so changed rules still play on.
    """
    for choice in unpack(case["choices"]):
        if table.over:
            return
        seat = table.seat
        observation, mask = table.observe(seat)
        legal = mask.nonzero()[0]
        action = int(legal[choice % len(legal)])
        yield seat, observation, mask, action, table.play(seat, action)


def _hash_spaces(hashes, game):
    for layout in (game.layout, game.state_layout):
        hashes.values("spaces", [(field.name, field.shape) for field in layout.fields])
        hashes.arrays("spaces", layout.low, layout.high)
    hashes.values("spaces", game.named_actions(1), game.teams, game.version)


def _hash_all_seats(hashes, table):
    for seat in range(table.game.players):
        observation, mask = table.observe(seat)
        hashes.arrays("observations", observation)
        hashes.arrays("masks", mask)
    hashes.arrays("state", table.state())


def _hash_histories(hashes, table):
    everything = table.history(None)
    hashes.values("events", [(event.kind, dict(event.values)) for event in everything])
    hashes.values("text", [event.text for event in everything])
    for seat in range(table.game.players):
        told = table.history(seat)
        hashes.values("events", [(event.kind, *event.values.values()) for event in told])
        hashes.values("text", "\n".join(event.text for event in told))


def play(case, compiled=True):
    """The hashes of a game on a `Table`."""
    table, hashes, turns, rewards = deal(case, compiled), Hashes(), [], []
    game = table.game
    _hash_spaces(hashes, game)
    _hash_all_seats(hashes, table)
    for at, (seat, observation, mask, action, paid) in enumerate(decisions(table, case)):
        hashes.arrays("observations", observation)
        hashes.arrays("masks", mask)
        turns.append((seat, action, table.owed))
        if paid and any(paid):
            rewards.append((at, paid))
        if at % ALL_SEATS_EVERY == 0:
            _hash_all_seats(hashes, table)
            hashes.values("events", len(table.history(seat)))
    _hash_all_seats(hashes, table)
    _hash_histories(hashes, table)
    hashes.values("turns", turns)
    hashes.values("rewards", rewards, table.returns, table.over, table.truncated, table.teams)
    calls = [(game.chances[kind], list(legal), answer) for kind, legal, answer in table.chances()]
    hashes.values("chance", calls, jinx_envs.Record.of(table).presets)
    return hashes.digests()


def play_parallel(case, compiled=True):
    """The hashes of the same game in the Parallel API, which also shows its idle beats."""
    env = jinx_envs.parallel_env(case["game"], compiled=compiled, **case["options"])
    seen, _ = env.reset(seed=case["seed"], options={"presets": case.get("presets", {})})
    if "late_presets" in case:
        env.unwrapped.table.preset(**case["late_presets"])
    hashes, choices, beats = Hashes(), iter(unpack(case["choices"])), []
    while env.agents:
        actions = dict.fromkeys(env.agents, 0)
        for agent, view in seen.items():
            if not view["action_mask"][0]:
                legal = view["action_mask"].nonzero()[0]
                actions[agent] = int(legal[next(choices, 0) % len(legal)])
        seen, *outcome, _ = env.step(actions)
        beats.append([list(each.values()) for each in (actions, *outcome)])
        watched = seen[env.possible_agents[len(beats) % len(seen)]]
        hashes.arrays("observations", watched["observation"], watched["action_mask"])
    hashes.values("beats", beats)
    return hashes.digests()


def agent_sums(case, names):
    """For each agent, a few weighted sums of its probabilities at this game's decisions.

    Unlike hashes, sums can be compared within the rounding that differs between machines.
    """
    table = deal(case)
    rows = [(observation, mask) for _, observation, mask, _, _ in decisions(table, case)]
    observations, masks = map(np.array, zip(*rows[:: -(-len(rows) // AGENT_ROWS)], strict=True))
    places = np.arange(masks.size).reshape(masks.shape)
    weights = places * places % 1009 / 1009  # uneven, so that changes do not cancel
    sums = {}
    for name in names:
        probabilities = jinx_agents.load(table.game, name)(observations, masks)
        by_row = (probabilities * weights).sum(axis=1)
        sums[name] = [round(float(part.sum()), 5) for part in np.array_split(by_row, AGENT_SUMS)]
    return sums


def batch_steps(case, compiled=True):
    """Yields (batch, step) through many random games, of which two in three hold back at times."""
    batch = jinx_envs.Batch(
        case["game"], case["games"], case["seed"], compiled=compiled, **case["options"]
    )
    quiet = np.isin(batch.game.named_actions(0), QUIET_ACTIONS)
    games, step = np.arange(case["games"]), batch.reset()
    yield batch, step
    for at in range(case["steps"]):
        first = step.action_mask.argmax(axis=1)
        holds_back = quiet[first] & ((at * 31 + games * 17) ** 2 % 1009 % 8 < games % 3 * 3)
        step = batch.step(np.where(holds_back, first, batch.random_actions()))
        yield batch, step


def play_batch(case, compiled=True):
    """The hashes of a run of a `Batch`."""
    hashes = Hashes()
    for at, (batch, step) in enumerate(batch_steps(case, compiled)):
        hashes.arrays("masks", step.seat, step.action_mask)
        hashes.arrays("rewards", step.rewards, step.terminated, step.truncated)
        if at % 7 == 0:
            hashes.arrays("observations", step.observation)
        if step.ended.any():
            hashes.arrays("observations", step.observe_ended(at % batch.players))
        if at % 200 == 0 or at == case["steps"]:
            hashes.arrays("state", batch.state(), batch.teams(), batch.seeds())
    return hashes.digests()
