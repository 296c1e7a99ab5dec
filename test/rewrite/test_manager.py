"""What the pass manager makes of a pass that raises."""

import pytest
from support.reading import read

from pyopt.ir.crashes import Crash
from pyopt.passes import find_pass
from pyopt.rewrite.manager import Observer, PassManager, Step
from pyopt.rewrite.passes import Pass

TEXT = "func.func @f(%x: i32) -> i32 {\n  %y = arith.addi %x, %x : i32\n  return %y : i32\n}"


@Pass
def faulty(root):
    for op in root.walk():
        assert op.name != "arith.addi", "no sums"


def test_an_exception_becomes_a_crash_that_observers_hear_of():
    class Listener(Observer):
        def after_failure(self, definition, op):
            self.heard = definition, op

    module, listener = read(TEXT), Listener()
    with pytest.raises(Crash) as caught:
        PassManager([listener]).run([Step(faulty, {})], module)
    crash = caught.value
    assert (crash.pass_name, crash.root, crash.op.name) == (faulty.name, module, "arith.addi")
    assert (crash.line, crash.column, crash.is_internal) == (2, 8, False)
    assert isinstance(crash.cause, AssertionError)
    assert listener.heard == (faulty, module)


def test_a_fault_of_a_built_in_pass_is_an_internal_error(monkeypatch):
    monkeypatch.delenv("PYOPT_DEBUG", raising=False)
    with pytest.raises(Crash) as caught:
        PassManager().run([Step(find_pass("canonicalize"), {"max_iterations": None})], read(TEXT))
    assert "error: internal error in pass 'canonicalize' on 'builtin.module': TypeError" in caught.value.report()
    assert "Traceback" not in caught.value.report()
    monkeypatch.setenv("PYOPT_DEBUG", "1")
    assert "canonicalize.py" in caught.value.report()
