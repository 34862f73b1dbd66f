import os
import subprocess
import sys

MAIN = """
from numba import types
from jinx_envs.engine.jit.program import Program, announcing, rule
import prices

@rule
def total(n):
    return prices.price(n)

with announcing("the total"):
    print(Program("total", {"total": total}).compile({"total": (types.int64,)})["total"](10))
"""
PRICES = """
from jinx_envs.engine import rule
from fees import FEE

@rule
def price(n):
    return n {} FEE
"""


def test_the_cache_is_reused_until_a_rule_or_a_constant_in_another_file_changes(tmp_path):
    def run(operator, fee):
        (tmp_path / "prices.py").write_text(PRICES.format(operator))
        (tmp_path / "fees.py").write_text(f"FEE = {fee}")
        # Without -B, Python's own cache would miss an edit of the same size in the same second.
        command = [sys.executable, "-B", tmp_path / "main.py"]
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        done = subprocess.run(command, capture_output=True, text=True, check=True, env=env)
        return int(done.stdout), "compiling the total" in done.stderr

    (tmp_path / "main.py").write_text(MAIN)
    assert run("+", 2) == (12, True)
    assert run("+", 2) == (12, False)
    assert run("*", 2) == (20, True)
    assert run("*", 3) == (30, True)
