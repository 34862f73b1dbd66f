"""The networks' arithmetic, written once for NumPy and for torch.

The `seats` network reads the universal encoding. Each node starts as the sum of its words. In each
round the seats hear from the statements that name them, from the seats that they are paired with,
and from the table; then the table hears from them. An action aimed at a seat takes its logit from
that seat's row. No parameter belongs to one seat, or depends on how many there are.

The `advised` network reads an adviser's notes in the same way. It corrects the adviser's hunch into
a belief, takes that belief back in, and then corrects the adviser's choice.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from jinx_agents.advisers import adviser_of
from jinx_agents.networks.design import ADVISED, DENSE, SEATS, Design
from jinx_agents.networks.graph import GraphReader
from jinx_agents.networks.sparse import gated_sum, linked_sum
from jinx_envs import Game
from jinx_envs.engine import Field, Floats
from jinx_envs.engine.runtime.sampling import Indices

Parameters = Mapping[str, Any]
Shapes = dict[str, tuple[int, ...]]


NUMPY = SimpleNamespace(
    array=np.asarray,
    concatenate=np.concatenate,
    split=np.split,
    take=np.take,
    tanh=np.tanh,
    linked_sum=linked_sum,
    gated_sum=gated_sum,
)
"""All that the networks ask of an array library, beyond arithmetic and indexing."""


class Past(NamedTuple):
    """What a recurrent network knows of earlier decisions.

    The first rows each have one of `states`. More may follow, in stretches: `sequels` gives, for
    each row of a stretch, the row of the stretch before whose seat it is.
    """

    states: Floats
    last_actions: Indices
    sequels: Sequence[Indices] = ()


def _layer(name: str, inputs: int, outputs: int) -> Shapes:
    return {f"{name}.weight": (inputs, outputs), f"{name}.bias": (outputs,)}


def _apply(p: Parameters, name: str, values: Any) -> Any:
    return values @ p[f"{name}.weight"] + p[f"{name}.bias"]


class _Dense:
    def __init__(self, design: Design, game: Game[Any]) -> None:
        self._layers, self.shapes = (
            len(design.hidden),
            _layer("out", design.hidden[-1], game.actions + 1),
        )
        for number, sizes in enumerate(pairwise([game.layout.size, *design.hidden])):
            self.shapes |= _layer(f"hidden.{number}", *sizes)
        self.action_words, self.action_count = np.arange(game.actions), game.actions

    def read(self, xp: Any, p: Parameters, observations: Floats) -> tuple[Any, None]:
        values = xp.array(observations)
        for number in range(self._layers):
            values = xp.tanh(_apply(p, f"hidden.{number}", values))
        return values, None

    def answer(self, xp: Any, p: Parameters, table: Any, seats: None) -> Any:
        return _apply(p, "out", table)


class _Seats:
    def __init__(self, design: Design, game: Game[Any], fields: Sequence[Field] = ()) -> None:
        universal = type(game.universal)(game, game.players)  # absent seats need no rows
        self._encode = np.asarray if fields else universal.observe
        self._read = GraphReader(fields or universal.layout.fields, game.players)
        self._rounds, self._seats = len(design.hidden) - 1, game.players
        verbs, width = len(universal.seat_actions), design.seat_width
        self._sort_actions(universal.actions, universal.seat_actions, universal.places)
        table_words, seat_words, statement_words, pairs, mentions = self._read.words
        self.shapes: Shapes = {
            "table.words": (table_words, design.hidden[0]),
            "seat.words": (seat_words, width),
            "statement.words": (statement_words, width),
            "out.words": (self.action_count - verbs + 1, design.hidden[-1]),
            "out.bias": (self.action_count - verbs + 1,),
        }
        for number, (before, after) in enumerate(pairwise(design.hidden)):
            self.shapes |= {
                f"{number}.pair.gates": (2, pairs, width),
                f"{number}.mention.gates": (2, mentions, width),
                f"{number}.heard.weight": (width, width),
                f"{number}.seat.weight": (width, width),
                **_layer(f"{number}.told", before, width),
                **_layer(f"{number}.table", before + 2 * width, after),
            }
        if verbs:
            self.shapes |= {
                "aim.weight": (width, width),
                **_layer("told", design.hidden[-1], width),
            }
            self.shapes |= _layer("out.seat", width, verbs)

    def _sort_actions(self, actions: int, starts: list[int], places: Indices) -> None:
        """Number the actions that name no seat, and then the verbs of those that do."""
        verb, seat = np.full(actions, -1), np.zeros(actions, np.int64)
        for number, start in enumerate(starts):
            verb[start : start + self._seats], seat[start : start + self._seats] = (
                number,
                range(self._seats),
            )
        plain, count = verb < 0, int((verb < 0).sum())
        words = np.where(plain, np.cumsum(plain) - 1, count + verb)
        self.action_words, self.action_count = words[places], count + len(starts)
        plain, aimed = plain[places], (seat * len(starts) + verb)[places]
        self._plain = np.append(self.action_words[plain], count)  # the last word is the value's
        order = np.where(plain, np.cumsum(plain) - 1, len(self._plain) + aimed)
        self._order = np.append(order, len(self._plain) - 1)

    def read(self, xp: Any, p: Parameters, observations: Floats) -> tuple[Any, Any]:
        graph, count = self._read(self._encode(observations)), len(observations)
        nodes, shape = count * self._seats, (count, self._seats, p["seat.words"].shape[1])
        table = xp.tanh(xp.linked_sum(graph.table, p["table.words"], count))
        seats = xp.tanh(xp.linked_sum(graph.seats, p["seat.words"], nodes))
        words = xp.linked_sum(graph.statements, p["statement.words"], graph.statement_count)
        for number in range(self._rounds):
            mixed, heard = seats @ p[f"{number}.seat.weight"], []
            if len(graph.pairs.targets):
                ways = zip(
                    (graph.pairs, graph.pairs.reversed()), p[f"{number}.pair.gates"], strict=True
                )
                heard = [xp.gated_sum(links, seats, gates, nodes) for links, gates in ways]
            if graph.statement_count:
                there, back = p[f"{number}.mention.gates"]
                said = xp.tanh(words + xp.gated_sum(graph.mentions, seats, there, len(words)))
                heard.append(xp.gated_sum(graph.mentions.reversed(), said, back, nodes))
            if heard:
                mixed = mixed + sum(heard[1:], heard[0]) @ p[f"{number}.heard.weight"]
            rows = xp.tanh(mixed.reshape(shape) + _apply(p, f"{number}.told", table)[:, None])
            summed = xp.concatenate([table, rows[:, 0], rows.mean(1)], 1)
            table, seats = xp.tanh(_apply(p, f"{number}.table", summed)), rows.reshape(seats.shape)
        return table, seats

    def answer(self, xp: Any, p: Parameters, table: Any, seats: Any) -> Any:
        plain = xp.array(self._plain)
        outputs = table @ xp.take(p["out.words"], plain, 0).T + xp.take(p["out.bias"], plain, 0)
        if "aim.weight" not in p:
            return outputs
        count, (width, verbs) = len(table), p["out.seat.weight"].shape
        rows = (seats @ p["aim.weight"]).reshape(count, self._seats, width)
        rows = xp.tanh(rows + _apply(p, "told", table)[:, None]).reshape(seats.shape)
        aimed = _apply(p, "out.seat", rows).reshape(count, self._seats * verbs)
        return xp.take(xp.concatenate([outputs, aimed], 1), xp.array(self._order), 1)


class _Advised(_Seats):
    """After the logits come, for each seat and suspicion, its log-odds, and then what the value
    would gain were it true. So the value may use the truth, while nothing else can."""

    def __init__(self, design: Design, game: Game[Any]) -> None:
        adviser, width, last = adviser_of(game), design.seat_width, design.hidden[-1]
        self._layout, self._focus, asked = adviser.layout, adviser.focus, len(game.suspicions)
        super().__init__(design, game, adviser.layout.fields[:-2])
        self.shapes |= {
            **_layer("out.belief", width, 3 * asked),
            "belief.weight": (2 * asked, width),
            **_layer("focus", last + (1 + len(adviser.focus)) * width, last),
            **_layer("out.trust", last, 1),
        }

    def read(self, xp: Any, p: Parameters, observations: Floats) -> tuple[Any, Any]:
        table, seats = super().read(xp, p, observations)
        notes, shape = self._layout.split(observations), (len(table), self._seats, -1)
        hunch, rows = xp.array(notes["hunch"]), seats.reshape(shape)
        heads, asked = _apply(p, "out.belief", seats).reshape(shape), hunch.shape[2]
        odds = hunch * (1 + heads[..., :asked]) + heads[..., asked : 2 * asked]
        chances = 1 + xp.tanh(0.5 * odds)
        beliefs = xp.concatenate([chances, 2 * chances - 2 * chances.mean(1)[:, None]], 2)
        rows = rows + beliefs @ p["belief.weight"]
        marks = xp.array(np.stack([notes[name] for name in self._focus], 1))
        heard = [table, rows.mean(1), (marks @ rows).reshape(len(table), -1)]
        table = table + xp.tanh(_apply(p, "focus", xp.concatenate(heard, 1)))
        extras = [each.reshape(len(table), -1) for each in (odds, heads[..., 2 * asked :])]
        return table, (rows.reshape(seats.shape), xp.array(notes["prior"]), extras)

    def answer(self, xp: Any, p: Parameters, table: Any, seats: Any) -> Any:
        seats, prior, extras = seats
        outputs = super().answer(xp, p, table, seats)
        logits = outputs[:, :-1] + prior * (1 + _apply(p, "out.trust", table))
        return xp.concatenate([logits, *extras, outputs[:, -1:]], 1)


def belief_odds(outputs: Any, truths: int) -> Any:
    """Of the advised network's outputs, given how many truths a row has."""
    return outputs[:, -1 - 2 * truths : -1 - truths]


