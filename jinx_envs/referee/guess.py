"""A round of the number game among people."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from jinx_envs.engine.files import PathLike
from jinx_envs.engine.options import check_choice, check_seed, check_whole
from jinx_envs.games.guess.options import GuessOptions
from jinx_envs.games.guess.steals import (
    MAX_CHAIN,
    MOVES,
    WINS,
    forfeits,
    settle_guesses,
    shield_tier,
)
from jinx_envs.games.guess.text import steal_sentence, win_name
from jinx_envs.referee.cells import is_blank, listed, player_key, quoted, read_player, read_whole
from jinx_envs.referee.headers import PLAYER, Column
from jinx_envs.referee.moves import NOTHING, SEVERAL, Move, both, read_move
from jinx_envs.referee.rows import Faults, Row, number_rows
from jinx_envs.referee.tables import read_table

ORDERS = ("rows", "unknown")


@dataclass(frozen=True)
class GuessResult:
    winner: str | None
    win: str | None  # "normal", "jinx", "meta_jinx", ...
    holders: list[str]  # of the win, in turn
    forfeits: list[str]
    story: list[str]


@dataclass
class _Entry:
    name: str
    key: str
    row: int
    number: int | None = None
    move: Move = NOTHING
    typed: list[object] = field(default_factory=list)  # the move cell of each of its rows


def _read(rows: Sequence[Row], options: GuessOptions) -> list[_Entry]:
    faults = Faults()
    entries: list[_Entry] = []
    players: dict[str, int] = {}
    for row, (player, number, _) in rows:
        try:
            name, key = read_player(player)
            if players.setdefault(key, len(entries)) == len(entries):
                entries.append(_Entry(name, key, row))
            entry = entries[players[key]]
            guess = read_whole("number", number, options.low, options.high)
            if entry.number is None:
                entry.number, entry.row = guess, row
            elif entry.number != guess:
                raise ValueError(
                    f"{name} has two different numbers, {guess} here and {entry.number} in row "
                    f"{entry.row}; delete one, or rename one if they are two people"
                )
        except ValueError as error:
            faults.add(row, error)
    for row, (player, _, move) in rows:  # a target may enter after its attacker
        if (mover := players.get(player_key(player))) is not None:
            entry = entries[mover]
            entry.typed.append(move)
            try:
                entry.move = both(entry.move, read_move(move, mover, players, options.tiers))
            except ValueError as error:
                faults.add(row, error)
    faults.refuse()
    return entries


def _toss(entries: Sequence[_Entry], secret: int, seed: int) -> list[int]:
    """A place for each entry that ignores the rows' order and differs from round to round."""
    salt = f"{seed} {secret} {sum(entry.number or 0 for entry in entries)} "
    coins = [hashlib.sha256((salt + entry.key).encode()).digest() for entry in entries]
    places = {coin: place for place, coin in enumerate(sorted(coins))}
    return [places[coin] for coin in coins]


def _forfeit_sentence(entry: _Entry) -> str:
    if entry.move != SEVERAL:
        return f"{entry.name} forfeits by targeting themselves."
    typed = listed([quoted(cell) for cell in entry.typed if not is_blank(cell)])
    return f"{entry.name} forfeits by making two moves or naming two targets: {typed}."


def _chain_story(
    entries: Mapping[int, _Entry], chain: Sequence[tuple[int, int]], secret: int, tie: str
) -> list[str]:
    """Why each holder held the win. `entries` are those that did not forfeit."""

    def off(entry: _Entry) -> int:
        return abs((entry.number or 0) - secret)

    story: list[str] = []
    for step, (player, tier) in enumerate(chain):
        holder = entries[player]
        rivals = [entry for entry in entries.values() if entry is not holder]
        if step:
            story.append(steal_sentence(holder.name, entries[chain[step - 1][0]].name, tier))
            rivals = [entry for entry in rivals if entry.move == holder.move]
            if farther := [entry.name for entry in rivals if off(entry) > off(holder)]:
                story.append(f"{listed(farther)} made the same move from farther away.")
        else:
            how = f"{off(holder)} away" if off(holder) else "exactly right"
            story.append(
                f"{holder.name} is closest with {holder.number} ({how}) and holds a Normal Win."
            )
        if tied := [entry.name for entry in rivals if off(entry) == off(holder)]:
            story.append(f"{holder.name} is level with {listed(tied)}, and {tie}.")
    player, tier = chain[-1]
    winner = entries[player]
    if not off(winner):
        story.append("An exact guess cannot be stolen from.")
    else:
        shield = winner.move[0] if shield_tier(winner.move[0]) else None
        guard = f"{winner.name}'s {MOVES[shield].title()}" if shield else f"a {win_name(tier)}"
        for move, name in enumerate(MOVES):
            if failed := [e.name for e in entries.values() if e.move == (move, player)]:
                story.append(f"The {name.title()} by {listed(failed)} does nothing to {guard}.")
    return [*story, f"{winner.name} wins with a {win_name(tier)}."]


