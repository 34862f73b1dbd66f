"""A participant's way from consent to code. No method awaits, so requests cannot interleave."""

import json
import time
from collections.abc import Sequence
from sqlite3 import Row
from typing import Any
from urllib.parse import quote

from fastapi import HTTPException

from jinx_app.study.config import Study
from jinx_app.study.dealer import Dealer
from jinx_app.study.roster import GUEST, Roster
from jinx_app.study.sections import MAX_ANSWER, Question, clean_answers
from jinx_app.study.snapshot import FAILED_QUIZ, RELEASED, own_game
from jinx_app.study.waiting_room import Queue
from jinx_app.web.lobby import Lobby
from jinx_app.web.stored import decisions_of, rebuild, win_shares
from jinx_benchmarks.turing import WANTED_POINTS

PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={code}"

Place = dict[str, Any]


def _form(questions: Sequence[Question]) -> Place:
    return {"questions": [each.model_dump() for each in questions], "longest": MAX_ANSWER}


class Journey:
    def __init__(self, lobby: Lobby, study: Study, roster: Roster) -> None:
        self._database, self._study, self._config = lobby.database, study, study.config
        self._roster, self._dealer = roster, Dealer(lobby, study)
        self.queues = {name: Queue(self._config.people_per_table) for name in study.arms}
        self._shares: dict[int, list[float]] = {}  # by table, which is slow to replay

    def place(self, person: Row) -> Place:
        """All that a participant is sent. The questions and the code wait for their turn."""
        sittings = self._roster.sittings(person["id"])
        games = [each for each in sittings if each["purpose"] == "study" and each["finished"]]
        arm = self._study.arms[person["condition"]]
        known = {
            "id": person["external_id"],
            "played": len(games),
            "instructions": arm.instructions,
        }
        stage = self._stage(person, sittings, games)
        if stage["stage"] in ("practice", "quiz", "games", "waiting"):
            game = arm.practice if stage["stage"] == "practice" and arm.practice else arm.game
            stage["rules"] = game.how_to_play()
        return known | stage

    def _stage(self, person: Row, sittings: list[Row], games: list[Row]) -> Place:
        config, attempts = self._config, json.loads(person["quiz"])
        seat = next((each["token"] for each in sittings if not each["finished"]), None)
        if person["finished"] or person["stopped"]:
            return self._farewell(person, games)
        if config.practice and not any(each["finished"] for each in sittings):
            return {"stage": "practice", "seat": seat}
        if config.quiz and not config.quiz.passed(attempts):
            return self._quiz(attempts)
        if games and not seat and self._owes_survey(games[-1]):
            return self._survey(person, games[-1])
        if len(games) >= config.games_per_person:
            return {"stage": "questions", **_form(config.questions)}
        waited = self.queues[person["condition"]].waited(person["id"], time.monotonic())
        if waited is None:
            return {"stage": "games", "seat": seat}
        # Not how many are waiting, which would say how many seats are people.
        return {"stage": "waiting", "seconds": max(config.waiting_room.wait - waited, 0)}

    def _quiz(self, attempts: list[list[str]]) -> Place:
        quiz = self._config.quiz
        assert quiz
        wrong = quiz.wrong(attempts[-1]) if attempts else []
        questions = [
            {"text": each.text, "choices": each.choices, "hint": each.hint if n in wrong else None}
            for n, each in enumerate(quiz.questions)
        ]
        left = quiz.attempts and quiz.attempts - len(attempts)
        return {"stage": "quiz", "questions": questions, "attempt": len(attempts), "left": left}

    def _makers(self, game: Row) -> list[str]:
        """Who made each decision of this person's seat."""
        decisions = decisions_of(self._database, game["table_id"])
        return [each["made_by"] for each in decisions if each["seat"] == game["seat"]]

    def _owes_survey(self, game: Row) -> bool:
        """Someone who missed a whole game is not asked about it."""
        asked = self._config.turing_test or self._config.game_questions
        return bool(asked) and game["survey"] is None and set(self._makers(game)) != {"stand-in"}

    def _survey(self, person: Row, game: Row) -> Place:
        names, teams = self._study.arms[person["condition"]].game.teams, json.loads(game["teams"])
        seats = [
            {"seat": seat, "name": f"Player {seat + 1}", "team": names[team] if names else None}
            for seat, team in enumerate(teams)
        ]
        return {
            "stage": "survey",
            "replay": game["token"],
            "you": seats.pop(game["seat"]),
            "others": seats if self._config.turing_test else [],
            "points": WANTED_POINTS,
            **_form(self._config.game_questions),
        }

    def _farewell(self, person: Row, games: list[Row]) -> Place:
        config, why = self._config, person["stopped"]
        code = {
            None: config.completion_code,
            RELEASED: config.waiting_room.code,
            FAILED_QUIZ: config.quiz and config.quiz.code,
        }.get(why)
        link = config.return_link
        if link is None:
            link = "" if person["external_id"].startswith(GUEST) else PROLIFIC_RETURN
        bonus = None
        if config.bonus and why in (None, RELEASED):
            own = [game for game in games if own_game(self._makers(game))]
            bonus = config.bonus.earned(self._share(game) for game in own)
        return {
            "stage": "stopped" if why else "done",
            "why": why,
            "code": code,
            "return_link": link.replace("{code}", quote(code, safe="")) if link and code else None,
            "bonus": bonus,
            "debrief": config.debrief if games else "",
        }

    def _share(self, game: Row) -> float:
        if (table_id := game["table_id"]) not in self._shares:
            (row,) = self._database.rows("SELECT * FROM tables WHERE id = ?", table_id)
            self._shares[table_id] = win_shares(rebuild(self._database, row))
        return self._shares[table_id][int(game["seat"])]

    def start(self, person: Row) -> None:
        """Make the person's next table or join the queue for one, if a game is what comes next."""
        place, arm = self.place(person), self._study.arms[person["condition"]]
        if place.get("seat") or place["stage"] not in ("practice", "games", "waiting"):
            return
        if place["stage"] == "practice":
            self._dealer.practice(arm, person["id"])
        elif json.loads(person["plan"])["games"]:
            self._dealer.planned(arm, person, place["played"])
        else:
            self.queues[arm.name].attend(person["id"], time.monotonic())

    def keep_waiting(self, person: Row) -> bool:
        """Make any table that is due. False once this person is no longer in the queue."""
        arm, room = self._study.arms[person["condition"]], self._config.waiting_room
        queue, now = self.queues[arm.name], time.monotonic()
        if queue.waited(person["id"], now) is None:
            return False
        late, first = queue.attend(person["id"], now) >= room.wait, queue.first(now)
        if len(first) == self._config.people_per_table or (late and room.then == "bots"):
            self._dealer.gathered(arm, first)
            for seated in first:
                queue.remove(seated)
            return person["id"] not in first
        if late:
            self.stop(person, RELEASED)
        return not late

    def stop(self, person: Row, why: str) -> None:
        self._roster.stop(person["id"], why)
        self.queues[person["condition"]].remove(person["id"])

    # In each of these the first answers stand, so sending them twice changes nothing.

    def answer_quiz(self, person: Row, attempt: int, given: list[str]) -> None:
        quiz, place = self._config.quiz, self.place(person)
        if not quiz or place["stage"] != "quiz" or place["attempt"] != attempt:
            return
        if len(given) != len(quiz.questions) or any(
            answer not in each.choices for answer, each in zip(given, quiz.questions, strict=True)
        ):
            raise ValueError("please choose an answer to each question")
        attempts = json.dumps([*json.loads(person["quiz"]), given], ensure_ascii=False)
        with self._database.transaction():
            query = "UPDATE participants SET quiz = ? WHERE id = ?"
            self._database.run(query, attempts, person["id"])
            if place["left"] == 1 and quiz.wrong(given):
                self.stop(person, FAILED_QUIZ)

    def answer_survey(
        self, person: Row, played: int, given: dict[str, Any], marks: list[dict[str, Any]]
    ) -> None:
        place = self.place(person)
        if place["stage"] != "survey" or place["played"] != played:
            return
        if [mark["seat"] for mark in marks] != [other["seat"] for other in place["others"]]:
            raise ValueError("please mark each of the other players once, in order")
        if not all(1 <= mark["wanted"] <= WANTED_POINTS for mark in marks):
            raise ValueError(f"each rating must be 1 to {WANTED_POINTS}")
        survey = {"answers": clean_answers(self._config.game_questions, given), "marks": marks}
        game = self._roster.sittings(person["id"])[-1]
        self._database.run(
            "UPDATE sittings SET survey = ? WHERE table_id = ? AND seat = ?",
            *(json.dumps(survey, ensure_ascii=False), game["table_id"], game["seat"]),
        )

    def answer(self, person: Row, given: dict[str, Any]) -> None:
        stage = self.place(person)["stage"]
        if stage not in ("questions", "done"):
            raise HTTPException(409, "the questions come after the games")
        if stage == "questions":
            answers = json.dumps(clean_answers(self._config.questions, given), ensure_ascii=False)
            query = "UPDATE participants SET answers = ?, finished = ? WHERE id = ?"
            self._database.run(query, answers, time.time(), person["id"])
