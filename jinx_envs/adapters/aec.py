"""PettingZoo's turn-by-turn API."""

from typing import Any

from pettingzoo import AECEnv

from jinx_envs.adapters.hosting import MultiAgentHost
from jinx_envs.engine.game import Game
from jinx_envs.engine.table import IllegalActionError


class JinxAECEnv(MultiAgentHost, AECEnv):
    """One decision a step. Idle seats are skipped, and sealed choices come lowest seat first."""

    _paced = False
    _quiet: bool
    agent_selection: str

    def __init__(self, game: str | Game[Any], **options: Any) -> None:
        super().__init__(game, **options)
        # Copying a dict is several times quicker than building one.
        agents = self.possible_agents
        self._zeros = dict.fromkeys(agents, 0.0)
        self._nobody, self._everyone = dict.fromkeys(agents, False), dict.fromkeys(agents, True)
        self._direct = self._packer.usual and type(self).observe is MultiAgentHost.observe

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a game. `options={"presets": {kind: answers}}` fixes chance."""
        self._deal(seed, options)
        self.agents = self.possible_agents[:]
        self._cumulative_rewards = self._zeros.copy()
        self.terminations, self.truncations = self._nobody.copy(), self._nobody.copy()
        self.infos: dict[str, Any] = {agent: self._info(at) for agent, at in self._seats.items()}
        self._move_on(self.table.returns if self.table.over or any(self.table.returns) else None)

    def step(self, action: Any) -> None:
        table = self.table
        if not table.owed:
            self._leave(action)
            return
        agent = self.agent_selection
        seat = self._seats[agent]
        try:
            paid = table.play(seat, action)
        except IllegalActionError:
            paid = self._play(seat, action)
            self.infos[agent] = self._info(seat)
        self._cumulative_rewards[agent] = 0.0
        if paid is None and self._quiet:
            owed = table.owed
            self.agent_selection = self.possible_agents[(owed & -owed).bit_length() - 1]
        else:
            self._move_on(paid)

    def _move_on(self, paid: list[float] | None) -> None:
        table, agents = self.table, self.possible_agents
        rewards = self.rewards = self._zeros.copy()
        if paid is not None:
            totals = self._cumulative_rewards
            for agent, seat in self._seats.items():
                rewards[agent] = paid[seat]
                totals[agent] += paid[seat]
        if table.truncated:
            self.truncations = self._everyone.copy()
        elif table.over:
            self.terminations = self._everyone.copy()
        owed = table.owed
        self.agent_selection = agents[(owed & -owed).bit_length() - 1 if owed else 0]
        if self._packer.flat:
            self.infos = {agent: self._info(seat) for agent, seat in self._seats.items()}
        if self.render_mode == "human":
            self.render()
        # Whether a step that pays nobody has only the turn to change, as most have.
        self._quiet = paid is None and not self._packer.flat and self.render_mode != "human"

    def _leave(self, action: Any) -> None:
        if not self.agents:
            raise RuntimeError("no game is in progress: call reset()")
        if action is not None:
            raise ValueError(f"the game is over, so the only action is None, not {action!r}")
        agents = self.agents
        agent = agents.pop(0)
        del self.terminations[agent], self.truncations[agent]
        del self._cumulative_rewards[agent], self.infos[agent]
        if len(self.rewards) == len(self._zeros):
            self.rewards = self._zeros.copy()
        del self.rewards[agent]
        if agents:
            self.agent_selection = agents[0]

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self.agents:
            raise RuntimeError("no game is in progress: call reset()")
        agent = self.agent_selection
        if observe and self._direct:  # `observe`, less two calls that cost as much as it does
            seen: Any = self.table.glance(self._seats[agent])
        else:
            seen = self.observe(agent) if observe else None
        return (
            seen,
            self._cumulative_rewards[agent],
            self.terminations[agent],
            self.truncations[agent],
            self.infos[agent].copy(),
        )
