"""A person's seat in the terminal. It is handed that seat's views and nothing else."""

import shutil
import sys
import textwrap
from typing import Any

from jinx_app.choices import legal_choices, split_steps, summarise
from jinx_app.escapes import showable
from jinx_envs import Game
from jinx_envs.engine import View
from jinx_envs.engine.language.replies import read_step, split_words
from jinx_envs.engine.talk import SAY, check_words

HINT = (
    "Type a choice, or enough of it to be clear. Commas join several steps on one line. "
    "Also: help, history, quit."
)
WORDS_HINT = ' To talk freely, end a statement with "words in quotes", or type say and your words.'


def say(text: str, hanging: bool = False) -> None:
    """`hanging` indents wrapped lines, so that none can pass for a line of its own."""
    width = shutil.get_terminal_size().columns
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    for line in showable(text).splitlines():
        wrapper.subsequent_indent = "    " if hanging or line.startswith(" ") else ""
        print(wrapper.fill(line))


class Terminal:
    def __init__(self, game: Game[Any]) -> None:
        self.game = game
        self._shown = 0
        self._ahead: list[str] = []
        self.words = ""
        """What the person says with the action just chosen."""

    def explain(self) -> None:
        say(f"{self.game.how_to_play()}\n\n{HINT}{WORDS_HINT if self.game.free_talk else ''}\n\n")

    def catch_up(self, view: View) -> None:
        """Print what the seat was told since the last time, and where the game stands."""
        for event in view.events[self._shown :]:
            say(event.text, bool(event.words))
        self._shown = len(view.events)
        say(self.game.status(view))

    def _typed_ahead(self, view: View) -> int | None:
        """The line's next step, unless there is news that the person has yet to read."""
        steps, self._ahead = self._ahead, []
        if not steps:
            return None
        fresh = view.events[self._shown :]
        if any(event.text and event.values.get("seat") != view.seat for event in fresh):
            say(f"Play has moved on, so {', '.join(steps)!r:.60} was not used.")
            return None
        try:
            action = read_step(self.game, view, steps[0])
        except ValueError as error:
            say(str(error))
            return None
        self._ahead = steps[1:]
        return action

    def ask(self, view: View) -> int | None:
        """A legal action, or None if the person leaves."""
        self.words, talk = "", self.game.free_talk
        if (action := self._typed_ahead(view)) is not None:
            return action
        choices = list(legal_choices(self.game, view).values())
        if talk and talk.say(view) is not None:
            choices.append(f"{SAY} WORDS")
        menu = summarise(choices, view.names, shutil.get_terminal_size().columns)
        while True:
            self.catch_up(view)
            print(showable(menu) + ("  (Enter)" if len(choices) == 1 else ""))
            try:
                text = input("> ")
            except (EOFError, KeyboardInterrupt):
                print()
                return None
            if not sys.stdin.isatty():
                print()  # nothing echoed the line's end
            word = "" if text.strip() in choices else text.strip().casefold()
            if word in ("quit", "exit", "q"):
                return None
            if word in ("help", "?"):
                self.explain()
            elif word == "history":
                self._shown = 0
            else:
                try:
                    action, rest, self.words = self._read(view, text)
                except ValueError as error:
                    say(str(error))
                else:
                    self._ahead = rest
                    return action

    def _read(self, view: View, text: str) -> tuple[int, list[str], str]:
        """The action, the steps typed after it, and the words."""
        talk, words = self.game.free_talk, ""
        if talk:
            text, words = split_words(text)
            words = check_words(words, talk.limit)
        first, *rest = split_steps(self.game, view, text)
        action = read_step(self.game, view, first)
        if talk and not words and SAY in (first, *rest):
            raise ValueError(f"Type your words after {SAY}.")
        if talk and words and action not in talk.carriers(view):
            raise ValueError("Words go only with a statement, on a turn to talk.")
        return action, rest, words
