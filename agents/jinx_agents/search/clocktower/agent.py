"""One decision of `search`: a belief from worlds, the policy's choice on it, and then rollouts."""

import warnings
from dataclasses import dataclass, replace
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

import jinx_envs
from jinx_agents.advisers import Advice
from jinx_agents.advisers.clocktower.adviser import TownAdviser
from jinx_agents.loading import load
from jinx_agents.networks.policies import AdvisedPolicy, masked_softmax, suspicions_from
from jinx_agents.search import Budget
from jinx_agents.search.clocktower.rollouts import appraise
from jinx_agents.strangers.clocktower.policy import Strangers
from jinx_envs.engine import Event, Floats, View
from jinx_envs.engine.events import named
from jinx_envs.engine.jit.intrinsics import random_bits
from jinx_envs.engine.policy import Decisions
from jinx_envs.engine.runtime.sampling import Indices
from jinx_envs.engine.worlds.result import Worlds
from jinx_envs.engine.worlds.sampling import FewWorldsWarning
from jinx_envs.games.clocktower import Clocktower, cast
from jinx_envs.games.clocktower.model import events

MODEL = "stranger"
FAITH = 0.6  # the worlds' share in its belief; the rest is the stranger's, whose errors differ
REPLAYS = 24  # for each world, at most
SHARPNESS = 4.0  # with no network, the power that brings the prior back near the stranger's choice
CANDIDATES, LEAST_CHANCE = 3, 0.02
FEWEST_ROLLOUTS = 12  # of each candidate
SPREAD, TEMPERATURE = 0.1, 0.02  # how far returns are expected to differ, and what a logit is worth
ENDGAME = 5  # living seats, above which a rollout to the end says too little for its cost
_NEWS = (
    *("dawn", "said", "whispered", "declared", "announced", "shot", "died", "tallied", "sealed"),
    *("learnt", "learnt_by_lot"),
)


@dataclass(frozen=True)
class _Seat:
    """All that one seat keeps. It is replaced and never changed, as callers copy it shallowly."""

    seed: int
    memory: NDArray[np.int64]
    heard: tuple[Event, ...] = ()
    worlds: Worlds | None = None


