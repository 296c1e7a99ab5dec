"""Reading a file imports its dialects, so whatever these import adds to the start-up of every run."""

import pytest
from support.commands import python


def modules_loaded_by(*dialects):
    code = f"import sys; from pyopt.dialects import {', '.join(dialects)}; print(*sys.modules)"
    return python("-c", code, check=True).stdout.split()


def test_ops_load_no_rewriting():
    loaded = modules_loaded_by("affine", "arith", "cf", "func", "gpu", "math", "memref", "scf", "tensor", "vector")
    assert [name for name in loaded if name.startswith("pyopt.rewrite")] == []


@pytest.mark.parametrize(
    ("dialect", "needed"),
    [("affine", []), ("arith", []), ("memref", ["_shaped"]), ("scf", []), ("vector", ["arith"])],  # for its fast-math
)
def test_ops_load_only_the_dialects_that_they_need(dialect, needed):
    packages = {name.split(".")[2] for name in modules_loaded_by(dialect) if name.startswith("pyopt.dialects.")}
    assert packages - {"_common"} == {dialect, *needed}


def test_a_plain_run_loads_no_library(tmp_path):
    (path := tmp_path / "in.mlir").write_text("func.func @f() {\n  %0 = arith.constant 1 : i32\n  return\n}")
    arguments = [str(path), "--cse"]
    code = f"import sys, pyopt.cli; assert pyopt.cli._run({arguments!r}) == 0; print(*sys.modules)"
    assert not {"click", "lark", "numpy"} & set(python("-c", code, check=True).stdout.split())


def test_simplifying_loops_of_numbers_loads_neither_tensors_nor_fractions(tmp_path):
    (path := tmp_path / "in.mlir").write_text("""
        func.func @f(%n: index, %x: f32) -> f32 {
          %sum = scf.for %i = %n to %n step %n iter_args(%acc = %x) -> f32 {
            %next = arith.addf %acc, %x : f32
            scf.yield %next : f32
          }
          return %sum : f32
        }""")
    arguments = [str(path), "--canonicalize"]
    code = f"import sys, pyopt.cli; assert pyopt.cli._run({arguments!r}) == 0; print(*sys.modules)"
    loaded = set(python("-c", code, check=True).stdout.split())
    assert "pyopt.dialects.scf.canonicalize" in loaded
    assert not {"fractions", "pyopt.dialects.tensor"} & loaded
