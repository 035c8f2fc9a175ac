"""A hint to the processor, for kernels that hop about in arrays much larger than its cache."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        # To be read, kept in every level of the cache, and data rather than code.
        builder.call(hint, [address, *map(cgutils.int32_t, (0, 3, 1))])
        return context.get_dummy_value()

    return types.void(array, index), generate


# In a kernel, `prefetch(array, index)` starts loading that item. An index out of range does no harm.
prefetch: Any = intrinsic(_prefetch)
