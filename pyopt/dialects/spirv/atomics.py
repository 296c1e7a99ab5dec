"""Atomic updates of memory. Each gives the value that it found there."""

from collections.abc import Iterator

from pyopt.dialects.spirv.barriers import check_semantics
from pyopt.dialects.spirv.base import Float, Integer, Pointer, SpirvOp, pointee_of
from pyopt.dialects.spirv.enums import MemorySemantics, Scope
from pyopt.dialects.spirv.types import total_bits
from pyopt.editions import Change
from pyopt.ir.fields import attribute, operand, result
from pyopt.ir.graph import Value
from pyopt.ir.types import IntegerType

DECLARED_ATOMICS = Change("2024-01-07", "brackets around the scope and semantics of SPIR-V's atomics")

_Number = Integer | Float


class Atomic(SpirvOp, traits=(pointee_of("result", "pointer"),)):
    pointer = operand(Pointer)
    memory_scope = attribute(Scope.quoted_until(DECLARED_ATOMICS))
    semantics = attribute(MemorySemantics.quoted_until(DECLARED_ATOMICS))
    result: Value = result(Integer)
    syntax = "$memory_scope $semantics $pointer attr-dict `:` type($pointer)"

    def verify(self) -> None:
        check_semantics(self, self.semantics)

    def requirements(self) -> Iterator[str]:
        yield from super().requirements()
        if isinstance(self.result.type, IntegerType) and self.result.type.width == 64:
            yield "Int64Atomics"


class _Update(Atomic, traits=(pointee_of("value", "pointer"),)):
    value = operand()
    syntax = "$memory_scope $semantics $pointer `,` $value attr-dict `:` type($pointer)"


class AtomicIIncrement(Atomic, name="spirv.AtomicIIncrement"):
    """Adds one."""


class AtomicIDecrement(Atomic, name="spirv.AtomicIDecrement"):
    """Subtracts one."""


class AtomicIAdd(_Update, name="spirv.AtomicIAdd"):
    """Adds an integer."""


class AtomicISub(_Update, name="spirv.AtomicISub"):
    """Subtracts an integer."""


class AtomicAnd(_Update, name="spirv.AtomicAnd"):
    """Keeps the bits that `value` has too."""


class AtomicOr(_Update, name="spirv.AtomicOr"):
    """Sets the bits of `value`."""


class AtomicXor(_Update, name="spirv.AtomicXor"):
    """Flips the bits of `value`."""


class AtomicSMax(_Update, name="spirv.AtomicSMax"):
    """Keeps the greater signed integer."""


class AtomicSMin(_Update, name="spirv.AtomicSMin"):
    """Keeps the lesser signed integer."""


class AtomicUMax(_Update, name="spirv.AtomicUMax"):
    """Keeps the greater unsigned integer."""


class AtomicUMin(_Update, name="spirv.AtomicUMin"):
    """Keeps the lesser unsigned integer."""


class AtomicExchange(_Update, name="spirv.AtomicExchange"):
    """Stores `value`."""

    result = result(_Number)


class AtomicFAdd(_Update, name="spirv.EXT.AtomicFAdd"):
    """Adds a float."""

    result = result(Float)
    needs = ("SPV_EXT_shader_atomic_float_add",)

    def requirements(self) -> Iterator[str]:
        yield f"AtomicFloat{total_bits(self.result.type)}AddEXT"
        yield from super().requirements()


class AtomicCompareExchange(
    SpirvOp,
    name="spirv.AtomicCompareExchange",
    traits=[pointee_of(field, "pointer") for field in ("value", "comparator", "result")],
):
    """Stores `value` if it finds `comparator`."""

    pointer = operand(Pointer)
    memory_scope = attribute(Scope.quoted_until(DECLARED_ATOMICS))
    equal_semantics = attribute(MemorySemantics.quoted_until(DECLARED_ATOMICS))
    unequal_semantics = attribute(MemorySemantics.quoted_until(DECLARED_ATOMICS))
    value = operand(Integer)
    comparator = operand(Integer)
    result = result(Integer)
    syntax = """
        $memory_scope $equal_semantics $unequal_semantics $pointer `,` $value `,` $comparator attr-dict
        `:` type($pointer)
    """


class AtomicCompareExchangeWeak(AtomicCompareExchange, name="spirv.AtomicCompareExchangeWeak"):
    """The name that `spirv.AtomicCompareExchange` has in older OpenCL kernels."""

    needs = ("Kernel",)
