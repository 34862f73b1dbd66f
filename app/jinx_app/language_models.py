"""The arguments for language models in a run, and the account of what their calls cost."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from jinx_agents.language import Ledger, Prices
from jinx_agents.loading import is_language, with_transcripts
from jinx_app.arguments import add_transcripts, positive
from jinx_app.escapes import showable


def _prices(text: str) -> Prices:
    try:
        return Prices(*(float(price.strip().lstrip("$")) for price in text.split(",")))
    except (ValueError, TypeError):
        raise ArgumentTypeError(f"must be like 3,15 or 3,15,0.3, not {text!r}") from None


def add_conversation(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--conversation",
        action="store_true",
        help="a language model keeps one running conversation for each seat",
    )


def add_models(parser: ArgumentParser) -> None:
    add_transcripts(parser)
    add_conversation(parser)
    add = parser.add_argument
    add(
        "--concurrency",
        type=positive,
        default=1,
        metavar="N",
        help="the most calls at once to each language model (default: 1)",
    )
    add(
        "--prices",
        type=_prices,
        action="append",
        default=[],
        metavar="IN,OUT[,CACHED]",
        help="of a million tokens; give it once, or once for each language model in order",
    )
    add("--budget", type=float, metavar="COST", help="stop once the calls have cost this much")


class Models:
    """The agents of these names. Language models are loaded, and share one ledger."""

    def __init__(self, args: Namespace, names: Sequence[Any]) -> None:
        # Equal names give one object, so that a team of copies is known for one.
        own = list(dict.fromkeys(filter(is_language, names)))
        if len(args.prices) not in (0, 1, len(own)):
            raise ValueError(f"give --prices once, or once for each of {len(own)} language models")
        if args.budget is not None and not args.prices:
            raise ValueError("--budget needs --prices")
        prices = args.prices if len(args.prices) > 1 else (args.prices or [None]) * len(own)
        self._ledger = Ledger(budget=args.budget)
        shared = {"conversation": args.conversation, "concurrency": args.concurrency}
        loaded = {
            name: with_transcripts(
                name, args.transcripts, prices=price, ledger=self._ledger, **shared
            )
            for name, price in zip(own, prices, strict=True)
        }
        self.agents, self.any = [loaded.get(name, name) for name in names], bool(own)

    @contextmanager
    def accounted(self) -> Iterator[None]:
        """Say what was used, however the run ends."""
        try:
            yield
        finally:
            for name, usage in self._ledger.usage.items():
                print(showable(f"{name}: {usage}."), file=sys.stderr)
            if reused := self._ledger.reused:
                print(f"Replies reused from before a stop: {reused:,}.", file=sys.stderr)

    def usage(self) -> dict[str, Any]:
        """What a result's JSON gains."""
        used = {name: asdict(usage) for name, usage in self._ledger.usage.items()}
        return {"usage": used} if self.any else {}
