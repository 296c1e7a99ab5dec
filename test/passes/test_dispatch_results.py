"""What the dispatch pass makes must give NumPy's answer when its workgroups run with no order."""

import numpy as np
import pytest
from support import running
from support.transforming import after

from pyopt.dialects import flow

ALIASES = """
!row = tensor<?xi32>
!grid = tensor<?x?xi32>
#same = affine_map<(i, j) -> (i, j)>
#flipped = affine_map<(i, j) -> (j, i)>
#row = affine_map<(i, j) -> (i)>
"""


def numbers(*shape):
    return running.numbers(*shape, dtype=np.int64)


@pytest.fixture(params=[[], ["canonicalize"]], ids=["as formed", "canonicalized"])
def dispatched(request):
    def run(text, *arguments):
        module = after(ALIASES + text, "iree-flow-dispatch-linalg-on-tensors-pass", *request.param)
        assert module.walk(flow.DispatchWorkgroups)
        return [result.tolist() for result in running.interpreted(module, arguments, "f")]

    return run


@pytest.mark.parametrize("axes", [[0], [1], [0, 1]])
def test_reverse_onto_its_own_input(dispatched, axes):
    text = f"""
    func.func @f(%t: !grid) -> !grid {{
      %0 = linalg_ext.reverse dimensions(dense<{axes}> : tensor<{len(axes)}xi64>)
          ins(%t : !grid) outs(%t : !grid) : !grid
      return %0 : !grid
    }}"""
    grid = numbers(8, 7)
    assert dispatched(text, grid) == [np.flip(grid, axes).tolist()]


@pytest.mark.parametrize("inner", [0, 4])
def test_matmuls_onto_a_fill_and_onto_a_result(dispatched, inner):
    text = """
    func.func @f(%a: !grid, %b: !grid, %c: !grid) -> (!grid, !grid, !grid) {
      %one = arith.constant 1 : i32
      %ones = linalg.fill ins(%one : i32) outs(%c : !grid) -> !grid
      %once = linalg.matmul ins(%a, %b : !grid, !grid) outs(%ones : !grid) -> !grid
      %twice = linalg.matmul ins(%a, %b : !grid, !grid) outs(%once : !grid) -> !grid
      return %ones, %once, %twice : !grid, !grid, !grid
    }"""
    left, right = numbers(7, inner), numbers(inner, 8)
    expected = [(times * left @ right + 1).tolist() for times in range(3)]
    assert dispatched(text, left, right, numbers(7, 8)) == expected


def test_fused_transposition_keeps_its_indices(dispatched):
    text = """
    func.func @f(%a: !grid, %b: !grid) -> !grid {
      %start = linalg.generic {indexing_maps = [#same, #flipped], iterator_types = ["parallel", "parallel"]}
          ins(%a : !grid) outs(%b : !grid) {
        ^bb0(%x: i32, %old: i32):
          %i = linalg.index 0 : index
          %row = arith.index_cast %i : index to i32
          %product = arith.muli %x, %row : i32
          linalg.yield %product : i32
      } -> !grid
      %sum = linalg.add ins(%b, %b : !grid, !grid) outs(%start : !grid) -> !grid
      %0 = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
          ins(%sum : !grid) outs(%start : !grid) {
        ^bb0(%x: i32, %old: i32):
          %difference = arith.subi %old, %x : i32
          linalg.yield %difference : i32
      } -> !grid
      return %0 : !grid
    }"""
    first, second = numbers(7, 8), numbers(8, 7)
    assert dispatched(text, first, second) == [(first.T * np.arange(7) - 2 * second).tolist()]


@pytest.mark.parametrize("inner_loop", ["reduction", "parallel"])
def test_loop_that_the_output_lacks_stays_in_one_workgroup(dispatched, inner_loop):
    text = f"""
    func.func @f(%a: !grid, %start: !row) -> !row {{
      %0 = linalg.generic {{indexing_maps = [#same, #row], iterator_types = ["parallel", "{inner_loop}"]}}
          ins(%a : !grid) outs(%start : !row) {{
        ^bb0(%x: i32, %sum: i32):
          %more = arith.addi %sum, %x : i32
          linalg.yield %more : i32
      }} -> !row
      return %0 : !row
    }}"""
    grid, start = numbers(8, 7), numbers(8)
    assert dispatched(text, grid, start) == [(start + grid.sum(axis=1)).tolist()]


