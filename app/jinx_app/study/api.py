"""A participant's way from consent to code, and what the researcher can see and delete."""

import hmac
import json
import secrets
import time
from collections import defaultdict
from sqlite3 import Row
from typing import Any

from fastapi import APIRouter, HTTPException, Request
from pydantic import BaseModel, StrictBool

from jinx_app.study.config import MAX_ANSWER, Study
from jinx_app.study.plan import plan_for
from jinx_app.web.database import Database
from jinx_app.web.guards import Limiter, bearer, is_token
from jinx_app.web.host_api import host_only
from jinx_app.web.lobby import Lobby, Seat, new_token

MAX_ID = 64
JOINS_AT_ONCE, JOINS_A_SECOND = 200, 2


class Joining(BaseModel):
    consent: StrictBool
    id: str = ""


class Answers(BaseModel):
    answers: dict[str, Any]


def open_study(study: Study) -> tuple[Lobby, list[APIRouter]]:
    """The study's lobby, with every opponent loaded, and the routes to serve beside it."""
    database = Database(study.database)
    try:
        lobby = Lobby(database, study.timing, study.agents)
        lobby.prepare(study.game, study.config.opponents)
        study.claim(database)  # after the agents, so that a mistyped one is never stored
        database.erase_log()  # finishes a deletion that a reader or a crash held up
    except BaseException:
        database.close()
        raise
    return lobby, [_participant_routes(lobby, study), _researcher_routes(lobby, study)]


def _external_id(given: str) -> str:
    given = given.strip()
    if not given or given.startswith("{{%"):  # Prolific's placeholder, left unfilled
        return f"guest-{secrets.token_hex(6)}"
    if len(given) > MAX_ID or not given.isprintable():
        raise ValueError(f"a participant id has at most {MAX_ID} printable characters")
    return given


class _Participants:
    """No method awaits, so two requests of one person cannot interleave."""

    def __init__(self, lobby: Lobby, study: Study) -> None:
        self.lobby, self.database = lobby, lobby.database
        self.config, self.game = study.config, study.game
        self._seed = self.database.setting("study_seed", new_token())
        self._key = self.database.setting("study_key", new_token()).encode()

    def signed(self, stem: str) -> str:
        """A token that the server can later know as its own, without having stored it.

        The page holds its token before it joins, so a lost reply locks nobody out.
        """
        return f"{stem}.{hmac.new(self._key, stem.encode(), 'sha256').hexdigest()[:24]}"

    def find(self, token: str) -> Row | None:
        rows = self.database.rows("SELECT * FROM participants WHERE token = ?", token)
        return rows[0] if rows else None

    def add(self, token: str, external_id: str) -> None:
        config, database = self.config, self.database
        if database.rows("SELECT 1 FROM participants WHERE external_id = ?", external_id):
            raise HTTPException(
                409,
                "This id has already joined, in another browser. Go back to that one, "
                "or ask the researcher for your private link.",
            )
        query = "SELECT json_extract(plan, '$.slot') FROM participants"
        taken = {row[0] for row in database.rows(query)}
        if len(taken) >= config.max_participants:
            raise HTTPException(409, "This study is full.")
        slot = min(set(range(len(taken) + 1)) - taken)  # refilling a gap restores the balance
        games = plan_for(
            slot, config.opponents, self.game.players, config.games_per_person, self._seed
        )
        plan = json.dumps({"slot": slot, "games": [game._asdict() for game in games]})
        database.run(
            "INSERT INTO participants (external_id, token, plan, consented) VALUES (?, ?, ?, ?)",
            *(external_id, token, plan, time.time()),
        )

    def _tables(self, person: Row) -> tuple[int, str | None]:
        """How many games a person has finished, and their seat's token in any open one."""
        rows = self.database.rows(
            "SELECT finished, token FROM tables JOIN seats ON table_id = id "
            "WHERE participant = ? AND token IS NOT NULL",
            person["id"],
        )
        unfinished = [row["token"] for row in rows if row["finished"] is None]
        return len(rows) - len(unfinished), next(iter(unfinished), None)

    def place(self, person: Row) -> dict[str, Any]:
        """All that a participant is sent. The questions and the code wait for their turn."""
        config, (played, seat) = self.config, self._tables(person)
        known = {"id": person["external_id"], "played": played}
        if played < config.games_per_person:
            return {**known, "stage": "games", "seat": seat}
        if person["finished"] is None:
            questions = [question.model_dump() for question in config.questions]
            return {**known, "stage": "questions", "questions": questions, "longest": MAX_ANSWER}
        return {**known, "stage": "done", "code": config.completion_code, "debrief": config.debrief}

    def deal(self, person: Row) -> None:
        """Make the person's next table, unless one is open or none is left."""
        played, seat = self._tables(person)
        if seat is None and played < self.config.games_per_person:
            wanted = json.loads(person["plan"])["games"][played]
            seats = [
                Seat(f"Player {n + 1}", None if n == wanted["seat"] else wanted["opponent"])
                for n in range(self.game.players)
            ]
            with self.database.transaction():
                table = self.lobby.create(self.game, seats, person["id"])
                self.database.run("UPDATE tables SET purpose = 'study' WHERE id = ?", table)
                query = "INSERT INTO sittings (table_id, seat, participant) VALUES (?, ?, ?)"
                self.database.run(query, table, wanted["seat"], person["id"])

    def answer(self, person: Row, given: dict[str, Any]) -> None:
        """Store the answers. The first ones stand, so sending them twice changes nothing."""
        stage = self.place(person)["stage"]
        if stage == "games":
            raise HTTPException(409, "the questions come after the games")
        if stage == "questions":
            answers = {each.id: each.clean(given.get(each.id)) for each in self.config.questions}
            for key in given.keys() - answers.keys():
                raise ValueError(f"there is no question {key!r:.60}")
            self.database.run(
                "UPDATE participants SET answers = ?, finished = ? WHERE id = ?",
                *(json.dumps(answers, ensure_ascii=False), time.time(), person["id"]),
            )


