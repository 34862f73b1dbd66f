"""What a model is asked. It is made from a seat's `View`, so it holds no other seat's secrets."""

import sys
from typing import Any

from jinx_agents.language.choices import legal_choices, summarise
from jinx_envs import Game
from jinx_envs.engine import View

_ANSWER = 'End your reply with a line "Action: " and then one legal action.'


def prompt_for(game: Game[Any], view: View) -> str:
    """The rules, the seat's history and its legal actions."""
    menu = summarise(list(legal_choices(game, view).values()), view.names, sys.maxsize)
    # What never changes comes first, so that a server can reuse its work on the prefix.
    parts = [
        f"You are playing {game.title}. The rules:\n{game.how_to_play()}",
        f"You are {view.names[view.seat or 0]}. The game so far:\n{game.text(view)}",
        f'Your legal actions (".." spans whole numbers, and "|" parts alternatives):\n{menu}',
        _ANSWER,
    ]
    return "\n\n".join(parts)


def prompt_again(prompt: str, problem: str) -> str:
    return f"{prompt}\n\nYour last reply could not be used. {problem} {_ANSWER}"
