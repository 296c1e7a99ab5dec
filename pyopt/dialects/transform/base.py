"""The bases of transform ops. What an op does is its *action*, in the module of the same name in `scheduling/actions`.

class Generalize(Rewrite, name="transform.structured.generalize"):
    '''Spells out a named op as a `linalg.generic`.'''
"""

from collections.abc import Sequence
from typing import ClassVar

from pyopt.dialects.transform.types import OpHandle
from pyopt.ir.constraints import Constraint
from pyopt.ir.effects import Effect
from pyopt.ir.fields import operand, result
from pyopt.ir.graph import Value
from pyopt.ir.indices import join_mixed, split_mixed
from pyopt.ir.operation import Op
from pyopt.ir.types import Type, i1
from pyopt.syntax.attributes.constraints import IntegersKind, ListKind, StringKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader
from pyopt.syntax.reading.scopes import Use

SIGNATURE = " attr-dict `:` functional-type(operands, results)"  # how the syntax of most ops ends

NamesKind, FlagsKind = ListKind(StringKind), IntegersKind(i1)


def consumed(constraint: Constraint[Type] = OpHandle) -> Value:
    """An operand whose payload the op may erase. That handle, and all others into its payload, end with the op."""
    return operand(constraint, effect="free")


class TransformOp(Op):
    """An op of a script. Unless it is a `Query` or a `Control`, it changes the payload."""

    reorders: ClassVar[bool] = False  # whether it may reorder sums of floats, so that checks allow for rounding

    @property
    def consumed_handles(self) -> list[Value]:
        fields = [field for field in self.declaration.operands if field.effect == "free"]
        return [handle for field in fields for handle in self.declaration.values(self, field)]

    def effects(self) -> Sequence[tuple[Effect, Value | None]] | None:
        return None


class Query(TransformOp):
    """Only looks at the payload."""


class Control(TransformOp):
    """Runs other ops of the script, which make the changes."""


class Rewrite(TransformOp):
    """Consumes one handle, and gives one to the ops that took the place of its payload."""

    target = consumed()
    transformed = result(OpHandle)
    syntax = "$target" + SIGNATURE


class InPlace(TransformOp):
    """Changes what is in or around the ops of one handle, which stays valid."""

    target = operand(OpHandle)
    syntax = "$target attr-dict `:` type($target)"


class PatternSetOp(Op):
    """Names a set of patterns, inside `transform.apply_patterns`."""

    syntax = "attr-dict"
    reorders: ClassVar[bool] = False


def check_gaps(op: Op, handles: Sequence[Value], static: Sequence[int | None]) -> None:
    """For `verify`: a list of static and dynamic sizes needs a handle for each dynamic one."""
    if len(handles) != static.count(None):
        raise op.error(f"expects a handle for each of its {static.count(None)} dynamic sizes, but has {len(handles)}")


def read_scalable_sizes(reader: Reader) -> tuple[list[Use], tuple[int | None, ...], tuple[int, ...]]:
    """`[4, %size, [8]]` as handles, static sizes, and a flag for each size that says whether it is scalable."""

    def read_size() -> tuple[Use | int, bool]:
        is_scalable = reader.accept("[")
        size = reader.read_use() if reader.peek("%") else reader.read_integer()
        reader.expect(*["]"] * is_scalable)
        return size, is_scalable

    sizes = reader.read_list("[", read_size)
    return *split_mixed([size for size, _ in sizes]), tuple(int(flag) for _, flag in sizes)


def spell_scalable_sizes(
    printer: Printer, handles: Sequence[Value], static: Sequence[int | None], scalable: Sequence[int]
) -> str:
    sizes = [str(size) if isinstance(size, int) else printer.name(size) for size in join_mixed(handles, static)]
    return f"[{', '.join(f'[{size}]' if any(scalable[at : at + 1]) else size for at, size in enumerate(sizes))}]"
