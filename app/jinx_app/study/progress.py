"""What the researcher can see of a running study, and delete from it."""

import json
import time
from collections import defaultdict
from typing import Any

from fastapi import APIRouter, HTTPException

from jinx_app.study.config import Study
from jinx_app.study.journey import Journey
from jinx_app.study.roster import Roster
from jinx_app.study.snapshot import WITHDREW
from jinx_app.web.host_api import host_only
from jinx_app.web.lobby import Lobby

_GAMES = """
SELECT sittings.participant, finished, flag, purpose, sum(agent IS NULL) AS people,
    json_group_array(DISTINCT agent) AS agents
FROM sittings JOIN tables ON id = sittings.table_id JOIN seats ON seats.table_id = id
GROUP BY id, sittings.seat ORDER BY id
"""
_SHOWN = ("id", "external_id", "token", "consented", "finished", "condition", "stopped")


def researcher_routes(lobby: Lobby, study: Study, roster: Roster, journey: Journey) -> APIRouter:
    router = APIRouter(prefix="/api/progress", dependencies=[host_only(lobby)])
    database = lobby.database

    def named(number: int) -> Any:
        query = "SELECT * FROM participants WHERE id = ?"
        for row in database.rows(query, min(max(number, 0), 2**62)):
            return row
        raise HTTPException(404, "there is no such participant")

    @router.get("")
    async def progress() -> dict[str, Any]:
        games, holders, now = defaultdict(list), roster.holders(), time.monotonic()
        for row in database.rows(_GAMES):
            if row["purpose"] == "study":
                agents = sorted(filter(None, json.loads(row["agents"])))
                game = {key: row[key] for key in ("finished", "flag", "people")}
                games[row["participant"]].append({**game, "opponent": " + ".join(agents)})
        people = [
            {
                **{key: row[key] for key in _SHOWN},
                "holds_place": row["id"] in holders,
                "waiting": journey.queues[row["condition"]].waited(row["id"], now) is not None,
                "answers": json.loads(row["answers"] or "{}"),
                "games": games[row["id"]],
            }
            for row in database.rows("SELECT * FROM participants ORDER BY id")
        ]
        facts = study.config.model_dump(include={"title", "games_per_person", "max_participants"})
        wording = {each.id: each.text for each in study.config.questions}
        flagged = "SELECT count(*) FROM tables WHERE purpose = 'study' AND flag IS NOT NULL"
        state = {"flagged": database.rows(flagged)[0][0], "erasing": database.erasing}
        return {**facts, **state, "questions": wording, "participants": people}

    @router.post("/{number}/stop")
    async def stop(number: int) -> dict[str, Any]:
        journey.stop(named(number), WITHDREW)
        return {}

    @router.delete("/{number}")
    async def delete(number: int) -> dict[str, bool]:
        journey.queues[named(number)["condition"]].remove(number)
        return {"erased": roster.delete(number)}

    return router
