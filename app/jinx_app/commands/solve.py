"""`jinx solve`: writes a solution, and reports how near to an equilibrium it is."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

import jinx_agents
from jinx_app.arguments import add_game, add_json, add_seed, read_game
from jinx_app.commands.exploit import print_gains
from jinx_app.output import print_json
from jinx_training.exact import method_for
from jinx_training.exploit import exploit
from jinx_training.runs import check_folder
from jinx_training.solve import solve


def add_arguments(parser: ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="default: a new GAME-solution-N.safetensors"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace that file")
    parser.add_argument("--quiet", action="store_true", help="show no progress")
    add_seed(parser)  # as on every command, though no solver draws on it
    add_json(parser)


def _fresh_path(game: str) -> Path:
    """Make the first free file, so that no solver that runs beside this one takes it."""
    number = 1
    while True:
        with suppress(FileExistsError):
            (path := Path(f"{game}-solution-{number}.safetensors")).touch(exist_ok=False)
            return path
        number += 1


def run(args: Namespace) -> None:
    game = read_game(args)
    path = args.out
    if path and path.is_dir():
        raise ValueError(f"{path} is a folder; --out takes the name of a file")
    if path and path.exists() and not args.overwrite:
        raise ValueError(f"{path} already exists; choose another --out, or give --overwrite")
    check_folder(path.parent if path else Path(), overwrite=True)
    solution = solve(game, progress=not args.quiet)
    path = path or _fresh_path(game.name)
    solution.save(path)
    jinx_agents.load(game, path)  # what was written must play
    method = method_for(game)
    exact = method and method.covers(game)
    result = exploit(game, path, progress=not args.quiet) if exact else None
    if args.json:
        unmeasured = {"game": game.name, "options": game.options.as_dict(), "exact": False}
        print_json({**(result.as_dict() if result else unmeasured), "solution": str(path)})
        return
    print(f"Wrote {path}. Give that path as an agent, with the same options.")
    if result:
        print_gains(result)
    else:
        print("No exact method covers these options; `jinx exploit` finds a lower bound.")
