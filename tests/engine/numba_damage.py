"""What a later release of Numba might do to us. Usage: `numba_damage.py SCRIPT DAMAGE...`."""

import builtins
import runpy
import sys

import numba


def hide_private_modules():
    """From Jinx alone, since Numba itself would import them under their new names."""
    real = builtins.__import__

    def guarded(name, scope=None, *rest, **named):
        ours = (scope or {}).get("__name__", "").startswith("jinx")
        if ours and name.startswith(("numba.core", "numba.np", "numba._", "llvmlite")):
            raise ModuleNotFoundError(name)
        return real(name, scope, *rest, **named)

    builtins.__import__ = guarded


def change_private_parts():
    from numba.core import caching, cgutils, codegen

    load = caching.IndexDataCacheFile._load_index
    caching.IndexDataCacheFile._load_index = lambda self, new_argument=None: load(self)
    optimize = codegen.CPUCodeLibrary._optimize_final_module
    codegen.CPUCodeLibrary._optimize_final_module = lambda self, level=None: optimize(self)
    cgutils.raw_memmove = None


def break_instructions_silently():
    from llvmlite import ir

    ir.IRBuilder.ctpop = lambda self, value: value


def claim_a_later_release():
    numba.__version__ = "7.0.0rc1"


if __name__ == "__main__":
    for damage in sys.argv[2:]:
        globals()[damage]()
    runpy.run_path(sys.argv[1], run_name="__main__")
