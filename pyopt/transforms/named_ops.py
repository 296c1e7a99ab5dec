"""Between named linalg ops and `linalg.generic`.

To specialize, each named op that might fit is built on trial, and is taken if its loops and its payload are those of
the generic. So the meaning of a named op is stated only once, in its declaration.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from pyopt.dialects import linalg, tensor
from pyopt.dialects.linalg.subscripts import is_linear, loops_in, slopes
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.affine_map import AffineMap, affine_dims
from pyopt.ir.affine_simplify import simplify_map
from pyopt.ir.builder import Builder
from pyopt.ir.effects import constant_of, has_no_effects
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Block, Value, types_of
from pyopt.ir.shaped import TensorType
from pyopt.ir.traits import Commutative
from pyopt.ir.types import i64
from pyopt.rewrite.patterns import Outcome, Refusal
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import CompileError

_LONGEST_PAYLOAD = 9  # ops, in a quantized convolution

_Candidate = tuple[type[linalg.Named], dict[str, Any]]  # a kind of op, and its fields


def generalize(op: linalg.Structured) -> linalg.Generic | Refusal | None:
    """A pattern that spells out a named op."""
    if isinstance(op, linalg.SpelledOut):
        return None
    if any(op.padding_value(position) for position in range(len(op.operands))):
        return Refusal("it has padding")
    return linalg.Generic.like(op)


def specialize(op: linalg.Generic) -> linalg.Named | None:
    """A pattern that gives the named op which computes the same."""
    payload = op.body.entry
    if len(op.outputs) != 1 or len(payload.ops) > _LONGEST_PAYLOAD or not all(map(has_no_effects, payload)):
        return None
    if not op.inputs:
        (value,), is_whole = payload.terminator.operands, op.indexing_maps[0].is_permutation
        return linalg.Fill.build([value], op.outputs) if is_whole and not op.body.defines(value) else None
    straight = list(range(len(op.operands)))
    for order in [straight, [1, 0, 2]] if len(op.inputs) == 2 else [straight]:
        operands, wanted = [op.operands[at] for at in order], _meaning(op, order)
        for kind, fields in _candidates(operands, wanted[0]):
            if (trial := _on_trial(kind, operands, fields)) and _meaning(trial, straight) == wanted:
                return kind.build(operands[:-1], op.outputs, **fields)
    return None


def _meaning(op: linalg.Structured, order: Sequence[int]) -> tuple[list[AffineMap], object]:
    """Equal for ops that do the same on operands in this order. The output's loops come first, whatever their place."""
    maps, loops = op.indexing_maps, affine_dims(op.loop_count)
    ranked = list(dict.fromkeys([*[it for it in maps[-1].results if isinstance(it, AffineDim)], *loops]))
    renumbered = [AffineDim(ranked.index(loop)) for loop in loops]
    payload = op.payload().entry

    def formula(value: Value) -> object:
        if (owner := value.owner) is payload:
            return order.index(value.index)
        if constant_of(value) or isinstance(owner, Block) or owner.parent is not payload or owner.regions:
            return constant_of(value) or value
        parts = list(map(formula, owner.operands))
        return type(owner), owner.attributes, value.type, frozenset(parts) if owner.has(Commutative) else tuple(parts)

    results = [simplify_map(maps[at].replace(results=maps[at].substitute(renumbered))) for at in order]
    return results, formula(payload.terminator.operands[0])


def _candidates(operands: Sequence[Value], maps: Sequence[AffineMap]) -> Iterator[_Candidate]:
    inputs, rank = len(operands) - 1, len(maps[-1].results)
    if inputs == 1 and not linalg.is_array(operands[0]):
        if operands[0].type is linalg.element_type_of(operands[1]):
            yield linalg.Fill, {}
    elif rank < maps[0].dims:
        yield from _sliding_candidates(maps) if maps[0].positions is None else _product_candidates(maps)
    elif inputs == 1 and operands[0].type.scalar is operands[1].type.scalar and (axes := maps[0].positions) is not None:
        if len(axes) < rank:
            yield linalg.Broadcast, {"dimensions": [axis for axis in range(rank) if axis not in axes]}
        elif maps[0].is_identity:
            yield linalg.Copy, {}
        else:
            yield linalg.Transpose, {"permutation": [axes.index(axis) for axis in range(rank)]}
    if all(map.is_identity for map in maps) and all(map(linalg.is_array, operands)):
        yield from ((kind, {}) for kind in linalg.Function.__subclasses__() if kind.arity == inputs)


