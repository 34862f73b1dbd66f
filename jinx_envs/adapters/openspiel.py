"""A game in OpenSpiel's API, played by a `Table`, with each call of `chance` as a chance node."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Self, cast

import numpy as np
import pyspiel
from open_spiel.python.policy import Policy as SpielPolicy

from jinx_envs.engine.game import Game
from jinx_envs.engine.options import check_whole
from jinx_envs.engine.runtime.policy import Policy, find_agent, has_memory
from jinx_envs.engine.runtime.stateful import is_stateful
from jinx_envs.engine.runtime.table import Table
from jinx_envs.engine.state import Floats, Mask
from jinx_envs.engine.worlds.result import Worlds
from jinx_envs.engine.worlds.sampling import worlds

CACHED_NODES = 1 << 16
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
_Type = pyspiel.GameType


def _paid(table: Table) -> Sequence[float]:
    return table.returns


class Terms(NamedTuple):
    """What OpenSpiel must be told about a game before play."""

    decisions: int
    """The most decisions in a game, and no fewer than its calls of `chance`."""
    outcomes: int
    """The most outcomes of one call of `chance`."""
    lowest: float
    highest: float
    total: float | None
    """What the returns always add up to, or None if that varies."""
    score: Callable[[Table], Sequence[float]] = _paid
    """The returns of a finished game."""


def spiel_type(
    name: str, game: Game[Any], parameters: Mapping[str, Any], total: float | None
) -> Any:
    """OpenSpiel's description of a game. `parameters` holds their defaults."""
    fewest, most = game.options.specs()["players"].bounds
    fixed = _Type.Utility.ZERO_SUM if total == 0 else _Type.Utility.CONSTANT_SUM
    return _Type(
        short_name=name,
        long_name=game.title,
        dynamics=_Type.Dynamics.SEQUENTIAL,
        chance_mode=_Type.ChanceMode.EXPLICIT_STOCHASTIC,
        information=_Type.Information.IMPERFECT_INFORMATION,
        utility=_Type.Utility.GENERAL_SUM if total is None else fixed,
        reward_model=_Type.RewardModel.TERMINAL,
        max_num_players=most,
        min_num_players=fewest,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=dict(parameters),
    )


class _Position(NamedTuple):
    """A table between steps, which is never played on, and each seat's memory of the game."""

    table: Table
    memories: tuple[str, ...]
    heard: tuple[int, ...]  # how many events each memory holds

    def listening_to(self, table: Table) -> "_Position":
        told = [table.history(seat) for seat in range(len(self.heard))]
        memories = tuple(
            memory
            + "".join(
                f"\n{event.kind}" + "".join(f" {k}={v}" for k, v in event.values.items())
                for event in events[heard:]
            )
            for memory, events, heard in zip(self.memories, told, self.heard, strict=True)
        )
        return _Position(table, memories, tuple(map(len, told)))


class _Node:
    """A step (the deal, or a decision) with the answers that chance has given to it so far.

    Rules cannot pause at a call of `chance`. So the step is tried on a copy with those answers
    preset, and the first call left unanswered makes this a chance node. Nodes never change.
    """

    def __init__(
        self,
        score: Callable[[Table], Sequence[float]],
        before: _Position,
        action: int | None,
        answers: tuple[tuple[int, int], ...] = (),
    ) -> None:
        self.score, self.before, self.action, self.answers = score, before, action, answers
        self.settled: _Position | None = None
        self.legal: Sequence[int] = ()
        self.returns: Sequence[float] = (0.0,) * len(before.heard)
        table = self._try()
        waiting = table.chances()[len(before.table.presets) + len(answers) :]
        if waiting:
            self.player, (self.kind, self.legal, _) = _CHANCE, waiting[0]
            if not isinstance(self.legal, range):
                raise ValueError(f"{table.game.name} calls `choose`, whose odds are not stated")
        elif table.over:
            # Most nodes are leaves, and few are observed, so a leaf does not keep its table.
            self.player, self.returns = _TERMINAL, tuple(score(table))
        else:
            self.player, self.settled = table.seat, self._acted().listening_to(table)
            self.legal = np.flatnonzero(table.observe(table.seat)[1]).tolist()

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def _try(self) -> Table:
        table = self.before.table.copy()
        if self.action is None:
            table.deal(0, self.answers)
        else:
            table.queue(self.answers, at=len(table.decisions))
            table.play(table.seat, self.action)
        return table

    def _acted(self) -> _Position:
        if self.action is None:
            return self.before
        table, memories = self.before.table, list(self.before.memories)
        memories[table.seat] += f"\n> {table.game.named_actions(table.seat)[self.action]}"
        return self.before._replace(memories=tuple(memories))

    def position(self) -> _Position:
        """Where play stands. At a chance node, the table has yet to take the step."""
        if self.player == _TERMINAL:
            return self._acted().listening_to(self._try())
        return self.settled or self._acted()


