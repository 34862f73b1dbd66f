"""Any agents' games as chats, for supervised fine-tuning."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import jinx_agents
from jinx_benchmarks.matches import agent_label
from jinx_benchmarks.playing import alternating, play_games
from jinx_envs import Game, Record, make_game
from jinx_envs.engine import View
from jinx_envs.engine.files import PathLike, stamp
from jinx_envs.engine.language.dialogue import Dialogue
from jinx_envs.engine.options import check_seed, check_whole
from jinx_envs.engine.runtime.batch import game_seeds
from jinx_envs.engine.talk import SAY

FORMAT_VERSION = 1
MAX_GAMES = 1_000_000
CHUNK = 256
_Step = tuple[View, int, str]  # what a seat saw, its action and its words


def chats(record: Record, conversation: bool = False) -> Iterator[dict[str, Any]]:
    """A chat for each move of a game, or with `conversation` for each seat.

    The prompts are those that a language agent would have been sent.
    """
    steps: dict[int, list[_Step]] = {}
    words = dict(record.words)
    for at, table in enumerate(record.steps()):
        if at < len(record.actions):
            seat, action = record.actions[at]
            steps.setdefault(seat, []).append((table.view(seat), action, words.get(at, "")))
    game = table.game
    shares = game.win_shares(np.array(table.returns), np.array(table.truncated))
    for seat, own in sorted(steps.items()):
        about = {
            "game": game.name,
            "seed": record.seed,
            "seat": seat,
            "team": game.teams[table.teams[seat]] if game.teams else None,
            "return": table.returns[seat],
            "won": float(shares[seat]) if table.over else None,
        }
        exchanges = list(_exchanges(Dialogue(game, 0, conversation), own))
        for messages in exchanges[-1:] if conversation else exchanges:
            yield stamp("chat", FORMAT_VERSION, {**about, "messages": messages})


def _exchanges(dialogue: Dialogue, steps: Sequence[_Step]) -> Iterator[list[dict[str, str]]]:
    for at, (view, action, _) in enumerate(steps):
        dialogue.face(view)
        if dialogue.waiting:
            reply, asked = _reply(dialogue.game, steps[at:]), dialogue.messages
            dialogue.hear(reply)
            yield [*asked, {"role": "assistant", "content": reply}]
        if dialogue.action != action:
            raise ValueError(f"these seats' names make a move unreadable: {list(view.names)}")


def _reply(game: Game[Any], steps: Sequence[_Step]) -> str:
    """The move that the first step opens."""
    names, said = list[str](), ""
    for view, action, words in steps:
        if names and not game.continues(view):
            break
        said = words or said
        alone = said and game.free_talk and action == game.free_talk.say(view)
        names.append(SAY if alone else game.named_actions(view.seat or 0, view.names)[action])
    return f"Action: {', '.join(names)}" + (f'\nWords: "{said}"' if said else "")


def write_chats(
    game: str | Game[Any],
    agents: Sequence[Any],
    path: PathLike,
    games: int = 1000,
    seed: int = 0,
    *,
    conversation: bool = False,
    **options: Any,
) -> int:
    """Play games, write their chats to a new JSON Lines file, and return how many there are.

    The agents alternate round the table, and shift a seat each game.
    """
    rules, path = make_game(game, **options), Path(path)
    games, seed = check_whole("games", games, 1, MAX_GAMES), check_seed(seed)
    if isinstance(agents, str) or not agents:
        raise ValueError(f"agents must be a list of at least one agent, not {agents!r}")
    if path.exists():
        raise ValueError(f"{path} exists already; name a new file")
    players, count = [jinx_agents.load(rules, agent) for agent in agents], 0
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".chats-", dir=path.parent) as folder:
        with (draft := Path(folder, path.name)).open("w", encoding="utf-8") as file:
            for first in range(0, games, CHUNK):
                seeds = game_seeds(seed, min(CHUNK, games - first), first)
                seating = partial(alternating, first, len(players))
                played = play_games(rules, players, seeds, seating, range(len(seeds)))
                for row, record in played.records.items():
                    for chat in chats(record, conversation):
                        chat["agent"] = agent_label(agents[played.agents[row, chat["seat"]]])
                        chat["replaced"] = int(played.replaced[row, chat["seat"]])
                        file.write(json.dumps(chat) + "\n")
                        count += 1
        draft.replace(path)
    return count
