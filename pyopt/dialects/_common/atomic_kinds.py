"""The ways to combine two numbers that `memref.atomic_rmw` and `affine.parallel` share.

The generic form shows each as a number, and upstream has renumbered them. So the same text means one
kind or another, and only the rest of the file tells which.
"""

from collections.abc import Callable

from pyopt.editions import Change
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.fields import OlderForm
from pyopt.ir.types import FloatType, Type
from pyopt.syntax.attributes.enums import IntegerEnum
from pyopt.syntax.reading.parser import Parser

SORTED_KINDS = Change("2025-08-11", "atomic kinds are numbered in alphabetical order")

AtomicKind = IntegerEnum(
    "addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu mulf muli ori xori"
)
_OlderKind = IntegerEnum(
    "addf addi assign maximumf maxs maxu minimumf mins minu mulf muli ori andi maxnumf minnumf xori"
)


def kind_as_meant(parser: Parser, written: Attribute) -> Attribute:
    """Today's number for one that stands in a generic op."""
    if not (isinstance(written, IntegerAttr) and _OlderKind.accepts(written)):
        return written
    older = AtomicKind.encode(_OlderKind.decode(written))
    return written if older is written or parser.evidence.means_as_after(SORTED_KINDS) else older


def suits(kind: str, type: Type) -> bool:
    return kind == "assign" or kind.endswith("f") == isinstance(type, FloatType)


def date_by_kind(
    parser: Parser, written: Attribute, type: Type, suits_today: Callable[[str, Type], bool] = suits
) -> None:
    """A number that suits the op's type by only one of the numberings shows which one the text has."""
    if not (isinstance(written, IntegerAttr) and AtomicKind.accepts(written)):
        return
    as_today, as_before = suits_today(AtomicKind.decode(written), type), suits(_OlderKind.decode(written), type)
    if as_today != as_before:
        parser.saw(SORTED_KINDS, as_today)


def _older_number(kind: Attribute) -> Attribute | None:
    return _OlderKind.encode(AtomicKind.decode(kind)) if isinstance(kind, IntegerAttr) else None


AtomicKind.older = OlderForm(SORTED_KINDS, lambda written: written, _older_number)
