"""Calls a function whose signature a conversion changed, as if it still had the original one.

A memref may have become a pointer, a descriptor, the members of a descriptor or a SPIR-V binding, and
several results one struct. Two conversions keep a program's meaning only within limits, which a fair
comparison respects:

- Where `narrows_index`, every `index` that the original computes must fit in 32 bits. Inputs below 2**15
  leave room for a product of two.
- The `widened_floats` are computed in f32 and rounded less often, so their results may differ by the narrow
  type's epsilon for each op, and may stay finite where the original overflows.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pyopt.conversions.llvm.descriptors import OFFSET, SIZES, descriptor_type, member_types
from pyopt.conversions.spirv.abi import variables_of
from pyopt.dialects import builtin, gpu, llvm, spirv
from pyopt.interpreter.calling.bridging import bridge
from pyopt.interpreter.calling.functions import run_function, run_kernel
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.kernels.grid import Launch
from pyopt.interpreter.kernels.launches import ONE_WARP, launch_of
from pyopt.interpreter.machine import Frame, Invocation, Machine, Running
from pyopt.interpreter.memory.pointers import Pointer
from pyopt.interpreter.values import Datum
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import FloatType, FunctionType, IndexType, IntegerType, Type, f32


class _Passed(NamedTuple):
    """How an argument arrives: as a value of `type` or, if `is_spread`, as the members of that descriptor."""

    type: Type
    is_spread: bool = False


def run_as(
    signature: FunctionType,
    function: FunctionLike,
    arguments: Sequence[Datum],
    machine: Machine | None = None,
    grid: Launch | None = None,
) -> Sequence[Datum]:
    """Like `run_function`, with arguments and results of the types in `signature`."""
    if function.signature is signature:
        return run_function(function, arguments, machine, grid)

    def kernel(invocation: Invocation) -> Running[Sequence[Datum]]:
        frame = Frame(invocation)
        given = yield from adapt_arguments(function, signature.inputs, arguments, frame)
        returned = yield from frame.call(function, function.body, given)
        return (yield from adapt_results(function, signature.results, returned, frame))

    grid = grid or launch_of(function, arguments)
    if grid == Launch() and any(isinstance(it, gpu.MmaMatrixType) for it in signature.inputs + signature.results):
        grid = Launch(size=ONE_WARP)
    return run_kernel(function, kernel, machine, grid)


def adapt_arguments(
    function: FunctionLike, original_types: Sequence[Type], values: Sequence[Datum], frame: Frame
) -> Running[list[Datum]]:
    """What one invocation gets. A SPIR-V entry point gets nothing: its argument N is binding N of set 0."""
    if isinstance(function, spirv.Func) and not function.signature.inputs:
        yield from _bind(function, original_types, values, frame)
        return []
    adapted = []
    for type, value, passed in zip(original_types, values, _passing(function, original_types), strict=True):
        lowered = yield from bridge(function, frame, value, type, passed.type)
        adapted += [*lowered[:SIZES], *sum(lowered[SIZES:], ())] if passed.is_spread else [lowered]
    return adapted


def adapt_results(
    function: FunctionLike, original_types: Sequence[Type], values: Sequence[Datum], frame: Frame
) -> Running[list[Datum]]:
    types = _result_types(function, original_types)
    unpacked = values if len(values) == len(types) else values[0]  # several results may have become one struct
    adapted = []
    for value, type, original in zip(unpacked, types, original_types, strict=True):
        adapted.append((yield from bridge(function, frame, value, type, original)))
    return adapted


def _bind(function: spirv.Func, types: Sequence[Type], values: Sequence[Datum], frame: Frame) -> Running[None]:
    """Gives the entry point's variables their memory. Numbers without a binding are the push constants, in order."""
    variables = variables_of(function)
    bound = {it.binding: it for it in variables if not it.descriptor_set and it.binding is not None}
    pushed = [at for at, type in enumerate(types) if at not in bound and not isinstance(type, MemRefType)]
    contents = [(variable, [at]) for at, variable in bound.items() if at < len(types)]
    contents += [(it, pushed) for it in variables if it.pointer_type.storage_class == "PushConstant"]
    for variable, positions in contents:
        arguments = [(values[at], types[at]) for at in positions]
        frame.machine.globals[variable] = yield from _memory_of(variable, arguments, frame)


