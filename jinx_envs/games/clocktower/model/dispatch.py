"""Writes the rules that call the characters' own, from their declarations.

Compiled code cannot look a function up in a table, so each table becomes a chain of `if`s.
"""

import inspect
import linecache
from collections.abc import Mapping, Sequence
from typing import Any

from jinx_envs.engine import lowest_bit, rule
from jinx_envs.games.clocktower.model import on
from jinx_envs.games.clocktower.model.catalogue import Rule
from jinx_envs.games.clocktower.model.terms import NONE

PICK_NAMES = ("first", "second", "third", "fourth", "fifth", "sixth")


def _arguments(called: Rule, values: Sequence[str]) -> list[str]:
    """Each parameter gets the value of its name. Any others get the picks, in order."""
    picks = [name for name in values if name in PICK_NAMES]
    arguments = []
    for name in inspect.signature(called).parameters:
        if name in values and name not in PICK_NAMES:
            arguments.append(name)
        elif picks:
            arguments.append(picks.pop(0))
        else:
            raise TypeError(
                f"{called.__module__}.{called.__name__} takes {name!r}; "
                f"it can be given {', '.join(values)}"
            )
    return arguments


def _chain(
    key: str, rules: Mapping[int, Rule], values: Sequence[str], prefix: str, scope: dict[str, Any]
) -> list[str]:
    lines: list[str] = []
    for called in dict.fromkeys(rules[number] for number in sorted(rules)):
        numbers = sorted(number for number in rules if rules[number] is called)
        name = f"{called.__module__.rpartition('.')[2]}_{called.__name__}_{numbers[0]}"
        scope[name] = called
        condition = " or ".join(f"{key} == {number}" for number in numbers)
        lines.append(f"{'elif' if lines else 'if'} {condition}:")
        lines.append(f"    {prefix}{name}({', '.join(_arguments(called, values))})")
    return lines


def _define(name: str, values: Sequence[str], body: Sequence[str], scope: dict[str, Any]) -> Rule:
    source = f"def {name}({', '.join(values)}):\n" + "".join(f"    {line}\n" for line in body)
    file = f"<dispatch of {name}>"
    linecache.cache[file] = (len(source), None, source.splitlines(True), file)  # for tracebacks
    scope["__name__"] = __name__
    exec(compile(source, file, "exec"), scope)
    return rule(scope[name])


def switch(name: str, values: str, rules: Mapping[int, Rule], otherwise: object = None) -> Rule:
    """A rule of `values` that calls whichever of `rules` its second value numbers."""
    names, scope = values.split(), dict[str, Any]()
    chain = _chain(names[1], rules, names, "" if otherwise is None else "return ", scope)
    return _define(name, names, [*chain, f"return {otherwise!r}"], scope)


def each_of(name: str, values: str, rules: Sequence[Rule]) -> Rule:
    """A rule of `values` that calls all of `rules`, and whose own parameters count as picks."""
    state, *names = values.split()
    scope = {f"call_{number}": called for number, called in enumerate(rules)}
    calls = [f"{key}({', '.join(_arguments(scope[key], values.split()))})" for key in scope]
    picks = PICK_NAMES[: len(names)]
    naming = [f"{each} = {pick}" for each, pick in zip(names, picks, strict=True)]
    return _define(name, [state, *picks], [*naming, *calls], scope)


def round_of(occasion: on.Occasion) -> Rule:
    """A rule `(s, among, *values)` that calls the occasion's hook for each listening use in a set.

    `State.listening` holds the uses whose hooks come last in its upper half.
    """
    idle = {on.UNTIL_TRUE: "False", on.UNTIL_SEAT: str(NONE), on.IGNORED: "None"}
    result = occasion.values[0] if occasion.result == on.PASSED_ON else "result"
    stops = occasion.result in (on.UNTIL_TRUE, on.UNTIL_SEAT)
    scope: dict[str, Any] = {"lowest_bit": lowest_bit}
    prefix = "" if occasion.result == on.IGNORED else f"{result} = "
    chain = _chain("ability", occasion.hooks, ["s", "use", *occasion.values], prefix, scope)
    going = f" and result == {idle[occasion.result]}" if stops else ""
    unheard = [f"if not s.plan.occasions & {1 << occasion.number}:", f"    return {result}"]
    body = [
        *([f"result = {idle[occasion.result]}"] if occasion.result in idle else []),
        *(unheard if occasion.rare else []),
        f"uses = s.listening[{occasion.number}] & (among | among << 32)",
        f"while uses{going}:",
        "    use = lowest_bit(uses) & 31",
        "    uses &= uses - 1",
        "    ability = s.ability[use]",
        *(f"    {line}" for line in chain),
        f"return {result}",
    ]
    return _define(f"on_{occasion.name}", ["s", "among", *occasion.values], body, scope)
