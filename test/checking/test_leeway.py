"""Each fast-math flag allows its own rewrites, and no others."""

import pytest
from support.reading import read

from pyopt.checking import EXACT, REORDERED, Tolerance, compare_modules


def outcome(before, after, flags, type="f32", tolerance=EXACT):
    """Each version is a list of ops such as `r = addf a b`. All of them get the flags."""

    def function(ops):
        lines = []
        for result, _, name, *operands in map(str.split, ops.split(";")):
            if name == "constant":
                lines.append(f"%{result} = arith.constant {operands[0]} : {type}")
            else:
                name = name if "." in name else f"arith.{name}"
                lines.append(f"%{result} = {name} %{', %'.join(operands)} fastmath<{flags}> : {type}")
        signature = f"(%a: {type}, %b: {type}, %c: {type}) -> {type}"
        return read(f"func.func @f{signature} {{ {' '.join(lines)} return %r : {type} }}")

    return compare_modules(function(before), function(after), tolerance)["@f"].outcome


REWRITES = {
    "reassoc": ("s = addf a b; r = addf s c", "s = addf b c; r = addf a s"),
    "contract": ("p = mulf a b; r = addf p c", "r = math.fma a b c"),
    "arcp": ("r = divf a b", "one = constant 1.0; q = divf one b; r = mulf a q"),
    "nsz": ("r = subf a b", "d = subf b a; r = negf d"),
    "afn": ("r = math.tan a", "s = math.sin a; k = math.cos a; r = divf s k"),
}


@pytest.mark.parametrize("type", ["f32", "f16", "bf16"])
@pytest.mark.parametrize("flag", REWRITES)
def test_a_flag_allows_its_rewrite(flag, type):
    assert outcome(*REWRITES[flag], flag, type) == "same"


@pytest.mark.parametrize("flag", REWRITES)
def test_other_flags_do_not(flag):
    others = {"reassoc": "contract,arcp,nsz,afn", "contract": "arcp,nsz,afn", "nsz": "contract,arcp,afn"}
    assert outcome(*REWRITES[flag], others.get(flag, "nsz,contract")) == "different"


@pytest.mark.parametrize(
    ("op", "right", "wrong", "flags", "type"),
    [
        ("mulf", "1.0", "1.01", "contract", "bf16"),
        ("mulf", "1.0", "1.25", "fast", "bf16"),
        ("mulf", "1.0e-7", "-1.0e-7", "fast", "f32"),
        ("addf", "1.0e-6", "0.0", "fast", "f16"),
    ],
)
def test_no_flag_allows_another_constant(op, right, wrong, flags, type):
    before, after = (f"k = constant {number}; r = {op} a k" for number in (right, wrong))
    assert outcome(before, after, flags, type) == "different"


def test_a_flag_reaches_only_what_its_op_feeds():
    text = """func.func @f(%a: f32, %b: f32, %c: f32) -> (f32, f32) {
      %loose = arith.addf %a, %b fastmath<fast> : f32
      %p = arith.mulf %a, %b : f32
      %r = arith.addf %p, %c : f32
      return %loose, %r : f32, f32
    }"""
    fused = text.replace("arith.addf %p, %c", "math.fma %a, %b, %c")
    assert compare_modules(read(text), read(fused))["@f"].reasons[-1].startswith("result 1 was")


def test_a_pass_that_reorders_may_regroup_but_not_drop_a_term():
    assert outcome(*REWRITES["reassoc"], "none", tolerance=REORDERED) == "same"
    assert outcome("k = constant 1.0e-9; r = addf a k", "r = maximumf a a", "none", tolerance=REORDERED) == "different"


def test_a_tolerance_is_relative():
    before, near, far = (f"k = constant {k}; r = maximumf k k" for k in ("1.0e-9", "1.000001e-9", "2.0e-9"))
    assert outcome(before, near, "none", tolerance=Tolerance(1e-5)) == "same"
    assert outcome(before, far, "none", tolerance=Tolerance(1e-5)) == "different"
