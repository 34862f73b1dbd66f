"""What a run does for whichever of its agents are language models."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from jinx_agents.language.agent import LanguageAgent
from jinx_agents.language.concurrency import MAX_CONCURRENCY
from jinx_agents.language.ledger import Ledger
from jinx_agents.language.transcripts import Sitting
from jinx_envs import Game, Table


def models(agents: Iterable[Any]) -> list[LanguageAgent]:
    return [agent for agent in agents if isinstance(agent, LanguageAgent)]


def ledgers(agents: Iterable[Any]) -> list[Ledger]:
    return list(dict.fromkeys(agent.ledger for agent in models(agents)))


def games_at_once(agents: Iterable[Any]) -> int:
    """Enough to keep every model as busy as it may be."""
    limits = [agent.concurrency for agent in dict.fromkeys(models(agents))]
    return min(sum(limits), MAX_CONCURRENCY) if max(limits, default=1) > 1 else 1


def workers_for(agents: Iterable[Any], workers: int | None, ray: bool | str) -> int | None:
    """A budget and a limit on calls hold within one process, so they keep a run there.

    Any model does by default, since a fault in one worker would waste the others' paid calls.
    """
    found = models(agents)
    limited = any(a.concurrency > 1 or a.ledger.budget is not None for a in found)
    if limited and (ray or (workers or 1) > 1):
        raise ValueError("a budget or a concurrency needs one process, so give no workers or Ray")
    return 1 if limited or (found and workers is None and not ray) else workers


@contextmanager
def calls_kept(agents: Iterable[Any], folder: Path | None) -> Iterator[None]:
    """Keep the replies within a run's folder, and use those that it holds already."""
    with ExitStack() as stack:
        for number, ledger in enumerate(ledgers(agents), 1):
            if folder is not None:
                name = "calls" if number == 1 else f"calls-{number}"
                stack.enter_context(ledger.kept_in(folder / name))
        yield


def sitting(table: Table, seat: int, line_up: Any) -> Sitting:
    """`line_up` is any JSON value that tells this game from the run's others on the same deal."""
    game = table.game
    about = json.dumps([game.name, game.options.as_dict(), table.seed, line_up])
    team = game.teams[table.teams[seat]] if game.teams else None
    return Sitting(sha256(about.encode()).hexdigest()[:16], table.seed, team)


def sit(players: Mapping[int, Any], table: Table, line_up: Any) -> None:
    for seat, player in players.items():
        if isinstance(player, LanguageAgent):
            player.sit(sitting(table, seat, line_up))


def leave(players: Mapping[int, Any], game: Game[Any], returns: Any, truncated: Any) -> None:
    for seat, player in players.items():
        if isinstance(player, LanguageAgent):
            won = game.win_shares(np.asarray(returns), np.asarray(truncated))[seat]
            paid = float(returns[seat])
            player.leave({"return": paid, "won": float(won), "truncated": bool(truncated)})
