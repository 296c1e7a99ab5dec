"""How a lowered function takes the arguments, and gives the results, of the signature that it had.

A memref is a pointer, a descriptor, or the members of a descriptor one by one. Several results are one struct. A
wrapper for C takes each descriptor by pointer, and stores a struct of results through its first argument.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from pyopt.conversions.llvm.c_interface import WRAPPER_PREFIX
from pyopt.conversions.llvm.descriptors import OFFSET, SIZES, descriptor_type, member_types
from pyopt.dialects import llvm, spirv
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.memory.pointers import Pointer
from pyopt.interpreter.values import Datum, first_poison
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, UnrankedMemRefType
from pyopt.ir.symbols import Symbols
from pyopt.ir.types import FunctionType, IntegerType, Type


class Passed(NamedTuple):
    """How one argument of the original arrives."""

    type: Type
    how: Literal["whole", "spread", "by pointer"] = "whole"

    def give(self, op: Op, value: Datum) -> list[Datum]:
        """The arguments that carry a value of the type."""
        if self.how == "by pointer":
            return [Pointer.to_copy_of(op, self.type, value)]
        return [*value[:SIZES], *sum(value[SIZES:], ())] if self.how == "spread" else [value]

    def take(self, op: Op, arguments: Iterator[Datum]) -> Datum:
        """The reverse of `give`."""
        if self.how == "spread":
            members = tuple(islice(arguments, len(member_types(self.type))))
            head, extents = members[:SIZES], members[SIZES:]
            return (*head, extents[: len(extents) // 2], extents[len(extents) // 2 :]) if extents else head
        argument = next(arguments)
        return argument if self.how == "whole" else first_poison(argument) or argument.load(op, None, self.type)


class Convention(NamedTuple):
    """Has an entry for each argument and each result of the original. A SPIR-V entry point has no arguments."""

    arguments: Sequence[Passed]
    results: Sequence[Type]
    slot: Type | None = None  # what the function stores through its first argument, in place of returning it


def convention_of(function: FunctionLike, original: FunctionType) -> Convention:
    if wrapped := _wrapped_by(function):
        inner = convention_of(wrapped, original)
        arguments = [it._replace(how="by pointer") if it.how == "spread" else it for it in inner.arguments]
        slot = next((type for type in wrapped.signature.results if isinstance(type, llvm.StructType)), None)
        if len(function.signature.inputs) == len(arguments) + bool(slot) and function.signature is not original:
            return Convention(arguments, inner.results, slot)
    is_entry_point = isinstance(function, spirv.Func) and not function.signature.inputs
    arguments = [] if is_entry_point else _passing(function, original.inputs)
    return Convention(arguments, _result_types(function, original.results))


def _wrapped_by(function: FunctionLike) -> FunctionLike | None:
    if not (isinstance(function, llvm.Func) and function.sym_name.startswith(WRAPPER_PREFIX)):
        return None
    wrapped = Symbols().lookup(function, function.sym_name.removeprefix(WRAPPER_PREFIX))
    return wrapped if isinstance(wrapped, llvm.Func) else None


def _passing(function: FunctionLike, original_types: Sequence[Type]) -> list[Passed]:
    remaining, passing = list(function.signature.inputs), []
    may_spread = len(remaining) > len(original_types)
    for type in original_types:
        if not remaining:
            break
        descriptor = _descriptor_at(type, remaining) if may_spread else None
        passing.append(Passed(descriptor, "spread") if descriptor else Passed(remaining[0]))
        del remaining[: len(member_types(descriptor)) if descriptor else 1]
    if remaining or len(passing) != len(original_types):
        raise Unsupported(function, "has arguments that don't correspond to those of the original")
    return passing


def _descriptor_at(memref: Type, arguments: Sequence[Type]) -> Type | None:
    """The memref's descriptor, if the arguments start with its members."""
    match memref, arguments:
        case UnrankedMemRefType(), [IntegerType() as index, llvm.PointerType() as pointer, *_]:
            return llvm.StructType((index, pointer))
        case MemRefType(), [llvm.PointerType() as pointer, _, IntegerType(), *_]:
            members = member_types(descriptor := descriptor_type(pointer, arguments[OFFSET], memref.rank))
            return descriptor if arguments[: len(members)] == members else None
    return None


def _result_types(function: FunctionLike, original_types: Sequence[Type]) -> Sequence[Type]:
    types = function.signature.results
    if len(original_types) > 1 and len(types) == 1 and isinstance(types[0], llvm.StructType):
        types = types[0].members or ()
    if len(types) != len(original_types):
        raise Unsupported(function, "has results that don't correspond to those of the original")
    return types
