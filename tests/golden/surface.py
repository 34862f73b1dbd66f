"""What a checkout offers to programs: names, commands, routes and games, each as {name: facts}."""

import argparse
import inspect
import re
import runpy
import sys
import warnings
from contextlib import chdir, suppress
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from unittest import mock

import gymnasium
import pettingzoo
from fastapi.testclient import TestClient

import jinx_agents
import jinx_envs
from golden import signatures
from golden.signatures import REQUIRED, shown
from jinx_app.cli import main

_STUDY = """
title = "Routes"
consent = "Yes?"
completion_code = "DONE"
game = "guess"
opponents = ["random"]
games_per_person = 1
"""
# Objects that the docs reach through others, and never import.
REACHED = {"Batch.sampler": lambda: type(_started_batch().sampler)}


def _started_batch():
    batch = jinx_envs.Batch("guess", 1, compiled=False)
    batch.reset()
    return batch


def name_facts(name, inherited=False):
    """The facts of a dotted name, and for a class of its members. Empty if it is not there."""
    try:
        thing = REACHED[name]() if name in REACHED else resolve_name(name)
    except (ImportError, AttributeError):
        return {}
    facts = {name: {} if name in REACHED else signatures.describe(thing)}
    if inspect.isclass(thing):
        members = signatures.members(thing, inherited)
        facts |= {f"{name} .{member}": each for member, each in members.items()}
    return facts


def names_now(released):
    now = {}
    for name in {name.split()[0] for name in released}:
        now |= name_facts(name, inherited=True)
    return now


class _Captured(BaseException):
    """Carries an object out of a command that would otherwise go on to run."""


def _capture(target, start):
    def stop(first, *_, **__):
        raise _Captured(first)

    with mock.patch(target, stop):
        try:
            start()
        except _Captured as captured:
            return captured.args[0]
    return None


def _parser_facts(command, parser):
    facts, positions = {}, []
    for action in parser._actions:
        shape = {"takes": action.nargs, "does": type(action).__name__.strip("_")}
        shape |= {} if action.choices is None else {"choices": list(action.choices)}
        default = REQUIRED if action.required else shown(action.default)
        for flag in action.option_strings:
            facts[f"{command} {flag}"] = shape | ({} if action.required else {"default": default})
            positions += [[flag, "keyword", default]] if action.required else []
        if not action.option_strings:
            place = sum(kind == "position" for _, kind, _ in positions)
            default = shown(action.default) if action.nargs in ("?", "*") else REQUIRED
            positions.insert(place, [action.dest, "position", default])
            facts[f"{command} argument {place + 1}"] = {
                "several": action.nargs in ("+", "*"),
                **{key: shape[key] for key in shape.keys() & {"choices"}},
            }
    return {command: {"parameters": positions}, **facts}


def _subcommands(*words):
    parser = _capture("argparse.ArgumentParser.parse_args", lambda: main(words))
    [commands] = (a for a in parser._actions if isinstance(a, argparse._SubParsersAction))
    return parser, commands.choices


def command_names():
    return [f"jinx {name}" for name in _subcommands()[1]]


def command_facts(command):
    """The arguments of `jinx` or `jinx NAME`."""
    _, *words = command.split()
    parser, commands = _subcommands(*words)
    if not words:
        return _parser_facts(command, parser)
    return _parser_facts(command, commands[words[0]]) if words[0] in commands else {}


def commands_now(released):
    now = {}
    for command in (name for name, facts in released.items() if "parameters" in facts):
        now |= command_facts(command)
    return now


def module_facts(module, parses):
    """That `python -m module` starts something; and its arguments, if it `parses` them first."""
    command, spec = f"python -m {module}", None
    with suppress(ImportError):
        spec = find_spec(module)
    if spec and spec.submodule_search_locations:
        spec = find_spec(f"{module}.__main__")
    elif spec and not re.search(r'(?m)^if __name__ == "__main__"', Path(spec.origin).read_text()):
        spec = None
    if not (spec and parses):
        return {command: {}} if spec else {}

    def start():
        with mock.patch.object(sys, "argv", [module]), warnings.catch_warnings(action="ignore"):
            runpy.run_module(module, run_name="__main__")

    return _parser_facts(command, _capture("argparse.ArgumentParser.parse_args", start))


def _field(name, schema, required):
    return [name, "keyword", REQUIRED if required else repr(schema.get("default"))]


def _fields(schema, models, prefix=""):
    """A request body's fields as parameters; those of nested objects by their paths."""
    schema = schema.get("items", schema)
    schema = models[schema["$ref"].rsplit("/")[-1]] if "$ref" in schema else schema
    for name, field in schema.get("properties", {}).items():
        yield _field(prefix + name, field, name in schema.get("required", ()))
        yield from _fields(field, models, f"{prefix}{name}.")


def _app_facts(command, app, pages):
    facts, described = {}, app.openapi()
    models = described["components"]["schemas"]
    for path, methods in described["paths"].items():
        for method, route in methods.items():
            parameters = [
                _field(p["name"], p["schema"], p["required"])
                for p in route.get("parameters", ())
                if p["in"] != "path"
            ]
            for body in route.get("requestBody", {}).get("content", {}).values():
                parameters += _fields(body["schema"], models)
            unnamed = re.sub(r"\{\w+\}", "{}", path)
            facts[f"{command}: {method.upper()} {unnamed}"] = {"parameters": parameters}
    client = TestClient(app, base_url="http://127.0.0.1")
    return facts | {f"{command}: page {page}": {} for page in pages if client.get(page).is_success}


def route_facts(pages):
    """The routes that `jinx serve` and `jinx study` would serve, and which `pages` they have."""
    facts = {}
    with TemporaryDirectory() as folder, chdir(folder):
        Path("study.toml").write_text(_STUDY)
        for words in (["serve"], ["study", "study.toml"]):

            def look(server, *_, words=words, **__):
                facts.update(_app_facts(f"jinx {words[0]}", server.config.app, pages))

            with mock.patch("uvicorn.Server.run", look):
                assert main([*words, "--port", "0"]) == 0
    return facts


def game_facts():
    """Each game's ids, default options, agents and kinds of chance."""
    registries = {
        "Gymnasium": gymnasium.registry,
        "AEC": pettingzoo.aec_registry,
        "Parallel": pettingzoo.parallel_registry,
    }
    facts = {
        f"{api} ids": {"choices": [each for each in ids if each.startswith("jinx/")]}
        for api, ids in registries.items()
    }
    for name in jinx_envs.game_names():
        game = jinx_envs.make_game(name)
        options = [[key, "keyword", repr(value)] for key, value in game.options.as_dict().items()]
        facts[f"game {name}"] = {"parameters": options}
        facts[f"agents of {name}"] = {"choices": jinx_agents.agent_names(name)}
        facts[f"presets of {name}"] = {"choices": list(game.chances)}
    return facts
