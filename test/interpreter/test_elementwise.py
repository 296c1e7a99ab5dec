import itertools
import math

import numpy as np
import pytest

from pyopt.dialects import arith
from pyopt.interpreter.elementwise import elementwise
from pyopt.interpreter.faults import Poison, Undefined
from pyopt.interpreter.values import array_of, reinterpret
from pyopt.ir.graph import Block
from pyopt.ir.types import f16, f32, i1, i8, i16, i32, i64

FLOATS = [0.0, -0.0, 1.5, -3.0, 65504.0, 2.0**-24, math.inf, -math.inf, math.nan]
FLOAT_OPS = [arith.AddF, arith.SubF, arith.MulF, arith.DivF, arith.MaximumF, arith.MinimumF]
INTEGER_OPS = [arith.AddI, arith.SubI, arith.MulI, arith.AndI, arith.OrI, arith.XOrI, arith.MaxSI, arith.MinSI]


def edges(type):
    if type in (f16, f32):
        return FLOATS
    return [0, 1, -1, 100, -(1 << type.width - 1), (1 << type.width - 1) - 1]


@pytest.mark.parametrize(
    ("kind", "type"), [*itertools.product(FLOAT_OPS, [f16, f32]), *itertools.product(INTEGER_OPS, [i8, i32, i64])]
)
def test_arrays_compute_what_scalars_do(kind, type):
    function = elementwise(kind(*Block([type, type]).arguments))
    pairs = list(itertools.product(edges(type), repeat=2))
    with np.errstate(all="ignore"):
        whole = function(*(array_of(side, [len(pairs)], type) for side in zip(*pairs, strict=True)))
    assert list(map(repr, whole.tolist())) == [repr(function(*pair)) for pair in pairs]


def test_poison_stays_in_its_lane():
    shift = elementwise(arith.ShLI(*Block([i8, i8]).arguments))
    fine, poison = shift(np.array([1, 1]), np.array([3, 8])).tolist()
    assert (fine, type(poison)) == (8, Poison)


def test_select_ignores_poison_that_it_does_not_pick():
    op = arith.Select(*Block([i1, i8, i8]).arguments)
    assert elementwise(op)(1, 5, Poison(op, "unused")) == 5


def test_division_by_zero_is_undefined():
    with pytest.raises(Undefined, match=r"'arith\.divsi' op is undefined"):
        elementwise(arith.DivSI(*Block([i8, i8]).arguments))(1, 0)


def test_reinterpreting_puts_the_lowest_bits_first():
    assert reinterpret(np.array([1, -1]), i8, i16) == [-255]
    assert reinterpret(0x3C00C000, i32, f16) == [-2.0, 1.0]
