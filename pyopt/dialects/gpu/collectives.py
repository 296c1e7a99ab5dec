"""Ops in which the threads of a block or a subgroup exchange values."""

from collections.abc import Sequence
from math import prod
from typing import Self

from pyopt.dialects.gpu.threads import GPU_ENUMS
from pyopt.editions import Change, current_edition
from pyopt.editions.history import NAMED_RESULTS
from pyopt.ir.constraints import I1, I32, AnyFloat, AnyVector, Index, SignlessInteger
from pyopt.ir.fields import (
    attribute,
    operand,
    optional_attribute,
    optional_operand,
    region,
    result,
    variadic_operand,
    variadic_result,
)
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.traits import (
    Convergent,
    Elementwise,
    ImplicitTerminator,
    IsolatedFromAbove,
    NoEffects,
    Pure,
    RecursiveEffects,
    SameType,
    SameTypes,
    Terminator,
)
from pyopt.ir.types import FloatType, Type, i32, index
from pyopt.syntax.attributes.constraints import I32Kind, I64Kind, IntegerKind, UnitKind
from pyopt.syntax.attributes.enums import Enum
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

_FOR_INTEGERS = "minui minsi maxui maxsi and or xor"
_FOR_FLOATS = "minnumf maxnumf minimumf maximumf"

Reduction = Enum("gpu.all_reduce_op", f"add mul {_FOR_INTEGERS} {_FOR_FLOATS}", False, strings_until=GPU_ENUMS)
ShuffleMode = Enum("gpu.shuffle_mode", "xor up down idx", bracketed=False, strings_until=GPU_ENUMS)
BroadcastSource = Enum("gpu.broadcast", "first_active_lane specific_lane", bracketed=False)

_Number = SignlessInteger | AnyFloat
_Numbers = _Number | AnyVector.of(_Number).where(
    "1-D vector of these", lambda it: it.rank == 1 and not any(it.scalable)
)


class Yield(Op, name="gpu.yield", traits=(Pure, Terminator)):
    """Gives values to the op that it stands in."""

    values = variadic_operand()
    syntax = "attr-dict ($values^ `:` type($values))?"
    older_syntax = {Change("2024-01-02", "a custom form for gpu.yield"): None}


class GroupReduce(
    Op,
    traits=(
        Convergent,
        SameType,
    ),
):
    """`uniform` promises that all threads of the group get here, or none."""

    uniform = optional_attribute(UnitKind, default=False)
    kind = optional_attribute(Reduction, "op")

    @staticmethod
    def read_kind(reader: Reader) -> str | None:
        return None if reader.peek("%") else Reduction.read_value(reader)

    def write_kind(self, printer: Printer) -> str:
        return f" {self.kind}" if self.kind else ""

    def check_kind(self) -> None:
        is_float = isinstance(self.result.type.scalar, FloatType)
        if self.kind in (_FOR_INTEGERS if is_float else _FOR_FLOATS).split():
            raise self.error(f"`{self.kind}` reduction operation is not compatible with type '{self.result.type}'")


class AllReduce(GroupReduce, name="gpu.all_reduce", traits=(IsolatedFromAbove,)):
    """Combines one value from each thread of the block, by a named operation or by its region."""

    value = operand(_Number)
    result = result(_Number)
    body = region()
    syntax = "custom<kind>($kind) $value (`uniform` $uniform^)? $body attr-dict `:` functional-type(operands, results)"
    older_syntax = {GPU_ENUMS: None}

    def verify_regions(self) -> None:
        if bool(self.kind) == bool(self.body.blocks):
            raise self.error("expected either an op attribute or a non-empty body")
        if self.kind:
            self.check_kind()
            return
        if self.body.entry.argument_types != (self.result.type,) * 2:
            raise self.error(f"expected two region arguments of type '{self.result.type}'")
        yields = [block.terminator for block in self.body.blocks if isinstance(block.terminator, Yield)]
        if not yields or any(op.operand_types != self.result_types for op in yields):
            raise self.error(f"expected its region to gpu.yield one '{self.result.type}'")


class SubgroupReduce(GroupReduce, name="gpu.subgroup_reduce"):
    """Combines one value from each thread of the subgroup, or of each cluster of threads in it."""

    value = operand(_Numbers)
    cluster_size = optional_attribute(I32Kind)
    cluster_stride = attribute(I32Kind, default=1)
    result = result(_Numbers)
    syntax = (
        "custom<kind>($kind) $value (`uniform` $uniform^)? "
        "(`cluster` `(` `size` `=` $cluster_size^ (`,` `stride` `=` $cluster_stride^)? `)`)? "
        "attr-dict `:` functional-type(operands, results)"
    )

    def verify(self) -> None:
        if not self.kind:
            raise self.error("requires attribute 'op'")
        self.check_kind()
        if self.cluster_size is None and self.cluster_stride != 1:
            raise self.error("cluster stride can only be specified if cluster size is specified")
        for noun, number in (("cluster size", self.cluster_size), ("cluster stride", self.cluster_stride)):
            if number is not None:
                _check_power_of_two(self, noun, number)


