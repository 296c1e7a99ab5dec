"""Tiled programs give the same numbers, alone and on a grid. The interpreter reports any race."""

import numpy as np
import pytest
from support import running
from support.commands import CHECKOUT
from support.pages import blocks

from pyopt.ir import registry

MATMUL = """
  %one = arith.constant 1.0 : f32
  linalg.fill ins(%one : f32) outs(%c : {c})
  linalg.matmul ins(%a, %b : {a}, {b}) outs(%c : {c})
"""
STEPS = "{{strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}}"
CONVOLUTION = "linalg.conv_2d_nhwc_hwcf " + STEPS + " ins(%a, %b : {a}, {b}) outs(%c : {c})"
POOLING = "linalg.pooling_nhwc_max " + STEPS + " ins(%a, %b : {a}, {b}) outs(%c : {c})"
FLIPPED_WINDOW = """
  linalg.generic {{
      indexing_maps = [affine_map<(i, k) -> (i - k + 2)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
      iterator_types = ["parallel", "reduction"]}} ins(%a, %b : {a}, {b}) outs(%c : {c}) {{
  ^bb0(%sample: f32, %weight: f32, %total: f32):
    %i = linalg.index 0 : index
    %integer = arith.index_cast %i : index to i32
    %position = arith.sitofp %integer : i32 to f32
    %product = arith.mulf %sample, %weight : f32
    %term = arith.addf %product, %position : f32
    %sum = arith.addf %total, %term : f32
    linalg.yield %sum : f32
  }}
"""
RANDOM = """
  %least = arith.constant 0.0 : f64
  %greatest = arith.constant 9.0 : f64
  %seed = arith.constant 5 : i32
  linalg.fill_rng_2d ins(%least, %greatest, %seed : f64, f64, i32) outs(%a : {a})
"""
STRUCTURED = {
    "matmul": (MATMUL, [(7, 5), (5, 6), (7, 6)], (3, 4, 2)),
    "convolution": (CONVOLUTION, [(2, 8, 7, 2), (2, 2, 2, 3), (2, 4, 5, 3)], (1, 3, 2, 2, 1, 2, 1)),
    "pooling": (POOLING, [(1, 8, 7, 2), (2, 2), (1, 4, 5, 2)], (1, 3, 2, 1, 2, 1)),
    "flipped window and index": (FLIPPED_WINDOW, [(9,), (3,), (7,)], (3,)),
    "implied index": (RANDOM, [(5, 3)], (2, 2)),
}


def numbers(*shapes):
    return [running.numbers(*shape, seed=position) for position, shape in enumerate(shapes)]


def function_of(body, arrays, kind="memref", dynamic=False):
    types = {}
    for name, array in zip("abcd", arrays, strict=False):
        shape = "".join("?x" if dynamic else f"{size}x" for size in array.shape)
        types[name] = f"{kind}<{shape}{'i32' if array.dtype == np.int32 else 'f32'}>"
    arguments = ", ".join(f"%{name}: {type}" for name, type in types.items())
    if kind == "memref":
        return f"func.func @f({arguments}) {{\n{body.format(**types)}\nreturn\n}}"
    result = list(types.values())[-1]
    return f"func.func @f({arguments}) -> {result} {{\n{body.format(**types)}\nreturn %r : {result}\n}}"


def run(text, arrays, *passes):
    """The results, or else the buffers afterwards."""
    return [value.tolist() for value in running.run(text, *arrays, passes=passes)]


def listed(numbers):
    return ",".join(map(str, numbers))


def tiling(sizes, on_grid=False, promote=(), options=""):
    """The passes that tile, and then lower what they have marked."""
    tile = f"tile sizes={listed(sizes)} {options}"
    if promote:
        tile += f" promote={listed(promote)}"
    if on_grid:
        return f"{tile} distribute=workgroups", "iree-codegen-convert-to-gpu"
    return tile, "iree-linalg-ext-to-loops"


@pytest.fixture(params=[False, True], ids=["alone", "grid"])
def on_grid(request):
    return request.param


@pytest.fixture(params=[False, True], ids=["static", "dynamic"])
def dynamic(request):
    return request.param


@pytest.mark.parametrize("name", STRUCTURED)
def test_structured_op(name, dynamic, on_grid):
    body, shapes, sizes = STRUCTURED[name]
    arrays = numbers(*shapes)
    text = function_of(body, arrays, dynamic=dynamic)
    assert run(text, arrays) == run(text, arrays, *tiling(sizes, on_grid=on_grid))


@pytest.mark.parametrize("promote", [(0, 1), (2,)])
@pytest.mark.parametrize("name", ["matmul", "convolution", "pooling"])
def test_promoted_operands(name, promote, dynamic):
    body, shapes, sizes = STRUCTURED[name]
    arrays = numbers(*shapes)
    text = function_of(body, arrays, dynamic=dynamic)
    assert run(text, arrays) == run(text, arrays, *tiling(sizes, promote=promote, on_grid=True))


