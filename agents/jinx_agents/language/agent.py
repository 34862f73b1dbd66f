"""Seats a function from text to text."""

import inspect
import json
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from hashlib import sha256
from typing import Any

import numpy as np

from jinx_agents.language.concurrency import MAX_CONCURRENCY, awaited, check_stopped, waiting
from jinx_agents.language.ledger import Ledger
from jinx_agents.language.transcripts import Sitting, Transcript, prepare_folder
from jinx_agents.language.usage import Prices, Reply, Usage
from jinx_envs import Game
from jinx_envs.engine import Floats, View
from jinx_envs.engine.files import PathLike
from jinx_envs.engine.language.dialogue import Dialogue, check_retries
from jinx_envs.engine.language.interview import Interview
from jinx_envs.engine.options import check_whole

Model = Callable[..., Any]
"""From a prompt, or in a conversation a list of messages, to a `str` or an awaitable of one."""


class _Limit(threading.Semaphore):
    """Shared by an agent's copies, and made afresh in another process."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._count = count

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._count,)


class LanguageAgent:
    """An agent with memory that asks `model(prompt)` for each move.

    After an unusable reply it asks again with the reason, up to `retries` times. Then it plays a
    random legal action, and adds one to `replaced`. Every call is saved in the folder
    `transcripts`, if there is one. `name` labels the agent in results.

    With `conversation`, the model is given a growing list of messages in place of a prompt. Up to
    `concurrency` calls are under way at once. `ledger` counts them, at `prices`.
    """

    def __init__(
        self,
        model: Model,
        *,
        retries: int = 2,
        transcripts: PathLike | None = None,
        name: str | None = None,
        conversation: bool = False,
        concurrency: int = 1,
        prices: Prices | None = None,
        ledger: Ledger | None = None,
    ) -> None:
        if not callable(model):
            raise ValueError(f"a model must be a callable(prompt) -> str, not {model!r}")
        if not isinstance(prices, Prices | None) or not isinstance(ledger, Ledger | None):
            raise ValueError("give prices as Prices(input, output), and a ledger as Ledger(...)")
        self.model, self.conversation, self.prices = model, bool(conversation), prices
        self.retries, self.ledger = check_retries(retries), ledger or Ledger()
        if self.ledger.budget is not None and prices is None:
            raise ValueError("a budget needs the model's prices")
        self.concurrency = check_whole("concurrency", concurrency, 1, MAX_CONCURRENCY)
        self.transcripts = None if transcripts is None else prepare_folder(transcripts)
        self.__name__ = name or str(getattr(model, "__name__", type(model).__name__))
        self.replaced = 0
        self.words = ""
        """What it says with the action that it has just chosen."""
        self._limit, self._takes_schema = _Limit(self.concurrency), False
        with suppress(TypeError, ValueError):  # some built-in callables have no signature
            self._takes_schema = "reply_schema" in inspect.signature(model).parameters

    def reset(self, game: Game[Any], seat: int) -> None:
        self.replaced, self._seat = 0, seat
        self._dialogue = Dialogue(game, self.retries, self.conversation)
        self.sit(Sitting(secrets.token_hex(8)))

    def sit(self, sitting: Sitting) -> None:
        """After `reset`, say which game this is, so that its calls can be found again."""
        self._game_id, self._transcript = sitting.game_id, None
        if self.transcripts:
            about = self._dialogue.game, self.__name__, self._seat, sitting, self.ledger.run
            self._transcript = Transcript(self.transcripts, *about)

    def leave(self, outcome: dict[str, Any]) -> None:
        """Note how the game ended for this seat."""
        if self._transcript:
            with waiting():
                self._transcript.close(outcome)

    def decide(self, view: View) -> Floats:
        dialogue = self._dialogue
        dialogue.face(view)
        while dialogue.waiting:
            self._exchange(dialogue)
        self.replaced, self.words = dialogue.replaced, dialogue.words
        # The caller's seeded sampler draws a replacement, so a run repeats if the model does.
        allowed = np.flatnonzero(view.action_mask) if dialogue.action is None else [dialogue.action]
        chances = np.zeros(len(view.action_mask), np.float32)
        chances[allowed] = 1 / len(allowed)
        return chances

    def suspect(self, view: View) -> dict[str, list[float]] | None:
        """Asks on a side branch, so the model's later prompts are as if it had not been asked."""
        if not self._dialogue.game.suspicions:
            return None
        interview = Interview(self._dialogue, view)
        while interview.waiting:
            self._exchange(interview)
        return interview.chances

    def _exchange(self, dialogue: Dialogue | Interview) -> None:
        place = {"decision": dialogue.decision, "attempt": dialogue.attempt}
        messages = dialogue.messages
        about = [self.__name__, self._game_id, self._seat, place, messages]
        key = sha256(json.dumps(about).encode()).hexdigest()[:32]
        reply, usage = self.ledger.recall(key) or self._call(key, dialogue)
        reading = dialogue.hear(reply, reply.problem)
        if self._transcript:
            opens = self.conversation and len(messages) == 2
            self._transcript.add(
                **place,
                system=messages[0]["content"] if opens else None,
                prompt=messages[-1]["content"],
                reply=reply,
                **reading._asdict(),
                aside=isinstance(dialogue, Interview),
                suspicions=dialogue.chances if isinstance(dialogue, Interview) else None,
                usage=asdict(usage),
            )

    def _call(self, key: str, dialogue: Dialogue | Interview) -> tuple[Reply, Usage]:
        messages = [dict(message) for message in dialogue.messages]  # the model's to change
        characters = sum(len(message["content"]) for message in messages)
        schema = {"reply_schema": dialogue.schema} if self._takes_schema else {}
        with waiting(), self._limit:
            check_stopped()
            self.ledger.check_budget()
            answer = self.model(messages if self.conversation else dialogue.prompt, **schema)
            if inspect.isawaitable(answer):
                answer = awaited(answer)
            if not isinstance(answer, str | None):  # libraries give None for a refusal
                raise ValueError(f"{self.__name__} must return a str, not {type(answer).__name__}")
            reply = answer if isinstance(answer, Reply) else Reply(answer or "")
            usage = Usage.of(characters, reply, self.prices)
            self.ledger.add(key, self.__name__, reply, usage)
        return reply, usage