def _participant_routes(lobby: Lobby, study: Study) -> APIRouter:
    router, people = APIRouter(prefix="/api/study"), _Participants(lobby, study)
    # With no addresses to tell them apart, newcomers share their allowances.
    joins, strangers = Limiter(JOINS_A_SECOND, JOINS_AT_ONCE), Limiter(rate=200, burst=2000)
    members = Limiter(rate=10, burst=60)

    def asking(request: Request) -> Row:
        person = people.find(bearer(request))
        if person is None:
            strangers.spend(None)
            raise HTTPException(404, "this browser has not joined the study")
        members.spend(person["id"])
        return person

    @router.get("/about")
    async def about() -> dict[str, Any]:
        strangers.spend(None)
        shown = study.config.model_dump(include={"title", "consent", "games_per_person"})
        rules = {"rules": study.game.how_to_play(), "patience": study.timing.patience}
        return {**shown, **rules, "token": people.signed(new_token())}

    @router.post("/join")
    async def join(request: Request, joining: Joining) -> dict[str, Any]:
        token = bearer(request)
        if people.find(token) is None:
            joins.spend(None)
            if not is_token(token, people.signed(token.partition(".")[0])):
                raise HTTPException(403, "Please reload the page, and try again.")
            if not joining.consent:
                raise ValueError("taking part needs your consent")
            people.add(token, _external_id(joining.id))
        return people.place(asking(request))

    @router.get("/place")
    async def place(request: Request) -> dict[str, Any]:
        return people.place(asking(request))

    @router.post("/next")
    async def next_game(request: Request) -> dict[str, Any]:
        person = asking(request)
        people.deal(person)
        return people.place(person)

    @router.post("/answers")
    async def answers(request: Request, given: Answers) -> dict[str, Any]:
        people.answer(asking(request), given.answers)
        return people.place(asking(request))

    return router


def _researcher_routes(lobby: Lobby, study: Study) -> APIRouter:
    router = APIRouter(prefix="/api/progress", dependencies=[host_only(lobby)])
    database = lobby.database

    @router.get("")
    async def progress() -> dict[str, Any]:
        games = defaultdict(list)
        for row in database.rows(
            "SELECT participant, finished, flag, max(agent) AS opponent "
            "FROM tables JOIN seats ON table_id = id GROUP BY id ORDER BY id"
        ):
            game = {key: row[key] for key in ("opponent", "finished", "flag")}
            games[row["participant"]].append(game)
        people = [
            {
                **{key: row[key] for key in ("id", "external_id", "token", "consented")},
                "finished": row["finished"],
                "answers": json.loads(row["answers"] or "{}"),
                "games": games[row["id"]],
            }
            for row in database.rows("SELECT * FROM participants ORDER BY id")
        ]
        facts = study.config.model_dump(include={"title", "games_per_person"})
        return {**facts, "participants": people}

    @router.delete("/{number}")
    async def delete(number: int) -> dict[str, bool]:
        query = "SELECT 1 FROM participants WHERE id = ?"
        if not 0 < number < 2**63 or not database.rows(query, number):
            raise HTTPException(404, "there is no such participant")
        tables = database.rows("SELECT id FROM tables WHERE participant = ?", number)
        database.run("DELETE FROM participants WHERE id = ?", number)
        for (table_id,) in tables:
            lobby.forget(table_id)
        database.run("VACUUM")  # a page that was once split can keep stale copies of rows
        return {"erased": database.erase_log()}

    return router