def _product_candidates(maps: Sequence[AffineMap]) -> Iterator[_Candidate]:
    if len(maps) == 3 and len({len(map.results) for map in maps}) == 1:
        for kind in (linalg.Matmul, linalg.BatchMatmul):
            yield kind, {"indexing_maps": maps}
            yield kind, {"indexing_maps": maps, "cast": "cast_unsigned"}


def _sliding_candidates(maps: Sequence[AffineMap]) -> Iterator[_Candidate]:
    """In a subscript of the image, the factor of the output's loop is the stride, and the other one the dilation."""
    image = maps[0]
    moving = [subscript for subscript in image.results if not isinstance(subscript, AffineDim)]
    if not moving or not all(is_linear(it) and len(set(loops_in(it))) == 2 for it in moving):
        return
    pairs = [[slopes(it, image.dims)[loop] for loop in sorted(set(loops_in(it)))] for it in moving]
    strides, dilations = (DenseAttr(TensorType((len(moving),), i64), steps) for steps in zip(*pairs, strict=True))
    kinds: list[type[linalg.Sliding]] = [*linalg.Convolution.__subclasses__(), *linalg.Pooling.__subclasses__()]
    for kind in kinds:
        if not kind.until and kind.arity == len(maps) - 1 and len(kind.image_layout) == len(image.results):
            yield kind, {"strides": strides, "dilations": dilations} if kind.takes_steps else {}


def _on_trial(kind: type[linalg.Named], operands: Sequence[Value], fields: dict[str, Any]) -> linalg.Named | None:
    """The op on stand-ins for the operands, if it is valid."""
    *inputs, output = Block(types_of(operands)).arguments
    try:
        trial = kind.build(inputs, [output], **fields)
        trial.verify()
        trial.verify_regions()
    except CompileError:
        return None
    return trial


def unfold_projections(op: linalg.Generic, rewriter: Rewriter) -> Outcome:
    """A pattern that transposes and broadcasts the inputs of an elementwise op in front of it, by named ops."""
    maps, types = op.indexing_maps, op.operand_types
    if len(op.inputs) < 2 or len(op.body.entry.ops) < 2 or set(op.iterator_types) != {"parallel"}:
        return None
    if not all(isinstance(type, TensorType) and type.is_static for type in types):
        return None
    is_plain = [map.is_identity for map in maps]
    if all(is_plain) or not all(is_plain[len(op.inputs) :]) or any(map.positions is None for map in maps):
        return None
    shape = [size or 0 for size in op.static_loop_ranges]
    op.inputs = tuple(
        _unfold(rewriter, it, map.positions or (), shape) for it, map in zip(op.inputs, maps, strict=False)
    )
    op.indexing_maps = (maps[-1],) * len(maps)
    rewriter.changed(op)
    return True


def _unfold(builder: Builder, value: Value, loops: Sequence[int], shape: Sequence[int]) -> Value:
    element = value.type.scalar
    if list(loops) != (ordered := sorted(loops)):
        empty = builder.value(tensor.Empty.build([shape[loop] for loop in ordered], element))
        value = builder.value(linalg.Transpose.build([value], [empty], permutation=list(map(loops.index, ordered))))
    if added := [loop for loop in range(len(shape)) if loop not in loops]:
        empty = builder.value(tensor.Empty.build(shape, element))
        value = builder.value(linalg.Broadcast.build([value], [empty], dimensions=added))
    return value
