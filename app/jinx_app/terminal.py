"""A person's seat in the terminal. It is handed that seat's views and nothing else."""

import shutil
import sys
import textwrap
from typing import Any

from jinx_app.choices import legal_choices, read_choice, split_steps, summarise
from jinx_app.escapes import showable
from jinx_envs import Game
from jinx_envs.engine import View

HINT = (
    "Type a choice, or enough of it to be clear. Commas join several steps on one line. "
    "Also: help, history, quit."
)


def say(text: str) -> None:
    width = shutil.get_terminal_size().columns
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    for line in showable(text).splitlines():
        wrapper.subsequent_indent = "    " if line.startswith(" ") else ""
        print(wrapper.fill(line))


class Terminal:
    def __init__(self, game: Game[Any]) -> None:
        self.game = game
        self._shown = 0
        self._ahead: list[str] = []

    def explain(self) -> None:
        say(f"{self.game.how_to_play()}\n\n{HINT}\n\n")

    def catch_up(self, view: View) -> None:
        """Print what the seat was told since the last time, and where the game stands."""
        for event in view.events[self._shown :]:
            say(event.text)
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
            action = read_choice(self.game, view, steps[0])
        except ValueError as error:
            say(str(error))
            return None
        self._ahead = steps[1:]
        return action

    def ask(self, view: View) -> int | None:
        """A legal action, or None if the person leaves."""
        if (action := self._typed_ahead(view)) is not None:
            return action
        choices = list(legal_choices(self.game, view).values())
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
                first, *rest = split_steps(self.game, view, text)
                try:
                    action = read_choice(self.game, view, first)
                except ValueError as error:
                    say(str(error))
                else:
                    self._ahead = rest
                    return action
