"""Turns rules into machine code, with a disk cache that notices every edit."""

import hashlib
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

import numpy as np
from numba import config
from numba.extending import register_jitable

from jinx_envs.engine.jit import internals, intrinsics
from jinx_envs.engine.jit.interpreter import interpreted
from jinx_envs.engine.jit.locking import lock_on_demand

F = TypeVar("F", bound=Callable[..., Any])

JIT = not config.DISABLE_JIT
"""False under `NUMBA_DISABLE_JIT=1`, when everything runs as plain Python."""
# The compiled intrinsics are out of the walk's sight, so these files are hashed whole.
_UNSEEN = (Path(intrinsics.__file__), Path(internals.__file__))
_ON_WAIT: ContextVar[Callable[[], None]] = ContextVar("on_wait", default=lambda: None)


def rule(function: F) -> F:
    """Mark a function as compilable. It stays an ordinary Python function as well."""
    function.__dict__["is_rule"] = True
    return function


def _is_rule(value: object) -> bool:
    return isinstance(value, FunctionType) and "is_rule" in value.__dict__


def _names(code: CodeType) -> list[str]:
    inner = (name for c in code.co_consts if isinstance(c, CodeType) for name in _names(c))
    return list(dict.fromkeys([*code.co_names, *inner]))


def _describe(value: object) -> str:
    """Everything about a constant that can reach machine code, the same in every process."""
    if isinstance(value, CodeType):
        return _describe((value.co_code, value.co_names, value.co_varnames, value.co_consts))
    if isinstance(value, np.ndarray):
        return repr((value.dtype, value.shape, value.tobytes()))
    if isinstance(value, tuple):
        return f"{getattr(value, '_fields', '')}({','.join(map(_describe, value))})"
    if isinstance(value, frozenset):
        return repr(sorted(map(_describe, value)))
    if isinstance(value, type) and hasattr(value, "__members__"):
        return repr(list(value.__members__.values()))
    if callable(value):
        function = getattr(value, "__wrapped__", value)  # as of a function under `njit`
        code = getattr(function, "__code__", None)
        return f"{getattr(function, '__name__', '')}{_describe(code)}"
    return repr(value)


class Program:
    """A private copy of some entry points and of every rule that they reach.

    Copying does three jobs. It binds the engine's `hooks` to one game's rules. It finds all the
    code and constants that Numba would freeze, whose hash keys the cache; Numba alone watches
    only the entry point's file. And it gives each function a name of its own in machine code,
    where two games' cached copies of a shared rule could otherwise be linked as one.
    """

    def __init__(
        self,
        name: str,
        entries: Mapping[str, Callable[..., Any]],
        hooks: Mapping[Any, Callable[..., Any]] | None = None,
        salt: object = None,
        inline: bool = True,
    ) -> None:
        self.name, self._inline = name, inline
        self._hooks = hooks or {}
        self._copies: dict[Any, FunctionType] = {}
        self._hash = hashlib.sha256(b"".join(path.read_bytes() for path in _UNSEEN))
        self._note(salt, inline, internals.STOCK)
        self.entries = {key: self._copy(entry) for key, entry in entries.items()}
        self.fingerprint = self._hash.hexdigest()[:16]

    def _note(self, *values: object) -> None:
        self._hash.update(_describe(values).encode())

    def _copy(self, function: Any) -> FunctionType:
        function = self._hooks.get(function, function)
        if function in self._copies:
            return self._copies[function]
        if function.__closure__:
            raise TypeError(f"the rule {function.__qualname__} must not be a closure")
        scope = {"__name__": function.__module__, "__builtins__": __builtins__}
        copy = FunctionType(function.__code__, scope, function.__name__, function.__defaults__)
        self._copies[function] = copy
        self._note(function.__code__, function.__defaults__)
        scope.update(self._bind(function.__globals__, _names(function.__code__), ()))
        return copy

    def _bind(
        self, scope: Mapping[str, Any], names: list[str], within: tuple[ModuleType, ...]
    ) -> dict[str, Any]:
        bound = {name: scope[name] for name in names if name in scope}
        for name, value in bound.items():
            if _is_rule(value):
                self._note(name, value.__qualname__, value.__module__)
                bound[name] = self._copy(value)
            elif not isinstance(value, ModuleType):
                self._note(name, value)
            elif value.__name__.partition(".")[0] not in ("numpy", "math") and value not in within:
                bound[name] = ModuleType(value.__name__)
                vars(bound[name]).update(self._bind(vars(value), names, (*within, value)))
        return bound

    def compile(
        self, signatures: Mapping[str, tuple[Any, ...]], brief: tuple[str, ...] = ()
    ) -> dict[str, Callable[..., Any]]:
        """Machine code for each entry point. It trusts its caller to match the signature.

        Other threads may run meanwhile, but for `brief` entries, which are over too soon to gain.
        """
        if not JIT:
            return {key: interpreted(entry) for key, entry in self.entries.items()}
        tag = "".join(c if c.isalnum() else "_" for c in self.name) + f"_{self.fingerprint}"
        for copy in self._copies.values():
            copy.__qualname__ = f"{copy.__name__}_{tag}"
            register_jitable(**internals.rule_options(self._inline))(copy)
        with internals.compiler_lock(), lock_on_demand(tag, _ON_WAIT.get()) as lock:
            return {
                key: internals.compile_entry(entry, signatures[key], key not in brief, lock)
                for key, entry in self.entries.items()
            }


def _say_once(message: str) -> Callable[[], None]:
    unsaid = [message]

    def say() -> None:
        if unsaid:
            print(unsaid.pop(), file=sys.stderr, flush=True)

    return say


@contextmanager
def announcing(what: str) -> Iterator[None]:
    """Say so on stderr if the block has to compile, so that nobody takes the wait for a hang."""
    compiling = _say_once(f"jinx: compiling {what}; the result is cached for later runs")
    outer = _ON_WAIT.set(_say_once(f"jinx: waiting for another process to compile {what}"))
    try:
        with internals.on_compile(compiling):
            yield
    finally:
        _ON_WAIT.reset(outer)
