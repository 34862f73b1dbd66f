"""Seats a function from text to text."""

from collections.abc import Callable
from typing import Any

import numpy as np

from jinx_agents.language.choices import legal_choices
from jinx_agents.language.prompts import prompt_again, prompt_for
from jinx_agents.language.replies import read_reply
from jinx_agents.language.transcripts import Transcript, prepare_folder
from jinx_envs import Game
from jinx_envs.engine import Floats, View
from jinx_envs.engine.files import PathLike
from jinx_envs.engine.options import check_whole

Model = Callable[[str], str]
MAX_RETRIES = 100


class LanguageAgent:
    """An agent with memory that asks `model(prompt)` for each decision.

    After an unusable reply it asks again with the reason, up to `retries` times. Then it plays a
    random legal action, and adds one to `replaced`. Every call is saved in the folder
    `transcripts`, if there is one. `name` labels the agent in results.
    """

    def __init__(
        self,
        model: Model,
        *,
        retries: int = 2,
        transcripts: PathLike | None = None,
        name: str | None = None,
    ) -> None:
        if not callable(model):
            raise ValueError(f"a model must be a callable(prompt) -> str, not {model!r}")
        self.model = model
        self.retries = check_whole("retries", retries, 0, MAX_RETRIES)
        self.transcripts = None if transcripts is None else prepare_folder(transcripts)
        self.__name__ = name or str(getattr(model, "__name__", type(model).__name__))
        self.replaced = 0

    def reset(self, game: Game[Any], seat: int) -> None:
        self.replaced = self._asked = 0
        self._game, folder = game, self.transcripts
        self._transcript = Transcript(folder, game, self.__name__, seat) if folder else None

    def decide(self, view: View) -> Floats:
        legal = legal_choices(self._game, view)
        action = self._ask(view, legal) if len(legal) > 1 else None
        # The caller's seeded sampler draws a replacement, so a run repeats if the model does.
        allowed = list(legal) if action is None else [action]
        chances = np.zeros(len(view.action_mask), np.float32)
        chances[allowed] = 1 / len(allowed)
        return chances

    def _ask(self, view: View, legal: dict[int, str]) -> int | None:
        self._asked += 1
        first = prompt = prompt_for(self._game, view)
        for attempt in range(1, self.retries + 2):
            reply, action, problem = self._call(prompt), None, None
            try:
                action = read_reply(self._game, view, reply)
            except ValueError as error:
                problem = str(error)
            if self._transcript:
                self._transcript.add(
                    decision=self._asked,
                    attempt=attempt,
                    prompt=prompt,
                    reply=reply,
                    action=None if action is None else legal[action],
                    problem=problem,
                    replaced=action is None and attempt > self.retries,
                )
            if problem is None:
                return action
            prompt = prompt_again(first, problem)
        self.replaced += 1
        return None

    def _call(self, prompt: str) -> str:
        reply: object = self.model(prompt)
        if not isinstance(reply, str | None):  # libraries give None for a refusal
            raise ValueError(f"{self.__name__} must return a str, not {type(reply).__name__}")
        return reply or ""
