"""PettingZoo's turn-by-turn API in words: a prompt in, a reply out."""

import string
from collections.abc import Mapping, Sequence
from typing import Any

from gymnasium import spaces
from pettingzoo import AECEnv

from jinx_envs.engine.game import Game
from jinx_envs.engine.language.dialogue import Dialogue, Message, check_retries
from jinx_envs.engine.options import check_choice, is_whole
from jinx_envs.engine.runtime.policy import choose, find_agent, seated, words_of
from jinx_envs.engine.runtime.records import Record
from jinx_envs.engine.runtime.sampling import Sampler, replacement
from jinx_envs.engine.runtime.table import Table

_SAMPLED = 40  # characters


class AnyText(spaces.Text):
    """Every `str`. Gymnasium's own space lists its characters, and names may be in any script."""

    def __init__(self) -> None:
        super().__init__(_SAMPLED, min_length=0, charset=string.ascii_letters + string.digits + " ")

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)


class _Prompt(str):
    dtype = AnyText().dtype  # PettingZoo's `api_test` asks every observation for one


class JinxTextEnv(AECEnv):
    """The agents are `seats`, by default all. `opponents` plays the rest: one agent, or one a seat.

    An observation is a prompt, and an action is a reply, read as a language agent's is. After an
    unusable reply the same agent is told why, `retries` times; then a random action is played.
    With `conversation`, a prompt holds only the news, and `messages` has all that came before.
    """

    agent_selection: str

    def __init__(
        self,
        game: str | Game[Any],
        *,
        seats: Sequence[int | str] | None = None,
        opponents: Any = "random",
        retries: int = 2,
        conversation: bool = False,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        super().__init__()
        check_choice("render_mode", render_mode, (None, "ansi"))
        self.table = Table(game, **options)
        self.game: Game[Any] = self.table.game
        self.render_mode, self._settings = render_mode, (check_retries(retries), conversation)
        self.metadata = {
            "name": f"jinx_{self.game.name}_text",
            "render_modes": ["ansi"],
            "is_parallelizable": False,
        }
        everyone = range(self.game.players)
        given = opponents if isinstance(opponents, Mapping) else None
        named = {self._seat(seat): agent for seat, agent in (given or {}).items()}
        if seats is None:
            seats = [seat for seat in everyone if seat not in named]
        if not isinstance(seats, Sequence) or isinstance(seats, str) or not seats:
            raise ValueError(f"seats must be a list of at least one seat, not {seats!r}")
        self._seats = {self.game.agents[s]: s for s in sorted(map(self._seat, seats))}
        others = [seat for seat in everyone if seat not in self._seats.values()]
        if given is None:
            named = dict.fromkeys(others, opponents)
        elif sorted(named) != others:
            raise ValueError(f"opponents must name an agent for just the seats {others}")
        self._opponents = {seat: find_agent(self.game, agent) for seat, agent in named.items()}
        self.possible_agents, self.agents = list(self._seats), list[str]()
        self.observation_spaces = {agent: AnyText() for agent in self._seats}
        self.action_spaces = {agent: AnyText() for agent in self._seats}

    def observation_space(self, agent: str) -> spaces.Space[str]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[str]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a game. `options={"presets": {kind: answers}}` fixes chance."""
        self.table.reset(seed, (options or {}).get("presets"))
        self._sampler = Sampler([self.table.seed])
        self._others = {s: seated(agent, self.game, s) for s, agent in self._opponents.items()}
        self._dialogues = {agent: Dialogue(self.game, *self._settings) for agent in self._seats}
        self.agents = self.possible_agents.copy()
        self._paid = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self._paid.copy()
        self.infos: dict[str, dict[str, Any]] = {
            agent: {"action": None, "problem": None, "replaced": 0} for agent in self.agents
        }
        self._move_on()

    def observe(self, agent: str) -> str:
        """The prompt. An agent that is not being asked gets the game so far, as it knows it."""
        self.table.started()
        seat = self._seat(agent)
        dialogue = self._dialogues.get(self.game.agents[seat])
        return _Prompt(dialogue.prompt if dialogue and dialogue.waiting else self.table.text(seat))

    def messages(self, agent: str) -> list[Message]:
        """The agent's latest prompt as chat messages, after the rest of its conversation."""
        self.table.started()
        return [dict(message) for message in self._dialogues[agent].messages]

    def step(self, action: Any) -> None:
        if not self.agents:
            raise RuntimeError("no game is in progress: call reset()")
        if self.table.over:
            self._was_dead_step(action)
            return
        if not isinstance(action, str):
            raise ValueError(f"an action must be a reply, as a str, not {action!r:.80}")
        agent, dialogue = self.agent_selection, self._dialogues[self.agent_selection]
        heard = dialogue.hear(action)
        about = {"action": heard.action, "problem": heard.problem, "replaced": dialogue.replaced}
        self.infos[agent], self._cumulative_rewards[agent] = about, 0.0
        if dialogue.waiting:
            self._clear_rewards()
        else:
            self._play(self._seats[agent], dialogue)
            self._move_on()

    def record(self) -> Record:
        return Record.of(self.table)

    def render(self) -> str | None:
        """A spectator's view, with every secret."""
        return self.table.text(None) if self.render_mode else None

    def close(self) -> None:
        pass

    def _seat(self, seat: Any) -> int:
        if isinstance(seat, str) and seat in self.game.agents:
            return self.game.agents.index(seat)
        if is_whole(seat) and 0 <= seat < self.game.players:
            return int(seat)
        raise ValueError(f"there is no seat {seat!r}; the seats are {', '.join(self.game.agents)}")

    def _play(self, seat: int, dialogue: Dialogue) -> None:
        table, action = self.table, dialogue.action
        if action is None:
            action = replacement(table.observe(seat)[1], table.seed or 0, seat, dialogue.replaced)
        table.play(seat, action, dialogue.words)

    def _move_on(self) -> None:
        """Play until one of the agents has a real choice."""
        table = self.table
        while not table.over:
            seat = table.seat
            if seat in self._others:
                action = choose(self._others[seat], table, seat, self._sampler)
                table.play(seat, action, words_of(self._others[seat], self.game))
                continue
            dialogue = self._dialogues[self.game.agents[seat]]
            dialogue.face(table.view(seat))
            if dialogue.waiting:
                break
            self._play(seat, dialogue)
        self.agent_selection = self.agents[0] if table.over else self.game.agents[table.seat]
        returns = {agent: table.returns[seat] for agent, seat in self._seats.items()}
        self.rewards = {agent: returns[agent] - self._paid[agent] for agent in self.agents}
        self._paid = returns
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self.agents, table.over and not table.truncated)
        self.truncations = dict.fromkeys(self.agents, table.truncated)
