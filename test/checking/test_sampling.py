"""Faults that show only on rare inputs. Each case is a function, and an edit that breaks it."""

import pytest
from support.reading import read
from support.transforming import after

from pyopt.checking import QUICK, compare_modules


def verdict_on(text, right, wrong):
    assert right in text
    return compare_modules(read(text), read(text.replace(right, wrong)))["@f"]


def threshold(type, bound, distractions=0):
    """Compares with one constant among many."""
    compare = "cmpf olt" if type.startswith("f") else "cmpi slt"
    others = "".join(f"%other{n} = arith.constant {1000 + 77 * n} : i32\n" for n in range(distractions))
    return f"""func.func @f(%y: {type}, %x: {type}) -> {type} {{
      {others}
      %bound = arith.constant {bound} : {type}
      %below = arith.{compare}, %x, %bound : {type}
      %r = arith.select %below, %x, %y : {type}
      return %r : {type}
    }}"""


def unary(body, result="f32"):
    return f"func.func @f(%x: f32) -> {result} {{ {body} return %r : {result} }}"


NEGATE = """func.func @f(%a: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %end = affine.apply affine_map<()[n] -> (n)>()[%n]
  scf.for %i = %c0 to %end step %c1 {
    %x = memref.load %a[%i] : memref<?xf32>
    %y = arith.negf %x : f32
    memref.store %y, %a[%i] : memref<?xf32>
  }
  return
}"""
COPY = """func.func @f(%a: memref<4xf32, strided<[?], offset: ?>>) -> f32 {
  %c1 = arith.constant 1 : index
  %base, %offset, %size, %stride = memref.extract_strided_metadata %a
    : memref<4xf32, strided<[?], offset: ?>> -> memref<f32>, index, index, index
  %c0 = arith.constant 0 : index
  %b = memref.reinterpret_cast %base to offset: [%offset], sizes: [4], strides: [%stride]
    : memref<f32> to memref<4xf32, strided<[?], offset: ?>>
  %r = memref.load %b[%c1] : memref<4xf32, strided<[?], offset: ?>>
  return %r : f32
}"""
LARGE = """func.func @f(%a: tensor<1024x1024xf32>, %b: tensor<1024x1024xf32>) -> tensor<1024x1024xf32> {
  %r = arith.minimumf %a, %b : tensor<1024x1024xf32>
  return %r : tensor<1024x1024xf32>
}"""
HALF = """func.func @f(%a: tensor<2036xi32>) -> tensor<509xi32> {
  %r = tensor.extract_slice %a[0] [509] [1] : tensor<2036xi32> to tensor<509xi32>
  return %r : tensor<509xi32>
}"""
FAULTS = {
    "an integer at its bound": (threshold("i32", 54321, distractions=40), "slt", "sle"),
    "a float at its bound": (threshold("f32", 0.1), "olt", "ole"),
    "a bound that moved": (threshold("i64", 1 << 40), str(1 << 40), str((1 << 40) + 1)),
    "a float that only fits unsigned": (unary("%r = arith.fptoui %x : f32 to i16", "i16"), "fptoui", "fptosi"),
    "a float whose exponential overflows": (
        unary("%e = math.exp %x : f32 %l = math.log %e : f32 %r = arith.minimumf %l, %l : f32"),
        "%l, %l",
        "%l, %x",
    ),
    "a lost remainder": (NEGATE, "-> (n)", "-> (n - (n floordiv 200) * (n mod 200))"),
    "a lost second tile": (NEGATE, "apply affine_map<()[n] -> (n)", "min affine_map<()[n] -> (n, 96)"),
    "an ignored offset": (COPY, "[%offset]", "[%c0]"),
    "an ignored stride": (COPY, "[%stride]", "[%c1]"),
    "NaN in a large shape": (LARGE, "minimumf", "minnumf"),
    "a far slice": (HALF, "%a[0]", "%a[1018]"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_found(fault):
    assert verdict_on(*FAULTS[fault]).outcome == "different"


def test_a_verdict_counts_only_different_inputs():
    text = "func.func @f(%x: i1) -> i1 { %r = arith.andi %x, %x : i1 return %r : i1 }"
    assert str(verdict_on(text, "andi", "ori")) == "same on 2 inputs"
    assert str(verdict_on(text, "andi", "andi")) == "same (unchanged)"


FORWARDED = """func.func {visibility} @f(%a: memref<4xf32> {attribute}, %b: memref<4xf32>, %x: f32, %y: f32) -> f32 {{
  %c0 = arith.constant 0 : index
  memref.store %x, %a[%c0] : memref<4xf32>
  memref.store %y, %b[%c0] : memref<4xf32>
  %r = memref.load %a[%c0] : memref<4xf32>
  return %r : f32
}}
func.func @caller(%a: memref<4xf32>, %x: f32) {{
  %b = memref.alloca() : memref<4xf32>
  %r = call @f(%a, %b, %x, %x) : (memref<4xf32>, memref<4xf32>, f32, f32) -> f32
  return
}}"""


def test_arguments_alias_where_they_may():
    verdict = verdict_on(FORWARDED.format(visibility="", attribute=""), "return %r", "return %x")
    assert "argument 0 and argument 1 share a buffer" in verdict.reasons[0]


def test_an_op_that_is_undefined_in_place_is_checked_on_distinct_buffers():
    text = """func.func @f(%a: memref<3xi32>, %b: memref<3xi32>) {
      linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) ins(%a : memref<3xi32>) outs(%b : memref<3xi32>)
      return
    }"""
    assert compare_modules(read(text), after(text, "iree-linalg-ext-to-loops"), effort=QUICK)["@f"].outcome == "same"


@pytest.mark.parametrize("passes", [["tile sizes=2,2,2"], ["outline-dispatches"]])
def test_parallel_loops_and_a_new_demand_keep_arguments_apart(passes):
    text = """func.func @f(%a: memref<3x3xi32>, %b: memref<3x3xi32>, %c: memref<3x3xi32>) {
      linalg.matmul ins(%a, %b : memref<3x3xi32>, memref<3x3xi32>) outs(%c : memref<3x3xi32>)
      return
    }"""
    effort = QUICK._replace(enough_steps=40_000)
    assert compare_modules(read(text), after(text, *passes), effort=effort)["@f"].outcome == "same"


def test_an_elementwise_op_is_also_tried_in_place():
    text = """func.func @f(%a: memref<3xi32>, %b: memref<3xi32>) {
      linalg.add ins(%a, %a : memref<3xi32>, memref<3xi32>) outs(%b : memref<3xi32>)
      // again
      return
    }"""
    verdict = verdict_on(text, "// again", text.splitlines()[1])
    assert "share a buffer" in verdict.reasons[0]


@pytest.mark.parametrize(("visibility", "attribute"), [("", "{llvm.noalias}"), ("private", "")])
def test_an_attribute_or_all_callers_keep_them_apart(visibility, attribute):
    text = FORWARDED.format(visibility=visibility, attribute=attribute)
    assert verdict_on(text, "return %r", "return %x").outcome == "same"
