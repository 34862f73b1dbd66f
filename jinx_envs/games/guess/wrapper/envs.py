"""A base game behind a round of moves, in each of PettingZoo's APIs."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import numpy as np
from pettingzoo import AECEnv, ParallelEnv

from jinx_envs.engine.game import plain_words
from jinx_envs.engine.options import check_choice, check_whole
from jinx_envs.engine.runtime.interrupts import INTERRUPTED, whole_step
from jinx_envs.engine.runtime.sampling import replacement
from jinx_envs.engine.runtime.table import IllegalActionError, Table
from jinx_envs.games.guess.wrapper.moves import Moves, Outcome
from jinx_envs.games.guess.wrapper.seat import Seat, Sight

_STREAM = 0x4A494E58  # keeps the tie order apart from a base game that uses the same seed
_NO_GAME = "no game is in progress: call reset()"


def _checked(seed: Any) -> int | None:
    return None if seed is None else check_whole("seed", seed, 0, 2**64 - 1)


class _Progress:
    """How far the wrapper has come. Its base game may be anyone's, so it keeps its own count."""

    def __init__(self) -> None:
        self.moves, self.abandoned = 0, False

    def progress(self) -> int:
        return self.moves

    def abandon(self) -> None:
        self.abandoned = True


_whole_step = whole_step(lambda env: env._progress)


class _Jinxed:
    """The base game is dealt at reset, but nobody sees it until every move is in."""

    def __init__(self, env: Any, moves: Moves, illegal: str) -> None:
        check_choice("illegal", illegal, ("replace", "raise"))
        self.base, self._moves, self._strict = env, moves, illegal == "raise"
        self.possible_agents = list(moves.agents)
        self.agents: list[Any] = []
        self.outcome: Outcome | None = None
        """Set when a game ends. It is for the driver: no agent is shown another's move."""
        self._seats = {
            agent: Seat(env.observation_space(agent), env.action_space(agent), moves.choices)
            for agent in self.possible_agents
        }
        self.observation_spaces = {a: seat.observation_space for a, seat in self._seats.items()}
        self.action_spaces = {a: seat.action_space for a, seat in self._seats.items()}
        metadata = getattr(env, "metadata", {})
        name = f"{metadata.get('name', 'game')}_with_jinx"
        self.metadata = {**metadata, "name": name, "is_parallelizable": False}
        self.render_mode = getattr(env, "render_mode", None)
        self._rng, self._seeded, self._progress = np.random.default_rng(), False, _Progress()
        self._sights: dict[Any, Sight] = {}

    def _seat(self, agent: Any) -> Seat:
        if agent not in self._seats:
            known = ", ".join(map(str, self._seats))
            raise ValueError(f"there is no agent {agent!r}; the agents are {known}")
        return self._seats[agent]

    def observation_space(self, agent: Any) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: Any) -> Any:
        return self.action_spaces[agent]

    def render(self, mode: str | None = None, **how: Any) -> Any:
        """The base game. RLlib passes a mode, which only our own games take."""
        if (mode or how) and isinstance(getattr(self.base.unwrapped, "table", None), Table):
            return self.base.unwrapped.render(mode, **how)
        return self.base.render(**how)

    def close(self) -> None:
        self.base.close()

    def parse_action(self, agent: Any, text: str) -> int:
        """A move such as "jinx player_1", or an action that the base game can parse."""
        first_move = self._seat(agent).first_move
        moves = [plain_words(name) for name in self._moves.names(agent)]
        if plain_words(text) in moves:
            return first_move + moves.index(plain_words(text))
        if hasattr(self.base.unwrapped, "parse_action"):
            return self.base.unwrapped.parse_action(agent, text)
        raise ValueError(f"{text!r} is not a move; they are {', '.join(self._moves.names(agent))}")

    def action_name(self, agent: Any, action: int) -> str:
        seat = self._seat(agent)
        action = check_whole("an action", action, 0, seat.first_move + seat.moves - 1)
        if action >= seat.first_move:
            return self._moves.names(agent)[action - seat.first_move]
        if hasattr(self.base.unwrapped, "action_name"):
            return self.base.unwrapped.action_name(agent, action)
        return str(action + seat.start)

    def _begin(self, seed: int | None) -> None:
        if seed is not None:
            self._rng = np.random.default_rng([seed, _STREAM])
            self._seeded = True
        elif not self._seeded:  # so that copies differ
            self._rng = np.random.default_rng()
        self._progress.abandoned = False
        self._moves.reset(self._rng)
        self._key = int(self._rng.integers(2**62))
        self.agents, self.outcome, self._sights = self.possible_agents[:], None, {}
        self._returns = dict.fromkeys(self.agents, 0.0)
        self._replaced = dict.fromkeys(self.agents, 0)

    def _check_playing(self) -> None:
        if self._progress.abandoned or not self.agents:
            raise RuntimeError(INTERRUPTED if self._progress.abandoned else _NO_GAME)

    def _tally(self, rewards: Mapping[Any, Any]) -> None:
        self._progress.moves += 1
        for agent in self._returns:
            self._returns[agent] += np.asarray(rewards.get(agent, 0)).item()

    def _settle_if_over(self) -> dict[Any, float]:
        """What this step pays."""
        if self._moves.due or self.base.agents:
            return dict.fromkeys(self.possible_agents, 0.0)
        self.outcome = self._moves.settle(self.base, self._returns)
        return dict(self.outcome.rewards)

    def _sight(self, agent: Any) -> Sight | None:
        return None if self._moves.due else self._sights.get(agent)

    def observe(self, agent: Any) -> dict[str, Any]:
        move, playing = self._moves.chosen.get(agent), agent in self.base.agents
        return self._seat(agent).observe(move, self._sight(agent), playing)

    def also_tells(self, agent: Any) -> float | None:
        """What an agent learns beyond the base game, for the secrecy check: its payout."""
        return self.outcome.rewards[agent] if self.outcome else None

    def _info(self, agent: Any, base: Mapping[str, Any]) -> dict[str, Any]:
        # The base mask is left out: it does not fit the wider action space.
        shown = {} if self._moves.due else {k: v for k, v in base.items() if k != "action_mask"}
        return {"illegal_actions": self._replaced[agent], "base": deepcopy(shown)}

    def _read(self, agent: Any, action: Any) -> tuple[Any, bool]:
        """The move or base action to play, and whether it replaces a masked one."""
        seat, moving = self._seat(agent), self._moves.due
        if not seat.discrete:
            if not isinstance(action, tuple | list) or len(action) != 2:
                raise ValueError(f"an action must be (move, base action), not {action!r:.80}")
            move = check_whole("a move", action[0], 0, seat.moves - 1)
            return move if moving else action[1], False
        if isinstance(action, np.ndarray) and not action.shape:
            action = action.item()
        action = check_whole("an action", action, 0, seat.first_move + seat.moves - 1)
        mask = seat.mask(moving, self._sight(agent) if agent in self.base.agents else None)
        masked = not mask[action]
        if masked and self._strict:
            raise IllegalActionError(f"{agent} cannot play {self.action_name(agent, action)!r} now")
        if masked:
            place = self.possible_agents.index(agent)
            action = replacement(mask, self._key, place, self._replaced[agent])
        if moving:
            return action - seat.first_move, masked
        # An agent with an empty base mask waits, which the base game hears as its first action.
        return seat.start + (action if action < seat.first_move else 0), masked


