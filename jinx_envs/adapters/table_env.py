"""What every env that plays a single table has in common."""

from collections.abc import Mapping, Sequence
from typing import Any

from gymnasium import spaces

from jinx_envs.adapters.layouts import Packer
from jinx_envs.engine.events import Event
from jinx_envs.engine.game import Game
from jinx_envs.engine.options import check_choice, check_whole, is_whole
from jinx_envs.engine.runtime.encodings import ORDINARY
from jinx_envs.engine.runtime.interrupts import whole_step
from jinx_envs.engine.runtime.records import Record
from jinx_envs.engine.runtime.sampling import replacement
from jinx_envs.engine.runtime.table import IllegalActionError, Table
from jinx_envs.engine.state import Floats

RENDER_MODES = ("human", "ansi", "svg", "rgb_array")
SPECTATOR = "spectator"
whole_table_step = whole_step(lambda env: env.table)


def is_strict(illegal: str) -> bool:
    check_choice("illegal", illegal, ("replace", "raise"))
    return illegal == "raise"


def gymnasium_seed(seed: Any) -> int | None:
    """A plain `int`, which Gymnasium insists on. Minari and others seed with up to 64 bits."""
    return None if seed is None else check_whole("seed", seed, 0, 2**64 - 1)


class TableEnv:
    """A table with names for its actions, a history, a record and pictures."""

    render_mode: str | None

    def _set_up(
        self,
        table: Table,
        layout: str,
        encoding: str,
        illegal: str,
        render_mode: str | None,
        view: str | int,
    ) -> None:
        check_choice("render_mode", render_mode, (None, *RENDER_MODES))
        self.table = table
        self.game: Game[Any] = table.game
        self.render_mode = render_mode
        self._packer = Packer(self.game, layout, encoding)
        self.encoding = self._packer.encoding
        self._strict = is_strict(illegal)
        self._seats = {agent: seat for seat, agent in enumerate(self.game.agents)}
        self._viewer = self._viewer_of(view)
        self._replaced = [0] * self.game.players

    def _observation_space(self) -> spaces.Space[Any]:
        return self._packer.space()

    def _mask(self, seat: int) -> Any:
        return self.encoding.mask(self.table.observe(seat)[1])

    def _seat(self, agent: str | int) -> int:
        if isinstance(agent, str) and agent in self._seats:
            return self._seats[agent]
        if is_whole(agent) and 0 <= int(agent) < self.game.players:
            return int(agent)
        raise ValueError(f"there is no agent {agent!r}; the agents are {', '.join(self._seats)}")

    def _viewer_of(self, view: str | int) -> int | None:
        return None if view == SPECTATOR else self._seat(view)

    def _deal(self, seed: int | None, options: Mapping[str, Any] | None) -> None:
        self.table.reset(seed, options.get("presets") if options else None)
        self._replaced = [0] * self.game.players

    def _stand_in(self, seat: int) -> int:
        mask = self.table.observe(seat)[1]
        return replacement(mask, self.table.seed or 0, seat, self._replaced[seat])

    def _play(self, seat: int, action: Any) -> list[float] | None:
        try:
            return self.table.play(seat, action)
        except IllegalActionError:
            if self._strict:
                raise
        paid = self.table.play(seat, self._stand_in(seat))
        self._replaced[seat] += 1
        return paid

    def _info(self, seat: int) -> dict[str, Any]:
        info: dict[str, Any] = {"illegal_actions": self._replaced[seat]}
        if self._packer.flat:
            info["action_mask"] = self._mask(seat)
        return info

    @property
    def max_cycles(self) -> int | None:
        """The game is truncated after this many steps of the Parallel API."""
        return self.table.max_cycles

    @max_cycles.setter
    def max_cycles(self, limit: int | None) -> None:
        self.table.max_cycles = limit

    def action_name(self, agent: str | int, action: int) -> str:
        """An action in words, such as "guess 42" or "jinx player_2"."""
        names = self.game.named_actions(self._seat(agent), self.table.names)
        if self._packer.translates and self.game.universal.own_actions(action) < 0:
            return self.game.universal.action_names[action]
        return names[self.table.check_action(self.encoding.own_actions(action))]

    def parse_action(self, agent: str | int, text: str) -> int:
        action = self.game.parse_action(self._seat(agent), text, self.table.names)
        return int(self.encoding.shown_actions(action))

    def history(self, agent: str | int) -> list[Event]:
        """Every event that the agent was told, oldest first."""
        return self.table.history(self._seat(agent))

    def record(self) -> Record:
        return Record.of(self.table)

    def state(self) -> Floats:
        """The true state, secrets included: for critics, never for a seat's policy."""
        return self.table.state()

    def render(self, mode: str | None = None, *, view: str | int | None = None) -> Any:
        """Show the game as an agent or the "spectator" sees it; by default, as the env was made."""
        mode = mode or self.render_mode
        check_choice("render mode", mode, (None, *RENDER_MODES))
        seat = self._viewer if view is None else self._viewer_of(view)
        if mode == "human":
            print(self.table.text(seat), end="\n\n")
        elif mode is not None:
            show = {"ansi": self.table.text, "svg": self.table.svg, "rgb_array": self.table.rgb}
            return show[mode](seat)
        return None

    def close(self) -> None:
        """Nothing is held open."""


class MultiAgentEnv(TableEnv):
    """The part that PettingZoo's two APIs share.

    `layout` is dict, flat, rllib or tianshou. `encoding` is ordinary or universal. `illegal` is
    replace or raise. `render_view` is an agent or "spectator". Other keywords are the game's
    options.
    """

    _paced: bool

    def __init__(
        self,
        game: str | Game[Any],
        *,
        layout: str = "dict",
        encoding: str = ORDINARY,
        illegal: str = "replace",
        render_mode: str | None = None,
        render_view: str | int = SPECTATOR,
        max_cycles: int | None = None,
        compiled: bool = True,
        names: Sequence[str] | None = None,
        **options: Any,
    ) -> None:
        table = Table(
            game,
            max_cycles=max_cycles,
            compiled=compiled,
            paced=self._paced,
            names=names,
            **options,
        )
        self._set_up(table, layout, encoding, illegal, render_mode, render_view)
        self.metadata = {
            "name": f"{self.game.name}_v{self.game.version}",
            "render_modes": list(RENDER_MODES),
            "render_fps": 2,
            "is_parallelizable": False,  # both APIs are native; there is nothing to convert
        }
        self.possible_agents = list(self.game.agents)
        self.agents: list[str] = []
        self.observation_spaces = {agent: self._observation_space() for agent in self._seats}
        self.action_spaces: dict[str, spaces.Discrete[Any]] = {
            agent: spaces.Discrete(self.encoding.actions) for agent in self._seats
        }
        whole = self.game.state_layout
        self.state_space = spaces.Box(whole.low, whole.high, dtype=whole.low.dtype.type)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observe(self, agent: str) -> Any:
        seat = self._seats.get(agent)
        observation, mask = self.table.observe(self._seat(agent) if seat is None else seat)
        return self._packer.pack(observation, mask)

    def action_masks(self, agent: str | None = None) -> Any:
        """An agent's mask; by default, that of the first seat that owes a decision."""
        seat = max(self.table.seat, 0) if agent is None else self._seat(agent)
        return self._mask(seat)
