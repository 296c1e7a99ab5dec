"""What a plug-in declares ops with: fields, constraints on types, kinds of attribute, traits, folds and meanings.

class Twice(pyopt.Op, name="my.twice", traits=(declare.Pure, declare.SameType)):
    value = declare.operand(declare.FloatLike)
    result = declare.result(declare.FloatLike)
    syntax = "$value attr-dict `:` type($result)"
"""

from collections.abc import Callable
from typing import TypeVar

from pyopt.api.rules import canonicalization, fold
from pyopt.ir.constraints import (
    AnyFloat,
    AnyInteger,
    AnyType,
    AnyVector,
    BoolLike,
    FloatLike,
    Index,
    IntegerLike,
    RankedMemRef,
    RankedTensor,
    exactly,
)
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
from pyopt.ir.traits import Commutative, Elementwise, Pure, SameType, SameTypes, Terminator, element_of
from pyopt.syntax.kinds import AnyKind, BoolKind, I64ArrayKind, I64Kind, StringKind

__all__ = [
    "AnyFloat", "AnyInteger", "AnyKind", "AnyType", "AnyVector", "BoolKind", "BoolLike", "Commutative", "Elementwise",
    "FloatLike", "I64ArrayKind", "I64Kind", "Index", "IntegerLike", "Pure", "RankedMemRef", "RankedTensor", "SameType",
    "SameTypes", "StringKind", "Terminator", "attribute", "canonicalization", "element_of", "exactly", "fold",
    "meaning", "operand", "optional_attribute", "optional_operand", "region", "result", "variadic_operand",
    "variadic_result",
]  # fmt: skip

_F = TypeVar("_F", bound=Callable[..., object])


def meaning(function: _F, /) -> _F:
    """Says what the ops in the annotation of the first parameter compute, for the interpreter.

    The function takes the op and the value of each operand, and gives the result, or a tuple of several. For an
    `Elementwise` op it sees one element at a time. Results are rounded or wrapped around to fit their types.
    """
    from pyopt.api.meanings import add_meaning  # it loads NumPy, which a dialect without meanings is spared

    add_meaning(function)
    return function
