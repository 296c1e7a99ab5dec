"""The intrinsics that copy memory, reach it lane by lane, or say how long it lives."""

from pyopt.dialects.llvm.base import LlvmOp
from pyopt.dialects.llvm.metadata import Aliasing
from pyopt.dialects.llvm.types import LlvmValue, LlvmVector, Pointer, PointerType
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.constraints import I1, SignlessInteger, exactly
from pyopt.ir.fields import attribute, operand, optional_attribute, optional_operand, result
from pyopt.ir.graph import Value
from pyopt.ir.traits import SameType, TiedToFunction
from pyopt.ir.types import i8
from pyopt.syntax.attributes.constraints import BoolKind, I32Kind, I64Kind, InstanceKind, UnitKind

_Mask, _PointerVector = LlvmVector.of(I1), LlvmVector.of(Pointer)


class _Transfer(Aliasing):
    target = operand(Pointer, "write")
    source = operand(Pointer, "read")
    length = operand(SignlessInteger)
    is_volatile = attribute(BoolKind, "isVolatile")


class Memcpy(_Transfer, name="llvm.intr.memcpy"):
    """Copies bytes between places that don't overlap."""


class Memmove(_Transfer, name="llvm.intr.memmove"):
    """Copies bytes between places that may overlap."""


class Memset(Aliasing, name="llvm.intr.memset"):
    """Sets bytes to one value."""

    target = operand(Pointer, "write")
    value = operand(exactly(i8))
    length = operand(SignlessInteger)
    is_volatile = attribute(BoolKind, "isVolatile")


_Length = InstanceKind(IntegerAttr, "integer attribute")


class MemcpyInline(Aliasing, name="llvm.intr.memcpy.inline"):
    """Copies a fixed number of bytes, and never by calling a function."""

    target = operand(Pointer, "write")
    source = operand(Pointer, "read")
    length = attribute(_Length, "len")
    is_volatile = attribute(BoolKind, "isVolatile")


class MemsetInline(Aliasing, name="llvm.intr.memset.inline"):
    """Sets a fixed number of bytes, and never by calling a function."""

    target = operand(Pointer, "write")
    value = operand(exactly(i8))
    length = attribute(_Length, "len")
    is_volatile = attribute(BoolKind, "isVolatile")


class Prefetch(LlvmOp, name="llvm.intr.prefetch"):
    """Asks for an address to be brought into a cache."""

    address = operand(Pointer)
    is_write = attribute(I32Kind, "rw")
    hint = attribute(I32Kind)
    cache = attribute(I32Kind)


class _Gather(LlvmOp):
    address: Value = operand(Pointer)
    mask = operand(_Mask)
    pass_through = optional_operand(LlvmVector)
    alignment = attribute(I32Kind)
    result = result(LlvmVector)
    syntax = "$address `,` $mask (`,` $pass_through^)? attr-dict `:` functional-type(operands, results)"


class MaskedLoad(_Gather, name="llvm.intr.masked.load"):
    """Loads the chosen lanes from consecutive places."""

    nontemporal = optional_attribute(UnitKind, default=False)


class MaskedGather(_Gather, name="llvm.intr.masked.gather"):
    """Loads each chosen lane through a pointer of its own."""

    address = operand(_PointerVector)

    def verify(self) -> None:
        _check_pointer_for_each_lane(self, self.address, self.result)


class MaskedStore(LlvmOp, name="llvm.intr.masked.store"):
    """Stores the chosen lanes in consecutive places."""

    value = operand(LlvmVector)
    address: Value = operand(Pointer)
    mask = operand(_Mask)
    alignment = attribute(I32Kind)
    syntax = "$value `,` $address `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($address)"


class MaskedScatter(MaskedStore, name="llvm.intr.masked.scatter"):
    """Stores each chosen lane through a pointer of its own."""

    address = operand(_PointerVector)

    def verify(self) -> None:
        _check_pointer_for_each_lane(self, self.address, self.value)


