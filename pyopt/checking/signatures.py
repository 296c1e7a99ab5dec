"""Relates a function's signature to the one that it had before bufferization.

A tensor may have become a memref. A result may have become an argument for the caller to allocate, or may be gone
because an argument holds it. A flag may follow for each buffer, which says whether the caller owns it. The IR doesn't
record which of these happened, so there may be several readings. The function is the same if it is under one of them.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product
from typing import NamedTuple

from pyopt.analysis.views import underlying_buffers
from pyopt.dialects import llvm
from pyopt.interpreter.calling.conventions import convention_of
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.memory.aggregates import POINTER_TYPES
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.shaped import MemRefType, TensorType, UnrankedMemRefType, UnrankedTensorType, compatible_shapes
from pyopt.ir.types import FunctionType, Type, i1

AnyMemRef = MemRefType | UnrankedMemRefType
AnyTensor = TensorType | UnrankedTensorType

_MOST_SUBSETS = 1024  # of the results, that are tried as the dropped ones


class Reading(NamedTuple):
    """How to call the changed function. A lowering to LLVM may have come on top, which the interpreter undoes."""

    signature: FunctionType
    holders: Sequence[int | None]  # for each result of the original, the argument that holds it unless it is returned

    @staticmethod
    def plain(signature: FunctionType) -> "Reading":
        return Reading(signature, [None] * len(signature.results))


def readings(original: FunctionLike, changed: FunctionLike) -> Iterator[Reading]:
    """The simplest come first. Where the results are as they were, there is just one."""
    signature = original.signature
    if as_it_was := bufferized(signature, changed):
        yield Reading.plain(as_it_was)
        return
    buffers = [at for at, type in enumerate(signature.results) if isinstance(type, AnyMemRef | AnyTensor)]
    subsets = (it for count in range(len(buffers) + 1) for it in combinations(buffers, count))
    for dropped in islice(subsets, _MOST_SUBSETS):
        left = [at for at in buffers if at not in dropped]
        for outputs, flags in dict.fromkeys([((), 0), (tuple(left), 0), ((), len(left))]):
            inputs = (*signature.inputs, *(signature.results[at] for at in outputs))
            results = [type for at, type in enumerate(signature.results) if at not in (*dropped, *outputs)]
            if found := bufferized(FunctionType(inputs, (*results, *[i1] * flags)), changed):
                for arguments in product(*(_possible_holders(original, at) for at in dropped)):
                    positions = (*arguments, *range(len(signature.inputs), len(inputs)))
                    holders = dict(zip((*dropped, *outputs), positions, strict=True))
                    yield Reading(found, [holders.get(at) for at in range(len(signature.results))])


def bufferized(signature: FunctionType, function: FunctionLike) -> FunctionType | None:
    """The signature with a memref for each tensor that the function has none for, if it then fits the function."""
    if function.signature is signature:
        return signature
    plainest = FunctionType(tuple(map(_as_memref, signature.inputs)), tuple(map(_as_memref, signature.results)))
    try:
        convention = convention_of(function, plainest)
    except Unsupported:
        return None
    passed = [it.type for it in convention.arguments] or plainest.inputs
    if not all(map(_may_stand_for, (*signature.inputs, *signature.results), (*passed, *convention.results))):
        return None
    inputs, results = map(_type_for, signature.inputs, passed), map(_type_for, signature.results, convention.results)
    return FunctionType(tuple(inputs), tuple(results))


def _as_memref(type: Type) -> Type:
    if not (isinstance(type, AnyTensor) and type.element.fits_in_memref()):
        return type
    return MemRefType(type.shape, type.element) if isinstance(type, TensorType) else UnrankedMemRefType(type.element)


def _may_stand_for(old: Type, new: Type) -> bool:
    if not isinstance(old, AnyMemRef | AnyTensor):
        return not isinstance(new, AnyMemRef)
    if isinstance(new, AnyMemRef):
        return _may_be_equal(old, new)
    return isinstance(new, (TensorType, UnrankedTensorType, llvm.StructType, *POINTER_TYPES))


def _may_be_equal(first: Type, second: Type) -> bool:
    shapes = [type.shape for type in (first, second) if isinstance(type, MemRefType | TensorType)]
    return first.scalar is second.scalar and (len(shapes) < 2 or compatible_shapes(*shapes))


def _type_for(old: Type, new: Type) -> Type:
    """A tensor gets the layout that the function states. Under a descriptor, the plainest one is always allowed."""
    if not isinstance(old, AnyTensor) or isinstance(new, AnyTensor):
        return old
    return new if isinstance(new, AnyMemRef) else _as_memref(old)


def _possible_holders(original: FunctionLike, position: int) -> list[int]:
    """The arguments that may hold a result in the end. For a memref, the IR mostly shows which it is."""
    wanted, arguments = original.signature.results[position], original.body.arguments
    fitting = [it for it in arguments if isinstance(it.type, AnyMemRef | AnyTensor) and _may_be_equal(it.type, wanted)]
    exits = [block.terminator for block in original.body.blocks if not block.successors]
    returned = [op.operands[position] for op in exits if op.operand_types == original.signature.results]
    shown = {buffer for value in returned if isinstance(wanted, AnyMemRef) for buffer in underlying_buffers(value)}
    return [argument.index for argument in [it for it in fitting if it in shown] or fitting]
