"""Who is in a study: joining, stopping early, and being deleted."""

import hmac
import json
import secrets
import time
from contextlib import suppress
from sqlite3 import Row

from fastapi import HTTPException

from jinx_app.study.config import Study
from jinx_app.study.plan import condition_for, plan_for
from jinx_app.web.live_table import REMOVED
from jinx_app.web.lobby import Lobby, new_token

MAX_ID = 64
MAX_JOINED = 20_000  # with those who gave up their places
GUEST = "guest-"
_NOTE_EVERY = 20  # seconds between writing down that someone was seen

# A place is held by whoever finished, is at a table in play, or has lately been seen or played.
_HOLDERS = """
SELECT id, json_extract(plan, '$.slot') FROM participants AS person
WHERE finished IS NOT NULL OR stopped IS NULL AND (
    coalesce(seen, consented) > ?1 OR EXISTS (
        SELECT 1 FROM sittings JOIN tables ON tables.id = table_id
        WHERE sittings.participant = person.id AND started IS NOT NULL
        AND (tables.finished IS NULL OR tables.finished > ?1)))
"""
_VACATED = """
SELECT table_id, seat FROM tables JOIN seats ON seats.table_id = tables.id
LEFT JOIN sittings USING (table_id, seat)
LEFT JOIN participants AS person ON person.id = sittings.participant
WHERE purpose IS NOT NULL AND tables.finished IS NULL AND agent IS NULL
AND (person.id IS NULL OR stopped IS NOT NULL)
"""


def _external_id(given: str) -> str:
    given = given.strip()
    if not given or given.startswith("{{%"):  # Prolific's placeholder, left unfilled
        return f"{GUEST}{secrets.token_hex(6)}"
    if len(given) > MAX_ID or not given.isprintable():
        raise ValueError(f"a participant id has at most {MAX_ID} printable characters")
    return given


class Roster:
    def __init__(self, lobby: Lobby, study: Study) -> None:
        self._lobby, self._database, self._study = lobby, lobby.database, study
        self._seed = self._database.setting("study_seed", new_token())
        self._key = self._database.setting("study_key", new_token()).encode()

    def signed(self, stem: str) -> str:
        """A token that the server can later know as its own, without having stored it.

        The page holds its token before it joins, so a lost reply locks nobody out.
        """
        return f"{stem}.{hmac.new(self._key, stem.encode(), 'sha256').hexdigest()[:24]}"

    def find(self, token: str) -> Row | None:
        rows = self._database.rows("SELECT * FROM participants WHERE token = ?", token)
        return rows[0] if rows else None

    def note_seen(self, person: Row) -> None:
        if (now := time.time()) - (person["seen"] or person["consented"]) > _NOTE_EVERY:
            self._database.run("UPDATE participants SET seen = ? WHERE id = ?", now, person["id"])

    def holders(self) -> dict[int, int]:
        """The slot of each participant who holds a place."""
        lately = time.time() - self._study.config.abandon_after
        return {row[0]: row[1] for row in self._database.rows(_HOLDERS, lately)}

    def full(self) -> bool:
        joined = self._database.rows("SELECT count(*) FROM participants")[0][0]
        places = self._study.config.max_participants
        return bool(joined >= MAX_JOINED or (joined >= places and len(self.holders()) >= places))

    def add(self, token: str, given_id: str) -> None:
        config, external_id = self._study.config, _external_id(given_id)
        if self._database.rows("SELECT 1 FROM participants WHERE external_id = ?", external_id):
            raise HTTPException(
                409,
                "This id has already joined, in another browser. Go back to that one, "
                "or ask the researcher for your private link.",
            )
        if self.full():
            raise HTTPException(409, "This study is full.")
        taken = set(self.holders().values())
        slot = min(set(range(len(taken) + 1)) - taken)  # refilling a gap restores the balance
        arms = list(self._study.arms.values())
        number, within = condition_for(slot, len(arms), config.people_per_table, self._seed)
        arm, games = arms[number], []
        if config.people_per_table == config.agents_per_table == 1:
            seats, count = arm.game.players, config.games_per_person
            games = plan_for(within, arm.opponents, seats, count, self._seed)
        plan = json.dumps({"slot": slot, "games": [game._asdict() for game in games]})
        self._database.run(
            "INSERT INTO participants (external_id, token, plan, consented, condition) "
            "VALUES (?, ?, ?, ?, ?)",
            *(external_id, token, plan, time.time(), arm.name),
        )

    def sittings(self, person: int) -> list[Row]:
        """A person's games in order, each with their seat and its token."""
        return self._database.rows(
            "SELECT table_id, seat, survey, token, purpose, finished, teams FROM sittings "
            "JOIN seats USING (table_id, seat) JOIN tables ON id = table_id "
            "WHERE sittings.participant = ? ORDER BY id",
            person,
        )

    def stop(self, person: int, why: str) -> None:
        """End someone's part early. It frees their place, and their table plays on."""
        self._database.run(
            "UPDATE participants SET stopped = coalesce(stopped, ?) "
            "WHERE id = ? AND finished IS NULL",
            *(why, person),
        )
        self.vacate_seats()

    def vacate_seats(self) -> None:
        """Hand the seat of everyone who has stopped or been deleted to a stand-in."""
        for table_id, seat in self._database.rows(_VACATED):
            with suppress(ValueError):  # a table that cannot go on waits for nobody
                self._lobby.live_table(table_id).leave(seat)

    def delete(self, person: int) -> bool:
        """Remove a person. True if their bytes are gone from the files too.

        A game that others shared stays for them, with a seat that is nobody's, less its words.
        """
        database, sittings = self._database, self.sittings(person)
        gone, shared = [], []
        with database.transaction():
            database.run("DELETE FROM participants WHERE id = ?", person)
            for sitting in sittings:
                place = sitting["table_id"], sitting["seat"]
                if database.rows("SELECT 1 FROM sittings WHERE table_id = ?", place[0]):
                    query = "UPDATE seats SET token = ? WHERE table_id = ? AND seat = ?"
                    database.run(query, new_token(), *place)
                    spoken = "table_id = ? AND seat = ? AND words IS NOT NULL"
                    database.run(f"UPDATE decisions SET words = ? WHERE {spoken}", REMOVED, *place)
                    shared.append(place)
                else:
                    database.run("DELETE FROM tables WHERE id = ?", place[0])
                    gone.append(place[0])
        for table_id in gone:
            self._lobby.forget(table_id)
        for table_id, seat in shared:
            self._lobby.remove_words(table_id, seat)
        self.vacate_seats()
        database.run("VACUUM")  # a page that was once split can keep stale copies of rows
        return database.erase_log()
