"""Games as the database holds them."""

import json
from sqlite3 import Row

import numpy as np

from jinx_app.web.database import Database
from jinx_envs import Table, make_game


def seats_of(database: Database, table_id: int) -> list[Row]:
    return database.rows("SELECT * FROM seats WHERE table_id = ? ORDER BY seat", table_id)


def decisions_of(database: Database, table_id: int) -> list[Row]:
    return database.rows("SELECT * FROM decisions WHERE table_id = ? ORDER BY number", table_id)


def rebuild(database: Database, row: Row) -> Table:
    """The paced table of a row of `tables`, as its seats last saw it.

    The decisions of an unfinished secret beat are left out, as they have not taken effect.
    """
    game = make_game(row["game"], **json.loads(row["options"]))
    if game.version != row["rules_version"]:
        raise ValueError(f"table {row['id']} was played on {game.name}-v{row['rules_version']}")
    table = Table(game, paced=True, names=[seat["name"] for seat in seats_of(database, row["id"])])
    table.reset(row["seed"])
    idled = 0
    for decision in decisions_of(database, row["id"])[: row["held_from"]]:
        idled += skip_idle_beats(table)
        table.play(decision["seat"], decision["action"], decision["words"])
    for _ in range(row["idled"] - idled):
        table.idle()
    if row["finished"]:
        skip_idle_beats(table)
    return table


def win_shares(table: Table) -> list[float]:
    shares = table.game.win_shares(np.array(table.returns), np.array(table.truncated))
    return [float(share) for share in shares]


def skip_idle_beats(table: Table) -> int:
    """Go on to the next decision, and return the number of beats that took."""
    beats = 0
    while not (table.owed or table.over):
        table.idle()
        beats += 1
    return beats
