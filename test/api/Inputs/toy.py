"""A dialect with a type, an attribute, regions and memrefs. It uses only what is public."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, Literal

import pyopt
from pyopt import declare
from pyopt.dialects import arith, func, memref


class Ratio(declare.DialectType, name="toy.ratio"):
    pass


class Side(declare.DialectAttr, name="toy.side"):
    side: Literal["top", "bottom"]


class Mixed(declare.DialectType, name="toy.mixed"):
    count: int
    flag: bool
    label: str
    element: pyopt.FloatType
    extra: pyopt.Attribute
    side: Side
    members: tuple[pyopt.Type, ...] = ()

    def verify(self) -> None:
        if self.count < 0:
            raise ValueError("the count is negative")


class Divide(pyopt.Op, name="toy.divide", traits=(declare.Pure,)):
    top = declare.operand(declare.exactly(pyopt.i32))
    by = declare.attribute(declare.I64Kind)
    result = declare.result(declare.exactly(Ratio()))
    syntax = "$top `by` $by attr-dict"


class Part(pyopt.Op, name="toy.part", traits=(declare.Pure,)):
    ratio = declare.operand(declare.instance_of(Ratio))
    side = declare.attribute(declare.instance_of(Side))
    result = declare.result(declare.exactly(pyopt.i32))
    syntax = "$side $ratio attr-dict `:` type($ratio)"


class Repeat(pyopt.Op, name="toy.repeat"):
    times = declare.attribute(declare.I64Kind)
    inits = declare.variadic_operand()
    finals = declare.variadic_result()
    body = declare.region()
    syntax = "$times `(` $inits `)` $body attr-dict `:` functional-type($inits, $finals)"


class Yield(pyopt.Op, name="toy.yield", traits=(declare.Terminator,)):
    values = declare.variadic_operand()
    syntax = "attr-dict ($values^ `:` type($values))?"


class Bump(pyopt.Op, name="toy.bump"):
    """Adds one to all that has this first index."""

    data = declare.operand(declare.RankedMemRef)
    row = declare.operand(declare.Index)
    syntax = "$data `[` $row `]` attr-dict `:` type($data)"


class Fill(pyopt.Op, name="toy.fill"):
    """Gives the same memory, or with `copy` new memory."""

    data = declare.operand(declare.RankedMemRef)
    copy = declare.attribute(declare.BoolKind)
    result = declare.result(declare.RankedMemRef)
    syntax = "$data `copy` $copy attr-dict `:` type($data) `to` type($result)"


@declare.meaning
def divide(op: Divide, top: int) -> Fraction:
    return Fraction(top, op.by)


@declare.meaning
def part(op: Part, ratio: Fraction) -> int:
    return ratio.numerator if op.side.side == "top" else ratio.denominator


@declare.meaning
def repeat(op: Repeat, *given: Any) -> object:
    *carried, last = given
    body: Callable[..., Any] = last
    yielded = None
    for _ in range(op.times):
        yielded = body(*carried)
        carried = [yielded] if len(carried) == 1 else list(yielded or ())
    return yielded


@declare.meaning
def bump(op: Bump, data: declare.Buffer, row: int) -> None:
    data[row] += 1


@declare.meaning
def fill(op: Fill, data: declare.Buffer) -> object:
    data[...] = 7
    return data[...] if op.copy else data


@pyopt.define_pass
def lower_bump(function: func.Func, *, amount: int = 1) -> None:
    def lower(op: Bump, rewriter: pyopt.Rewriter) -> pyopt.Op:
        old = rewriter.value(memref.Load(op.data, [op.row]))
        return memref.Store(rewriter.value(arith.AddI(old, rewriter.constant(amount, old.type))), op.data, [op.row])

    pyopt.apply_patterns(function, lower)
