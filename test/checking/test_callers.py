"""A pass on one function is also checked through the functions that call it."""

import pytest
from support.reading import read

from pyopt.dialects import arith, func
from pyopt.driver.checking import SemanticsChecker
from pyopt.rewrite.manager import PassManager, Step
from pyopt.rewrite.passes import Pass
from pyopt.support.diagnostics import CompileError

# No made-up input squares to the constant, but the one that @main passes does.
PROGRAM = """
func.func private @inner(%x: i64) -> i1 {
  %square = arith.muli %x, %x : i64
  %bound = arith.constant 15241578750190521 : i64
  %below = arith.cmpi ult, %square, %bound : i64
  return %below : i1
}
func.func private @middle(%x: i64) -> i1 {
  %below = call @inner(%x) : (i64) -> i1
  return %below : i1
}
func.func @main() -> i1 {
  %x = arith.constant 123456789 : i64
  %below = call @middle(%x) : (i64) -> i1
  return %below : i1
}
"""


def loosen(function: func.Func) -> None:
    for comparison in function.walk(arith.CmpI):
        comparison.predicate = "ule"


def test_a_fault_that_only_a_caller_reaches():
    step = Step(Pass(loosen), {})
    with pytest.raises(CompileError, match="changed what @main computes"):
        PassManager([SemanticsChecker("on")]).run([step], read(PROGRAM))
