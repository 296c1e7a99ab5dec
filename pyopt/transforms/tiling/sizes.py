"""Chooses tile sizes that leave no partial tile."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects import affine, arith, cf
from pyopt.dialects.affine import composition, index_math
from pyopt.dialects.affine.bound_map import BoundMap
from pyopt.ir.affine_expr import AffineExpr
from pyopt.ir.affine_map import affine_symbols
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.tiling import Tileable

_A, _B, _C, _D = affine_symbols(4)
_VECTOR_BITS = 128  # the most that one thread loads at a time


def emit_trips(builder: Builder, op: Tileable, loop: int) -> StaticOrDynamic:
    if loop not in range(len(op.iterator_types)):
        raise op.error(f"has no loop #{loop}")
    return op.loop_ranges(builder)[loop].upper


def emit_apply(builder: Builder, formula: AffineExpr, operands: Sequence[Value]) -> Value:
    """An `affine.apply` even for a constant, since a handle needs an op to hold."""
    bound = composition.compose(BoundMap.of([formula], symbols=operands))
    return builder.value(affine.Apply(bound.operands, map=bound.map))


def emit_product(builder: Builder, one: StaticOrDynamic, other: StaticOrDynamic) -> Value:
    return emit_apply(builder, _A * _B, [builder.index(one), builder.index(other)])


def two_sizes(trips: int, target: int, divisor: int) -> tuple[int, int, int] | None:
    """Two multiples of `divisor` near `target`, and where the smaller tiles end, if they can make up the trips."""
    units = trips // divisor
    if trips % divisor or not units:
        return None
    tiles = -(-units // -(-target // divisor))
    low = units // tiles * divisor
    return low, low + divisor, low * (tiles - units % tiles)


def emit_two_sizes(builder: Builder, trips: StaticOrDynamic, target: int, divisor: int) -> tuple[Value, Value, Value]:
    """`two_sizes` at run time, with an assertion that there are such sizes."""
    whole, wanted, unit = map(builder.index, (trips, target, divisor))
    units = emit_apply(builder, _A // _B, [whole, unit])
    units_per_tile = emit_apply(builder, (_A + _B - 1) // _B, [wanted, unit])
    tiles = emit_apply(builder, (_A + _B - 1) // _B, [units, units_per_tile])
    low = emit_apply(builder, _A // _B * _C, [units, tiles, unit])
    high_tiles = emit_apply(builder, _A % _B, [units, tiles])
    low_tiles = emit_apply(builder, _A - _B, [tiles, high_tiles])
    high = emit_apply(builder, _A + _B, [low, unit])
    covered = emit_apply(builder, _A * _B + _C * _D, [low, low_tiles, high, high_tiles])
    is_exact = builder.value(arith.CmpI(covered, whole, predicate="eq"))
    builder.add(cf.Assert(is_exact, msg="could not compute dynamic multi-size tile shapes"))
    return low, high, emit_apply(builder, _A * _B, [low, low_tiles])


def emit_falling_sizes(builder: Builder, trips: StaticOrDynamic, target: int) -> list[tuple[int, StaticOrDynamic]]:
    """`target` and the powers of two below it, each with how many tiles of that size fit in what is left."""
    found: list[tuple[int, StaticOrDynamic]] = []
    for size in [target, *(1 << power for power in reversed(range((target - 1).bit_length())))]:
        if count := index_math.apply(builder, _A // _B, [trips, size]):
            found.append((size, count))
        if size > 1:
            trips = index_math.apply(builder, _A % _B, [trips, size])
    return found


class CopyPlan(NamedTuple):
    threads: list[int]  # along each dimension
    lanes: int  # how many elements a thread moves at a time


def plan_copy(shape: Sequence[int], element_bits: int, threads: int, alignment_bits: int) -> CopyPlan | None:
    """The widest aligned vectors that keep all threads busy. If none do, the widest, with some threads idle."""
    widest = math.gcd(alignment_bits // element_bits, shape[-1], max(_VECTOR_BITS // element_bits, 1))
    plans = []
    for lanes in (widest >> halvings for halvings in range(widest.bit_length())):
        if (along_row := shape[-1] // lanes) <= threads:
            plans.append(CopyPlan([*_most_threads(shape[:-1], threads // along_row), along_row], lanes))
    return next((plan for plan in plans if math.prod(plan.threads) == threads), plans[0] if plans else None)


def _most_threads(shape: Sequence[int], limit: int) -> list[int]:
    """A divisor of each size, with the greatest product up to `limit`. Inner dimensions win a tie."""
    if not shape:
        return []
    divisors = [count for count in range(1, min(shape[0], limit) + 1) if shape[0] % count == 0]
    return max(([count, *_most_threads(shape[1:], limit // count)] for count in divisors), key=math.prod)
