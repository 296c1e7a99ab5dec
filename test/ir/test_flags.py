"""Generic code asks for the flags of any op in one way."""

import pytest
from support.reading import function_named, read

from pyopt.ir.interfaces.flags import fast_math_of, flags_of, has_poison_flags


@pytest.mark.parametrize(
    ("text", "flags", "may_give_poison"),
    [
        ("arith.addi %n, %n : i8", {}, False),
        ("arith.addi %n, %n overflow<nsw> : i8", {"overflow": {"nsw"}}, True),
        ("llvm.lshr exact %n, %n : i8", {"exact": True}, True),
        ("arith.extf %x : f32 to f64", {}, False),
        ("math.exp %x fastmath<afn> : f32", {"fastmath": {"afn"}}, False),
        ("llvm.fadd %x, %x {fastmathFlags = #llvm.fastmath<nnan>} : f32", {"fastmath": {"nnan"}}, True),
    ],
)
def test_flags(text, flags, may_give_poison):
    op = function_named(read(f"func.func @f(%n: i8, %x: f32) {{ %r = {text}  return }}"), "f").body.entry.ops[0]
    assert flags_of(op) == flags
    assert fast_math_of(op) == flags.get("fastmath", set())
    assert has_poison_flags(op) == may_give_poison
