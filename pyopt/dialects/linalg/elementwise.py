"""Ops that compute each output element from the input elements at the same place."""

from typing import ClassVar, Self

from pyopt.dialects.linalg import clauses
from pyopt.dialects.linalg.arithmetic import ARITIES, Arithmetic
from pyopt.dialects.linalg.named import Named, declare
from pyopt.dialects.linalg.structured import MapsKind, shape_of
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.fields import attribute, optional_attribute
from pyopt.ir.graph import Value
from pyopt.syntax.attributes.enums import Enum
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

ElementwiseKind = Enum("linalg.elementwise_kind", " ".join(ARITIES))


class Pointwise(Named):
    """One parallel loop for each dimension of the output. An input of rank 0 serves every point."""

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return ("parallel",) * len(shape_of(self.operands[-1]))

    @property
    def indexing_maps(self) -> tuple[AffineMap, ...]:
        identity, nowhere = AffineMap.identity(self.loop_count), AffineMap(self.loop_count, 0, ())
        return tuple(identity if shape_of(operand) else nowhere for operand in self.operands)


class Function(Pointwise):
    """An op that is named after its function, such as `linalg.exp`."""

    function: ClassVar[str]

    def compute(self, scalars: Arithmetic, *elements: Value) -> Value:
        return scalars.apply(self.function, *elements[:-1])


_FUNCTIONS = {
    "abs": "The absolute value of each element.",
    "ceil": "Rounds each element up.",
    "erf": "The error function of each element.",
    "exp": "The exponential of each element.",
    "floor": "Rounds each element down.",
    "log": "The natural logarithm of each element.",
    "negf": "Negates each element.",
    "reciprocal": "One over each element.",
    "round": "Rounds each element, with ties away from zero.",
    "rsqrt": "One over the square root of each element.",
    "sqrt": "The square root of each element.",
    "square": "Squares each element.",
    "tanh": "The hyperbolic tangent of each element.",
    "add": "Adds element by element.",
    "sub": "Subtracts element by element.",
    "mul": "Multiplies element by element.",
    "div": "Divides element by element; integers count as signed.",
    "div_unsigned": "Divides unsigned integers element by element.",
    "max": "The greater of each pair of elements; integers count as signed.",
    "min": "The lesser of each pair of elements; integers count as signed.",
    "powf": "Raises each element of the first input to the power in the second.",
    "select": "Picks each element from the second or the third input, as the first says.",
}

for _name, _summary in _FUNCTIONS.items():
    _function = _name if _name in ARITIES else f"{_name}_signed"
    declare(Function, _name, _summary, function=_function, arity=ARITIES[_function])


class Elementwise(Pointwise, name="linalg.elementwise"):
    """Applies the function `kind` to each point. Indexing maps may broadcast and transpose the inputs."""

    kind = attribute(ElementwiseKind)
    written_maps = optional_attribute(MapsKind, "indexing_maps")

    @property
    def input_count(self) -> int:
        return ARITIES[self.kind]

    @property
    def indexing_maps(self) -> tuple[AffineMap, ...]:
        return self._identity_maps if self.written_maps is None else self.written_maps

    @property
    def _identity_maps(self) -> tuple[AffineMap, ...]:
        return (AffineMap.identity(self.loop_count),) * len(self.operands)

    def compute(self, scalars: Arithmetic, *elements: Value) -> Value:
        return scalars.apply(self.kind, *elements[:-1])

    @classmethod
    def read(cls, reader: Reader) -> Self:
        reader.expect("kind", "=")
        op = cls.read_clauses(reader, {"kind": reader.read_attribute()} | clauses.accept_maps(reader))
        op.written_maps = op.indexing_maps  # the generic form shows them even if they are the default
        return op

    def write(self, printer: Printer) -> str:
        maps = "" if self.indexing_maps == self._identity_maps else clauses.spell_maps(self.indexing_maps)
        kind = ElementwiseKind.encode(self.kind)
        return f" kind={kind.text}{maps}{self.write_clauses(printer, ['kind', 'indexing_maps'])}"
