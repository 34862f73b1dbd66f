"""Finds what a release promises: all that its docs, examples and `__all__` lists name."""

import ast
import re
from importlib.util import find_spec
from pathlib import Path

import jinx_envs
from golden import surface

_DOTTED = re.compile(r"\bjinx_(?:envs|agents|training|benchmarks|app)(?:\.\w+)+")
_IMPORTS = re.compile(r"(?m)^\s*from (jinx_[\w.]+) import (\w+(?:, \w+)*)")
_MODULES = re.compile(r"python -m (jinx_[\w.]+\w)")
# The docs give these without their package.
_SHORTENED = [f"jinx_envs.games.clocktower.{name}" for name in ("cast.CHARACTERS", "topics.TOPICS")]


def _documents(root):
    paths = [root / "README.md", *root.glob("docs/**/*.md"), *root.glob("examples/*.py")]
    return "\n".join(path.read_text("utf-8") for path in paths)


def _exported(root):
    for package in (root / "jinx_envs", *root.glob("*/jinx_*")):
        for path in package.rglob("*.py"):
            module = ".".join(path.relative_to(package.parent).with_suffix("").parts)
            for node in ast.parse(path.read_text("utf-8")).body:
                if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
                    for name in ast.literal_eval(node.value):
                        yield f"{module.removesuffix('.__init__')}:{name}"


def _names(root, text):
    dotted = {
        name.replace("GAME", game)
        for name in _DOTTED.findall(text)
        for game in jinx_envs.game_names()
    }
    for module, imported in _IMPORTS.findall(text):
        dotted |= {f"{module}.{name}" for name in imported.split(", ")}
    exported = set(_exported(root))
    dotted -= {name.replace(":", ".") for name in exported}
    return sorted({*dotted, *exported, *_SHORTENED, *surface.REACHED})


def promised(root):
    """The surface of the checkout at `root`, which must be the one that is imported."""
    text, names, modules, commands = _documents(root), {}, {}, {}
    for name in _names(root, text):
        if not (facts := surface.name_facts(name)):
            print(f"left out, since it names nothing: {name}")
        names |= facts
    for module in sorted({*_MODULES.findall(text), "jinx_app"}):
        source = Path(find_spec(module).origin).read_text("utf-8")
        modules |= surface.module_facts(module, parses="ArgumentParser" in source)
    for command in ("jinx", *surface.command_names()):
        commands |= surface.command_facts(command)
    pages = ["/", *sorted(f"/{path.name}" for path in root.glob("app/**/static/*.html"))]
    return {
        "names": names,
        "modules": modules,
        "commands": commands,
        "routes": surface.route_facts(pages),
        "games": surface.game_facts(),
    }
