"""A person's seat in the terminal. It is handed that seat's views and nothing else."""

import shutil
import sys
import textwrap
from typing import Any

from jinx_app.choices import legal_choices, read_choice, summarise
from jinx_envs import Game
from jinx_envs.engine import View

HINT = "Type a choice, or enough of it to be clear. Also: help, history, quit."


def say(text: str) -> None:
    width = shutil.get_terminal_size().columns
    for line in text.splitlines():
        print(textwrap.fill(line, width, break_long_words=False, break_on_hyphens=False))


class Terminal:
    def __init__(self, game: Game[Any]) -> None:
        self.game = game
        self._shown = 0

    def explain(self) -> None:
        say(f"{self.game.how_to_play()}\n\n{HINT}\n\n")

    def catch_up(self, view: View) -> None:
        """Print what the seat was told since the last time, and where the game stands."""
        for event in view.events[self._shown :]:
            say(event.text)
        self._shown = len(view.events)
        say(self.game.status(view))

    def ask(self, view: View) -> int | None:
        """A legal action, or None if the person leaves."""
        choices = list(legal_choices(self.game, view).values())
        menu = summarise(choices, view.names, shutil.get_terminal_size().columns)
        while True:
            self.catch_up(view)
            print(menu + ("  (Enter)" if len(choices) == 1 else ""))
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
                    return read_choice(self.game, view, text)
                except ValueError as error:
                    say(str(error))
