import json
from argparse import ArgumentParser, Namespace
from dataclasses import fields
from typing import Any

from jinx_agents import agent_names
from jinx_app.arguments import add_json, add_set, read_options
from jinx_app.output import print_json, print_table
from jinx_envs import Game, game_names, make_game


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", nargs="?", metavar="GAME", help="show this game in full")
    add_set(parser)
    add_json(parser)


def _facts(game: Game[Any]) -> dict[str, Any]:
    specs = game.options.specs()
    return {
        "title": game.title,
        "id": f"jinx/{game.name}-v{game.version}",
        "players": specs["players"].bounds,
        "actions": game.actions,
        "observation_size": game.layout.size,
        "agents": agent_names(game.name),
        "options": {
            field.name: {
                "default": field.default,
                "accepts": specs[field.name].accepts,
                "meaning": specs[field.name].meaning,
            }
            for field in fields(game.options)
        },
        "observation": [field._asdict() for field in game.layout.fields],
    }


def _print_game(game: Game[Any]) -> None:
    facts = _facts(game)
    print(f"{game.title} ({facts['id']})\n\n{game.how_to_play()}\n")
    options = [
        (
            name,
            json.dumps(option["default"]).strip('"'),
            f"{option['meaning']}: {option['accepts']}",
        )
        for name, option in facts["options"].items()
    ]
    print_table(("option", "default", "meaning"), options)
    print()
    observation = [(f.name, "x".join(map(str, f.shape)), f.meaning) for f in game.layout.fields]
    print_table(("observation", "shape", "meaning"), observation)
    print(f"\n{game.actions} actions. Agents: {', '.join(facts['agents'])}.")


def run(args: Namespace) -> None:
    if args.set and not args.game:
        raise ValueError("--set needs a GAME")
    options = read_options(args.set)
    games = [make_game(name, **options) for name in ([args.game] if args.game else game_names())]
    if args.json:
        print_json({"games": {game.name: _facts(game) for game in games}})
    elif args.game:
        _print_game(games[0])
    else:
        rows = []
        for game in games:
            facts = _facts(game)
            players = "{}-{}".format(*facts["players"])
            sizes = (game.actions, game.layout.size)
            rows.append((game.name, game.title, players, *sizes, ", ".join(facts["agents"])))
        print_table(("game", "title", "players", "actions", "observation", "agents"), rows)
