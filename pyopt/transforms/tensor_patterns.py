"""Patterns that spell out `tensor.concat`, and that compute generated and padded constants."""

from itertools import product

from pyopt.dialects import tensor
from pyopt.dialects._shaped.sizes import cast_to, sizes_of
from pyopt.dialects.affine.index_math import apply
from pyopt.ir.affine_map import affine_dims
from pyopt.ir.attributes import FloatAttr, IntegerAttr
from pyopt.ir.effects import constant_of, has_no_effects, integer_of
from pyopt.ir.elements import DenseAttr, raw_value
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.rewrite.patterns import Rule, pattern
from pyopt.rewrite.rewriter import Rewriter

_MOST_ELEMENTS = 1 << 22  # of a padded constant, each of which is spelled out


@pattern
def decompose_concat(op: tensor.Concat, rewriter: Rewriter) -> Value:
    """Inserts each input into one new tensor."""
    shapes, ends, (before, size) = [], list[StaticOrDynamic]([0]), affine_dims(2)
    for part in op.inputs:
        shapes.append(sizes_of(rewriter, part))
        ends.append(apply(rewriter, before + size, [ends[-1], shapes[-1][op.dim]]))
    axes, element = range(op.result.type.rank), op.result.type.element
    whole = rewriter.value(tensor.Empty.build([ends[-1] if it == op.dim else shapes[0][it] for it in axes], element))
    for part, shape, start in zip(op.inputs, shapes, ends, strict=False):
        sizes = [
            rewriter.index(it) if static is None else it for it, static in zip(shape, part.type.shape, strict=True)
        ]
        offsets = [start if axis == op.dim else 0 for axis in axes]
        whole = rewriter.value(tensor.InsertSlice.build(part, whole, offsets, sizes, [1] * len(axes)))
    return cast_to(rewriter, whole, op.result.type)


def constant_patterns(aggressive: bool = False) -> list[Rule]:
    """Unless `aggressive`, a padded constant is computed only if nothing else uses the plain one."""

    def generated_constant(op: tensor.Generate, rewriter: Rewriter) -> Value | None:
        value = constant_of(op.body.entry.terminator.operands[0])
        if not (isinstance(value, IntegerAttr | FloatAttr) and op.result.type.is_static and has_no_effects(op)):
            return None
        return rewriter.constant(DenseAttr.splat(op.result.type, value))

    def padded_constant(op: tensor.Pad, rewriter: Rewriter) -> Value | None:
        source, value = constant_of(op.source), op.uniform_value and constant_of(op.uniform_value)
        amounts = [it for it in map(integer_of, [*op.mixed_low, *op.mixed_high]) if it is not None and it >= 0]
        if not (isinstance(source, DenseAttr) and isinstance(value, IntegerAttr | FloatAttr)) or op.nofold:
            return None
        if len(amounts) < 2 * source.type.rank or not (aggressive or op.source.sole_user):
            return None
        spans = list(zip(amounts, source.type.static_shape, amounts[source.type.rank :], strict=False))
        type = op.result.type.replace(shape=tuple(map(sum, spans)))
        if type.element_count > _MOST_ELEMENTS:
            return None
        inside = product(*[[False] * low + [True] * size + [False] * high for low, size, high in spans])
        numbers, padding = iter(source.expanded()), raw_value(value)
        padded = DenseAttr(type, tuple(next(numbers) if all(flags) else padding for flags in inside))
        return cast_to(rewriter, rewriter.constant(padded), op.result.type)

    return [generated_constant, padded_constant]