def _settle(
    secret: int, rows: Sequence[Row], options: GuessOptions, order: str, seed: int, notes: list[str]
) -> GuessResult:
    secret = check_whole("secret", secret, options.low, options.high)
    check_choice("order", order, ORDERS)
    seed = check_seed(seed)
    entries = _read(rows, options)
    count = len(entries)
    places = _toss(entries, secret, seed) if order == "unknown" else range(count)
    table = [(e.number, place, *e.move) for e, place in zip(entries, places, strict=True)]
    number, turn, move, target = np.array(table, np.int64).reshape(count, 4).T
    rank, exact = np.zeros((2, count), np.int64)
    holders, wins = np.zeros((2, MAX_CHAIN), np.int64)
    held = settle_guesses(count, secret, number, turn, move, target, rank, exact, holders, wins)
    chain = [(int(holders[step]), int(wins[step])) for step in range(held)]

    standing = {p: entry for p, entry in enumerate(entries) if not forfeits(p, move, target)}
    out = [entry for p, entry in enumerate(entries) if p not in standing]
    story = [*notes, f"The secret is {secret}."]
    tie = "entered earlier"
    if order == "unknown":
        story.append(f"The order of entry is unknown, so a coin (seed {seed}) settles ties.")
        tie = "wins the coin toss"
    for entry in standing.values():
        if len(entry.typed) > 1:
            story.append(f"{entry.name} has {len(entry.typed):,} rows, which count as one entry.")
    story += map(_forfeit_sentence, out)
    gone = [entry.name for entry in out]
    if not chain:
        return GuessResult(None, None, [], gone, [*story, "Nobody is left, so nobody wins."])
    story += _chain_story(standing, chain, secret, tie)
    names = [entries[player].name for player, _ in chain]
    return GuessResult(names[-1], WINS[chain[-1][1]], names, gone, story)


def guess_round(
    secret: int,
    entries: Iterable[Sequence[object]],
    *,
    low: int = GuessOptions.low,
    high: int = GuessOptions.high,
    tiers: int = GuessOptions.tiers,
    order: str = "rows",
    seed: int = 0,
) -> GuessResult:
    """Settle `(player, number, move)` entries, given in the order of submission.

    With `order="unknown"` a seeded coin settles ties. Faulty entries raise `ValueError`.
    """
    options = GuessOptions(low=low, high=high, tiers=tiers)
    rows = number_rows(entries, ("player", "number", "move"))
    return _settle(secret, rows, options, order, seed, [])


def guess_file(
    secret: int,
    path: PathLike,
    *,
    low: int = GuessOptions.low,
    high: int = GuessOptions.high,
    tiers: int = GuessOptions.tiers,
    order: str = "rows",
    seed: int = 0,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> GuessResult:
    """`guess_round` for a CSV, TSV or xlsx file. `columns` maps a column to its heading."""
    options = GuessOptions(low=low, high=high, tiers=tiers)
    wanted = (
        PLAYER,
        Column("number", ("guess",)),
        Column("move", ("moves", "action"), required=options.tiers > 0),
        Column("target", required=False),
    )
    table, notes = read_table(path, wanted, columns, sheet, encoding)
    players = {player_key(cells[0]) for _, cells in table}
    rows: list[Row] = []
    for row, (player, number, move, target) in table:
        aimed = not is_blank(target) or (target and player_key(target) in players)  # such as Na
        rows.append((row, (player, number, f"{move} @{target}" if aimed else move)))
    return _settle(secret, rows, options, order, seed, notes)
