"""Runs the small programs in `cases/`. Each ends in `TYPE => OUTCOME`: the value of `%r`, or `fault: PATTERN`."""

import ast
from pathlib import Path

import pytest
from support.running import evaluate, read_cases

from pyopt.interpreter.faults import Undefined, Unsupported


def cases():
    for path in sorted((Path(__file__).parent / "cases").glob("*.txt")):
        prelude, found = read_cases(path)
        yield from (pytest.param(prelude, body, outcome, id=f"{path.stem}: {name}") for name, body, outcome in found)


@pytest.mark.parametrize(("prelude", "body", "outcome"), list(cases()))
def test_case(prelude, body, outcome):
    if outcome.startswith("fault: "):
        with pytest.raises(Undefined, match=outcome.removeprefix("fault: ")):
            evaluate(prelude, body)
    else:
        assert evaluate(prelude, body) == ast.literal_eval(outcome)


def test_buffer_of_memrefs_is_unsupported():
    with pytest.raises(Unsupported, match="a buffer of memrefs"):
        evaluate("", "%r = memref.alloc() : memref<memref<2xf32>>\nmemref<memref<2xf32>>")
