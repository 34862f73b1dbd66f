"""A person's choices, which are listed and read as a language model's are, but several a line."""

import re
from typing import Any

from jinx_envs import Game
from jinx_envs.engine import View
from jinx_envs.engine.language.choices import legal_choices, read_choice, summarise

__all__ = ["legal_choices", "read_choice", "split_steps", "summarise"]


def split_steps(game: Game[Any], view: View, text: str) -> list[str]:
    """A line's steps. A comma within one action's full name, or within a number, parts nothing."""
    try:
        game.parse_action(view.seat or 0, text, view.names)
    except ValueError:
        steps = re.split(r",(?!\d{3})", text)
        return [step.strip() for step in steps if step.strip()] or [text]
    return [text]
