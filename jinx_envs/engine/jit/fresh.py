"""Lets a compiled entry point make the arrays that it returns.

Two calls of `np.empty` cost more than filling a small game's observation and mask. NumPy's C
interface makes the same arrays in half the time. The entry point must hold the interpreter's lock.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import NativeValue, lower_builtin, models, register_model, type_callable, unbox
from numba.np.numpy_support import as_dtype


class _Borrowed(types.Opaque):  # type: ignore[misc]
    """An argument that stays a Python object."""


BORROWED = _Borrowed("borrowed")
register_model(_Borrowed)(models.OpaqueModel)
unbox(_Borrowed)(lambda _, given, __: NativeValue(given))


def fresh(owner: Any, key: Any, length: int, kind: Any) -> Any:
    """A new array of the scalar type `kind`, not yet filled, that the dict `owner` keeps."""
    owner[key] = np.empty(length, kind)
    return owner[key]


type_callable(fresh)(lambda _: lambda owner, key, length, kind: kind.dtype[::1])


@lower_builtin(fresh, BORROWED, BORROWED, types.int64, types.NumberClass)  # type: ignore[untyped-decorator]
def _fresh(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    python, whole, pointer = context.get_python_api(builder), ir.IntType(32), cgutils.voidptr_t
    shape = builder.bitcast(cgutils.alloca_once_value(builder, args[2]), pointer)
    kind = as_dtype(signature.return_type.dtype).num
    # Rank, shape, strides, data, type and item size. Without data, NumPy allocates its own.
    given = [whole(1), shape, pointer(None), pointer(None), whole(kind), whole(0)]
    prototype = ir.FunctionType(python.pyobj, [each.type for each in given])
    new = cgutils.get_or_insert_function(builder.module, prototype, "numba_ndarray_new")
    made = builder.call(new, given)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, made)):
        context.call_conv.return_exc(builder)
    refused = python.dict_setitem(args[0], args[1], made)
    python.decref(made)
    with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, refused)):
        context.call_conv.return_exc(builder)
    view = context.make_array(signature.return_type)(context, builder)
    python.numba_array_adaptor(made, builder.bitcast(view._getpointer(), pointer))
    return view._getvalue()