@lru_cache(maxsize=CACHED_NODES)
def _child(node: _Node, action: int) -> _Node:
    """Solvers walk the same tree again and again."""
    if action not in node.legal:
        raise ValueError(f"action {action} is not legal now; see legal_actions()")
    if node.settled:
        return _Node(node.score, node.settled, action)
    return _Node(node.score, node.before, node.action, (*node.answers, (node.kind, action)))


@lru_cache(maxsize=16)
def _worlds_of(node: _Node, seat: int) -> Worlds:
    """A search resamples one state many times."""
    table = node.position().table
    return worlds(table.game, table.view(seat))


class SpielGame(pyspiel.Game):
    """Subclass this with an `__init__(self, params)` for `pyspiel.register_game`."""

    def __init__(
        self, game_type: Any, rules: Game[Any], terms: Terms, params: Mapping[str, Any]
    ) -> None:
        info = pyspiel.GameInfo(
            num_distinct_actions=rules.actions,
            max_chance_outcomes=terms.outcomes,
            num_players=rules.players,
            min_utility=terms.lowest,
            max_utility=terms.highest,
            utility_sum=terms.total,
            max_game_length=terms.decisions,
        )
        super().__init__(game_type, info, dict(params))
        self.rules = rules
        undealt = _Position(Table(rules), rules.agents, (0,) * rules.players)
        self._root = _Node(terms.score, undealt, None)

    def new_initial_state(self) -> "SpielState":
        return SpielState(self, self._root)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        if isinstance(iig_obs_type, dict):  # given no type, OpenSpiel passes `params` first
            iig_obs_type, params = None, iig_obs_type
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        own = kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        if params or not own:
            raise ValueError("the only observer is one seat's whole view, without parameters")
        return _Observer(self.rules, kind.perfect_recall)


class SpielState(pyspiel.State):
    """Actions keep their numbers, so 0, which waits, is never legal for a seat."""

    def __init__(self, game: SpielGame, node: _Node) -> None:
        super().__init__(game)
        self._node = node

    def current_player(self) -> int:
        return self._node.player

    def is_terminal(self) -> bool:
        return self._node.player == _TERMINAL

    def returns(self) -> list[float]:
        return list(self._node.returns)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        if self._node.player != _CHANCE:
            raise ValueError("this is not a chance node")
        return [(answer, 1 / len(self._node.legal)) for answer in self._node.legal]

    def _legal_actions(self, player: int) -> list[int]:
        return list(self._node.legal)

    def _apply_action(self, action: int) -> None:
        self._node = _child(self._node, action)

    def _action_to_string(self, player: int, action: int) -> str:
        rules = self._node.before.table.game
        if player != _CHANCE:
            return rules.named_actions(player)[action]
        if self._node.player != _CHANCE:
            return f"chance {action}"
        kind = rules.chances[self._node.kind]
        return f"{kind} {rules.decode_answer(kind, action)}"

    def __str__(self) -> str:
        table = self._node.position().table
        return f"history: {self.history_str()}" + (
            "" if table.seed is None else f"\n{table.text(None)}"
        )

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "SpielState":
        """A state that looks the same to the player, drawn from its `worlds`, as ISMCTS needs."""
        if self._node.player == _CHANCE:
            raise ValueError("a chance node cannot be resampled; apply an outcome first")
        found = _worlds_of(self._node, player)
        row = int(np.searchsorted(np.cumsum(found.weights), sampler()))
        table, state = found.table(min(row, len(found) - 1)), self.get_game().new_initial_state()
        answers = deque(answer for _, _, answer in table.chances())
        actions = [
            deque(a for s, a in table.decisions if s == seat) for seat in range(found.game.players)
        ]
        while not state.is_terminal():
            waiting = answers if state.is_chance_node() else actions[state.current_player()]
            if not waiting:
                break
            state.apply_action(waiting.popleft())
        return cast(SpielState, state)

    def memory(self, seat: int) -> str:
        """The seat's name, then a line for each event it was told and each action it took."""
        return self._node.position().memories[seat]

    def observe(self, seat: int) -> tuple[Floats, Mask]:
        """The seat's observation and mask, as `Table.observe`. Zeros before the deal."""
        table = self._node.position().table
        if table.seed is None:
            rules = table.game
            return np.zeros(rules.layout.size, np.float32), np.zeros(rules.actions, np.int8)
        return table.observe(seat)