def _memory_of(
    variable: spirv.GlobalVariable, arguments: Sequence[tuple[Datum, Type]], frame: Frame
) -> Running[Pointer]:
    """A memref's own buffer, or a new one with a struct of numbers in it."""
    block, pointer = variable.pointer_type.pointee, None
    match arguments:
        case [(view, MemRefType() as type)]:
            pointer = yield from bridge(variable, frame, view, type, variable.pointer_type)
        case _ if isinstance(block, spirv.StructType) and len(block.members) == len(arguments):
            pointer = Pointer.allocate(variable, block)
            for position, ((value, given), member) in enumerate(zip(arguments, block.members, strict=True)):
                lowered = yield from bridge(variable, frame, value, given, member)
                pointer.into(variable, block, [position]).store(variable, None, member, lowered)
    if not isinstance(pointer, Pointer):
        raise Unsupported(variable, "doesn't correspond to the arguments of the original")
    return pointer


def _passing(function: FunctionLike, original_types: Sequence[Type]) -> list[_Passed]:
    remaining, passing = list(function.signature.inputs), []
    for type in original_types:
        if not remaining:
            break
        passed, count = _Passed(remaining[0]), 1
        if isinstance(type, MemRefType) and isinstance(remaining[0], llvm.PointerType) and len(remaining) > OFFSET:
            descriptor = descriptor_type(remaining[0], remaining[OFFSET], type.rank)
            members = member_types(descriptor)
            if remaining[: len(members)] == members and len(function.signature.inputs) > len(original_types):
                passed, count = _Passed(descriptor, is_spread=True), len(members)
        passing.append(passed)
        del remaining[:count]
    if remaining or len(passing) != len(original_types):
        raise Unsupported(function, "has arguments that don't correspond to those of the original")
    return passing


def _result_types(function: FunctionLike, original_types: Sequence[Type]) -> Sequence[Type]:
    types = function.signature.results
    if len(original_types) > 1 and len(types) == 1 and isinstance(types[0], llvm.StructType):
        types = types[0].members or ()
    if len(types) != len(original_types):
        raise Unsupported(function, "has results that don't correspond to those of the original")
    return types


# What keeps a comparison fair.


def narrows_index(signature: FunctionType, function: FunctionLike) -> bool:
    return any(
        isinstance(first, IndexType) and isinstance(second, IntegerType) and second.width < first.bit_width
        for first, second in _bridged_scalars(signature, function)
    )


def widened_floats(signature: FunctionType, function: FunctionLike) -> list[Type]:
    pairs = _bridged_scalars(signature, function)
    narrow = [it for it, other in pairs if isinstance(it, FloatType) and other is f32 and it.bit_width < 32]
    return list(dict.fromkeys(narrow))


def _bridged_scalars(signature: FunctionType, function: FunctionLike) -> Iterator[tuple[Type, Type]]:
    """The pairs of types that stand for each other in the signature or in a cast, in both orders."""
    pairs: list[tuple[Type, Type]] = []
    for cast in function.walk(builtin.UnrealizedConversionCast):
        pairs += zip(cast.operand_types, cast.result_types, strict=False)
    if function.signature.inputs:
        pairs += zip(signature.inputs, [it.type for it in _passing(function, signature.inputs)], strict=True)
    pairs += zip(signature.results, _result_types(function, signature.results), strict=True)
    for first, second in pairs:
        yield first.scalar, second.scalar
        yield second.scalar, first.scalar
