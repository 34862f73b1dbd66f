"""`jinx study`: people play the bots, from consent to completion code."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from jinx_app.commands.serve import add_address
from jinx_app.signals import clean_stop


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", type=Path, metavar="CONFIG", help="the study's TOML file")
    add_address(parser)


def run(args: Namespace) -> None:
    from jinx_app.study.api import open_study
    from jinx_app.study.config import read_study
    from jinx_app.web.server import listen, serve

    study = read_study(args.config)
    listener, address = listen(args.host, args.port)
    with clean_stop(), listener:
        lobby, routes = open_study(study)
        with lobby.database.served():
            print(
                f"The data is kept in {study.database}, and the timing is {lobby.timing.mode}\n"
                f"Hand out this link:\n{address}/study.html\n"
                "Follow the study at this private link:\n"
                f"{address}/progress.html#{lobby.host_token}",
                flush=True,
            )
            serve(lobby, listener, routes)
