"""The library: parsing, rewriting and printing a `Module`."""

import gc
import html
import pickle
import re
import sys
import weakref
from pathlib import Path

import numpy as np
import pytest
from support.commands import python

import pyopt
from pyopt.dialects import arith, func

OLD = """func @f(%x: f32) -> f32 {
  %y = addf %x, %x : f32
  return %y : f32
}"""
SCALE = (Path(__file__).parent / "Inputs" / "scale.mlir").read_text()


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
    assert pyopt.text_of(pyopt.parse(SCALE).body.ops[0].clone()).startswith("func.func @scale(%arg0: memref<?xf32>")


def test_a_notebook_shows_the_text_escaped():
    module = pyopt.parse('func.func private @"</pre><b>"(vector<4xf32>) attributes {note = "<script>&\\22"}')
    page = module._repr_html_()
    assert set(re.findall(r"</?(\w+)", page)) == {"pre", "span"}
    assert html.unescape(re.sub("<[^>]*>", "", page)) == str(module)
    assert re.search(r"<span [^>]*>f32</span>", page)


def test_warnings_reach_a_stream_that_takes_only_text(monkeypatch):
    class Cell(list):
        write = list.append

    monkeypatch.setattr(sys, "stderr", cell := Cell())
    pyopt.Module().run_passes("no.such_op(cse)")
    assert "names an unknown op" in cell[0]
