"""Turns the arguments of a launch into the parameters of its lowered kernel."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyopt.dialects import llvm
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import IndexType, IntegerType, Type
from pyopt.targets.devices import Launch, dtype_of


def parameters(launch: Launch, kernel: llvm.Func) -> list[NDArray[Any]]:
    """An array of one number for each. A memref is one bare pointer, or else the members of its descriptor."""
    expected = kernel.signature.inputs
    is_bare = len(expected) == len(launch.arguments)
    given: list[tuple[Type, Any]] = []
    for position, (value, argument) in enumerate(zip(launch.op.arguments, launch.arguments, strict=True)):
        if isinstance(value.type, MemRefType):
            given += [(llvm.PointerType(), argument.value)] * (1 if is_bare else 2)
            given += [] if is_bare else [(IndexType(), number) for number in launch.layouts[position]]
        else:
            given.append((value.type, argument))
    if len(given) != len(expected) or not all(map(_fits, [type for type, _ in given], expected)):
        raise launch.op.error(f"has arguments that don't fit the kernel's type, '{kernel.signature}'")
    dtypes = [np.uint64 if isinstance(type, llvm.PointerType) else dtype_of(launch.op, type) for type in expected]
    return [np.array([number]).astype(dtype) for (_, number), dtype in zip(given, dtypes, strict=True)]


def _fits(given: Type, expected: Type) -> bool:
    if isinstance(given, llvm.PointerType):
        return isinstance(expected, llvm.PointerType)
    if isinstance(given, IndexType | IntegerType) and isinstance(expected, IntegerType):
        return isinstance(given, IndexType) or given.width == expected.width
    return given is expected
