"""A step that stops halfway must not be played on from: its caller never saw where it led."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Protocol, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
UNDEALT = "call reset() before anything else"
INTERRUPTED = "an earlier step stopped halfway, on Ctrl-C or an error; call reset()"


class Played(Protocol):
    """A `Table`, a `Batch` or the like."""

    def progress(self) -> Hashable: ...
    def abandon(self) -> None: ...


def whole_step(played: Callable[[Any], Played]) -> Callable[[F], F]:
    """Guards a method that drives `played(self)`, which then asks for a reset if it is cut short.

    An error before anything has moved is a refusal, and play may go on. The method holds
    the `lock` of what it drives, if that has one.
    """

    def guard(method: F) -> F:
        @wraps(method)
        def guarded(self: Any, *arguments: Any, **named: Any) -> Any:
            driven = played(self)
            lock = getattr(driven, "lock", None)
            if lock is None:
                return _guarded(driven, method, self, *arguments, **named)
            with lock:
                return _guarded(driven, method, self, *arguments, **named)

        return cast(F, guarded)

    return guard


def _guarded(driven: Played, method: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
    before = driven.progress()
    try:
        return method(*arguments, **named)
    except BaseException as error:
        if not isinstance(error, Exception) or driven.progress() != before:
            driven.abandon()
        raise
