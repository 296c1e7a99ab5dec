"""Carries vectors of narrow elements as a few wide ones, so that a GPU keeps them in fewer registers."""

from collections.abc import Callable

from pyopt.dialects import scf, vector
from pyopt.dialects.scf.carried import Conversion, convert_carried
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType, IntegerType, f16, f32
from pyopt.passes.iree_codegen_canonicalize_scf_for.poison import may_hold_poison
from pyopt.rewrite.patterns import Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter

_WORD_BITS = 32
_MOST_WORDS = 4


@pattern
def pack_as_i32(loop: scf.For, rewriter: Rewriter) -> bool | Refusal:
    return _pack(loop, _integer_words, rewriter)


@pattern
def pack_as_f32(loop: scf.For, rewriter: Rewriter) -> bool | Refusal:
    return _pack(loop, {VectorType((8,), f16): VectorType((4,), f32)}.get, rewriter)


def _integer_words(type: VectorType) -> VectorType | None:
    if type.is_scalable or not isinstance(type.element, IntegerType | FloatType) or type.element_count <= _MOST_WORDS:
        return None
    bits = type.element_count * type.element.bit_width
    if bits.bit_count() != 1 or bits > _MOST_WORDS * _WORD_BITS:
        return None
    word = min(bits, _WORD_BITS)
    return VectorType((bits // word,), IntegerType(word))


def _pack(loop: scf.For, packed_form: Callable[[VectorType], VectorType | None], rewriter: Rewriter) -> bool | Refusal:
    conversions = {
        position: _bitcasts(type, packed)
        for position, type in enumerate(loop.result_types)
        if isinstance(type, VectorType) and (packed := packed_form(type))
    }
    if not conversions:
        return Refusal("the loop carries no vector to pack")
    conversions = {position: it for position, it in conversions.items() if not may_hold_poison(loop.results[position])}
    if not conversions:
        return Refusal("packing would spread the poison of one lane to its neighbours")
    convert_carried(loop, conversions, rewriter)
    return True


def _bitcasts(original: VectorType, packed: VectorType) -> Conversion:
    """A bitcast keeps the rank, so the way between the two types leads through a flat vector."""
    flat = VectorType((original.element_count,), original.element)

    def pack(builder: Builder, value: Value) -> Value:
        return builder.value(vector.BitCast(_reshape(builder, value, flat), result=packed))

    def unpack(builder: Builder, value: Value) -> Value:
        return _reshape(builder, builder.value(vector.BitCast(value, result=flat)), original)

    return Conversion(pack, unpack)


def _reshape(builder: Builder, value: Value, type: VectorType) -> Value:
    return value if value.type is type else builder.value(vector.ShapeCast(value, result=type))
