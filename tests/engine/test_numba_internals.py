"""Numba's private parts are used in one module, and Jinx plays the same without them."""

import ast
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from jinx_envs.engine.jit import internals

ROOT = Path(__file__).parents[2]
DAMAGE, TRIALS, KUHN = (
    Path(__file__).with_name(f"{name}.py")
    for name in ("numba_damage", "intrinsic_trials", "kuhn_trial")
)
PUBLIC = {
    "numba": {"config", "from_dtype", "njit", "types"},
    "numba.extending": {"overload", "register_jitable"},
}
PRIVATE_WORDS = {"_nrt", "forceinline", "no_cfunc_wrapper", "no_cpython_wrapper", "pipeline_class"}
PRIVATE_WORDS |= {"py_func", "overloads", "targetctx", "typingctx", "ExternalFunction"}


def private_uses(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (a.name for a in node.names if a.name.startswith(("numba", "llvmlite")))
        elif isinstance(node, ast.ImportFrom) and str(node.module).startswith(
            ("numba", "llvmlite")
        ):
            yield from {alias.name for alias in node.names} - PUBLIC.get(node.module, set())
        elif isinstance(node, ast.Attribute | ast.keyword | ast.Constant):
            word = getattr(node, "attr", None) or getattr(node, "arg", None) or node.value
            if isinstance(word, str) and (
                word in PRIVATE_WORDS or word.startswith(("numba.", "numba_", "llvm."))
            ):
                yield word


def test_one_module_alone_uses_private_parts():
    files = [*ROOT.glob("jinx_envs/**/*.py"), *ROOT.glob("*/jinx_*/**/*.py")]
    files += ROOT.glob("examples/*.py")
    users = [path for path in files if any(private_uses(path.read_text("utf-8")))]
    assert users == [ROOT / "jinx_envs/engine/jit/internals.py"]


@pytest.mark.parametrize(
    "source",
    [
        "from numba.core import cgutils",
        "from numba import core",
        "import numba",
        "def f():\n    from llvmlite import ir",
        "from numba.extending import lower_builtin",
        "njit(_nrt=False)",
        "njit(**{'_nrt': False})",
        "dispatcher.py_func",
        "import_module('numba.core.caching')",
        "call('numba_ndarray_new')",
    ],
)
def test_a_planted_private_use_is_found(source):
    assert any(private_uses(source))


def python(*arguments, **environment):
    # Another setting of the caller's would hide what a test is about.
    env = {key: value for key, value in os.environ.items() if key != "JINX_STOCK_NUMBA"}
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        capture_output=True,
        text=True,
        env=env | environment,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def cache(request):
    """A test's own, kept between runs. The fingerprint takes care of edits to Jinx."""
    return str(request.config.cache.mkdir(re.sub(r"\W", "_", request.node.name)))


def lost_shortcuts(cache, *damage, **environment):
    found = json.loads(python(DAMAGE, TRIALS, *damage, NUMBA_CACHE_DIR=cache, **environment))
    return {name for name, works in found.items() if not works}


EVERY = {"flags", "link_only", "sealed_cache", "compiler_lock", "events", "instructions"}


@pytest.mark.parametrize(
    ("damage", "lost"),
    [
        ([], set()),
        (["change_private_parts"], {"link_only", "sealed_cache", "instructions"}),
        (["break_instructions_silently", "claim_a_later_release"], {"instructions", "link_only"}),
    ],
)
def test_each_probe_notices_its_own_damage_and_the_results_stand(damage, lost, cache):
    found = lost_shortcuts(cache, *damage)
    # A newer Numba may have cost us more, which is what the fallbacks are for.
    assert found == lost if internals.is_tested() else found >= lost


def test_the_shortcuts_can_be_turned_off(cache):
    assert lost_shortcuts(cache, JINX_STOCK_NUMBA="1") == EVERY


def test_a_game_plays_the_same_when_every_private_name_is_gone_and_with_no_jit(cache):
    usual, _ = python(KUHN).splitlines()
    hidden = python(DAMAGE, KUHN, "hide_private_modules", NUMBA_CACHE_DIR=cache)
    assert hidden.splitlines() == [usual, "False"]
    assert python(KUHN, NUMBA_DISABLE_JIT="1").splitlines()[0] == usual