def values_given(outputs: Any, truths: Any) -> Any:
    return outputs[:, -1] + (outputs[:, -1 - truths.shape[1] : -1] * truths).sum(1)


_BODIES = {DENSE: _Dense, SEATS: _Seats, ADVISED: _Advised}


class Network:
    """A design fitted to one game. It holds no parameters: `shapes` says which it needs."""

    def __init__(self, design: Design, game: Game[Any]) -> None:
        self._body: Any = _BODIES[design.kind](design, game)
        self.shapes: Shapes = dict(self._body.shapes)
        self._last_words = np.append(self._body.action_words + 1, 0)  # an action of -1 reads the 0
        if memory := design.memory:
            width = design.hidden[-1]
            self.shapes |= {
                "memory.words": (self._body.action_count + 1, width),
                **_layer("memory.input", width, 3 * memory),
                **_layer("memory.loop", memory, 3 * memory),
                "out.memory.weight": (memory, width),
            }

    def __call__(
        self, xp: Any, p: Parameters, observations: Floats, past: Past | None = None
    ) -> tuple[Any, Any]:
        """For each row, a logit for each of the game's actions and then a value; and its state.

        `xp` has the functions of `NUMPY`. With no `past`, the memory is left out.
        """
        (table, seats), states = self._body.read(xp, p, observations), None
        if past is not None:
            states = self._remember(xp, p, table, past)
            table = table + states @ p["out.memory.weight"]
        return self._body.answer(xp, p, table, seats), states

    def _remember(self, xp: Any, p: Parameters, table: Any, past: Past) -> Any:
        """A GRU along each seat's decisions, which also takes in what the seat last played."""
        played = xp.take(p["memory.words"], xp.array(self._last_words[past.last_actions]), 0)
        starts = np.cumsum([len(past.states), *map(len, past.sequels)])[:-1].tolist()
        stretches = xp.split(_apply(p, "memory.input", table + played), starts)
        state, states, width = xp.array(past.states), [], past.states.shape[1]
        for rows, new in zip((None, *past.sequels), stretches, strict=True):
            state = state if rows is None else xp.take(state, xp.array(rows), 0)
            old = _apply(p, "memory.loop", state)
            gates = 0.5 + 0.5 * xp.tanh(0.5 * (new[:, width:] + old[:, width:]))  # the logistic
            fresh = xp.tanh(new[:, :width] + gates[:, :width] * old[:, :width])
            state = fresh + gates[:, width:] * (state - fresh)
            states.append(state)
        return xp.concatenate(states)
