"""A study's server, and the routes of a participant's page."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from sqlite3 import Row
from typing import Any

from fastapi import APIRouter, FastAPI, HTTPException, Request
from pydantic import BaseModel, StrictBool, StrictInt

from jinx_app.study.config import Study
from jinx_app.study.journey import Journey, Place
from jinx_app.study.progress import researcher_routes
from jinx_app.study.roster import Roster
from jinx_app.study.snapshot import WITHDREW
from jinx_app.study.tips import default_tips, tip_for
from jinx_app.web.database import Database
from jinx_app.web.guards import Limiter, bearer, is_token
from jinx_app.web.lobby import Lobby, new_token

JOINS_AT_ONCE, JOINS_A_SECOND = 200, 2
HOLD = 10.0  # seconds for which a request waits in the waiting room
_GLANCE = 0.25  # seconds between its looks at the queue


class Joining(BaseModel):
    consent: StrictBool
    id: str = ""


class Answers(BaseModel):
    answers: dict[str, Any]


class Attempt(BaseModel):
    attempt: StrictInt
    answers: list[str]


class Mark(BaseModel):
    seat: StrictInt
    person: StrictBool
    wanted: StrictInt


class Survey(BaseModel):
    played: StrictInt
    answers: dict[str, Any] = {}
    marks: list[Mark] = []


def open_study(study: Study) -> tuple[Lobby, list[APIRouter]]:
    """The study's lobby, with every opponent loaded, and the routes to serve beside it."""
    database, practice = Database(study.database), study.config.practice
    try:
        study = study.begun_in(database)
        lobby = Lobby(database, study.timing, study.agents)
        for arm in study.arms.values():
            lobby.prepare(arm.game, arm.opponents)
            if practice and arm.practice:
                lobby.prepare(arm.practice, [practice.opponent] if practice.opponent else [])
        study.claim(database)  # after the agents, so that a mistyped one is never stored
        database.erase_log()  # finishes a deletion that a reader or a crash held up
        roster = Roster(lobby, study)
        parts = lobby, study, roster, Journey(lobby, study, roster)
    except BaseException:
        database.close()
        raise
    return lobby, [_participant_routes(*parts), researcher_routes(*parts)]


def _terms(study: Study) -> dict[str, Any]:
    """What anyone may know before they consent."""
    config, room = study.config, study.config.waiting_room
    return {
        **config.model_dump(include={"title", "consent", "games_per_person", "bonus"}),
        "rules": study.game.how_to_play(),
        "patience": study.timing.patience,
        "wait": room.wait if config.people_per_table > 1 else None,
        "releases": room.then == "release",
    }


def _participant_routes(lobby: Lobby, study: Study, roster: Roster, journey: Journey) -> APIRouter:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        roster.vacate_seats()  # a table forgets who left it when the server stops
        yield

    router, terms = APIRouter(prefix="/api/study", lifespan=lifespan), _terms(study)
    # With no addresses to tell them apart, newcomers share their allowances.
    joins, strangers = Limiter(JOINS_A_SECOND, JOINS_AT_ONCE), Limiter(rate=200, burst=2000)
    members, learners = Limiter(rate=10, burst=60), Limiter(rate=40, burst=120)

    def known(request: Request) -> Row:
        person = roster.find(bearer(request))
        if person is None:
            strangers.spend(None)
            raise HTTPException(404, "this browser has not joined the study")
        return person

    def asking(request: Request) -> Row:
        person = known(request)
        members.spend(person["id"])
        roster.note_seen(person)
        return person

    @router.get("/about")
    async def about() -> dict[str, Any]:
        strangers.spend(None)
        return {**terms, "full": roster.full(), "token": roster.signed(new_token())}

    @router.post("/join")
    async def join(request: Request, joining: Joining) -> Place:
        token = bearer(request)
        if roster.find(token) is None:
            joins.spend(None)
            if not is_token(token, roster.signed(token.partition(".")[0])):
                raise HTTPException(403, "Please reload the page, and try again.")
            if not joining.consent:
                raise ValueError("taking part needs your consent")
            roster.add(token, joining.id)
        return journey.place(asking(request))

    @router.get("/place")
    async def place(request: Request) -> Place:
        return journey.place(asking(request))

    @router.post("/next")
    async def next_game(request: Request, hold: bool = False) -> Place:
        """In the waiting room, a page keeps its turn by asking again. With `hold` it is answered
        when the wait ends, or after `HOLD`."""
        person, until = asking(request), time.monotonic() + HOLD * hold
        journey.start(person)
        while journey.keep_waiting(person) and time.monotonic() < until and not lobby.stopping:
            await asyncio.sleep(_GLANCE)
            if await request.is_disconnected():
                journey.queues[person["condition"]].step_out(person["id"])
                break
        return journey.place(known(request))

    @router.get("/tip")
    async def tip(request: Request) -> dict[str, str | None]:
        """This one takes the token of a seat in a practice game."""
        found, practice = lobby.find(bearer(request)), study.config.practice
        learners.spend(found and found[0].id)
        if found is None or practice is None or found[0].purpose != "practice":
            raise HTTPException(404, "this is not a practice game")
        live, seat = found
        tips = default_tips(live.game.name) if practice.tips is None else practice.tips
        return {"tip": tip_for(tips, [move["name"] for move in live.show(seat)["legal"]])}

    @router.post("/quiz")
    async def quiz(request: Request, given: Attempt) -> Place:
        journey.answer_quiz(asking(request), given.attempt, given.answers)
        return journey.place(known(request))

    @router.post("/survey")
    async def survey(request: Request, given: Survey) -> Place:
        marks = [mark.model_dump() for mark in given.marks]
        journey.answer_survey(asking(request), given.played, given.answers, marks)
        return journey.place(known(request))

    @router.post("/answers")
    async def answers(request: Request, given: Answers) -> Place:
        journey.answer(asking(request), given.answers)
        return journey.place(known(request))

    @router.post("/stop")
    async def stop(request: Request) -> Place:
        journey.stop(asking(request), WITHDREW)
        return journey.place(known(request))

    return router
