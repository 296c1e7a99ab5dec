"""The bodies of the functions. Each gets a builder in the entry block, and has its blocks in mlir-opt's order."""

from collections.abc import Callable, Sequence

from pyopt.dialects import arith, cf, func, scf
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Block, Value, types_of
from pyopt.ir.operation import Op
from pyopt.transforms.expansions.arith import compare


def integer_power(builder: Builder) -> None:
    """A negative power is a fraction that rounds to 0, unless the base is 1 or -1. For the base 0 it divides by 0."""
    base, exponent = builder.block.arguments
    zero, one, minus_one = (builder.constant(number, base.type) for number in (0, 1, -1))
    _return_if(builder, compare(builder, exponent, "eq", zero), lambda: one)
    is_negative, head = compare(builder, exponent, "sle", zero), builder.block

    builder.move_to(negative := _append(builder))
    _return_if(builder, compare(builder, base, "eq", zero), lambda: builder.value(arith.DivSI(one, zero)))
    _return_if(builder, compare(builder, base, "eq", one), lambda: one)
    alternates, test = compare(builder, base, "eq", minus_one), builder.block
    builder.move_to(alternating := _append(builder))
    _return_if(builder, _is_odd(builder, exponent, zero, one), lambda: minus_one)
    builder.add(func.Return([one]))
    builder.move_to(vanishing := _append(builder)).add(func.Return([zero]))
    builder.move_to(test).add(cf.CondBr(alternates, true_target=alternating, false_target=vanishing))

    loop = _append(builder, start := [one, base, exponent])
    builder.move_to(head).add(cf.CondBr(is_negative, [], start, true_target=negative, false_target=loop))
    product, rest, is_done = _take_lowest_bit(builder.move_to(loop), arith.MulI, zero, one)
    _return_if(builder, is_done, lambda: product)
    _repeat(builder, loop, arith.MulI, product, rest)


def float_power(builder: Builder) -> None:
    """The least exponent has no magnitude in its type. So it takes the greatest, and one more factor."""
    base, exponent = builder.block.arguments
    half_range, unit = 1 << arith.element_width(exponent.type) - 1, builder.constant(1, base.type)
    zero, one, least, greatest = (builder.constant(it, exponent.type) for it in (0, 1, -half_range, half_range - 1))
    _return_if(builder, compare(builder, exponent, "eq", zero), lambda: unit)
    is_negative, is_least = compare(builder, exponent, "sle", zero), compare(builder, exponent, "eq", least)
    magnitude = builder.value(arith.Select(is_negative, builder.value(arith.SubI(zero, exponent)), exponent))
    loop = _append(builder, start := [unit, base, builder.value(arith.Select(is_least, greatest, magnitude))])
    builder.add(cf.Br(start, target=loop))

    product, rest, is_done = _take_lowest_bit(builder.move_to(loop), arith.MulF, zero, one)
    again, done = _append(builder), _append(builder, [product])
    builder.add(cf.CondBr(is_done, [product], [], true_target=done, false_target=again))
    _repeat(builder.move_to(again), loop, arith.MulF, product, rest)

    power = _update_if(builder.move_to(done), is_least, done.arguments[0], lambda it: arith.MulF(it, base))
    builder.add(func.Return([_update_if(builder, is_negative, power, lambda it: arith.DivF(unit, it))]))


def _take_lowest_bit(builder: Builder, multiply: type[Op], zero: Value, one: Value) -> tuple[Value, Value, Value]:
    """In a loop on (product, square, exponent), gives the new product and exponent, and whether that is 0."""
    product, square, exponent = builder.block.arguments
    is_odd = _is_odd(builder, exponent, zero, one)
    new_product = _update_if(builder, is_odd, product, lambda it: multiply(it, square))
    is_one_bit = arith.element_width(exponent.type) == 1  # a shift by the whole width would be poison
    rest = zero if is_one_bit else builder.value(arith.ShRUI(exponent, one))
    return new_product, rest, compare(builder, rest, "eq", zero)


def _repeat(builder: Builder, loop: Block, multiply: type[Op], product: Value, exponent: Value) -> None:
    square = loop.arguments[1]
    builder.add(cf.Br([product, builder.value(multiply(square, square)), exponent], target=loop))


def _is_odd(builder: Builder, number: Value, zero: Value, one: Value) -> Value:
    return compare(builder, builder.value(arith.AndI(number, one)), "ne", zero)


def _append(builder: Builder, like: Sequence[Value] = ()) -> Block:
    """A new last block, with arguments like these values."""
    return builder.block.region.insert(Block(types_of(like), builder.location))


def _return_if(builder: Builder, condition: Value, make_result: Callable[[], Value]) -> None:
    leaving, rest = _append(builder), _append(builder)
    builder.add(cf.CondBr(condition, true_target=leaving, false_target=rest))
    builder.move_to(leaving).add(func.Return([make_result()]))
    builder.move_to(rest)


def _update_if(builder: Builder, condition: Value, value: Value, update: Callable[[Value], Op]) -> Value:
    updating, rest = _append(builder), _append(builder, [value])
    builder.add(cf.CondBr(condition, [], [value], true_target=updating, false_target=rest))
    builder.move_to(updating).add(cf.Br([builder.value(update(value))], target=rest))
    builder.move_to(rest)
    return rest.arguments[0]


def leading_zeros(builder: Builder) -> None:
    """Shifts left until the top bit is set, and counts the shifts."""
    (number,) = builder.block.arguments
    type, width = number.type, arith.element_width(number.type)
    all_bits, zero = builder.constant(width, type), builder.constant(0, type)
    outer = builder.add(scf.If.build(compare(builder, number, "eq", zero), [type]))
    builder.add(func.Return(outer.results))
    outer.then.entry.terminator.set_operands([all_bits])

    _enter(builder, outer.otherwise.entry)
    step, one, end = builder.index(1), builder.constant(1, type), builder.index(width)
    loop = builder.add(scf.For.build(step, end, step, [number, builder.constant(0, type)]))
    outer.otherwise.entry.terminator.set_operands(loop.results[1:])

    _enter(builder, loop.body.entry)
    _, bits, count = loop.body.arguments
    inner = builder.add(scf.If.build(compare(builder, bits, "slt", zero), [type, type]))
    loop.terminator.set_operands(inner.results)
    inner.then.entry.terminator.set_operands([bits, count])

    _enter(builder, inner.otherwise.entry)
    more = builder.value(arith.AddI(count, one))
    inner.otherwise.entry.terminator.set_operands([builder.value(arith.ShLI(bits, one)), more])


def _enter(builder: Builder, block: Block) -> None:
    builder.move_to(block, block.terminator)
