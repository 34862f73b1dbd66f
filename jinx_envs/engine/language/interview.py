"""Asks a seat whom it suspects, on a side branch of its dialogue that is then thrown away."""

import json
import re
from contextlib import suppress
from typing import Any

from jinx_envs.engine.game import plain_words
from jinx_envs.engine.language.dialogue import Dialogue, Message, Reading, said
from jinx_envs.engine.language.replies import MAX_CHARACTERS, without_thinking
from jinx_envs.engine.view import View

_QUESTION = """\
Before your next move, a private question. Your answer is no move, nobody in the game hears it, \
and it changes nothing. For each other seat, give your honest chance, from 0 to 1, that right now \
it {asked}. You are scored by squared error. This once, give no action, and end your reply with \
JSON in this form:
{form}"""
_MOST_OBJECTS = 200  # more than any answer opens, and a bound on the work of reading one


class Interview:
    """While `waiting`, `hear` a reply to `prompt`. Then `chances` is None, or the answer."""

    def __init__(self, dialogue: Dialogue, view: View) -> None:
        self._dialogue, self._names = dialogue, view.names
        self._others = [name for seat, name in enumerate(view.names) if seat != view.seat]
        self._questions = dialogue.game.suspicions
        self.decision, self.attempt, self.waiting = dialogue.decision, 1, True
        self.chances: dict[str, list[float]] | None = None
        """By question and seat. The seat's own is 0."""
        self.messages: list[Message] = dialogue.aside(view, self._question())
        self._first = self.prompt

    @property
    def prompt(self) -> str:
        return self.messages[-1]["content"]

    @property
    def schema(self) -> dict[str, Any]:
        seats = _all_of({name: {"type": "number"} for name in self._others})
        return _all_of({"reasoning": {"type": "string"}, **dict.fromkeys(self._questions, seats)})

    def hear(self, reply: str, problem: str | None = None) -> Reading:
        """`problem` is a reason not to read the reply at all, such as that it was cut off."""
        if problem is None:
            try:
                self.chances = self._read(reply)
            except ValueError as error:
                problem = str(error)
        self.waiting = problem is not None and self.attempt <= self._dialogue.retries
        if self.waiting:
            again = f"Your last reply could not be used. {problem} Give the JSON, and no action."
            kept = [*self.messages, said(reply)] if self._dialogue.conversation else []
            content = again if kept else f"{self._first}\n\n{again}"
            self.messages = [*kept, {"role": "user", "content": content}]
            self.attempt += 1
        return Reading(None, "", problem, False)

    def _question(self) -> str:
        asked = ", and that it ".join(f'{says} ("{key}")' for key, says in self._questions.items())
        seats = ", ".join(f"{json.dumps(name, ensure_ascii=False)}: P" for name in self._others)
        form = ", ".join(f'"{key}": {{{seats}}}' for key in self._questions)
        return _QUESTION.format(asked=asked, form=f"{{{form}}}")

    def _read(self, reply: str) -> dict[str, list[float]]:
        answer, found = self._last_answer(without_thinking(reply)[-MAX_CHARACTERS:]), {}
        for question in self._questions:
            given = _entry(answer, question)
            if not isinstance(given, dict):
                raise ValueError(f'"{question}" needs a chance for each other seat.')
            found[question] = [
                _chance(_entry(given, name), question, name) if name in self._others else 0.0
                for name in self._names
            ]
        return found

    def _last_answer(self, text: str) -> dict[str, Any]:
        starts = [found.start() for found in re.finditer(r'\{\s*"', text)][-_MOST_OBJECTS:]
        for start in reversed(starts):
            with suppress(ValueError, RecursionError):
                answer: dict[str, Any] = json.JSONDecoder(strict=False).raw_decode(text, start)[0]
                if any(_entry(answer, question) is not None for question in self._questions):
                    return answer
        raise ValueError("It held no JSON in the form that was asked for.")


def _all_of(fields: dict[str, Any]) -> dict[str, Any]:
    required = {"required": list(fields), "additionalProperties": False}
    return {"type": "object", "properties": fields, **required}


def _entry(given: dict[str, Any], name: str) -> Any:
    """The value under a name, whatever its case and punctuation."""
    alike = (value for key, value in given.items() if plain_words(key) == plain_words(name))
    return given[name] if name in given else next(alike, None)


def _chance(value: Any, question: str, seat: str) -> float:
    if isinstance(value, str):
        with suppress(ValueError):
            value = float(value[:-1]) / 100 if value.endswith("%") else float(value)
    if isinstance(value, int | float) and 0 <= value <= 1:
        return float(value)
    raise ValueError(f'Under "{question}", {seat} needs a number from 0 to 1.')
