"""Calls a function whose signature a conversion changed, as if it still had the original one.

A memref may have become a SPIR-V binding, or what one of LLVM's `conventions` makes of it. Two conversions keep a
program's meaning only within limits, which a fair comparison respects:

- Where `narrows_index`, every `index` that the original computes must fit in 32 bits. Inputs below 2**15
  leave room for a product of two.
- The `widened_floats` are computed in f32 and rounded less often, so their results may differ by the narrow
  type's epsilon for each op, and may stay finite where the original overflows.
"""

from collections.abc import Iterator, Sequence

from pyopt.conversions.llvm.descriptors import RANKED
from pyopt.conversions.spirv.abi import variables_of
from pyopt.dialects import builtin, gpu, spirv
from pyopt.interpreter.calling.bridging import bridge
from pyopt.interpreter.calling.conventions import convention_of
from pyopt.interpreter.calling.functions import run_function, run_kernel
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.kernels.grid import Launch
from pyopt.interpreter.kernels.launches import ONE_WARP, launch_of
from pyopt.interpreter.machine import Frame, Invocation, Machine, Running
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.memory.pointers import Pointer
from pyopt.interpreter.values import Datum
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, UnrankedMemRefType
from pyopt.ir.types import FloatType, FunctionType, IndexType, IntegerType, Type, f32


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

    convention = convention_of(function, signature)

    def kernel(invocation: Invocation) -> Running[Sequence[Datum]]:
        frame = Frame(invocation)
        given = [Pointer.allocate(function, convention.slot)] if convention.slot else []
        if isinstance(function, spirv.Func) and not function.signature.inputs:
            yield from _bind(function, signature.inputs, arguments, frame)
        for passed, type, value in zip(convention.arguments, signature.inputs, arguments, strict=False):
            given += passed.give(function, (yield from bridge(function, frame, value, type, passed.type)))
        returned = yield from frame.call(function, function.body, given)
        returned = [given[0].load(function, None, convention.slot)] if convention.slot else returned
        return (yield from _raised_results(function, convention.results, signature.results, returned, frame))

    grid = grid or launch_of(function, arguments)
    if grid == Launch() and any(isinstance(it, gpu.MmaMatrixType) for it in signature.inputs + signature.results):
        grid = Launch(size=ONE_WARP)
    return run_kernel(function, kernel, machine, grid)


def _raised_results(
    function: FunctionLike, types: Sequence[Type], originals: Sequence[Type], values: Sequence[Datum], frame: Frame
) -> Running[list[Datum]]:
    unpacked = values if len(values) == len(types) else values[0]  # several results may have become one struct
    raised = []
    for value, type, original in zip(unpacked, types, originals, strict=True):
        raised.append(view := (yield from bridge(function, frame, value, type, original)))
        if isinstance(original, UnrankedMemRefType) and type is not original and isinstance(view, View):
            value[RANKED].buffer.free(function)  # such a descriptor is returned on the heap, for the caller to free
    return raised


def received_arguments(
    call: Op, callee: FunctionLike, signature: FunctionType, given: Sequence[Datum], frame: Frame
) -> Running[list[Datum]]:
    """For code that stands in for a lowered callee: the arguments of a call, with the types in `signature`."""
    convention = convention_of(callee, signature)
    remaining, raised = iter(given[bool(convention.slot) :]), []
    for passed, type in zip(convention.arguments, signature.inputs, strict=True):
        raised.append((yield from bridge(call, frame, passed.take(call, remaining), passed.type, type)))
    return raised


def return_results(
    call: Op,
    callee: FunctionLike,
    signature: FunctionType,
    given: Sequence[Datum],
    results: Sequence[Datum],
    frame: Frame,
) -> Running[list[Datum]]:
    """Likewise, what the call gives for `results` of the types in `signature`."""
    convention, lowered = convention_of(callee, signature), []
    for value, type, wanted in zip(results, signature.results, convention.results, strict=True):
        lowered.append((yield from bridge(call, frame, value, type, wanted)))
    packed = [tuple(lowered)] if len(lowered) > max(len(callee.signature.results), 1) else lowered
    if convention.slot:
        given[0].store(call, None, convention.slot, *packed)
    return [] if convention.slot else packed


def _bind(function: spirv.Func, types: Sequence[Type], values: Sequence[Datum], frame: Frame) -> Running[None]:
    """Gives the entry point's variables their memory.

    Argument N is binding N of set 0. Numbers without a binding are the push constants, in order.
    """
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
    convention = convention_of(function, signature)
    pairs += zip(signature.inputs, [it.type for it in convention.arguments], strict=False)
    pairs += zip(signature.results, convention.results, strict=True)
    for first, second in pairs:
        yield first.scalar, second.scalar
        yield second.scalar, first.scalar
