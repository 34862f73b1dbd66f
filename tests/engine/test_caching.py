import os
import subprocess
import sys

import pytest

MAIN = """
from numba import types
from jinx_envs.engine.jit.program import Program, announcing, rule

@rule
def total(n):
    return n + 0x1122334455667788

with announcing("the total"):
    code = Program("total", {"total": total}).compile({"total": (types.int64,)})
print(hex(code["total"](1)))
"""
CONSTANT = (0x1122334455667788).to_bytes(8, "little")


def run(folder):
    """Whether the program had to compile."""
    env = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}
    command = [sys.executable, folder / "main.py"]
    done = subprocess.run(command, capture_output=True, text=True, env=env)
    assert done.stdout == "0x1122334455667789\n", done.stderr
    return "compiling the total" in done.stderr


@pytest.fixture(scope="module")
def warm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("warm")
    (folder / "main.py").write_text(MAIN)
    assert run(folder)
    return folder


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        pytest.param("*.nbi", lambda data: b"", id="an empty index"),
        pytest.param("*.nbc", lambda data: data[: len(data) // 2], id="half the code"),
        # This one still unpickles, and would give a wrong answer.
        pytest.param("*.nbc", lambda data: data.replace(CONSTANT, bytes(8)), id="altered code"),
    ],
)
def test_a_damaged_file_is_compiled_afresh_and_replaced(warm, pattern, damage):
    [path] = warm.rglob(pattern)
    path.write_bytes(damage(path.read_bytes()))
    assert [run(warm), run(warm)] == [True, False]
