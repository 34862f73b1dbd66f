"""PettingZoo's simultaneous API."""

from collections.abc import Mapping
from typing import Any

from pettingzoo import ParallelEnv

from jinx_envs.adapters.table_env import MultiAgentEnv, whole_table_step
from jinx_envs.engine.seats import WAIT


class JinxParallelEnv(MultiAgentEnv, ParallelEnv):
    """One beat a step. A seat that owes no decision sends `wait`, or may be left out."""

    _paced = True

    @whole_table_step
    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """Deal a game. `options={"presets": {kind: answers}}` fixes chance."""
        self._deal(seed, options)
        self.agents = self.possible_agents[:]
        return self._show()

    def _show(self) -> tuple[dict[str, Any], dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        observations = {agent: self.observe(agent) for agent in self._seats}
        return observations, {agent: self._info(seat) for agent, seat in self._seats.items()}

    def _read(self, actions: Mapping[str, Any]) -> tuple[dict[int, int], list[int]]:
        """The decisions to play and the seats that sent a masked action, with nothing changed."""
        table, decisions, masked = self.table, {}, []
        if not isinstance(actions, Mapping):
            raise ValueError(f"actions must be a dict from agents to actions, not {actions!r:.80}")
        for agent in actions:
            self._seat(str(agent))  # a seat's number would pass, and then be ignored
        for agent, seat in self._seats.items():
            owes = table.owed >> seat & 1
            if owes and agent not in actions:
                raise ValueError(f"{agent} owes a decision, but has no action")
            action = table.check_action(self.encoding.own_actions(actions.get(agent, WAIT)))
            if not (table.observe(seat)[1][action] if owes else action == WAIT):
                if self._strict:
                    raise table.illegal(seat, action)
                action = self._stand_in(seat)
                masked.append(seat)
            if owes:
                decisions[seat] = action
        return decisions, masked

    @whole_table_step
    def step(self, actions: Mapping[str, Any]) -> tuple[dict[str, Any], ...]:
        if not self.agents:
            raise RuntimeError("no game is in progress: call reset()")
        self.table.started()
        decisions, masked = self._read(actions)
        # On a copy if a preset may be refused, so that no earlier seat's decision stays behind.
        table = self.table.copy() if self.table.presets else self.table
        payments = [table.play(*decision) for decision in decisions.items()] or [table.idle()]
        vars(self.table).update(vars(table))
        for seat in masked:
            self._replaced[seat] += 1
        rewards = dict.fromkeys(self._seats, 0.0)
        for paid in filter(None, payments):
            for agent, seat in self._seats.items():
                rewards[agent] += paid[seat]
        terminations = dict.fromkeys(self._seats, table.over and not table.truncated)
        truncations = dict.fromkeys(self._seats, table.truncated)
        if table.over:
            self.agents = []
        observations, infos = self._show()
        return observations, rewards, terminations, truncations, infos
