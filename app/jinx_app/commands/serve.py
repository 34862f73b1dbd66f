"""`jinx serve`: a web table where people play each other and the bots."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

import jinx_agents
from jinx_agents import agent_names
from jinx_agents.loading import RESERVED_NAMES
from jinx_app.arguments import natural
from jinx_app.signals import clean_stop
from jinx_app.web.database import Database
from jinx_app.web.timing import MODES, Timing
from jinx_envs import game_names, make_game


def add_address(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=natural, default=8000, help="default: 8000; 0 for any")
    parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1, this machine only")


def add_arguments(parser: ArgumentParser) -> None:
    add_address(parser)
    add = parser.add_argument
    add("--database", type=Path, default=Path("jinx.sqlite"), help="default: jinx.sqlite")
    add(
        "--agent",
        action="append",
        default=[],
        metavar="NAME=AGENT",
        help="offer a weights file or module:callable under this name; may be repeated",
    )
    add("--patience", type=float, default=Timing.patience, help="seconds before a stand-in moves")
    add("--night-step", type=float, default=Timing.night_step, help="seconds in a step of night")
    add("--pace", type=float, default=Timing.pace, help="scales the bots' waits; 0 for none")
    add("--timing", choices=MODES, default=Timing.mode, help="for new tables; default: brisk")


def _own_agents(pairs: list[str]) -> dict[str, str]:
    """Checked now, so that a typing mistake is not first met with players waiting."""
    games, agents = game_names(), {}
    shipped = {name for game in games for name in agent_names(game)}
    for pair in pairs:
        name, _, agent = pair.partition("=")
        if not name or not agent:
            raise ValueError(f"--agent takes NAME=AGENT, not {pair!r}")
        if name in agents:
            raise ValueError(f"--agent gives the name {name!r} twice")
        if name in RESERVED_NAMES:
            raise ValueError(f"--agent cannot reuse the name {name!r}, which comes with the games")
        if agent not in shipped and not Path(agent).is_file():  # a file fits only its own game
            jinx_agents.load(make_game(games[0]), agent)
        agents[name] = agent
    return agents


def run(args: Namespace) -> None:
    from jinx_app.web.lobby import Lobby
    from jinx_app.web.server import listen, serve

    timing = Timing(args.patience, args.night_step, args.pace, args.timing)
    agents = _own_agents(args.agent)
    listener, address = listen(args.host, args.port)
    with clean_stop(), listener, closing(Database(args.database)) as database:
        lobby = Lobby(database, timing, agents)
        with database.served():
            link = f"{address}/host.html#{lobby.host_token}"
            print(f"Make tables at this private link:\n{link}", flush=True)
            serve(lobby, listener)