@pytest.mark.parametrize("sizes", [(3, 4, 2), (0, 0, 2), (7, 3)])
def test_matmul_on_tensors(sizes, dynamic):
    arrays = a, b, c = numbers((7, 5), (5, 6), (7, 6))
    text = function_of("%r = linalg.matmul ins(%a, %b : {a}, {b}) outs(%c : {c}) -> {c}", arrays, "tensor", dynamic)
    assert run(text, arrays, *tiling(sizes)) == [(a @ b + c).tolist()]


def test_insertion_keeps_the_offset_of_a_dropped_dimension():
    arrays = numbers((5, 3), (7, 4, 3))
    text = function_of(
        "%r = tensor.insert_slice %a into %b[2, 1, 2] [5, 3, 1] [1, 1, 1] : {a} into {b}", arrays, "tensor"
    )
    assert run(text, arrays) == run(text, arrays, *tiling((2, 2)))


def test_op_that_is_not_chosen_runs_once():
    body = "linalg.copy ins(%a : {a}) outs(%b : {b})\nlinalg.add ins(%a, %c : {a}, {c}) outs(%c : {c})"
    arrays = numbers((5, 4), (5, 4), (5, 4))
    text = function_of(body, arrays)
    assert run(text, arrays) == run(text, arrays, *tiling((2, 2), options="op=linalg.copy", on_grid=True))


@pytest.mark.parametrize("promote", [(), (0, 1)])
def test_reverse(promote, on_grid):
    body = "linalg_ext.reverse dimensions(dense<[0, 1]> : tensor<2xi64>) ins(%a : {a}) outs(%b : {b})"
    arrays = numbers((7, 5), (7, 5))
    found = run(function_of(body, arrays), arrays, *tiling((3,), promote=promote, on_grid=on_grid))
    assert found[1] == arrays[0][::-1, ::-1].tolist()


def test_scatter_with_repeated_indices(on_grid):
    body = """linalg_ext.scatter ins(%a, %b : {a}, {b}) outs(%c : {c}) {{
    ^bb0(%update: f32, %current: f32):
      %difference = arith.subf %update, %current : f32
      linalg_ext.yield %difference : f32
    }}"""
    updates, original = numbers((5, 3), (4, 3))
    arrays = [updates, np.array([[1], [3], [1], [1], [3]], np.int32), original]
    expected = original.copy()
    for update, (row,) in zip(updates, arrays[1], strict=True):
        expected[row] = update - expected[row]
    assert run(function_of(body, arrays), arrays, *tiling((2, 2), on_grid=on_grid))[2] == expected.tolist()


def test_sort(on_grid):
    body = """linalg_ext.sort dimension(0) outs(%a : {a}) {{
    ^bb0(%left: f32, %right: f32):
      %in_order = arith.cmpf ole, %left, %right : f32
      linalg_ext.yield %in_order : i1
    }}"""
    arrays = numbers((4, 5))
    assert run(function_of(body, arrays), arrays, *tiling((0, 2), on_grid=on_grid)) == [np.sort(arrays[0], 0).tolist()]


def test_fft_stage(on_grid):
    body = "%stage = arith.constant 2 : index\nlinalg_ext.fft ins(%stage : index) outs(%a, %b : {a}, {b})"
    arrays = numbers((3, 16), (3, 16))
    left, right = np.split((arrays[0] + 1j * arrays[1]).reshape(-1, 4), 2, axis=1)
    turned = right * np.array([1, -1j])
    expected = np.hstack([left + turned, left - turned]).reshape(3, 16)
    found = run(function_of(body, arrays), arrays, *tiling((2, 8), on_grid=on_grid))
    np.testing.assert_allclose(found, [expected.real, expected.imag], atol=1e-5)


def test_the_op_in_the_docs(on_grid, monkeypatch):
    monkeypatch.setitem(registry.ops, "example.differences", None)  # so that the op is gone afterwards
    snippet = blocks(CHECKOUT / "docs" / "tiling.md", "python")[0]
    exec(snippet.code, {"__name__": "example"})
    arrays = numbers((11,), (10,))
    text = function_of('"example.differences"(%a, %b) : ({a}, {b}) -> ()', arrays)
    assert run(text, arrays, *tiling((4,), on_grid=on_grid))[1] == np.diff(arrays[0]).tolist()


def test_reverse_on_tensors(dynamic):
    body = "%r = linalg_ext.reverse dimensions(dense<1> : tensor<1xi64>) ins(%a : {a}) outs(%b : {b}) : {b}"
    arrays = numbers((6, 7), (6, 7))
    found = run(function_of(body, arrays, "tensor", dynamic), arrays, *tiling((2, 3)))
    assert found == [arrays[0][:, ::-1].tolist()]


def test_each_trip_of_a_loop_keeps_its_tiles():
    body = """affine.for %batch = 0 to 3 {{
      %slice = memref.subview %b[%batch, 0, 0] [1, 5, 4] [1, 1, 1] : {b} to memref<5x4xf32, strided<[4, 1], offset: ?>>
      linalg.copy ins(%a : {a}) outs(%slice : memref<5x4xf32, strided<[4, 1], offset: ?>>)
    }}"""
    arrays = numbers((5, 4), (3, 5, 4))
    found = run(function_of(body, arrays), arrays, *tiling((2, 3), promote=(0,), on_grid=True))
    assert found[1] == [arrays[0].tolist()] * 3
