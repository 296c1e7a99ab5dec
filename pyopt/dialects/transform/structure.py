"""Matchers that look into one structured op: at its loops, operands and payload."""

from collections.abc import Sequence

from pyopt.dialects.transform.base import SIGNATURE, Control, NamesKind, Query
from pyopt.dialects.transform.control import FailureMode, Yield, check_block
from pyopt.dialects.transform.handles import POSITIONS, AtPositions
from pyopt.dialects.transform.types import AnyHandle, OpHandle, Parameter, ValueHandle
from pyopt.ir.fields import attribute, operand, optional_attribute, region, result, variadic_result
from pyopt.ir.operation import Op
from pyopt.ir.traits import ImplicitTerminator
from pyopt.ir.types import Type, spell_signature
from pyopt.syntax.attributes.constraints import I64ArrayKind, I64Kind, UnitKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader


class _OnOneOp(Op):
    """Without results, its type is just that of the target."""

    target = operand(OpHandle)

    @staticmethod
    def read_types(reader: Reader) -> tuple[Type, Sequence[Type]]:
        if not reader.peek("("):
            return reader.read_type(), ()
        reader.expect("(")
        type = reader.read_type()
        reader.expect(")", "->")
        return type, reader.read_result_types()

    def write_types(self, printer: Printer) -> str:
        return spell_signature(self.operand_types, self.result_types) if self.results else self.target.type.text


_TYPES = " `:` custom<types>(type($target), type($outputs))"


class StructuredYield(Yield, name="transform.match.structured.yield"):
    """Ends `match.structured`, and gives its results."""


class MatchStructured(
    Control, _OnOneOp, name="transform.match.structured", traits=(ImplicitTerminator(StructuredYield.name),)
):
    """Fails unless the op is a structured one that passes the matchers in the region."""

    failures = optional_attribute(FailureMode, "failure_propagation_mode")
    outputs = variadic_result(AnyHandle)
    body = region("one")
    syntax = "(`failures` `(` $failures^ `)`)? $target" + _TYPES + " attr-dict-with-keyword $body"

    def verify_regions(self) -> None:
        if list(map(OpHandle.accepts, self.body.entry.argument_types)) != [True]:
            raise self.error("needs its region to take one handle to ops")
        check_block(self, self.body.entry, self.result_types)


class MatchBody(Query, _OnOneOp, name="transform.match.structured.body"):
    """Fails unless the payload reduces into an output, copies, is elementwise, or multiplies and adds with two ops."""

    reduction_position = optional_attribute(I64Kind)
    passthrough = optional_attribute(UnitKind, default=False)
    elementwise = optional_attribute(UnitKind, default=False)
    contraction = optional_attribute(NamesKind)
    syntax = "$target attr-dict `:` type($target)"

    def verify(self) -> None:
        asked = [self.reduction_position is not None, self.passthrough, self.elementwise, self.contraction is not None]
        if sum(asked) != 1 or (self.contraction is not None and len(self.contraction) != 2):
            raise self.error("needs one of reduction_position, passthrough, elementwise, or contraction with two names")


class MatchDim(AtPositions, _OnOneOp, name="transform.match.structured.dim"):
    """Fails unless some loops are `parallel`, or a `reduction`. It may give their static bounds."""

    positions = attribute(I64ArrayKind, "raw_dim_list")
    parallel = optional_attribute(UnitKind, default=False)
    reduction = optional_attribute(UnitKind, default=False)
    outputs = variadic_result(Parameter)
    syntax = "$target" + POSITIONS + " attr-dict" + _TYPES


class MatchOperands(AtPositions, _OnOneOp):
    """By the type of its result, it gives the operands, their producers, or their indexing maps."""

    permutation = optional_attribute(UnitKind, default=False)
    projected_permutation = optional_attribute(UnitKind, default=False)
    outputs = variadic_result(AnyHandle)
    syntax = "$target" + POSITIONS + " attr-dict" + _TYPES


class MatchInput(MatchOperands, name="transform.match.structured.input"):
    """Fails unless the maps of some inputs are a `permutation` or a `projected_permutation`, if that is asked."""


class MatchInit(MatchOperands, name="transform.match.structured.init"):
    """Fails unless the maps of some outputs are a `permutation` or a `projected_permutation`, if that is asked."""


class Count(Query, _OnOneOp):
    result = result(Parameter)
    syntax = "$target" + SIGNATURE


class MatchRank(Count, name="transform.match.structured.rank"):
    """The number of loops."""


class MatchNumInputs(Count, name="transform.match.structured.num_inputs"):
    """The number of inputs."""


class MatchNumInits(Count, name="transform.match.structured.num_inits"):
    """The number of outputs."""


class MatchResult(Query, _OnOneOp, name="transform.match.structured.result"):
    """A result as a value, or else `any` op that uses it, or the `single` one."""

    position = attribute(I64Kind)
    any = optional_attribute(UnitKind, default=False)
    single = optional_attribute(UnitKind, default=False)
    result = result(AnyHandle)
    syntax = "$target `[` $position `]` (`any` $any^)? (`single` $single^)?" + SIGNATURE


class ClassifyContractionDims(Query, _OnOneOp, name="transform.match.structured.classify_contraction_dims"):
    """The batch, m, n and k loops of an op with two inputs and one output."""

    batch = result(Parameter)
    m = result(Parameter)
    n = result(Parameter)
    k = result(Parameter)
    syntax = "$target" + SIGNATURE


class ElementalBitwidth(Query, name="transform.match.structured.elemental_bitwidth"):
    """The bits of a value, or of each of its elements."""

    value = operand(ValueHandle)
    result = result(Parameter)
    syntax = "$value" + SIGNATURE
