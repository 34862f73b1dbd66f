"""One seat's side of a game in words. It makes no calls, so agents and envs can both drive it."""

from typing import Any, NamedTuple

from jinx_envs.engine.game import Game
from jinx_envs.engine.language import prompts
from jinx_envs.engine.language.choices import legal_choices
from jinx_envs.engine.language.replies import read_move, read_step, without_thinking
from jinx_envs.engine.options import check_whole
from jinx_envs.engine.view import View

MAX_RETRIES = 100
Message = dict[str, str]
"""A `role` and its `content`, as chat models take them."""

_REPLACED = "None of your replies could be used, so a random action was played for you."


class Reading(NamedTuple):
    """What came of a reply."""

    action: str | None
    """The move as it was understood, with any later steps as they were written."""
    words: str
    problem: str | None
    replaced: bool


def check_retries(retries: int) -> int:
    return check_whole("retries", retries, 0, MAX_RETRIES)


def said(reply: str) -> Message:
    """Providers refuse an empty message, and ask not to be sent old thinking."""
    kept = without_thinking(reply)
    return {"role": "assistant", "content": kept if kept.strip() else "..."}


class Dialogue:
    """For each decision, `face` the view, and while `waiting`, `hear` a reply to `prompt`.

    Then play `action` with `words`. An `action` of None asks for a random one.
    """

    def __init__(self, game: Game[Any], retries: int = 2, conversation: bool = False) -> None:
        self.game, self.retries, self.conversation = game, check_retries(retries), conversation
        self.waiting = self._overruled = False
        self.action: int | None = None
        self.words = self.prompt = ""
        self.decision = self.attempt = self.replaced = 0
        self.messages: list[Message] = []
        """All that the model is to read, ending in `prompt`."""
        if conversation:
            self.messages.append({"role": "system", "content": prompts.opening(game)})
        self._news, self._steps = prompts.News(game), list[str]()

    def face(self, view: View) -> None:
        """Only a real choice that the last reply has not made already needs another reply."""
        legal, notes = legal_choices(self.game, view), []
        steps = self._steps if self._steps and self.game.continues(view) else []
        self._view, self._steps, self.words, self.waiting = view, [], "", False
        if steps:
            try:
                self.action, self._steps = read_step(self.game, view, steps[0]), steps[1:]
                return
            except ValueError as error:
                notes.append(f"A later step of your move could not be used. {error}")
        if len(legal) == 1:
            self.action = next(iter(legal))
            return
        self.decision, self.attempt, self.action = self.decision + 1, 0, None
        if self.conversation:
            notes += [_REPLACED] if self._overruled else []
            self._overruled = False
            self._ask("\n".join([*notes, self._news.since_last(view)]))
        else:
            self._first = "\n\n".join([prompts.prompt_for(self.game, view), *notes])
            self._ask(self._first)

    @property
    def schema(self) -> dict[str, Any]:
        """A JSON schema for the reply that is awaited."""
        return prompts.reply_schema(self.game, None if self.conversation else self._view)

    def hear(self, reply: str, problem: str | None = None) -> Reading:
        """`problem` is a reason not to read the reply at all, such as that it was cut off."""
        if self.conversation:
            self.messages = [*self.messages, said(reply)]
        if problem is None:
            try:
                move = read_move(self.game, self._view, reply)
            except ValueError as error:
                problem = str(error)
            else:
                self.action, self._steps, self.words = move.action, list(move.steps), move.words
                self.waiting = False
                name = legal_choices(self.game, self._view)[move.action]
                return Reading(", ".join([name, *move.steps]), move.words, None, False)
        if self.attempt > self.retries:
            self.waiting, self.replaced, self._overruled = False, self.replaced + 1, True
            return Reading(None, "", problem, True)
        again = prompts.complaint(problem)
        self._ask(again if self.conversation else f"{self._first}\n\n{again}")
        return Reading(None, "", problem, False)

    def aside(self, view: View, question: str) -> list[Message]:
        """The messages that put another question in place of this decision. Nothing is kept."""
        known = self._news.preview(view) if self.conversation else prompts.so_far(self.game, view)
        if view.deciding and self.game.status(view):
            known = known.rpartition("\n")[0]  # the last line asks for the decision
        earlier = self.messages if self.conversation else []
        return [*earlier, {"role": "user", "content": f"{known}\n\n{question}".lstrip()}]

    def _ask(self, prompt: str) -> None:
        self.prompt, self.waiting, self.attempt = prompt, True, self.attempt + 1
        earlier = self.messages if self.conversation else []
        self.messages = [*earlier, {"role": "user", "content": prompt}]
