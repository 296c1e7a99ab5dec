"""The intrinsics for mathematical functions, bits and hints."""

from itertools import islice
from typing import Self

from pyopt.dialects.llvm.arithmetic import FastMathOp
from pyopt.dialects.llvm.attributes import OPERAND_BUNDLES
from pyopt.dialects.llvm.base import LlvmOp, declare_family
from pyopt.dialects.llvm.intrinsics import (
    GENERIC_AT_FIRST,
    FloatBinaryIntrinsic,
    FloatUnaryIntrinsic,
    IntegerBinaryIntrinsic,
    IntegerUnaryIntrinsic,
)
from pyopt.dialects.llvm.types import Floats, Integers, LlvmValue, StructType
from pyopt.editions import Change
from pyopt.ir import registry
from pyopt.ir.attributes import quote
from pyopt.ir.constraints import I1, SignlessInteger
from pyopt.ir.fields import attribute, operand, optional_attribute, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.traits import Derived, Pure, SameType, SameTypes
from pyopt.ir.types import Type, i1
from pyopt.syntax.attributes.constraints import I32ArrayKind, I32Kind, ListKind, StringKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

_AS_CALL = "attr-dict `:` functional-type(operands, results)"


def intrinsic(name: str) -> type[Op]:
    """The class of `llvm.intr.NAME`. Those that are declared as a family have no other name."""
    return registry.op_class(f"llvm.intr.{name}")


class _BitPermutation(IntegerUnaryIntrinsic):
    syntax = f"`(` $source `)` {_AS_CALL}"


class _FunnelShift(IntegerBinaryIntrinsic):
    amount = operand(Integers)
    syntax = f"`(` $lhs `,` $rhs `,` $amount `)` {_AS_CALL}"


_WithFlag = Derived(
    "result", "lhs", lambda type: StructType((type, type.with_element(i1))), "the result is a value and a flag"
)


class WithOverflow(LlvmOp, traits=(Pure, SameTypes("lhs", "rhs"), _WithFlag)):
    lhs = operand(Integers)
    rhs = operand(Integers)
    result = result()


declare_family(
    FloatUnaryIntrinsic,
    "llvm.intr.",
    {
        "exp": "e to the power of a float.",
        "exp2": "2 to the power of a float.",
        "exp10": "10 to the power of a float.",
        "log": "The natural logarithm.",
        "log2": "The logarithm to base 2.",
        "log10": "The logarithm to base 10.",
        "ceil": "Rounds a float up to a whole number.",
        "floor": "Rounds a float down to a whole number.",
        "trunc": "Rounds a float toward zero, to a whole number.",
        "round": "Rounds a float to the nearest whole number, and halves away from zero.",
        "roundeven": "Rounds a float to the nearest whole number, and halves to the even one.",
        "rint": "Rounds a float to a whole number in the current mode.",
        "nearbyint": "Like `llvm.intr.rint`, but never signals that it rounded.",
        "sin": "The sine.",
        "cos": "The cosine.",
        "tan": "The tangent.",
        "asin": "The inverse of the sine.",
        "acos": "The inverse of the cosine.",
        "atan": "The inverse of the tangent.",
        "sinh": "The hyperbolic sine.",
        "cosh": "The hyperbolic cosine.",
        "tanh": "The hyperbolic tangent.",
    },
)
declare_family(
    FloatBinaryIntrinsic,
    "llvm.intr.",
    {"pow": "One float to the power of another.", "atan2": "The angle of the point with the given y and x."},
)
declare_family(
    _BitPermutation,
    "llvm.intr.",
    {"bitreverse": "Reverses an integer's bits.", "bswap": "Reverses an integer's bytes."},
)
declare_family(
    _FunnelShift,
    "llvm.intr.",
    {
        "fshl": "Joins two integers, shifts them left, and gives the upper half.",
        "fshr": "Joins two integers, shifts them right, and gives the lower half.",
    },
)


def _signed_and_unsigned(suffix: str, ending: str, **verbs: str) -> dict[str, str]:
    return {
        f"{sign[0]}{name}.{suffix}": f"{verb} {sign} integers, {ending}."
        for name, verb in verbs.items()
        for sign in ("signed", "unsigned")
    }


declare_family(
    IntegerBinaryIntrinsic,
    "llvm.intr.",
    _signed_and_unsigned("sat", "stopping at the type's limits", add="Adds", sub="Subtracts", shl="Shifts"),
)
declare_family(
    WithOverflow,
    "llvm.intr.",
    _signed_and_unsigned("with.overflow", "and says if that wrapped", add="Adds", sub="Subtracts", mul="Multiplies"),
)


