from pyopt.dialects import affine
from pyopt.dialects.affine import index_math
from pyopt.ir.affine_expr import AffineDim, AffineSymbol
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Block
from pyopt.ir.types import index

D0, D1, S0 = AffineDim(0), AffineDim(1), AffineSymbol(0)


def builder_and_value():
    block = Block([index])
    return Builder(block), block.arguments[0]


def test_constants_give_an_integer():
    builder, _ = builder_and_value()
    assert index_math.apply(builder, (D0 * S0).ceildiv(32), [60, builder.constant(6)]) == 12
    assert index_math.minimum(builder, [D0, 4], [7]) == 4
    assert index_math.maximum(builder, [D0, 4], [7]) == 7


def test_identity_builds_nothing():
    builder, value = builder_and_value()
    assert index_math.apply_each(builder, [D0 * S0, S0], [value, 1]) == [value, 1]
    assert not builder.block.ops


def test_applies_are_composed():
    builder, value = builder_and_value()
    doubled = index_math.apply(builder, D0 * 2, [value])
    assert index_math.apply(builder, D0 - D1, [doubled, value]) is value


def test_without_composing_only_constants_are_substituted():
    builder, value = builder_and_value()
    doubled = index_math.apply(builder, D0 * 2, [value])
    size = index_math.minimum(builder, [S0, 100 - D0], [doubled, 16], compose=False).owner
    assert isinstance(size, affine.Min)
    assert (size.map.spell_body(), size.operands) == ("(d0) -> (16, -d0 + 100)", (doubled,))
