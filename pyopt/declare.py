"""What a plug-in declares a dialect with: types, attributes, and the fields, traits, folds and meanings of its ops.

class Twice(pyopt.Op, name="my.twice", traits=(declare.Pure, declare.SameType)):
    value = declare.operand(declare.FloatLike)
    result = declare.result(declare.FloatLike)
    syntax = "$value attr-dict `:` type($result)"
"""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar, overload

from pyopt.interpreter.symbolic.table import declare_for_plugin
from pyopt.ir import constraints
from pyopt.ir.attributes import Attribute
from pyopt.ir.constraints import (
    AnyFloat,
    AnyInteger,
    AnyType,
    AnyVector,
    BoolLike,
    Constraint,
    FloatLike,
    Index,
    IntegerLike,
    RankedMemRef,
    RankedTensor,
    exactly,
)
from pyopt.ir.fields import (
    AttrConstraint,
    attribute,
    operand,
    optional_attribute,
    optional_operand,
    region,
    result,
    variadic_operand,
    variadic_result,
)
from pyopt.ir.traits import (
    Commutative,
    Convergent,
    Elementwise,
    IsolatedFromAbove,
    NoEffects,
    Pure,
    RecursiveEffects,
    SameType,
    SameTypes,
    Terminator,
    element_of,
)
from pyopt.ir.types import Type
from pyopt.rewrite.folding import fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.syntax.attributes.constraints import AnyKind, BoolKind, I64ArrayKind, I64Kind, InstanceKind, StringKind
from pyopt.syntax.attributes.plugin_values import PluginAttr as DialectAttr
from pyopt.syntax.attributes.plugin_values import PluginType as DialectType

__all__ = [
    "AnyFloat", "AnyInteger", "AnyKind", "AnyType", "AnyVector", "BoolKind", "BoolLike", "Buffer", "Commutative",
    "Convergent", "DialectAttr", "DialectType", "Elementwise", "FloatLike", "I64ArrayKind", "I64Kind", "Index",
    "IntegerLike", "IsolatedFromAbove", "NoEffects", "Pure", "RankedMemRef", "RankedTensor", "RecursiveEffects",
    "SameType", "SameTypes", "StringKind", "Terminator", "attribute", "canonicalization", "element_of", "encoding",
    "exactly", "fold", "instance_of", "meaning", "operand", "optional_attribute", "optional_operand", "region",
    "result", "variadic_operand", "variadic_result",
]  # fmt: skip

_A = TypeVar("_A", bound=Attribute)
_F = TypeVar("_F", bound=Callable[..., object])
_T = TypeVar("_T", bound=Type)


@overload
def instance_of(kind: type[_T], /) -> Constraint[_T]: ...
@overload
def instance_of(kind: type[_A], /) -> AttrConstraint[_A]: ...
def instance_of(kind: Any, /) -> Any:
    """For a class of type, the constraint of an operand or result. For a class of attribute, that of a field."""
    if not (isinstance(kind, type) and issubclass(kind, Type | Attribute)):
        raise TypeError(f"instance_of takes a class of type or attribute, unlike {kind!r}")
    if issubclass(kind, Type):
        return constraints.instance_of(kind, kind.__name__)
    return InstanceKind(kind, kind.__name__)


class Buffer(Protocol):
    """What a meaning gets for a memref. It is indexed like a NumPy array, and gives copies.

    An index that is negative or past the end is undefined behaviour of the op.
    """

    @property
    def shape(self) -> tuple[int, ...]: ...
    def __getitem__(self, key: Any, /) -> Any: ...
    def __setitem__(self, key: Any, value: Any, /) -> None: ...


def meaning(function: _F, /) -> _F:
    """Says what the ops in the annotation of the first parameter compute, for the interpreter.

    The function takes the op, the value of each operand and a callable for each region. It gives the result, or a
    tuple of several. For an `Elementwise` op it sees one element at a time. Results are rounded or wrapped around to
    fit their types. A memref is a `Buffer`, and a value of a `DialectType` is whatever object a meaning gave for it.
    """
    from pyopt.api.meanings import add_meaning  # it loads NumPy, which a dialect without meanings is spared

    add_meaning(function)
    return function


def encoding(function: _F, /) -> _F:
    """Says what the `Pure` ops in the annotation of the first parameter compute, for `--prove`.

    The function takes the op and a Z3 term for each operand: a bit vector for an integer, a float for a float, and a
    NumPy array of those for a vector or tensor. It gives the result, or a tuple of several. For an `Elementwise` op it
    sees one element at a time. Poison in what it takes makes poison of what it gives.
    """
    declare_for_plugin(function)
    return function
