"""Compiles the rules that an entry point calls no further than LLVM's intermediate code.

Numba optimises each function together with all that it calls, and turns the lot into machine code,
so a rule ten calls deep is optimised ten times. Only entry points are ever run, so the rest can
wait for them. This leans on Numba's internals, and is used only with releases it was tested on.
"""

from typing import Any

import numba
from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

_TESTED = ((0, 68), (0, 68))


class _LinkOnlyLibrary(JITCodeLibrary):
    _final_module: Any

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True
        self._get_module_for_linking()  # keeps the real code for callers
        # Numba still stores a pointer in each function's environment variable.
        variables = self._final_module.global_variables
        kept = [str(each) for each in variables if each.name.startswith("_ZN08NumbaEnv")]
        self._final_module = binding.parse_assembly("\n".join(kept))
        super()._finalize_final_module()


class _LinkOnlyCompiler(Compiler):
    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        super().__init__(typing, target, _LinkOnlyLibrary(target.codegen(), "rule"), *rest)


def link_only_options() -> dict[str, Any]:
    release = tuple(numba.version_info.short)
    return {"pipeline_class": _LinkOnlyCompiler} if _TESTED[0] <= release <= _TESTED[1] else {}
