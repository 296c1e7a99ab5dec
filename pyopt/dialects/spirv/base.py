"""What the ops of the dialect share: their requirements, and the constraints and traits that they use."""

from collections.abc import Iterator
from typing import ClassVar

from pyopt.dialects.spirv import types
from pyopt.dialects.spirv.words import Words
from pyopt.ir.constraints import I1, AnyFloat, AnyInteger, AnyVector, Constraint, exactly, instance_of
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.traits import Derived, SymbolTable, Trait
from pyopt.ir.types import Type, f16, f32, f64, none
from pyopt.syntax.attributes.constraints import I32Kind, ListKind


class SpirvOp(Op):
    """`needs` lists the requirements that every op of the kind has."""

    needs: ClassVar[tuple[str, ...]] = ()
    constant_op = "spirv.Constant"

    def requirements(self) -> Iterator[str]:
        """What a target must have for this op. It depends on types and attributes alone."""
        yield from self.needs
        if "no_signed_wrap" in self.attributes or "no_unsigned_wrap" in self.attributes:
            yield "SPV_KHR_no_integer_wrap_decoration"
        for field in self.declaration.attributes:
            if isinstance(field.kind, Words) and (value := getattr(self, field.name)):
                yield from field.kind.requirements(value)
        for value in self.operands + self.results:
            yield from types.requirements_of(value.type)


def lanes_of(scalar: Constraint[Type]) -> Constraint[Type]:
    """A scalar, or a SPIR-V vector of such."""
    return scalar | Vector.of(scalar)


def or_matrix_of(scalar: Constraint[Type]) -> Constraint[Type]:
    return lanes_of(scalar) | CooperativeMatrix.of(scalar)


Integer = AnyInteger.where("8/16/32/64-bit integer", lambda type: type.width in (8, 16, 32, 64))
Unsigned = Integer.where("signless or unsigned integer", lambda type: type.signedness != "s")
Int32 = Unsigned.where("32-bit signless or unsigned integer", lambda type: type.width == 32)
Float = AnyFloat.where("16/32/64-bit float", lambda type: type in (f16, f32, f64))
FloatOrBFloat = AnyFloat.where("16/32/64-bit float or bf16", types.is_scalar)
Scalar: Constraint[Type] = Constraint("SPIR-V scalar", types.is_scalar)
Vector = AnyVector.where("vector of length 2/3/4/8/16", types.is_vector)
Pointer = instance_of(types.PointerType, "SPIR-V pointer")
Struct = instance_of(types.StructType, "SPIR-V struct")
CooperativeMatrix = instance_of(types.CooperativeMatrixType, "cooperative matrix")
Composite = Vector | instance_of(types.SpirvType, "").where("SPIR-V composite", lambda type: not Pointer.accepts(type))
SpirvValue: Constraint[Type] = Constraint("SPIR-V type", types.is_spirv_type) | exactly(none)
Integers, Floats, Bools = lanes_of(Integer), lanes_of(Float), lanes_of(I1)

I32ListKind = ListKind(I32Kind)


def pointee_of(target: str, pointer: str) -> Derived:
    return Derived(target, pointer, lambda type: type.pointee, f"'{target}' has the type that '{pointer}' points to")


def enclosing_function(op: Op) -> FunctionLike | None:
    for ancestor in op.ancestors():
        if isinstance(ancestor, FunctionLike):
            return ancestor
        if ancestor.has(SymbolTable):
            break
    return None


class _InFunction(Trait):
    def verify_in_context(self, op: Op) -> None:
        if not enclosing_function(op):
            raise op.error("must appear in a function-like op's block")


class _InModule(Trait):
    def verify_in_context(self, op: Op) -> None:
        if not (op.parent_op and op.parent_op.has(SymbolTable)):
            raise op.error("must appear in a module-like op's block")


InFunction = _InFunction("stands inside a function")
InModule = _InModule("stands directly in a module")
