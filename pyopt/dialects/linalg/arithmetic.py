"""The scalar functions from which the payloads of named ops are made."""

from pyopt.dialects import arith
from pyopt.editions import Change, current_edition
from pyopt.ir import registry
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import ComplexType, FloatType, IntegerType, Type, i1, index
from pyopt.syntax.attributes.enums import Enum

EXTREMUM_OPS = Change("2021-10-06", "payloads use maximum and minimum ops, not a comparison and a select")

# The op for a function of floats, of integers, of booleans and of complex numbers.
_BINARY = {
    "add": ("arith.addf", "arith.addi", "arith.ori", "complex.add"),
    "sub": ("arith.subf", "arith.subi", None, "complex.sub"),
    "mul": ("arith.mulf", "arith.muli", "arith.andi", "complex.mul"),
    "div": ("arith.divf", "arith.divsi", None, "complex.div"),
    "div_unsigned": (None, "arith.divui", None, None),
    "max_signed": ("arith.maximumf", "arith.maxsi", "arith.maxsi", None),
    "min_signed": ("arith.minimumf", "arith.minsi", "arith.minsi", None),
    "max_unsigned": (None, "arith.maxui", None, None),
    "min_unsigned": (None, "arith.minui", None, None),
    "powf": ("math.powf", None, None, None),
}
_UNARY = "exp log abs ceil floor negf reciprocal round sqrt rsqrt square tanh erf"

ARITIES = dict.fromkeys(_UNARY.split(), 1) | dict.fromkeys(_BINARY, 2) | {"select": 3}

TypeFn = Enum("linalg.type_fn", "cast_signed cast_unsigned")
UnaryFn = Enum("linalg.unary_fn", _UNARY)
BinaryFn = Enum("linalg.binary_fn", " ".join(_BINARY))
TernaryFn = Enum("linalg.ternary_fn", "select")


class Arithmetic:
    """Emits the payload of `owner`, whose elements are of type `element` in the end."""

    def __init__(self, owner: Op, builder: Builder, element: Type) -> None:
        self.owner, self.builder, self.element = owner, builder, element

    def cast(self, value: Value, to: Type | None = None, unsigned: bool = False) -> Value:
        """Converts to `to`, or else to the type of the output's elements."""
        to = to or self.element
        if value.type is to:
            return value
        if isinstance(to, ComplexType) and isinstance(to.element, FloatType):
            return self._to_complex(value, to, unsigned)
        kind = _conversion(value.type, to, unsigned)
        if not kind:
            raise self.owner.error(f"can't convert '{value.type}' to '{to}'")
        return self.builder.value(kind(value, result=to))

    def _to_complex(self, value: Value, to: ComplexType, unsigned: bool) -> Value:
        if isinstance(value.type, ComplexType):
            parts = [self.builder.value(registry.op_class(name)(value)) for name in ("complex.re", "complex.im")]
        else:
            parts = [value, self.builder.constant(0, to.element)]
        converted = [self.cast(part, to.element, unsigned) for part in parts]
        return self.builder.value(registry.op_class("complex.create")(*converted, result=to))

    def apply(self, function: str, *values: Value) -> Value:
        """One of the functions in `ARITIES`."""
        if function == "select":
            return self.builder.value(arith.Select(*values))
        if function in ("max_signed", "min_signed") and not current_edition().has(EXTREMUM_OPS):
            return self.pick(function == "max_signed", *values)
        return self._binary(function, *values) if function in _BINARY else self._unary(function, *values)

    def pick(self, greater: bool, old: Value, new: Value) -> Value:
        """The greater or lesser value, by a comparison."""
        if isinstance(old.type, FloatType):
            keep = self.builder.value(arith.CmpF(old, new, predicate="ogt" if greater else "olt"))
        else:
            keep = self.builder.value(arith.CmpI(old, new, predicate="sgt" if greater else "slt"))
        return self.builder.value(arith.Select(keep, old, new))

    def _binary(self, function: str, left: Value, right: Value) -> Value:
        on_floats, on_integers, on_booleans, on_complex = _BINARY[function]
        by_class: dict[type[Type], str | None] = {
            FloatType: on_floats,
            IntegerType: on_booleans if left.type is i1 else on_integers,
            ComplexType: on_complex,
        }
        name = by_class.get(type(left.type)) if left.type is right.type else None
        kind = registry.find_op(name) if name else None
        if not kind:
            raise self.owner.error(f"can't compute '{function}' of '{left.type}' and '{right.type}'")
        return self.builder.value(kind(left, right))

    def _unary(self, function: str, value: Value) -> Value:
        if not isinstance(value.type, FloatType):
            raise self.owner.error(f"can't compute '{function}' of '{value.type}', which is no float")
        if function == "reciprocal":
            return self._binary("div", self.builder.constant(1, value.type), value)
        if function == "square":
            return self._binary("mul", value, value)
        name = {"abs": "math.absf", "negf": "arith.negf"}.get(function, f"math.{function}")
        return self.builder.value(registry.op_class(name)(value))


def _conversion(source: Type, target: Type, unsigned: bool) -> type[Op] | None:
    match source, target:
        case FloatType(), IntegerType():
            return arith.FPToUI if unsigned else arith.FPToSI
        case IntegerType(), FloatType():
            return arith.UIToFP if unsigned else arith.SIToFP
        case IntegerType(width=old), IntegerType(width=new) if new < old:
            return arith.TruncI
        case IntegerType(width=old), IntegerType(width=new) if new > old:
            return arith.ExtUI if unsigned else arith.ExtSI
        case FloatType(bit_width=old), FloatType(bit_width=new) if old != new:
            return arith.TruncF if new < old else arith.ExtF
        case _, IntegerType() if source is index:
            return arith.IndexCast
    return None
