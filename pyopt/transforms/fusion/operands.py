"""Patterns that leave a `linalg.generic` with fewer operands, or with operands that tie it to fewer ops."""

from collections import Counter
from collections.abc import Collection, Iterable

from pyopt.dialects import linalg, tensor
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import DictAttr
from pyopt.ir.effects import constant_of, is_removable
from pyopt.ir.elements import splat_of
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.ir.types import IntegerType
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.common import emit_empty_like, make_generic, overwrites, plain_loops


def erase_unused_operands(op: linalg.Generic, rewriter: Rewriter) -> bool:
    """Drops repeated and unread inputs, and outputs that nothing sees. One that a loop takes its bound from stays."""
    maps, arguments, count = op.indexing_maps, op.body.arguments, len(op.inputs)
    first: dict[tuple[Value, AffineMap], Value] = {}
    for input, map, argument in zip(op.inputs, maps, arguments, strict=False):
        if (earlier := first.setdefault((input, map), argument)) is not argument:
            rewriter.replace_uses(argument, earlier)
    unused = [at for at in reversed(range(count)) if not arguments[at].users]
    if op.is_on_tensors and op.is_used:
        unused += [count + it.index for it in op.results if not it.users and _is_private(op, it.index)]
    return _drop(rewriter, op, _not_bounding(op, unused))


def _is_private(op: linalg.Generic, output: int) -> bool:
    """Whether the old element of an output goes into nothing but the new one."""
    terminator = op.body.entry.terminator
    old, new = op.body.arguments[len(op.inputs) + output], terminator.operands[output]
    if not old.users:
        return True
    return new.sole_user is terminator and (old is new or (old.sole_user is new.owner and _is_plain_step(new)))


def _is_plain_step(value: Value) -> bool:
    return isinstance(step := value.owner, Op) and len(step.results) == 1 and is_removable(step)


def _not_bounding(op: linalg.Generic, positions: Iterable[int]) -> list[int]:
    """As many of these operands as can go while each loop keeps a bound."""
    maps, spare = op.indexing_maps, []
    bounds = Counter(loop for map in maps for loop in plain_loops(map.results))
    for position in positions:
        own = Counter(plain_loops(maps[position].results))
        if all(bounds[loop] > count for loop, count in own.items()):
            bounds -= own
            spare.append(position)
    return spare


def _drop(rewriter: Rewriter, op: linalg.Generic, positions: Collection[int]) -> bool:
    if not positions:
        return False
    payload, count, doomed = op.body.entry, len(op.inputs), set(positions)
    kept = [at for at in range(len(op.operands)) if at not in doomed]
    outputs = [at - count for at in kept if at >= count]
    rewriter.set_operands(payload.terminator, [payload.terminator.operands[at] for at in outputs])
    for step in dict.fromkeys(user for at in doomed for user in payload.arguments[at].users):
        rewriter.erase(step)
    payload.erase_arguments(doomed)
    inputs, maps = [op.operands[at] for at in kept if at < count], op.indexing_maps
    destinations = [op.outputs[at] for at in outputs]
    new = make_generic(inputs, destinations, [maps[at] for at in kept], op.iterator_types, op.body.take())
    new.attributes = DictAttr.of(op.attributes.to_dict() | new.attributes.to_dict())
    rewriter.add(new)
    for result in new.results:
        rewriter.replace_uses(op.results[outputs[result.index]], result)
    rewriter.erase(op)
    return True


def inline_splat_inputs(op: linalg.Generic, rewriter: Rewriter) -> bool:
    """An input that is the same everywhere, as a constant or after a fill, becomes a scalar that the payload uses."""
    if not op.is_on_tensors:
        return False
    arguments, changed = op.body.arguments, False
    for input, argument in zip(op.inputs, arguments, strict=False):
        maker = input.owner
        # An old fill may convert its value.
        if argument.users and isinstance(maker, linalg.Fill | tensor.Splat) and maker.value.type is argument.type:
            rewriter.replace_uses(argument, maker.value)
            changed = True
    constants = [at for at, input in enumerate(op.inputs) if _is_plain_splat(input)]
    for position in (spare := _not_bounding(op, constants) if constants else []):
        scalar = splat_of(constant_of(op.inputs[position]))
        assert scalar
        rewriter.replace_uses(arguments[position], rewriter.constant(scalar))
    return _drop(rewriter, op, spare) or changed


def _is_plain_splat(value: Value) -> bool:
    """An `arith.constant` can't be a signed or unsigned scalar, nor a vector that the payload takes whole."""
    scalar, element = splat_of(constant_of(value)), linalg.element_type_of(value)
    return (
        scalar is not None and scalar.type is element and not (isinstance(element, IntegerType) and element.signedness)
    )


def inline_scalar_inputs(op: linalg.Generic, rewriter: Rewriter) -> bool:
    """An input of which every point sees the same element is read by the payload itself."""
    if not op.is_on_tensors:
        return False
    payload, fixed = op.body.entry, []
    for input, map, argument in zip(op.inputs, op.indexing_maps, payload.arguments, strict=False):
        subscripts = [subscript.constant for subscript in map.results if subscript.constant is not None]
        if len(subscripts) == len(map.results):
            with rewriter.at(payload, payload.first):
                if linalg.is_array(input):
                    input = rewriter.value(tensor.Extract(input, [rewriter.index(it) for it in subscripts]))
            rewriter.replace_uses(argument, input)
            fixed.append(argument.index)
    return _drop(rewriter, op, fixed)


def empty_unread_outputs(op: linalg.Generic, rewriter: Rewriter) -> bool:
    """An output that is overwritten unread gives only its sizes, which an empty tensor does too."""
    if not op.is_on_tensors:
        return False
    operands = list(op.operands)
    for position in op.destination_positions:
        is_needed = op.body.arguments[position].users or isinstance(operands[position].owner, tensor.Empty)
        if not is_needed and overwrites(op, position):
            operands[position] = emit_empty_like(rewriter, operands[position])
    if tuple(operands) == op.operands:
        return False
    rewriter.set_operands(op, operands)
    return True


def read_outputs_as_inputs(op: linalg.Generic, rewriter: Rewriter) -> bool:
    """Where each element of an output is written once, its old value is one more input."""
    maps, payload, count = op.indexing_maps, op.body.entry, len(op.inputs)
    read = [at for at in op.destination_positions if payload.arguments[at].users and maps[at].is_permutation]
    if not (read and op.is_on_tensors and set(op.iterator_types) <= {"parallel"}):
        return False
    order = [*range(count), *read, *op.destination_positions]
    body = Block([payload.arguments[at].type for at in order], op.location)
    with rewriter.at(body):
        rewriter.inline(payload, [body.arguments[order.index(at)] for at in range(len(maps))])
    op.body.insert(body)
    op.inputs += tuple(op.operands[at] for at in read)
    for position in read:
        moved = position + len(read)
        rewriter.set_operand(op, moved, emit_empty_like(rewriter, op.operands[moved]))
    op.indexing_maps = tuple(maps[at] for at in order)
    rewriter.changed(op)
    return True
