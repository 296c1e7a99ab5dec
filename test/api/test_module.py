"""The library: parsing, rewriting, printing and running a `Module`."""

import gc
import html
import pickle
import re
import sys
import weakref

import numpy as np
import pytest
from support.commands import python

import pyopt
from pyopt.dialects import arith, func

OLD = """func @f(%x: f32) -> f32 {
  %y = addf %x, %x : f32
  return %y : f32
}"""
SCALE = """func.func @scale(%buffer: memref<?xf32>, %factor: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %old = memref.load %buffer[%c0] : memref<?xf32>
  %new = arith.mulf %old, %factor : f32
  memref.store %new, %buffer[%c0] : memref<?xf32>
  return %old : f32
}"""


def identity(type):
    return pyopt.parse(f"func.func @f(%x: {type}) -> {type} {{ return %x : {type} }}")


def test_importing_the_package_loads_nothing(tmp_path):
    code = "import sys; before = set(sys.modules); import pyopt; print(set(sys.modules) - before)"
    assert python("-c", code, cwd=tmp_path).stdout == "{'pyopt'}\n"


def test_the_library_leaves_the_process_as_it_was(tmp_path):
    code = """
import gc, signal, sys, pyopt
state = lambda: (gc.isenabled(), signal.getsignal(signal.SIGINT), sys.getrecursionlimit(), list(sys.path))
before = state()
module = pyopt.parse("module {" * 1500 + "}" * 1500)
module.run_passes("cse")
print(len(module.clone().walk()), str(module).count("module"), state() == before, {"numpy", "click"} & set(sys.modules))
"""
    assert python("-c", code, cwd=tmp_path).stdout == "1500 1500 True set()\n"


def test_a_source_goes_with_its_module():
    module = pyopt.parse(SCALE)
    module.run_passes("canonicalize,cse,inline,convert-scf-to-cf")
    module.run("scale", np.ones(1, np.float32), 2)
    module.text(debug_info=True)
    source = weakref.ref(module.op.location[0])
    del module
    gc.collect()
    assert source() is None


def test_a_module_keeps_its_edition():
    def to_product(op: arith.AddF, rewriter: pyopt.Rewriter):
        return arith.MulF(op.lhs, rewriter.constant(2, op.result.type))

    old, new = pyopt.parse(OLD), pyopt.parse(OLD, edition="22")
    assert old.rewrite(to_product)
    assert not old.rewrite(to_product)
    old.run_passes("func(cse)")
    assert "%0 = mulf %arg0, %cst : f32" in str(old.clone())
    assert "%0 = arith.addf %arg0, %arg0 : f32" in str(new)
    with old.edit():
        assert pyopt.text_of(old.walk(arith.MulF)[0]) == "%0 = mulf %arg0, %cst : f32"


def test_a_module_takes_on_the_edition_that_it_is_upgraded_to():
    module = pyopt.parse(OLD)
    module.run_passes("upgrade")
    assert str(module) == str(pyopt.parse(OLD, edition="22"))


def test_mixed_editions_warn():
    with pytest.warns(UserWarning, match="mixes editions"):
        pyopt.parse(OLD.replace("func @", "func.func @"))


def test_errors_have_their_place(tmp_path):
    path = tmp_path / "bad.mlir"
    path.write_text("func.func @f(%x: i32) -> f32 {\n  return %x : i32\n}")
    with pytest.raises(pyopt.CompileError) as caught:
        pyopt.parse_file(path)
    assert (caught.value.file, caught.value.line, caught.value.column) == (str(path), 2, 3)
    assert caught.value.message.startswith("'func.return' op")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), str(copy), copy.line) == (pyopt.CompileError, str(caught.value), 2)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (lambda: pyopt.parse_file("no-such.mlir"), "cannot open input file"),
        (lambda: pyopt.parse("", edition="21"), "there is no edition '21'"),
        (lambda: pyopt.Module().run_passes("canonicalise"), "did you mean 'canonicalize'"),
        (lambda: pyopt.parse(SCALE).run("scal"), "did you mean '@scale'"),
        (lambda: pyopt.parse(SCALE).run("scale", 1), "takes 2 arguments, but got 1"),
        (lambda: pyopt.parse(SCALE).run("scale", [1.0], 1), "takes a NumPy array of float32"),
        (lambda: pyopt.parse(SCALE).run("scale", np.broadcast_to(np.float32(1), 1), 2), "read-only"),
        (lambda: identity("i32").run("f", 1.5), "argument 0 of @f: 1.5 is no 'i32'"),
        (lambda: identity("f32").run("f", 10**400), "too large"),
        (lambda: identity("tensor<2xi32>").run("f", np.ones(2)), "1.0 is no 'i32'"),
        (lambda: identity("vector<2xf32>").run("f", [1, 2, 3]), r"the shape \(3,\) doesn't fit"),
        (lambda: identity("complex<f32>").run("f", 1j), "is no number"),
    ],
)
def test_a_wrong_request_has_no_place(request_, message):
    with pytest.raises(pyopt.UsageError, match=message) as caught:
        request_()
    assert caught.value.line is None


def test_types_and_attributes_are_read_whole():
    assert pyopt.parse_type(" tensor<?x4xf32> ") is pyopt.TensorType((None, 4), pyopt.f32)
    assert pyopt.parse_attribute("3 : i32") is pyopt.IntegerAttr(3, pyopt.i32)
    with pytest.raises(pyopt.CompileError, match="expected the end of the text"):
        pyopt.parse_type("i32 i32")


def test_an_edit_is_verified_and_invalid_ir_still_prints():
    module = pyopt.parse(SCALE)
    with pytest.raises(pyopt.CompileError, match="no terminator"), module.edit():
        module.walk(func.Return)[0].erase()
    assert '"memref.store"(' in str(module)


def test_a_detached_op_prints():
    (argument,) = pyopt.Block([pyopt.i32]).arguments
    assert "arith.addi" in pyopt.text_of(arith.AddI(argument, argument))
    assert pyopt.text_of(identity("i8").body.ops[0].clone()).startswith("func.func @f(%arg0: i8)")


def test_a_notebook_shows_the_text_escaped():
    module = pyopt.parse('func.func private @"</pre><b>"(vector<4xf32>) attributes {note = "<script>&\\22"}')
    page = module._repr_html_()
    assert set(re.findall(r"</?(\w+)", page)) == {"pre", "span"}
    assert html.unescape(re.sub("<[^>]*>", "", page)) == str(module)
    assert re.search(r"<span [^>]*>f32</span>", page)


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


def test_warnings_reach_a_stream_that_takes_only_text(monkeypatch):
    class Cell(list):
        write = list.append

    monkeypatch.setattr(sys, "stderr", cell := Cell())
    pyopt.Module().run_passes("no.such_op(cse)")
    assert "names an unknown op" in cell[0]
