"""The ops with which IREE's tests hide values from the optimizer."""

from pyopt.ir.constraints import RankedTensor
from pyopt.ir.fields import attribute, result, variadic_operand, variadic_result
from pyopt.ir.operation import Op
from pyopt.ir.shaped import compatible_shapes
from pyopt.ir.types import Type
from pyopt.syntax.attributes.constraints import DenseKind


class DynamicShapeConstant(Op, name="util.dynamic_shape_constant"):
    """A constant tensor whose type hides its sizes. It is never folded."""

    value = attribute(DenseKind)
    result = result(RankedTensor)
    syntax = "$value attr-dict `->` type($result)"

    def verify(self) -> None:
        given, hidden = self.value.type, self.result.type
        if given.element is not hidden.element or not compatible_shapes(given.shape, hidden.shape):
            raise self.error(f"can't give a constant of type '{given}' as '{hidden}'")


class DoNotOptimize(Op, name="util.do_not_optimize"):
    """Gives its operands back, and no pass looks through it."""

    values = variadic_operand()
    copies = variadic_result()
    syntax = "`(` $values `)` attr-dict (`:` type($values)^)?"

    def infer_result_types(self) -> tuple[Type, ...]:
        return self.operand_types

    def verify(self) -> None:
        if self.operand_types != self.result_types:
            raise self.error("expected its results to have the types of its operands")