class PowI(FastMathOp, name="llvm.intr.powi", traits=(Pure,)):
    """A float to the power of an integer."""

    base = operand(Floats)
    exponent = operand(SignlessInteger)
    result = result(Floats)
    syntax = f"`(` $base `,` $exponent `)` {_AS_CALL}"
    older_syntax = GENERIC_AT_FIRST


_Pair = Derived("result", "source", lambda type: StructType((type, type)), "the result is a pair like the operand")


class SinCos(FastMathOp, name="llvm.intr.sincos", traits=(Pure, _Pair)):
    """The sine and the cosine."""

    source = operand(Floats)
    result = result()
    syntax = f"`(` $source `)` {_AS_CALL}"


# The bits of `IsFPClass`'s mask. Each class has two: signaling and quiet, or negative and positive.
FLOAT_CLASSES = {"nan": 0x3, "infinite": 0x204, "normal": 0x108, "subnormal": 0x90, "zero": 0x60}


class IsFPClass(LlvmOp, name="llvm.intr.is.fpclass", traits=(Pure,)):
    """Whether a float is in one of the classes, such as NaN or subnormal, that a mask names."""

    source = operand(Floats)
    classes = attribute(I32Kind, "bit")
    result = result(Integers)


class Expect(LlvmOp, name="llvm.intr.expect", traits=(Pure, SameType)):
    """Its first operand, which likely equals the second."""

    value = operand(SignlessInteger)
    expected = operand(SignlessInteger)
    result = result()
    syntax = "$value `,` $expected attr-dict `:` type($value)"


class Assume(LlvmOp, name="llvm.intr.assume"):
    """Promises that a condition holds."""

    condition = operand(I1)
    bundle_operands = variadic_operand(LlvmValue)
    op_bundle_sizes = attribute(I32ArrayKind, default=(), since=OPERAND_BUNDLES)
    op_bundle_tags = optional_attribute(ListKind(StringKind))

    @classmethod
    def of(cls, condition: Value, tag: str, *operands: Value) -> Self:
        """Also promises what the tag, such as "align", says of the operands."""
        return cls(condition, operands, op_bundle_sizes=(len(operands),), op_bundle_tags=(tag,))

    def modernize(self, reader: Reader) -> None:
        """Sizes that are stated, even as an empty list, have been recorded as evidence by now."""
        made = reader.evidence.newest_made
        if "op_bundle_sizes" not in self.attributes and (not made or made.change.date < OPERAND_BUNDLES.date):
            reader.saw(OPERAND_BUNDLES, False, reader.op_pos)

    @property
    def bundles(self) -> list[tuple[str, list[Value]]]:
        operands = iter(self.bundle_operands)
        pairs = zip(self.op_bundle_tags or (), self.op_bundle_sizes, strict=True)
        return [(tag, list(islice(operands, size))) for tag, size in pairs]

    def verify(self) -> None:
        sizes = self.op_bundle_sizes
        if min(sizes, default=0) < 0 or sum(sizes) != len(self.bundle_operands):
            raise self.error("needs sizes of bundles that add up to the number of their operands")
        if len(sizes) != len(self.op_bundle_tags or ()):
            raise self.error("needs one tag for each operand bundle")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        def read_bundle() -> tuple[str, list[Value]]:
            tag = reader.read_string()
            reader.expect("(")
            uses, types = [] if reader.peek(")") else reader.read_separated(reader.read_use), list[Type]()
            if uses:
                reader.expect(":")
                types = reader.read_separated(reader.read_type)
            reader.expect(")")
            return tag, list(reader.resolve_all(uses, types))

        use, bundles = reader.read_use(), reader.read_list("[", read_bundle) if reader.peek("[") else []
        return cls(
            reader.resolve(use, reader.read_colon_type()),
            [operand for _, operands in bundles for operand in operands],
            op_bundle_sizes=tuple(len(operands) for _, operands in bundles),
            op_bundle_tags=tuple(tag for tag, _ in bundles) or None,
            attributes=reader.accept_attributes(),
        )

    def write(self, printer: Printer) -> str | None:
        if not printer.edition.has(OPERAND_BUNDLES):
            return None
        bundles = [f"{quote(tag)}({printer.typed(operands) if operands else ''})" for tag, operands in self.bundles]
        head = f" {printer.name(self.condition)}" + f" [{', '.join(bundles)}]" * bool(bundles)
        return f"{head} : {self.condition.type.text}{printer.attributes(self, ['op_bundle_sizes', 'op_bundle_tags'])}"


class Trap(LlvmOp, name="llvm.intr.trap"):
    """Stops the program."""

    syntax = "attr-dict"
    older_syntax = {Change("2025-08-01", "a custom form for traps"): None}


class DebugTrap(LlvmOp, name="llvm.intr.debugtrap"):
    """Stops in a debugger."""

    syntax = "attr-dict"
    older_syntax = {Change("2025-08-01", "a custom form for traps"): None}