class JinxedAECEnv(_Jinxed, AECEnv):
    @_whole_step
    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        seed = _checked(seed)
        self.base.reset(seed=seed, options=options)
        self._begin(seed)
        self._tally(self.base.rewards)
        self._move_on()

    def _sight(self, agent: Any) -> Sight | None:
        if not self._moves.due and agent in self.base.agents:
            return self.base.observe(agent), self.base.infos[agent]
        return super()._sight(agent)

    def _move_on(self) -> None:
        base, due = self.base, self._moves.due
        # Whoever is out of the base game leaves it, but stays here for the payout.
        while not due and base.agents:
            agent = base.agent_selection
            if not (base.terminations[agent] or base.truncations[agent]):
                break
            self._sights[agent] = deepcopy((base.observe(agent), base.infos[agent]))
            base.step(None)
            self._tally(base.rewards)
        self.rewards = self._settle_if_over()
        self._cumulative_rewards = dict(self.rewards)  # only the last step pays
        self.terminations = dict.fromkeys(self.agents, self.outcome is not None)
        self.truncations = dict.fromkeys(self.agents, False)
        infos = {agent: info for agent, (_, info) in self._sights.items()} | base.infos
        self.infos = {agent: self._info(agent, infos.get(agent, {})) for agent in self.agents}
        if due or self.outcome:
            self.agent_selection = self.agents[len(self._moves.chosen) if due else 0]
        else:
            self.agent_selection = base.agent_selection

    def last(self, observe: bool = True) -> Any:
        self._check_playing()
        return super().last(observe)

    @_whole_step
    def step(self, action: Any) -> None:
        self._check_playing()
        if self.outcome:
            self._was_dead_step(action)
            return
        agent = self.agent_selection
        action, masked = self._read(agent, action)
        if self._moves.due:
            self._moves.chosen[agent] = action
        else:
            self.base.step(action)
            self._tally(self.base.rewards)
        self._replaced[agent] += masked
        self._move_on()


class JinxedParallelEnv(_Jinxed, ParallelEnv):
    @_whole_step
    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[Any, Any], dict[Any, Any]]:
        seed = _checked(seed)
        observations, infos = self.base.reset(seed=seed, options=options)
        self._begin(seed)
        self._note(observations, infos)
        return self._show()

    def _note(self, observations: Mapping[Any, Any], infos: Mapping[Any, Any]) -> None:
        self._sights |= {
            agent: (seen, infos.get(agent, {})) for agent, seen in observations.items()
        }

    def _show(self) -> tuple[dict[Any, Any], dict[Any, Any]]:
        agents = self.possible_agents
        infos = {a: self._info(a, self._sights.get(a, (None, {}))[1]) for a in agents}
        return {agent: self.observe(agent) for agent in agents}, infos

    @_whole_step
    def step(self, actions: Mapping[Any, Any]) -> tuple[dict[Any, Any], ...]:
        self._check_playing()
        if not isinstance(actions, Mapping):
            raise ValueError(f"actions must be a dict from agents to actions, not {actions!r:.80}")
        read = {agent: self._read(agent, action) for agent, action in actions.items()}
        if self._moves.due:
            for agent in self.agents:
                if agent not in read:
                    raise ValueError(f"{agent} owes a move, but has no action")
            self._moves.chosen = {agent: move for agent, (move, _) in read.items()}
        else:
            playing = {agent: read[agent][0] for agent in self.base.agents if agent in read}
            observations, paid, _, _, infos = self.base.step(playing)
            self._note(observations, infos)
            self._tally(paid)
        for agent, (_, masked) in read.items():
            self._replaced[agent] += masked
        rewards = self._settle_if_over()
        terminations = dict.fromkeys(self.agents, self.outcome is not None)
        truncations = dict.fromkeys(self.agents, False)
        if self.outcome:
            self.agents = []
        observations, infos = self._show()
        return observations, rewards, terminations, truncations, infos
