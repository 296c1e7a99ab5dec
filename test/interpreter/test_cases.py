"""Runs the small programs in `cases/`. Each ends in `TYPE => OUTCOME`: the value of `%r`, or `fault: PATTERN`."""

import ast
from pathlib import Path

import numpy as np
import pytest
from support.running import run

from pyopt.interpreter.faults import Undefined, Unsupported
from pyopt.ir.interfaces.speculation import can_run_early


def cases():
    """A file starts with a prelude, which runs before each of its cases."""
    for path in sorted((Path(__file__).parent / "cases").glob("*.txt")):
        prelude, *chunks = path.read_text().split("\n// case: ")
        for chunk in chunks:
            name, _, rest = chunk.partition("\n")
            body, _, outcome = rest.rpartition(" => ")
            yield pytest.param(prelude, body, outcome.strip(), id=f"{path.stem}: {name}")


def evaluate(prelude, body):
    """The value of `%r`, as lists. The last line of `body` is its type."""
    *ops, type = body.strip().splitlines()
    constants = [f"%c{number} = arith.constant {number} : index" for number in range(8)]
    lines = "\n".join([*constants, prelude, *ops])
    return np.asarray(run(f"func.func @main() -> ({type}) {{\n{lines}\nreturn %r : {type}\n}}")[0]).tolist()


@pytest.mark.parametrize(("prelude", "body", "outcome"), list(cases()))
def test_case(prelude, body, outcome):
    if outcome.startswith("fault: "):
        with pytest.raises(Undefined, match=outcome.removeprefix("fault: ")) as fault:
            evaluate(prelude, body)
        assert "gives poison" in fault.value.message or not can_run_early(fault.value.culprit), (
            "a pass could hoist this op"
        )
    else:
        assert evaluate(prelude, body) == ast.literal_eval(outcome)


def test_buffer_of_memrefs_is_unsupported():
    with pytest.raises(Unsupported, match="a buffer of memrefs"):
        evaluate("", "%r = memref.alloc() : memref<memref<2xf32>>\nmemref<memref<2xf32>>")


def test_a_second_free_is_undefined_unless_of_null():
    text = """
    llvm.func @malloc(i64) -> !llvm.ptr
    llvm.func @free(!llvm.ptr)
    func.func @main(%size: i64) {{
      %pointer = {}
      llvm.call @free(%pointer) : (!llvm.ptr) -> ()
      llvm.call @free(%pointer) : (!llvm.ptr) -> ()
      return
    }}"""
    assert run(text.format("llvm.mlir.zero : !llvm.ptr"), 4) == []
    with pytest.raises(Undefined, match="frees a buffer that was freed"):
        run(text.format("llvm.call @malloc(%size) : (i64) -> !llvm.ptr"), 4)
