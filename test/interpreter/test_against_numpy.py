"""Structured ops agree with NumPy, as they are and after each way of lowering them. No tile divides the sizes."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from support.running import numbers, run

TO_LOOPS = ["iree-linalg-ext-to-loops", "convert-linalg-to-loops"]


@pytest.fixture(params=["as written", "loops", "tiles", "grid"])
def lowered(request):
    """Gives the passes for an op with these tile sizes."""

    def passes(sizes, promote=""):
        grid = [f"tile sizes={sizes} distribute=workgroups {promote}", "iree-codegen-convert-to-gpu"]
        return {"as written": [], "loops": TO_LOOPS, "tiles": [f"tile sizes={sizes}"], "grid": grid}[request.param]

    return passes


def run_op(op, *arrays, passes=()):
    """Runs `op` on a memref for each array: `%0` of the type `{0}`, and so on. Gives what they hold afterwards."""
    types = [f"memref<{'x'.join(map(str, it.shape))}x{'f32' if it.dtype.kind == 'f' else 'i32'}>" for it in arrays]
    arguments = ", ".join(f"%{number}: {type}" for number, type in enumerate(types))
    return run(f"func.func @main({arguments}) {{\n{op.format(*types)}\nreturn\n}}", *arrays, passes=passes)


BINARY = "ins(%0, %1 : {0}, {1}) outs(%2 : {2})"
STRIDED = "{{strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}}"


def test_matmul(lowered):
    lhs, rhs, acc = numbers(7, 5), numbers(5, 9), numbers(7, 9)
    *_, product = run_op(f"linalg.matmul {BINARY}", lhs, rhs, acc, passes=lowered("3,4", "promote=0"))
    assert np.array_equal(product, acc + lhs @ rhs)


def test_whole_arrays_round_as_the_loops_do():
    operands = [numbers(*shape) / 7 for shape in [(5, 11), (11, 6), (5, 6)]]
    whole, looped = (run_op(f"linalg.matmul {BINARY}", *operands, passes=passes)[-1] for passes in ([], TO_LOOPS))
    assert whole.tobytes() == looped.tobytes()


def test_convolution(lowered):
    image, filter, acc = numbers(1, 7, 11, 2), numbers(3, 3, 2, 3), numbers(1, 3, 5, 3)
    *_, output = run_op(f"linalg.conv_2d_nhwc_hwcf {STRIDED} {BINARY}", image, filter, acc, passes=lowered("0,2,2,2"))
    windows = sliding_window_view(image, (3, 3), (1, 2))[:, ::2, ::2]
    assert np.array_equal(output, acc + np.einsum("nhwcij,ijcf->nhwf", windows, filter))


def test_pooling(lowered):
    image, acc = numbers(1, 7, 11, 2), np.full((1, 3, 5, 2), -np.inf)
    op = f"linalg.pooling_nhwc_max {STRIDED} {BINARY}"
    *_, output = run_op(op, image, numbers(3, 3), acc, passes=lowered("0,2,2"))
    assert np.array_equal(output, sliding_window_view(image, (3, 3), (1, 2))[:, ::2, ::2].max((-1, -2)))


@pytest.mark.parametrize("passes", [[], TO_LOOPS])
def test_padded_pooling_of_older_text(passes):
    image, acc = numbers(4, 5), numbers(4, 5, seed=1)
    op = "linalg.pooling_sum(%0, %1, %2) {{padding = dense<1> : tensor<2x2xi64>}} : {0}, {1}, {2}"
    *_, output = run_op(op, image, numbers(3, 3), acc, passes=passes)
    assert np.array_equal(output, acc + sliding_window_view(np.pad(image, 1), (3, 3)).sum((-1, -2)))


def test_reverse(lowered):
    op = "linalg_ext.reverse dimensions(dense<1> : tensor<1xi64>) ins(%0 : {0}) outs(%1 : {1})"
    data, output = run_op(op, numbers(5, 7), np.zeros((5, 7)), passes=lowered("2,3"))
    assert np.array_equal(output, data[:, ::-1])


def test_sort(lowered):
    op = """linalg_ext.sort dimension(0) outs(%0, %1 : {0}, {1}) {{
    ^bb0(%left: f32, %right: f32, %left_place: i32, %right_place: i32):
      %stay = arith.cmpf ole, %left, %right : f32
      linalg_ext.yield %stay : i1
    }}"""
    keys = numbers(9, 5)
    sorted_keys, places = run_op(op, keys, np.indices(keys.shape)[0], passes=lowered("0,2"))
    assert np.array_equal(sorted_keys, np.sort(keys, 0))
    assert np.array_equal(places, np.argsort(keys, 0, kind="stable"))


def test_scatter(lowered):
    op = """linalg_ext.scatter ins(%0, %1 : {0}, {1}) outs(%2 : {2}) {{
    ^bb0(%update: f32, %current: f32):
      %sum = arith.addf %update, %current : f32
      linalg_ext.yield %sum : f32
    }}"""
    updates, rows, expected = numbers(5, 7), np.array([[2], [0], [2], [3], [0]]), numbers(4, 7)
    *_, output = run_op(op, updates, rows, expected, passes=lowered("2,3"))
    np.add.at(expected, rows[:, 0], updates)
    assert np.array_equal(output, expected)


def test_fft(lowered):
    signal, bit_reversed = numbers(5, 8), [0, 4, 2, 6, 1, 5, 3, 7]
    parts = unlowered = signal[:, bit_reversed], np.zeros((5, 8))
    for stage in (1, 2, 3):
        op = f"%stage = arith.constant {stage} : index\nlinalg_ext.fft ins(%stage : index) outs(%0, %1 : {{0}}, {{1}})"
        parts, unlowered = run_op(op, *parts, passes=lowered("2")), run_op(op, *unlowered)
    assert np.allclose(parts[0] + 1j * parts[1], np.fft.fft(signal), atol=1e-4)
    assert np.array_equal(parts, unlowered)


def test_softmax():
    scores, shares = run_op("linalg.softmax dimension(1) ins(%0 : {0}) outs(%1 : {1})", numbers(3, 5), np.zeros((3, 5)))
    assert np.allclose(shares, np.exp(scores) / np.exp(scores).sum(1, keepdims=True))
