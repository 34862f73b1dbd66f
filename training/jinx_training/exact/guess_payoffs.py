"""The exact win chance of every entry in a sealed round, against rivals who share a strategy.

Given the secret, the winner depends only on the moves in order of closeness. `steal_table` holds
that dependence, and running sums over the distance from the secret give each order's chance.

A tie is broken as if each player drew a uniform `u` in 0..1 and stood at distance + u. Every chance
is then a polynomial in `u`, of degree 3 at most with four players, which two Gauss nodes average
exactly. More players would need more nodes and longer queues.
"""

from collections.abc import Callable
from functools import cache
from itertools import permutations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_envs.games.guess.steals import (
    MAX_CHAIN,
    NO_MOVE,
    NO_SEAT,
    forfeits,
    move_choices,
    read_move,
    settle,
)

Chances = NDArray[np.float64]

_NODES = (0.5 - 12**-0.5, 0.5 + 12**-0.5)
_BLOCK = 1 << 16  # numbers in a working array, to stay in the processor's cache


def moves_of(players: int, tiers: int) -> list[tuple[int, int]]:
    """Each choice of move as (move, steps to its target). With no tiers there is just no move."""
    choices = range(move_choices(tiers, players))
    return [read_move(choice, tiers, players) for choice in choices] or [(NO_MOVE, NO_SEAT)]


def forfeiting(players: int, tiers: int) -> NDArray[np.bool_]:
    """Whether each choice of move forfeits."""
    entries = np.array(moves_of(players, tiers))
    return np.array([forfeits(0, entry[:1], entry[1:]) for entry in entries])


@cache
def steal_table(players: int, tiers: int) -> Chances:
    """`table[place, closest's choice, next's choice, ...]`, when no guess is exact.

    It counts the seatings in which that place wins. Targets are relative, so seatings that differ
    by a turn of the table count once.
    """
    moves = moves_of(players, tiers)
    table = np.zeros((players, len(moves) ** players))
    # Plain Python runs the rules faster on lists than on arrays.
    scratch: Any = [[0] * max(players, MAX_CHAIN) for _ in range(5)]
    immune, move, target, holders, wins = scratch
    for others in permutations(range(1, players)):
        seats = (0, *others)
        rank: Any = [seats.index(seat) for seat in range(players)]
        for index, profile in enumerate(product(moves, repeat=players)):
            for seat, (made, steps) in zip(seats, profile, strict=True):
                move[seat] = made
                target[seat] = NO_SEAT if steps == NO_SEAT else (seat + steps) % players
            if length := settle(players, rank, immune, move, target, holders, wins):
                table[rank[holders[length - 1]], index] += 1
    table.flags.writeable = False
    return table.reshape(players, *[len(moves)] * players)


def win_chances(
    table: Chances,
    forfeit: NDArray[np.bool_],
    strategy: Chances,
    mirrored: bool = False,
    done: Callable[[int], object] | None = None,
) -> Chances:
    """The win chance of each (number, choice), when every rival draws its own from `strategy`.

    `mirrored` halves the work, for a strategy that reads the same from either end of the range.
    `done` is told how many more secrets have been worked through.
    """
    players, (numbers, choices) = len(table), strategy.shape
    views = [_seen_from(table, place) for place in range(players)]
    padded = np.pad(strategy.T, ((0, 0), (numbers, numbers)))
    totals = np.zeros_like(padded)
    last = (numbers + 1) // 2 if mirrored else numbers
    block = max(1, _BLOCK // (numbers * choices ** max(players - 2, 1)))
    for first in range(0, last, block):
        secrets = np.arange(first, min(first + block, last))
        reach = max(secrets[-1] + 1, numbers - first)
        centre, distance = numbers + secrets[:, None], np.arange(reach)
        mass = padded.take(centre - distance, axis=1) + padded.take(centre + distance, axis=1)
        # Any rival who is exact and stays in beats all who are not, so those cases add nothing.
        mass[:, :, 0] = strategy[secrets].T * forfeit[:, None]
        chances = _by_distance(views, mass)
        for row, secret in enumerate(secrets):
            share = 0.5 if mirrored and 2 * secret == numbers - 1 else 1.0
            at, found = numbers + secret, share * chances[:, row, 1:]
            totals[:, at + 1 : at + reach] += found
            totals[:, at - reach + 1 : at] += found[:, ::-1]
        if done:
            done(len(secrets))
    inexact = totals[:, numbers : 2 * numbers].T
    if mirrored:
        inexact = inexact + inexact[::-1]
    # An exact guess wins unless a rival with the same number stays in and is earlier.
    same = strategy @ ~forfeit
    earliest = sum((1 - u * same) ** (players - 1) for u in _NODES) / 2
    result: Chances = (inexact + np.outer(earliest, ~forfeit)) / numbers
    return result


def _seen_from(table: Chances, place: int) -> Chances:
    """One place's table by (own choice, closer rivals, farther rivals), each from the outside."""
    order = (place, *range(place), *range(len(table) - 1, place, -1))
    return np.ascontiguousarray(table[place].transpose(order))


def _by_distance(views: list[Chances], mass: Chances) -> Chances:
    """Win chances by (choice, secret, distance), from a rival's chances by the same."""
    rivals, backward = len(views) - 1, np.ascontiguousarray(mass[..., ::-1])
    closer, farther = _queues(mass, rivals - 1), _queues(backward, rivals - 1)
    total = _behind_all(views[-1], closer[-1], mass)
    total += _behind_all(views[0], farther[-1], backward)[..., ::-1]
    for place in range(1, rivals):
        for front, back in zip(closer[place], farther[rivals - place][::-1], strict=True):
            total += _contract(views[place], front, back[..., ::-1]) / 2
    return total


def _before(steps: Chances) -> Chances:
    return steps.cumsum(axis=-1) - steps


def _queues(mass: Chances, longest: int) -> list[list[Chances]]:
    """`queues[k][node]`: the chance that k given rivals stand in order before distance + node.

    Its first axis runs over their choices.
    """

    def joined(queue: Chances) -> Chances:
        return (queue[:, None] * mass).reshape(-1, *mass.shape[1:])

    queues = [[np.ones((1, *mass.shape[1:]))] * 2]
    one = _before(mass)
    if longest >= 1:
        queues.append([one + u * mass for u in _NODES])
    if longest >= 2:
        two = _before(joined(one + mass / 2))
        queues.append([two + joined(u * one + u * u / 2 * mass) for u in _NODES])
    return queues


def _behind_all(view: Chances, queue: list[Chances], mass: Chances) -> Chances:
    """The win chance from behind every rival. Summing last spares the longest queue's array."""
    early, late = (_contract(view, front, mass) / 2 for front in queue)
    return _before(early + late) + (1 - _NODES[0]) * early + (1 - _NODES[1]) * late


def _contract(view: Chances, first: Chances, second: Chances) -> Chances:
    """Sum a table over two groups of rivals' choices."""
    view = view.reshape(len(view), len(first), len(second))
    if len(first) > len(second):
        view, first, second = view.swapaxes(1, 2), second, first
    partial = view.reshape(-1, len(second)) @ second.reshape(len(second), -1)
    result: Chances = np.einsum("casd,asd->csd", partial.reshape(-1, *first.shape), first)
    return result
