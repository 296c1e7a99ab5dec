"""Fusing producers into the loops over a consumer's tiles keeps the result."""

import numpy as np
import pytest

from pyopt.api import parse
from pyopt.dialects import linalg, scf, tensor
from pyopt.ir.effects import is_dead
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.result_dims import result_dim_patterns
from pyopt.transforms.tiling import tile
from pyopt.transforms.tiling.fusion import fuse_producer_of_slice

LAYER = """
func.func @f(%a: !a, %b: !b, %c: !c) -> !c {
  %one = arith.constant 1 : i32
  %ones = linalg.fill ins(%one : i32) outs(%c : !c) -> !c
  %shifted = linalg.generic {indexing_maps = [affine_map<(j, i) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%a : !a) {
  ^bb0(%x: i32):
    %i = linalg.index 1 : index
    %row = arith.index_cast %i : index to i32
    %sum = arith.addi %x, %row : i32
    linalg.yield %sum : i32
  } -> !a
  %product = linalg.matmul ins(%shifted, %b : !a, !b) outs(%ones : !c) -> !c
  return %product : !c
}"""
STATIC = "!a = tensor<7x5xi32>\n!b = tensor<5x6xi32>\n!c = tensor<7x6xi32>"
DYNAMIC = "!a = tensor<?x?xi32>\n!b = tensor<?x?xi32>\n!c = tensor<?x?xi32>"


def fuse_all(module, **options):
    """Gives the reasons of the refusals."""
    with module.edit():
        outcomes = [fuse_producer_of_slice(Rewriter(), it, **options) for it in module.walk(tensor.ExtractSlice)]
        for op in reversed(module.walk()[2:]):
            if op.parent and is_dead(op):
                op.erase()
    return [outcome.reason for outcome in outcomes if not outcome]


def fused_layer(types, sizes, **options):
    module = parse(types + LAYER)
    with module.edit():
        tile(module.walk(linalg.Matmul)[0], sizes)
    fuse_all(module, **options)
    module.rewrite(*result_dim_patterns())
    a, b = np.arange(35, dtype=np.int32).reshape(7, 5), np.arange(30, dtype=np.int32).reshape(5, 6)
    assert module.run("f", a, b, np.zeros((7, 6), np.int32)).tolist() == ((a + np.c_[:7]) @ b + 1).tolist()
    return [op.name for op in module.walk(linalg.Structured) if not op.enclosing(scf.For)]


@pytest.mark.parametrize("sizes", [[2], [3, 4], [1, 3], [7, 6], [9, 1]])
def test_input_and_output_move_into_the_loops(sizes):
    assert fused_layer(STATIC, sizes) == []


def test_loops_keep_their_start_unless_the_tiles_are_known_to_cover_it():
    assert fused_layer(DYNAMIC, [3, 4]) == ["linalg.fill"]
    assert fused_layer(DYNAMIC, [3, 4], tiles_cover=True) == []


@pytest.mark.parametrize("types", [STATIC, DYNAMIC], ids=["static", "dynamic"])
def test_fill_stays_in_front_of_a_tiled_reduction(types):
    assert fused_layer(types, [3, 4, 2], tiles_cover=True) == ["linalg.fill"]


def test_slice_may_drop_a_dimension():
    module = parse("""
    func.func @f(%a: tensor<3x4xi32>, %i: index) -> tensor<4xi32> {
      %twice = linalg.add ins(%a, %a : tensor<3x4xi32>, tensor<3x4xi32>) outs(%a : tensor<3x4xi32>) -> tensor<3x4xi32>
      %row = tensor.extract_slice %twice[%i, 0] [1, 4] [1, 1] : tensor<3x4xi32> to tensor<4xi32>
      return %row : tensor<4xi32>
    }""")
    assert fuse_all(module) == []
    assert [op.result.type.shape for op in module.walk(linalg.Structured)] == [(1, 4)]
    assert module.run("f", np.arange(12, dtype=np.int32).reshape(3, 4), 2).tolist() == [16, 18, 20, 22]


@pytest.mark.parametrize(
    ("total", "extra", "stride", "reason"),
    [
        ("i", "", 2, "stride"),
        ("i", 'cf.assert %ok, "checked"', 1, "effects"),
        ("0", "", 1, "no tile"),  # a running sum
    ],
)
def test_refusal_changes_nothing(total, extra, stride, reason):
    module = parse(f"""
    !t = tensor<?xi32>
    func.func @f(%a: !t, %b: !t, %ok: i1) -> tensor<2xi32> {{
      %r:2 = linalg.generic {{indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ({total})>],
                             iterator_types = ["parallel"]}} outs(%a, %b : !t, !t) {{
      ^bb0(%x: i32, %total: i32):
        {extra}
        %sum = arith.addi %x, %total : i32
        linalg.yield %sum, %sum : i32, i32
      }} -> (!t, !t)
      %part = tensor.extract_slice %r#0[1] [2] [{stride}] : !t to tensor<2xi32>
      return %part : tensor<2xi32>
    }}""")
    before = module.text()
    with module.edit():
        assert reason in fuse_producer_of_slice(Rewriter(), module.walk(tensor.ExtractSlice)[0]).reason
    assert module.text() == before


@pytest.mark.parametrize(("trips", "starts_filled"), [(3, False), (2, True)])
def test_shared_tensor_starts_unfilled_only_if_all_of_it_is_written(trips, starts_filled):
    module = parse(f"""
    !part = tensor<2xi32>
    func.func @f(%t: tensor<6xi32>, %x: i32) -> tensor<6xi32> {{
      %filled = linalg.fill ins(%x : i32) outs(%t : tensor<6xi32>) -> tensor<6xi32>
      %all = scf.forall (%i) in ({trips}) shared_outs(%shared = %filled) -> tensor<6xi32> {{
        %at = affine.apply affine_map<(i) -> (i * 2)>(%i)
        %part = tensor.extract_slice %shared[%at] [2] [1] : tensor<6xi32> to !part
        %twice = linalg.add ins(%part, %part : !part, !part) outs(%part : !part) -> !part
        scf.forall.in_parallel {{
          tensor.parallel_insert_slice %twice into %shared[%at] [2] [1] : !part into tensor<6xi32>
        }}
      }}
      return %all : tensor<6xi32>
    }}""")
    assert fuse_all(module) == []
    assert isinstance(module.walk(scf.Forall)[0].inits[0].owner, linalg.Fill) == starts_filled
    assert module.run("f", np.zeros(6, np.int32), 4).tolist() == [8, 8] * trips + [4, 4] * (3 - trips)
