"""`Module.run`: how Python's values enter and leave the interpreter."""

from pathlib import Path

import numpy as np
import pytest

import pyopt

SCALE = (Path(__file__).parent / "Inputs" / "scale.mlir").read_text()


def identity(type):
    return pyopt.parse(f"func.func @f(%x: {type}) -> {type} {{ return %x : {type} }}")


def test_a_memref_changes_in_place():
    table = np.arange(1, 7, dtype=np.float32).reshape(2, 3)
    assert pyopt.parse(SCALE).run("scale", table[:, 1], 10) == 2
    assert table.tolist() == [[1, 20, 3], [4, 5, 6]]


@pytest.mark.parametrize(
    ("type", "given", "expected"),
    [
        ("i1", True, True),
        ("i8", np.uint8(200), -56),
        ("f32", 0.1, float(np.float32(0.1))),
        ("vector<2xi1>", [True, False], np.array([True, False])),
        ("tensor<?xui64>", [2**64 - 1], np.array([2**64 - 1], np.uint64)),
        ("tensor<?xui64>", np.array([2**64 - 1], np.uint64), np.array([2**64 - 1], np.uint64)),
        ("tensor<2xi4>", np.array([7, 8]), np.array([7, -8], np.int8)),
        ("tensor<0x2xi16>", np.zeros((0, 2), int), np.zeros((0, 2), np.int16)),
        ("tensor<bf16>", 1.001, np.array(1.0, np.float32)),
        ("tensor<1xvector<2xf16>>", [[1, 2]], np.array([[1, 2]], np.float16)),
        ("memref<2xi8, strided<[3], offset: 1>>", np.array([1, 2], np.int8), np.array([1, 2], np.int8)),
    ],
)
def test_values_take_the_form_of_their_type(type, given, expected):
    found = identity(type).run("f", given)
    assert found.__class__ is expected.__class__
    np.testing.assert_array_equal(found, expected, strict=True)


def test_a_kernel_runs_on_its_grid_and_is_found_by_name_or_path():
    kernel = """gpu.module @NAME {
      gpu.func @ids(%out: memref<3xindex>) kernel attributes {known_block_size = array<i32: 3, 1, 1>} {
        %id = gpu.thread_id x
        memref.store %id, %out[%id] : memref<3xindex>
        gpu.return
      }
    }"""
    ids = np.zeros(3, np.int64)
    assert pyopt.parse(kernel).run("ids", ids) is None
    assert ids.tolist() == [0, 1, 2]
    both = pyopt.parse(kernel + kernel.replace("NAME", "other"))
    both.run("@other::@ids", ids)
    with pytest.raises(pyopt.UsageError, match="choose from @NAME::@ids, @other::@ids"):
        both.run("ids", ids)


def test_memrefs_may_not_overlap():
    array = np.zeros(4, np.int8)
    module = pyopt.parse("func.func @f(%a: memref<2xi8>, %b: memref<2xi8>) { return }")
    module.run("f", array[::2], array[1::2])
    with pytest.raises(pyopt.UsageError, match="overlap"):
        module.run("f", array[:2], array[1:3])


def test_a_run_without_a_result_is_a_located_error():
    with pytest.raises(pyopt.CompileError, match="out of bounds") as caught:
        pyopt.parse(SCALE).run("scale", np.zeros(0, np.float32), 1)
    assert caught.value.line == 3
    endless = pyopt.parse("func.func @f() {\n cf.br ^again\n^again:\n cf.br ^again\n}")
    with pytest.raises(pyopt.CompileError, match="limit of 100 steps"):
        endless.run("f", step_limit=100)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pyopt.parse(SCALE).run("scal"), "did you mean '@scale'"),
        (lambda: pyopt.parse(SCALE).run("scale", 1), "takes 2 arguments, but got 1"),
        (lambda: pyopt.parse(SCALE).run("scale", [1.0], 1), "takes a NumPy array of float32"),
        (lambda: pyopt.parse(SCALE).run("scale", np.broadcast_to(np.float32(1), 1), 2), "read-only"),
        (lambda: identity("i32").run("f", 1.5), "argument 0 of @f: 1.5 is no 'i32'"),
        (lambda: identity("f32").run("f", 10**400), "too large"),
        (lambda: identity("tensor<2xi32>").run("f", np.ones(2)), "1.0 is no 'i32'"),
        (lambda: identity("vector<2xf32>").run("f", [1, 2, 3]), r"the shape \(3,\) doesn't fit"),
        (lambda: identity("tuple<f32>").run("f", 1j), "is no number"),
    ],
)
def test_a_wrong_call_has_no_place(call, message):
    with pytest.raises(pyopt.UsageError, match=message) as caught:
        call()
    assert caught.value.line is None