def _check_power_of_two(op: Op, noun: str, number: int) -> None:
    if number < 1 or number.bit_count() != 1:
        raise op.error(f"{noun} {number} is not a power of two")


class Shuffle(Op, name="gpu.shuffle", traits=(Convergent, Pure, SameTypes("value", "received"))):
    """The value of another thread among the first `width` of the subgroup, and whether there is such a thread.

    There is none for a thread beyond the width, or for an offset that is negative or not below the width.
    """

    value = operand(_Numbers)
    offset = operand(I32)
    width = operand(I32)
    mode = attribute(ShuffleMode)
    received = result(_Numbers)
    valid = result(I1)
    syntax = "$mode $value `,` $offset `,` $width attr-dict `:` type($value)"
    older_syntax = {GPU_ENUMS: "$value `,` $offset `,` $width `` $mode attr-dict `:` type($value)"}

    def result_names(self) -> Sequence[str]:
        return ["shuffleResult" if current_edition().has(NAMED_RESULTS) else "result", "valid"]


class Rotate(Op, name="gpu.rotate", traits=(Convergent, Pure, SameTypes("value", "received"))):
    """The value of the thread `offset` further on in a ring of `width`, and whether this thread is in the ring."""

    value = operand(_Numbers)
    offset = attribute(IntegerKind(i32, least=0))
    width = attribute(I32Kind)
    received = result(_Numbers)
    valid = result(I1)
    syntax = "$value `,` $offset `,` $width attr-dict `:` type($value)"

    def verify(self) -> None:
        _check_power_of_two(self, "width", self.width)
        if self.offset >= self.width:
            raise self.error(f"offset must be in the range [0, {self.width})")

    def result_names(self) -> Sequence[str]:
        return "rotateResult", "valid"


class SubgroupBroadcast(
    Op, name="gpu.subgroup_broadcast", traits=(Convergent, NoEffects, Elementwise, SameTypes("value", "result"))
):
    """Gives all threads of the subgroup the value of one of them."""

    value = operand()
    lane = optional_operand(I32)
    source = attribute(BroadcastSource, "broadcast_type")
    result = result()
    syntax = "$value `,` $source ($lane^)? attr-dict `:` type($result)"

    def verify(self) -> None:
        if bool(self.lane) != (self.source == "specific_lane"):
            raise self.error("takes a lane for `specific_lane`, and only then")


class WarpExecuteOnLane0(
    Op, name="gpu.warp_execute_on_lane_0", traits=(Convergent, RecursiveEffects, ImplicitTerminator("gpu.yield"))
):
    """Runs its region on the first lane alone. Vectors that enter or leave are spread over all lanes outside."""

    lane = operand(Index)
    arguments = variadic_operand()
    warp_size = attribute(I64Kind)
    outputs = variadic_result()
    body = region("one")

    def verify_regions(self) -> None:
        yielded = self.body.entry.terminator.operands
        if len(self.arguments) != len(self.body.arguments):
            raise self.error("expected same number op arguments and block arguments")
        if len(yielded) != len(self.outputs):
            raise self.error("expected same number of yield operands and return values")
        for whole, part in zip([*self.body.arguments, *yielded], self.arguments + self.outputs, strict=True):
            if whole.type is not part.type and _lanes_sharing(whole.type, part.type) != self.warp_size:
                raise self.error(f"can't spread '{whole.type}' over {self.warp_size} lanes as '{part.type}'")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        reader.expect("(")
        lane = reader.resolve(reader.read_use(), index)
        reader.expect(")", "[")
        warp_size = reader.read_integer()
        reader.expect("]")
        arguments: list[Value] = []
        if reader.accept("args"):
            reader.expect("(")
            arguments = reader.read_typed_operands()
            reader.expect(")")
        outputs, body = reader.accept_arrow_types(), reader.read_region()
        return cls(
            lane, arguments, warp_size=warp_size, outputs=outputs, body=body, attributes=reader.accept_attributes()
        )

    def write(self, printer: Printer) -> str:
        text = f"({printer.name(self.lane)})[{self.warp_size}]"
        text += f" args({printer.typed(self.arguments)})" if self.arguments else ""
        text += f" -> ({printer.types(self.outputs)})" if self.outputs else ""
        return f"{text} {printer.region(self.body)}{printer.attributes(self, ['warp_size'])}"


def _lanes_sharing(whole: Type, part: Type) -> int | None:
    """How many of `part` tile the vector `whole`, if they do."""
    if not (isinstance(whole, VectorType) and isinstance(part, VectorType)):
        return None
    if whole.rank != part.rank or whole.element is not part.element:
        return None
    shares = [divmod(size, share) for size, share in zip(whole.shape, part.shape, strict=True)]
    return None if any(rest for _, rest in shares) else prod(count for count, _ in shares)
