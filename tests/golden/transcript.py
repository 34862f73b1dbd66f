"""A golden case as lines to read. To see what moved, print it in two checkouts and compare:

PYTHONPATH=tests python -m golden.transcript 5ef39b6/clocktower/12
"""

import argparse
import hashlib
from itertools import groupby

import numpy as np

from golden import replay, store


def _hash(*arrays):
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()[:6]


def _runs(numbers):
    runs = [list(run) for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ",".join(f"{run[0][1]}-{run[-1][1]}" if run[1:] else f"{run[0][1]}" for run in runs)


def _changes(layout, before, after):
    """The entries that changed, by field and by place within it."""
    fields = []
    for name, where in layout.slices.items():
        new = after[where]
        places = np.flatnonzero(before[where] != new)
        if len(places):
            fields.append(f"{name}[{' '.join(f'{place}={new[place]:g}' for place in places)}]")
    return " ".join(fields) or "nothing new"


def _news(table, heard):
    """The events that are new since `heard`, which counts each history's, with their audiences."""
    new = {}
    for seat in heard:
        new[seat] = table.history(seat)[heard[seat] :]
        heard[seat] += len(new[seat])
    for event in new.pop(None):
        told = [seat for seat, events in new.items() if events[:1] == [event]]
        for seat in told:
            del new[seat][0]
        values = "".join(f" {key}={value}" for key, value in event.values.items())
        yield f"  to {_runs(told) or 'nobody'}: {event.kind}{values} | {event.text}".rstrip(" |")


def game_lines(case, compiled=True):
    table = replay.deal(case, compiled)
    game, seats = table.game, range(table.game.players)
    heard, seen = dict.fromkeys([None, *seats], 0), np.zeros((game.players, game.layout.size))
    yield f"{case['game']} {case['options']}, seed {case['seed']}"
    yield "A seat's observation is shown as its changes since that seat last decided."
    yield from _news(table, heard)
    for seat, observation, mask, action, paid in replay.decisions(table, case):
        yield f"seat {seat} sees {_changes(game.layout, seen[seat], observation)}"
        seen[seat] = observation
        name, legal = game.named_actions(seat)[action], _runs(mask.nonzero()[0])
        yield f"  plays {name} ({action} of {legal}), state {_hash(table.state())}"
        yield from _news(table, heard)
        if paid and any(paid):
            yield f"  pays {' '.join(f'{each:g}' for each in paid)}"
    for seat in seats:
        yield f"seat {seat} last sees {_changes(game.layout, seen[seat], table.observe(seat)[0])}"
    yield f"over: {table.over}, truncated: {table.truncated}"


def batch_lines(case, compiled=True):
    """A line for each game at each step. A `Table` deals the same game from its seed."""
    for at, (batch, step) in enumerate(replay.batch_steps(case, compiled)):
        for row, seed in enumerate(batch.seeds()):
            yield (
                f"step {at} game {row} seed {seed} seat {step.seat[row]} "
                f"mask {_hash(step.action_mask[row])} observation {_hash(step.observation[row])} "
                f"rewards {_hash(step.rewards[row])}"
            )


def main():
    parser = argparse.ArgumentParser(description="Print a golden case as this checkout plays it.")
    parser.add_argument("case", help="release/game/number, as a failed test names it")
    parser.add_argument("--batch", action="store_true", help="the case is a batch")
    parser.add_argument("--uncompiled", action="store_true")
    given = parser.parse_args()
    cases = store.read("batches" if given.batch else "games")
    if given.case not in cases:
        parser.error(f"there is no case {given.case}; they look like {next(iter(cases))}")
    lines = batch_lines if given.batch else game_lines
    print(*lines(cases[given.case], not given.uncompiled), sep="\n")


if __name__ == "__main__":
    main()
