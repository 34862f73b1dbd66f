"""The tables of a study's config file: its questions, and each optional part of a study."""

import re
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, field_validator, model_validator

from jinx_envs.engine.options import is_whole
from jinx_training.validation import Number, Section, within

MAX_ANSWER = 1000  # characters; twenty such answers fit in one request

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Money = Annotated[Number, within(0, 1000)]


class Question(Section):
    id: str
    text: Text
    kind: Literal["scale", "choice", "text"]
    required: bool = True
    choices: list[Text] = Field(default=[])
    points: int = Field(5, ge=2, le=11)
    ends: list[Text] = Field([], min_length=2, max_length=2)

    @field_validator("id")
    @classmethod
    def _can_head_a_column(cls, given: str) -> str:
        if not re.fullmatch("[A-Za-z][A-Za-z0-9_]{0,39}", given):
            raise ValueError("it must be a letter and then up to 39 letters, digits or underscores")
        return given

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        for key, kind in (("choices", "choice"), ("points", "scale"), ("ends", "scale")):
            if key in self.model_fields_set and self.kind != kind:
                raise ValueError(f"only a {kind} question has {key}")
        if self.kind == "choice" and not 2 <= len(set(self.choices)) == len(self.choices):
            raise ValueError("a choice question needs two or more choices, all different")
        return self

    def clean(self, answer: Any) -> int | str | None:
        """The answer to store: None if an optional question was left out."""
        if isinstance(answer, str):
            answer = answer.encode(errors="replace").decode().strip() or None
        if answer is None:
            if self.required:
                raise ValueError(f"please answer: {self.text}")
            return None
        if self.kind == "scale":
            fits, wanted = is_whole(answer) and 1 <= answer <= self.points, f"1 to {self.points}"
        elif self.kind == "choice":
            fits, wanted = answer in self.choices, "one of its choices"
        else:
            fits = isinstance(answer, str) and len(answer) <= MAX_ANSWER
            wanted = f"text of at most {MAX_ANSWER:,} characters"
        if not fits:
            raise ValueError(f"the answer to {self.id} must be {wanted}")
        return answer


def clean_answers(questions: Sequence[Question], given: dict[str, Any]) -> dict[str, Any]:
    answers = {each.id: each.clean(given.get(each.id)) for each in questions}
    for key in given.keys() - answers.keys():
        raise ValueError(f"there is no question {key!r:.60}")
    return answers


class WaitingRoom(Section):
    wait: Annotated[Number, within(0.05, 7200)] = 300.0
    then: Literal["bots", "release"] = "bots"
    code: Text | None = None

    @model_validator(mode="after")
    def _pays_whom_it_releases(self) -> Self:
        if self.then == "release" and self.code is None:
            raise ValueError("to release people it needs a code to give them")
        return self


class Tip(Section):
    text: Text
    when: Text | None = None


class Practice(Section):
    opponent: Text | None = None
    options: dict[str, Any] = Field(default={})
    tips: list[Tip] | None = Field(None, max_length=50)


class QuizQuestion(Section):
    text: Text
    choices: list[Text]
    answer: Text
    hint: str = ""

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        if not 2 <= len(set(self.choices)) == len(self.choices):
            raise ValueError("it needs two or more choices, all different")
        if self.answer not in self.choices:
            raise ValueError(f"the answer {self.answer!r:.80} is not among its choices")
        return self


class Quiz(Section):
    questions: list[QuizQuestion] = Field(min_length=1, max_length=20)
    attempts: int | None = Field(None, ge=1, le=100)
    code: Text | None = None

    def wrong(self, attempt: Sequence[str]) -> list[int]:
        pairs = enumerate(zip(self.questions, attempt, strict=True))
        return [number for number, (question, given) in pairs if given != question.answer]

    def passed(self, attempts: Sequence[Sequence[str]]) -> bool:
        return bool(attempts) and not self.wrong(attempts[-1])


class Condition(Section):
    name: Text
    instructions: str = ""
    opponents: list[Text] | None = Field(None, min_length=1)
    options: dict[str, Any] = Field(default={})


class Bonus(Section):
    per_win: Money = 0.0
    per_game: Money = 0.0
    most: Money | None = None
    currency: str = Field("£", max_length=5)

    @model_validator(mode="after")
    def _pays_something(self) -> Self:
        if not (self.per_win or self.per_game):
            raise ValueError("it needs per_win or per_game")
        return self

    def earned(self, shares: Iterable[float]) -> str:
        """The amount, to the penny, for games with these shares of the win."""
        total = sum(self.per_game + self.per_win * share for share in shares)
        if self.most is not None:
            total = min(total, self.most)
        return str(Decimal(f"{total:.6f}").quantize(Decimal("0.01"), ROUND_HALF_UP))