def _check_pointer_for_each_lane(op: LlvmOp, pointers: Value, lanes: Value) -> None:
    if pointers.type is not (expected := lanes.type.with_element(pointers.type.scalar)):
        raise op.error(f"expected its pointers to be '{expected}'")


class _ColumnMajor(LlvmOp):
    is_volatile = attribute(BoolKind, "isVolatile")
    rows = attribute(I32Kind)
    columns = attribute(I32Kind)


class MatrixLoad(_ColumnMajor, name="llvm.intr.matrix.column.major.load"):
    """Loads a matrix whose columns start `stride` elements apart."""

    address = operand(Pointer)
    stride = operand(SignlessInteger)
    result = result(LlvmVector)
    syntax = """
        $address `,` `<` `stride` `=` $stride `>` attr-dict
        `:` type($result) `from` type($address) `stride` type($stride)
    """


class MatrixStore(_ColumnMajor, name="llvm.intr.matrix.column.major.store"):
    """Stores a matrix so that its columns start `stride` elements apart."""

    matrix = operand(LlvmVector)
    address = operand(Pointer)
    stride = operand(SignlessInteger)
    syntax = """
        $matrix `,` $address `,` `<` `stride` `=` $stride `>` attr-dict
        `:` type($matrix) `to` type($address) `stride` type($stride)
    """


class _OnPointer(LlvmOp):
    address = operand(Pointer)
    syntax = "$address attr-dict `:` type($address)"


class LifetimeStart(_OnPointer, name="llvm.intr.lifetime.start"):
    """Before this, the contents of a stack slot don't matter."""


class LifetimeEnd(_OnPointer, name="llvm.intr.lifetime.end"):
    """After this, the contents of a stack slot don't matter."""


class InvariantStart(_OnPointer, name="llvm.intr.invariant.start"):
    """Promises that some bytes don't change from here on."""

    size = attribute(I64Kind)
    result = result(exactly(PointerType()))
    syntax = "$size `,` $address attr-dict `:` type($address)"


class InvariantEnd(LlvmOp, name="llvm.intr.invariant.end"):
    """Ends the promise of an `llvm.intr.invariant.start`."""

    start = operand(exactly(PointerType()))
    address = operand(Pointer)
    size = attribute(I64Kind)
    syntax = "$start `,` $size `,` $address attr-dict `:` type($address)"


class LaunderInvariantGroup(_OnPointer, name="llvm.intr.launder.invariant.group", traits=(SameType,)):
    """The same pointer in a new invariant group."""

    result = result(Pointer)


class StripInvariantGroup(_OnPointer, name="llvm.intr.strip.invariant.group", traits=(SameType,)):
    """The same pointer in no invariant group."""

    result = result(Pointer)


class StackSave(LlvmOp, name="llvm.intr.stacksave"):
    """The present top of the stack."""

    result = result(Pointer)
    syntax = "attr-dict `:` type($result)"


class StackRestore(_OnPointer, name="llvm.intr.stackrestore"):
    """Frees what was put on the stack since an `llvm.intr.stacksave`."""


class VaStart(_OnPointer, name="llvm.intr.vastart", traits=(TiedToFunction,)):
    """Points an argument list at the function's first variadic argument."""


class VaEnd(_OnPointer, name="llvm.intr.vaend"):
    """Ends the use of an argument list."""


class VaCopy(LlvmOp, name="llvm.intr.vacopy"):
    """Points one argument list at the argument that another has come to."""

    target = operand(Pointer)
    source = operand(Pointer)
    syntax = "$source `to` $target attr-dict `:` type($target) `,` type($source)"


class VaArg(LlvmOp, name="llvm.va_arg"):
    """Takes the next argument from an argument list."""

    arguments = operand(Pointer)
    result = result(LlvmValue)
    syntax = "$arguments attr-dict `:` functional-type(operands, results)"
