"""No way of simplifying an affine expression changes its value."""

import itertools
import random

import pytest

from pyopt.dialects import affine
from pyopt.dialects.affine.bound_map import BoundMap
from pyopt.dialects.affine.canonicalize.loop_ranges import drop_dominated, simplify_divisions
from pyopt.ir.affine_expr import AffineBinary, AffineConstant, combine
from pyopt.ir.affine_map import AffineMap, affine_dims, affine_symbols
from pyopt.ir.affine_simplify import simplify
from pyopt.ir.graph import Block, Region
from pyopt.ir.types import index
from pyopt.support.source import Source
from pyopt.syntax.reading.parser import Parser

DIMS, SYMBOLS = affine_dims(2), affine_symbols(2)
FACTORS = tuple(map(AffineConstant, (1, 2, 3, 4, 8)))
SEEDS = range(4)


def random_expr(rng, depth, symbols):
    """A tree that nothing has simplified yet. Near misses of `x - (x floordiv q) * q` are frequent."""
    if depth == 0 or rng.random() < 0.1:
        return rng.choice([*DIMS, *symbols, AffineConstant(rng.randint(-8, 8))])
    left, factor = random_expr(rng, depth - 1, symbols), rng.choice(FACTORS + symbols * 2)
    kind = rng.random()
    if kind < 0.35:
        return AffineBinary("+", left, random_expr(rng, depth - 1, symbols))
    if kind < 0.55:
        return AffineBinary("*", left, rng.choice([factor, AffineConstant(-1)]))
    division = AffineBinary(rng.choice(["floordiv", "ceildiv", "mod"]), left, factor)
    if kind < 0.9:
        return division
    return AffineBinary("+", left, AffineBinary("*", AffineBinary("*", division, factor), AffineConstant(-1)))


def rebuilt(expr):
    return combine(expr.operator, rebuilt(expr.left), rebuilt(expr.right)) if isinstance(expr, AffineBinary) else expr


def reread(expr):
    return Parser(Source(str(AffineMap(2, 2, (expr,))), "map")).read_attribute().results[0]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("change", [rebuilt, reread, lambda expr: simplify(rebuilt(expr), 2, 2)])
def test_value_is_kept(seed, change):
    rng = random.Random(seed)
    for _ in range(300):
        expr = random_expr(rng, 4, SYMBOLS)
        changed = change(expr)
        for _ in range(6):
            point = [rng.randint(-20, 20) for _ in DIMS], [rng.randint(1, 6) for _ in SYMBOLS]
            assert changed.evaluate(*point) == expr.evaluate(*point), f"{expr} became {changed}"


def random_loop(rng):
    start, step = rng.choice([0, 0, 4, -3]), rng.choice([1, 1, 4, 8])
    trips = range(start, start + rng.randint(1, 4 * step), step)
    lower, upper = AffineMap.of(0, 0, [trips.start]), AffineMap.of(0, 0, [trips.stop])
    loop = affine.For(lower_map=lower, upper_map=upper, step=step, body=Region(Block([index])))
    return loop.induction_variable, trips


@pytest.mark.parametrize("seed", SEEDS)
def test_value_is_kept_within_loop_ranges(seed):
    rng = random.Random(seed)
    for _ in range(300):
        variables, trips = zip(random_loop(rng), random_loop(rng), strict=True)
        bound = BoundMap.of([rebuilt(random_expr(rng, 2, ())) for _ in range(3)], variables)
        divided = bound.with_results([simplify_divisions(result, bound) for result in bound.map.results])
        lower, upper = drop_dominated(bound, is_max=True), drop_dominated(bound, is_max=False)
        for point in itertools.product(*trips):
            values = bound.map.evaluate(point)
            assert divided.map.evaluate(point) == values, f"{bound.map} became {divided.map}"
            assert (max(lower.map.evaluate(point)), min(upper.map.evaluate(point))) == (max(values), min(values))