class _Observer:
    def __init__(self, rules: Game[Any], recall: bool) -> None:
        self._layout, self._recall = rules.layout, recall
        self.tensor = np.zeros(0 if recall else rules.layout.size, np.float32)
        self.dict = {} if recall else {"observation": self.tensor}

    def set_from(self, state: SpielState, player: int) -> None:
        if not self._recall:
            self.tensor[:] = state.observe(player)[0]

    def string_from(self, state: SpielState, player: int) -> str:
        if self._recall:
            return state.memory(player)
        fields = self._layout.split(state.observe(player)[0])
        return "\n".join(f"{name} {values.tolist()}" for name, values in fields.items())


class _Converted(SpielPolicy):
    def __init__(self, game: SpielGame, policy: Policy) -> None:
        super().__init__(game, list(range(game.num_players())))
        self._policy = policy
        self._known: dict[str, dict[int, float]] = {}

    def action_probabilities(self, state: SpielState, player_id: Any = None) -> dict[int, float]:
        seat = state.current_player()
        if seat < 0 or player_id not in (None, seat):
            raise ValueError("only the seat that is to act has action probabilities")
        memory = state.memory(seat)
        if memory not in self._known:
            self._known[memory] = self._ask(*state.observe(seat))
        return dict(self._known[memory])

    def _ask(self, observation: Floats, mask: Mask) -> dict[int, float]:
        legal = np.flatnonzero(mask)
        given = np.asarray(self._policy(observation[None], mask[None]), np.float64)
        if given.shape != (1, len(mask)):
            raise ValueError(f"the policy must return the shape (1, {len(mask)}): {given.shape}")
        weights = given[0, legal]
        if not ((weights >= 0).all() and 0 < weights.sum() < np.inf):
            raise ValueError(f"the policy's weights on the legal actions are unusable: {weights}")
        return dict(zip(legal.tolist(), (weights / weights.sum()).tolist(), strict=True))


def to_openspiel(game: SpielGame, agent: Any) -> Any:
    """A Jinx policy, or the name or path of one, as an OpenSpiel policy for every seat.

    The policy is asked once for each information state.
    """
    found: Any = find_agent(game.rules, agent)
    if has_memory(found):
        raise ValueError("an agent with memory cannot be converted; give a policy")
    if is_stateful(found):
        raise ValueError("a stateful policy cannot be converted; give one that keeps no state")
    return _Converted(game, found)


def _decisions(state: SpielState, seat: int) -> Iterator[SpielState]:
    if state.current_player() == seat:
        yield state
    for action in state.legal_actions():
        yield from _decisions(state.child(action), seat)


class _Tabular:
    def __init__(self, rows: Mapping[bytes, Any], player: str) -> None:
        self._rows, self._player = rows, player

    def __call__(self, observation: Floats, action_mask: Mask) -> Any:
        seen = np.asarray(observation, np.float32)
        keys = [each.tobytes() for each in seen.reshape(-1, seen.shape[-1])]
        if not all(key in self._rows for key in keys):
            raise ValueError(f"{self._player} never decides on this observation")
        return np.array([self._rows[key] for key in keys]).reshape(np.shape(action_mask))


def from_openspiel(game: SpielGame, policy: Any, seat: int) -> Policy:
    """One seat's part of an OpenSpiel policy as a Jinx policy. This walks the whole tree.

    A Jinx policy sees only its observation, so one that acts on older memories is refused.
    """
    seat = check_whole("seat", seat, 0, game.num_players() - 1)
    rows: dict[bytes, Any] = {}
    for state in _decisions(game.new_initial_state(), seat):
        row = np.zeros(game.rules.actions)
        for action, probability in policy.action_probabilities(state).items():
            row[action] = probability
        if np.abs(rows.setdefault(state.observe(seat)[0].tobytes(), row) - row).max() > 1e-9:
            raise ValueError("this policy acts on memories that the observation does not hold")

    return _Tabular(rows, f"seat {seat} of {game}")
