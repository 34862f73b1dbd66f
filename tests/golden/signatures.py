"""Describes Python names as plain data, and says when a new description would break old callers."""

import dis
import inspect
from inspect import Parameter
from itertools import pairwise

_KINDS = {
    Parameter.POSITIONAL_ONLY: "position",
    Parameter.POSITIONAL_OR_KEYWORD: "either",
    Parameter.KEYWORD_ONLY: "keyword",
    Parameter.VAR_POSITIONAL: "*",
    Parameter.VAR_KEYWORD: "**",
}
_PROTOCOLS = ("__call__", "__getitem__", "__iter__", "__len__", "__enter__")
REQUIRED = "(required)"


def shown(default):
    """A default as text that does not depend on where its code lives."""
    if default is Parameter.empty:
        return REQUIRED
    if callable(default) and hasattr(default, "__name__"):
        return default.__name__
    return type(default).__name__ if " at 0x" in repr(default) else repr(default)


def _ours(thing):
    return getattr(thing, "__module__", "").startswith("jinx_")


def describe(thing):
    """A function's or class's parameters, a whole number's value, or nothing but that it exists."""
    if type(thing) is int:
        return {"value": thing}
    takes_arguments = inspect.isclass(thing) or (inspect.isroutine(thing) and callable(thing))
    if not (takes_arguments and _ours(thing)):
        return {}
    if inspect.isclass(thing) and issubclass(thing, BaseException):
        return {"bases": [base.__name__ for base in thing.__mro__[1:-2]]}
    parameters = inspect.signature(thing).parameters.values()
    return {"parameters": [[p.name, _KINDS[p.kind], shown(p.default)] for p in parameters]}


def _assigned(function):
    """The attributes that a method sets on `self`."""
    for load, store in pairwise(dis.get_instructions(function)):
        loaded = load.argval[-1] if isinstance(load.argval, tuple) and load.argval else load.argval
        if store.opname == "STORE_ATTR" and loaded == "self":
            yield store.argval


def members(cls, inherited=False):
    """The public methods and attributes of a class's instances. `inherited` adds libraries' own."""
    names = set()
    for base in cls.__mro__:
        if inherited or _ours(base):
            names.update(vars(base), inspect.get_annotations(base))
            for method in filter(inspect.isfunction, vars(base).values()):
                names.update(_assigned(method))
    public = sorted(name for name in names if name[0] != "_" or name in _PROTOCOLS)
    methods = {name: getattr(cls, name, None) for name in public}
    return {
        name: describe(each) if inspect.isroutine(each) else {} for name, each in methods.items()
    }


def _parameter_breaks(old, new):
    by_position = [each for each in new if each[1] in ("position", "either")]
    by_name = {each[0]: each for each in new if each[1] in ("either", "keyword")}
    matched = []
    for place, (name, kind, default) in enumerate(old):
        if kind in ("*", "**"):
            if kind not in [each[1] for each in new]:
                yield f"no longer takes {kind}{name}"
            continue
        there = by_position[place] if place < len(by_position) else None
        now = there if kind == "position" else by_name.get(name)
        matched.append(now)
        if now is None:
            yield f"lost the parameter {name}"
        elif kind == "either" and now is not there:
            yield f"no longer takes {name} as argument {place + 1}"
        elif default not in (REQUIRED, now[2]):
            yield f"changed the default of {name} from {default} to {now[2]}"
    for each in new:
        if each not in matched and each[1] not in ("*", "**") and each[2] == REQUIRED:
            yield f"newly requires {each[0]}"


def _breaks(old, new):
    """Each way in which `new` would fail a program written against `old`. None means gone."""
    if new is None:
        return ["is gone"]
    found = []
    for key, was in old.items():
        now = new.get(key)
        if key == "parameters" and now is not None:
            found += _parameter_breaks(was, now)
        elif key in ("bases", "choices") and now is not None:
            found += [f"lost {each} from its {key}" for each in was if each not in now]
        elif now != was and key != "choices":
            found.append(f"changed its {key} from {was} to {now}")
    return found


def broken(released, now):
    """Every break between two surfaces, as sentences."""
    found = ((name, _breaks(facts, now.get(name))) for name, facts in released.items())
    return [f"{name} {fault}" for name, faults in found for fault in faults]