class Search:
    """A stateful policy. `policy` is an advised network; by default `selfplay`, where that fits."""

    hears_events = costly = True

    def __init__(self, game: Clocktower, budget: Budget | None = None, policy: Any = None) -> None:
        self.game, self.budget = game, budget or Budget()
        self.network = _shipped(game) if policy is None else load(game, policy)
        if not isinstance(self.network, AdvisedPolicy | None):
            raise ValueError(f"search improves an advised network, which {policy!r:.80} is not")
        adviser = self.network.adviser if self.network else TownAdviser(game)
        assert isinstance(adviser, TownAdviser)
        self._adviser, self._strangers = adviser, Strangers(game)
        # A stranger weighs every evil team, and a large table's rollouts are also longer.
        teams = comb(game.players - 1, int(cast.USUAL_MINIONS[game.players]) + 1)
        self._rollouts, self._warm = self.budget.rollouts // max(teams // 20, 1), False

    def initial_state(self, seeds: Indices) -> NDArray[Any]:
        rows = self._adviser.initial_state(seeds)[:, None]
        return np.array(list(map(_Seat, seeds.tolist(), rows)), object)

    def step(self, state: NDArray[Any], decisions: Decisions) -> tuple[Floats, NDArray[Any]]:
        chances = np.zeros(decisions.action_mask.shape, np.float32)
        for row in range(len(state)):
            chances[row], state[row] = self._decide(*self._facing(state[row], decisions, row))
        return chances, state

    def suspect(self, state: NDArray[Any], decisions: Decisions) -> dict[str, Floats]:
        """The belief that it plays by."""
        odds = np.zeros((len(state), self.game.players, 2), np.float32)
        for row in range(len(state)):
            seat, view, decision = self._facing(state[row], decisions, row)
            notes = self._advise(self._imagine(seat, view), view, decision, True)[0].notes
            hunch = self._adviser.layout.split(notes)["hunch"]
            odds[row] = (self.network.odds(notes) if self.network else hunch)[0]
        return suspicions_from(self.game, odds)

    def _facing(self, seat: _Seat, decisions: Decisions, row: int) -> tuple[_Seat, View, Decisions]:
        if decisions.events is None:
            raise ValueError("search needs the events that each seat has heard, in `Decisions`")
        told = decisions.events.of(row).tolist()
        news = (named(self.game.events, kind, values) for kind, *values in told)
        seat, one = replace(seat, heard=(*seat.heard, *news)), slice(row, row + 1)
        seen, mask = decisions.observation[one].copy(), decisions.action_mask[one].copy()
        number, fields = int(decisions.events.seats[row]), self.game.layout.split(seen[0])
        view = View(number, self.game.agents, seat.heard, seen[0], mask[0], fields, False)
        return seat, view, Decisions(seen, mask, decisions.last_action[one])

    def _imagine(self, seat: _Seat, view: View) -> _Seat:
        """Bring its worlds up to this view."""
        if not self.budget.worlds or (
            seat.worlds is not None and seat.worlds.question.view is view
        ):
            return seat
        count, seed = self.budget.worlds, random_bits(seat.seed, len(seat.heard))
        with warnings.catch_warnings(action="ignore", category=FewWorldsWarning):
            worlds = jinx_envs.worlds(
                self.game, view, count, seed, model=MODEL, previous=seat.worlds,
                replays=REPLAYS * count,
            )  # fmt: skip
        return replace(seat, worlds=worlds)

    def _advise(
        self, seat: _Seat, view: View, decision: Decisions, always: bool = False
    ) -> tuple[Advice, NDArray[np.int64]]:
        """An evil seat knows the truth, and needs the town's view of it, so it takes no belief."""
        worlds, belief, faith = seat.worlds, None, 0.0
        if worlds and not view.fields["evil"][0]:
            belief = np.stack([worlds.belief(each) for each in self.game.suspicions])
            belief = np.roll(belief, -worlds.seat, axis=1)
            faith = FAITH * worlds.effective_size / (worlds.effective_size + 3)
        return self._adviser.informed(seat.memory.copy(), decision, belief, faith, always)

    def _warm_up(self, seat: _Seat, view: View, decision: Decisions) -> None:
        """Compile all at the first decision, so that a table which has rehearsed never waits."""
        if worlds := self._imagine(seat, view).worlds:
            action = decision.action_mask.argmax(axis=1)
            appraise(worlds, action, 1, 0, self._strangers, seat.memory, self.network)
        self._warm = True

    def _decide(self, seat: _Seat, view: View, decision: Decisions) -> tuple[Floats, _Seat]:
        if not self._warm:
            self._warm_up(seat, view, decision)
        # Asking first costs far less than worlds, which a decision with one open action can skip.
        advice, memory = self._advise(seat, view, decision)
        if advice.open.sum() == 1:
            return advice.open[0].astype(np.float32), replace(seat, memory=memory)
        if not view.fields["evil"][0] and _has_news(seat):
            seat = self._imagine(seat, view)
            advice, memory = self._advise(seat, view, decision)
        prior = SHARPNESS * advice.notes[:, -self.game.actions :]
        logits = (self.network.logits(advice.notes) if self.network else prior)[0]
        chances = masked_softmax(logits, advice.open[0] > 0)
        tried = self._candidates(
            view, chances if self.network else np.exp(prior[0] / SHARPNESS) * advice.open[0]
        )
        if len(tried) > 1 and (seat := self._imagine(seat, view)).worlds:
            seed, count = random_bits(seat.seed, -len(seat.heard)), self._rollouts // len(tried)
            returns = appraise(
                seat.worlds, tried, count, seed, self._strangers, memory, self.network
            )
            share = chances[tried].sum()
            better = logits[tried] + _gains(returns, seat.worlds.effective_size) / TEMPERATURE
            chances[tried] = share * masked_softmax(better.astype(np.float32), True)
        return chances, replace(seat, memory=memory)

    def _candidates(self, view: View, chances: Floats) -> Indices:
        """The likeliest actions, where rollouts are worth their cost."""
        best = np.argsort(-chances, kind="stable")[:CANDIDATES]
        best = best[chances[best] >= LEAST_CHANCE]
        prompt, living = view.fields["prompt"].argmax() + 1, (view.fields["dead"] == 0).sum()
        worthwhile = (
            prompt in (events.TO_FLOOR, events.TO_VOTE, events.TO_WAKE) and living <= ENDGAME
        )
        return best[: self._rollouts // FEWEST_ROLLOUTS if worthwhile else 0]


def _shipped(game: Clocktower) -> AdvisedPolicy | None:
    try:
        network: AdvisedPolicy = load(game, "selfplay")
    except ValueError:  # it was trained for other options
        return None
    return network


def _has_news(seat: _Seat) -> bool:
    """Whether anything since its last worlds could have moved its belief by much."""
    known = 0 if seat.worlds is None else len(seat.worlds.question.view.events)
    return any(event.kind in _NEWS for event in seat.heard[known:])


def _gains(returns: NDArray[np.float64], worlds: float) -> NDArray[np.float64]:
    """Each action's lead over the first, shrunk as far as luck might explain it."""
    leads = returns - returns[0]
    noise = (leads.var(axis=1) + SPREAD**2) * (1 / returns.shape[1] + 0.5 / worlds)
    return np.asarray(leads.mean(axis=1) * SPREAD**2 / (SPREAD**2 + noise))