def test_strided_convolution(dispatched):
    text = """
    func.func @f(%image: tensor<1x15x1xi32>, %filter: tensor<3x1x1xi32>, %start: tensor<1x7x1xi32>)
        -> tensor<1x7x1xi32> {
      %0 = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>}
          ins(%image, %filter : tensor<1x15x1xi32>, tensor<3x1x1xi32>) outs(%start : tensor<1x7x1xi32>)
          -> tensor<1x7x1xi32>
      return %0 : tensor<1x7x1xi32>
    }"""
    image, weights, start = numbers(1, 15, 1), numbers(3, 1, 1), numbers(1, 7, 1)
    sums = np.correlate(image.ravel(), weights.ravel())[::2]
    assert dispatched(text, image, weights, start) == [(start + sums.reshape(1, 7, 1)).tolist()]


@pytest.mark.parametrize("axis", [0, 1])
def test_sort(dispatched, axis):
    text = f"""
    func.func @f(%t: !grid) -> !grid {{
      %0 = linalg_ext.sort dimension({axis}) outs(%t : !grid) {{
        ^bb0(%left: i32, %right: i32):
          %in_order = arith.cmpi sle, %left, %right : i32
          linalg_ext.yield %in_order : i1
      }} -> !grid
      return %0 : !grid
    }}"""
    grid = numbers(8, 7)
    assert dispatched(text, grid) == [np.sort(grid, axis).tolist()]


@pytest.mark.parametrize("rows", [0, 11])
def test_scatter_to_repeated_places(dispatched, rows):
    text = """
    func.func @f(%updates: !grid, %places: tensor<?x1xi32>, %t: !grid) -> !grid {
      %0 = linalg_ext.scatter ins(%updates, %places : !grid, tensor<?x1xi32>) outs(%t : !grid) {
        ^bb0(%update: i32, %current: i32):
          %sum = arith.addi %update, %current : i32
          linalg_ext.yield %sum : i32
      } -> !grid
      return %0 : !grid
    }"""
    updates, places, original = numbers(rows, 7), numbers(rows, 1) % 4, numbers(4, 7)
    expected = original.copy()
    np.add.at(expected, places[:, 0], updates)
    assert dispatched(text, updates, places, original) == [expected.tolist()]


def test_fft_keeps_butterflies_whole(dispatched):
    text = """
    !parts = tensor<16xf64>
    func.func @f(%real: !parts, %imaginary: !parts) -> (!parts, !parts) {
      %stage = arith.constant 1 : index
      %one = arith.constant dense<1.0> : tensor<1xf64>
      %zero = arith.constant dense<0.0> : tensor<1xf64>
      %0:2 = linalg_ext.fft ins(%stage, %one, %zero : index, tensor<1xf64>, tensor<1xf64>)
          outs(%real, %imaginary : !parts, !parts) : !parts, !parts
      return %0#0, %0#1 : !parts, !parts
    }"""
    real, imaginary = numbers(2, 16).astype(float)
    expected = np.fft.fft((real + 1j * imaginary).reshape(8, 2)).ravel()
    assert dispatched(text, real, imaginary) == [expected.real.tolist(), expected.imag.tolist()]


def test_slices_and_reshapes(dispatched):
    text = """
    func.func @f(%t: !grid, %row: !row, %n: index) -> !row {
      %flat = tensor.collapse_shape %t [[0, 1]] : !grid into !row
      %part = tensor.extract_slice %flat[1] [%n] [2] : !row to !row
      %0 = tensor.insert_slice %part into %row[2] [%n] [1] : !row into !row
      return %0 : !row
    }"""
    grid, row = numbers(3, 4), numbers(9)
    assert dispatched(text, grid, row, 5) == [[*row[:2], *grid.ravel()[1:11:2], *row[7:]]]
