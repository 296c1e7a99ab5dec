"""What the bounds say is tight enough for loops and tiles, and true of every value, however narrow its type."""

import itertools
import random

import pytest

import pyopt
from pyopt.analysis.bounds import Bounds, between, value_bounds
from pyopt.analysis.formulas import Range
from pyopt.dialects import arith
from pyopt.ir.attributes import to_signed
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import Index
from pyopt.ir.dimensions import Dimension
from pyopt.ir.fields import result
from pyopt.ir.graph import Block
from pyopt.ir.operation import Op
from pyopt.ir.types import IntegerType, index


def last_value(body, loop="%c0 to %c8 step %c1"):
    """The result of the last op of a loop's body, the induction variable, and the function's arguments."""
    constants = "\n".join(f"%c{n} = arith.constant {n} : index" for n in (0, 1, 4, 8, 64))
    module = pyopt.parse(f"""func.func @f(%m: memref<?xf32>, %n: index) {{ {constants}
        %size = memref.dim %m, %c0 : memref<?xf32>
        scf.for %i = {loop} {{ {body} }}
        return }}""")
    loop = next(op for op in module.walk() if op.name == "scf.for")
    return loop.terminator.prev.result, loop.induction_variable, *loop.block.arguments


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("%r = arith.subi %c8, %i : index", (1, 8)),
        ("%r = arith.minsi %i, %c8 : index", (0, 7)),
        ("%r = affine.apply affine_map<(i) -> (i mod 4)>(%i)", (0, 3)),
        ("%r = affine.apply affine_map<(i) -> (i * 2)>(%i)", (0, 14)),
        ("%r = affine.apply affine_map<(i) -> (i - (i floordiv 3) * 3)>(%i)", (0, 2)),
        ("%r = affine.apply affine_map<(i) -> (i * 4611686018427387904)>(%i)", (-(2**63), 2**62)),
        ("%r = arith.remui %n, %c8 : index", (0, 7)),
        ("%r = arith.remsi %n, %c8 : index", (-7, 7)),
    ],
)
def test_range(body, expected):
    assert Bounds()[last_value(body)[0]].range == expected


def test_a_tile_stays_inside_its_buffer():
    body = "%r = affine.min affine_map<(i)[n] -> (8, n - i)>(%i)[%size]"
    tile, offset, buffer, _ = last_value(body, "%c0 to %size step %c8")
    bounds = Bounds()
    assert (bounds[tile].range, bounds[offset].divisor) == ((1, 8), 8)
    assert (bounds[offset] + bounds[tile]).is_at_most(bounds[Dimension(buffer, 0)])
    assert not (bounds[offset] + 8).is_at_most(bounds[Dimension(buffer, 0)])


def test_a_sum_that_may_wrap_is_not_greater():
    total, _, _, n = last_value("%r = arith.addi %n, %c1 : index")
    assert not Bounds()[n].is_at_most(Bounds()[total])
    total, _, _, n = last_value("%r = arith.addi %n, %c1 overflow<nsw> : index")
    assert Bounds()[n].is_at_most(Bounds()[total])


def test_a_plug_in_gives_a_rule():
    class Die(Op, name="dice.throw"):
        result = result(Index)

    @value_bounds
    def pips(op: Die, value, bounds):
        return between(value, 1, 6)

    throw = Die(result=index).result
    assert Bounds()[arith.AddI(throw, throw).result].range == (2, 12)


WIDTH = 4


def truncated(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def unsigned(function):
    return lambda a, b: function(a % 16, b % 16)


def shift(function):
    return lambda a, b: function(a, b) if 0 <= b < WIDTH else 1 // 0


MEANINGS = {
    arith.AddI: int.__add__,
    arith.SubI: int.__sub__,
    arith.MulI: int.__mul__,
    arith.DivSI: truncated,
    arith.FloorDivSI: int.__floordiv__,
    arith.CeilDivSI: lambda a, b: -(-a // b),
    arith.DivUI: unsigned(int.__floordiv__),
    arith.CeilDivUI: unsigned(lambda a, b: -(-a // b)),
    arith.RemSI: lambda a, b: a - b * truncated(a, b),
    arith.RemUI: unsigned(int.__mod__),
    arith.MinSI: min,
    arith.MaxSI: max,
    arith.MinUI: unsigned(min),
    arith.MaxUI: unsigned(max),
    arith.AndI: int.__and__,
    arith.OrI: int.__or__,
    arith.XOrI: int.__xor__,
    arith.ShLI: shift(int.__lshift__),
    arith.ShRSI: shift(int.__rshift__),
    arith.ShRUI: shift(lambda a, b: a % 16 >> b),
}


@pytest.mark.parametrize("seed", range(3))
def test_every_claim_holds_under_wrap_around(seed):
    rng, type = random.Random(seed), IntegerType(WIDTH)
    for _ in range(150):
        block, bounds = Block([type, type]), Bounds()
        builder, ranges = Builder(block), [Range.around(rng.choices(range(-8, 8), k=2)) for _ in range(2)]
        for argument, span in zip(block.arguments, ranges, strict=True):
            bounds.assume(argument, span)
        constants = {builder.constant(number, type): number for number in (rng.randint(1, 4), rng.randint(-8, 7))}
        values, ops = [*block.arguments, *constants], []
        for kind in rng.choices([*MEANINGS, arith.AddI, arith.SubI, arith.MinSI], k=6):
            ops.append(builder.add(kind(*rng.choices(values, k=2))))
            values.append(ops[-1].result)
        orders = [(a, b) for a, b in itertools.permutations(values, 2) if bounds[a].is_at_most(bounds[b])]
        for point in itertools.product(*[range(least, most + 1) for least, most in ranges]):
            known = constants | dict(zip(block.arguments, point, strict=True))
            try:
                for op in ops:
                    known[op.result] = to_signed(MEANINGS[op.__class__](known[op.lhs], known[op.rhs]), WIDTH)
            except ZeroDivisionError:
                continue
            assert all(known[a] <= known[b] for a, b in orders)
            for value, number in known.items():
                least, most = bounds[value].range
                assert least <= number <= most and number % (bounds[value].divisor or 16) == 0, value
