"""What the dispatch pass makes must give NumPy's answer when its workgroups run with no order."""

import numpy as np
import pytest
from support.reading import read

from pyopt.dialects import flow, func
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.functions import run_function
from pyopt.interpreter.races import DataRace
from pyopt.ir.verifier import verify
from pyopt.passes import canonicalize
from pyopt.passes import iree_flow_dispatch_linalg_on_tensors_pass as form_dispatches

ALIASES = """
!row = tensor<?xi32>
!grid = tensor<?x?xi32>
#same = affine_map<(i, j) -> (i, j)>
#flipped = affine_map<(i, j) -> (j, i)>
#row = affine_map<(i, j) -> (i)>
"""


def numbers(*shape, below=100):
    return np.random.default_rng(list(shape)).integers(below, size=shape)


@pytest.fixture(params=["as formed", "canonicalized"])
def dispatched(request):
    def run(text, *arguments):
        module = read(ALIASES + text)
        (function,) = module.walk(func.Func)
        form_dispatches.run.function(function)
        if request.param == "canonicalized":
            canonicalize.run.function(module)
        verify(module)
        assert module.walk(flow.DispatchWorkgroups)
        return [result.tolist() for result in run_function(function, arguments)]

    return run


@pytest.mark.parametrize("axes", [[0], [1], [0, 1]])
def test_reverse_onto_its_own_input(dispatched, axes):
    text = f"""
    func.func @reverse(%t: !grid) -> !grid {{
      %0 = linalg_ext.reverse dimensions(dense<{axes}> : tensor<{len(axes)}xi64>)
          ins(%t : !grid) outs(%t : !grid) : !grid
      return %0 : !grid
    }}"""
    grid = numbers(8, 7)
    assert dispatched(text, grid) == [np.flip(grid, axes).tolist()]


@pytest.mark.parametrize("inner", [0, 4])
def test_matmuls_onto_a_fill_and_onto_a_result(dispatched, inner):
    text = """
    func.func @matmuls(%a: !grid, %b: !grid, %c: !grid) -> (!grid, !grid, !grid) {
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
    func.func @generics(%a: !grid, %b: !grid) -> !grid {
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
    func.func @row_sums(%a: !grid, %start: !row) -> !row {{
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
    func.func @convolve(%image: tensor<1x15x1xi32>, %filter: tensor<3x1x1xi32>, %start: tensor<1x7x1xi32>)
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
    func.func @sort(%t: !grid) -> !grid {{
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
    func.func @scatter(%updates: !grid, %places: tensor<?x1xi32>, %t: !grid) -> !grid {
      %0 = linalg_ext.scatter ins(%updates, %places : !grid, tensor<?x1xi32>) outs(%t : !grid) {
        ^bb0(%update: i32, %current: i32):
          %sum = arith.addi %update, %current : i32
          linalg_ext.yield %sum : i32
      } -> !grid
      return %0 : !grid
    }"""
    updates, places, original = numbers(rows, 7), numbers(rows, 1, below=4), numbers(4, 7)
    expected = original.copy()
    np.add.at(expected, places[:, 0], updates)
    assert dispatched(text, updates, places, original) == [expected.tolist()]


def test_fft_keeps_butterflies_whole(dispatched):
    text = """
    !parts = tensor<16xf64>
    func.func @stage(%real: !parts, %imaginary: !parts) -> (!parts, !parts) {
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
    func.func @move(%t: !grid, %row: !row, %n: index) -> !row {
      %flat = tensor.collapse_shape %t [[0, 1]] : !grid into !row
      %part = tensor.extract_slice %flat[1] [%n] [2] : !row to !row
      %0 = tensor.insert_slice %part into %row[2] [%n] [1] : !row into !row
      return %0 : !row
    }"""
    grid, row = numbers(3, 4), numbers(9)
    assert dispatched(text, grid, row, 5) == [[*row[:2], *grid.ravel()[1:11:2], *row[7:]]]


def store_one_element(workload, offset):
    text = f"""
    func.func @store(%workload: index) -> tensor<2xi32> {{
      %0 = flow.dispatch.workgroups[%workload]() : () -> tensor<2xi32> =
          (%out: !flow.dispatch.tensor<writeonly:2xi32>) {{
        %id = flow.dispatch.workgroup.id[0] : index
        %one = arith.constant dense<1> : tensor<1xi32>
        flow.dispatch.tensor.store %one, %out, offsets = [{offset}], sizes = [1], strides = [1]
            : tensor<1xi32> -> !flow.dispatch.tensor<writeonly:2xi32>
        flow.return
      }}
      return %0 : tensor<2xi32>
    }}"""
    (function,) = read(text).walk(func.Func)
    return run_function(function, [workload])[0].tolist()


def test_workgroups_cover_the_workload():
    assert store_one_element(4, "%id") == [1, 1]


def test_overlapping_stores_are_a_race():
    with pytest.raises(DataRace):
        store_one_element(4, 0)


def test_store_past_the_end_is_undefined():
    with pytest.raises(Undefined, match="out of bounds"):
        store_one_element(7, "%id")


def test_update_of_a_constant_with_hidden_shape():
    text = """
    func.func @update(%part: !row, %at: index) -> !row {
      %t = util.dynamic_shape_constant dense<[1, 2, 3, 4]> : tensor<4xi32> -> !row
      %shape = shapex.get_ranked_shape %part : !row -> !shapex.ranked_shape<[?]>
      %size = shapex.ranked_dim %shape[0] : !shapex.ranked_shape<[?]> -> index
      %whole = shapex.get_ranked_shape %t : !row -> !shapex.ranked_shape<[?]>
      %length = shapex.ranked_dim %whole[0] : !shapex.ranked_shape<[?]> -> index
      %0 = flow.tensor.update %part, %t[%at] : !row{%size} -> %t as !row{%length}
      return %0 : !row
    }"""
    (function,) = read(ALIASES + text).walk(func.Func)
    assert run_function(function, [np.array([8, 9]), 1])[0].tolist() == [1, 8, 9, 4]


def test_wrong_tied_shape_is_undefined():
    text = """
    func.func @tie(%t: !row, %n: index) -> !row {
      %hidden = util.do_not_optimize(%n) : index
      %shape = shapex.make_ranked_shape %hidden : (index) -> !shapex.ranked_shape<[?]>
      %0 = shapex.tie_shape %t, %shape : !row, !shapex.ranked_shape<[?]>
      return %0 : !row
    }"""
    (function,) = read(ALIASES + text).walk(func.Func)
    assert run_function(function, [np.arange(3), 3])[0].tolist() == [0, 1, 2]
    with pytest.raises(Undefined, match=r"promises the shape \[4\]"):
        run_function(function, [np.arange(3), 4])
