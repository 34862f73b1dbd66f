"""Games as the database holds them."""

import json
from sqlite3 import Row

from jinx_app.web.database import Database
from jinx_envs import Table, make_game


def seats_of(database: Database, table_id: int) -> list[Row]:
    return database.rows("SELECT * FROM seats WHERE table_id = ? ORDER BY seat", table_id)


def decisions_of(database: Database, table_id: int) -> list[Row]:
    return database.rows("SELECT * FROM decisions WHERE table_id = ? ORDER BY number", table_id)


def rebuild(database: Database, row: Row) -> Table:
    """The paced table of a row of `tables`, just after its last decision, or at its end."""
    game = make_game(row["game"], **json.loads(row["options"]))
    if game.version != row["rules_version"]:
        raise ValueError(f"table {row['id']} was played on {game.name}-v{row['rules_version']}")
    table = Table(game, paced=True, names=[seat["name"] for seat in seats_of(database, row["id"])])
    table.reset(row["seed"])
    for decision in decisions_of(database, row["id"]):
        skip_idle_beats(table)
        table.play(decision["seat"], decision["action"])
    if row["finished"]:
        skip_idle_beats(table)
    return table


def skip_idle_beats(table: Table) -> None:
    while not (table.owed or table.over):
        table.idle()
