"""Text that means different things in different editions keeps the meaning of the edition that it shows."""

import pytest
from support.commands import pyopt

ASSIGN_OF_2021 = """
func @f(%m: memref<4xi32>, %i: index, %x: i32) {
  %0 = "std.atomic_rmw"(%x, %m, %i) {kind = 2 : i64} : (i32, memref<4xi32>, index) -> i32
  return
}
"""
ONLY_OF_22 = '"memref.atomic_rmw"(%x, %m, %i) <{kind = 13 : i64}> : (i32, memref<4xi32>, index) -> i32'


def atomic(number, type="i32", more=""):
    return f"""
    func.func @f(%m: memref<4x{type}>, %i: index, %x: {type}) {{
      %0 = "memref.atomic_rmw"(%x, %m, %i) <{{kind = {number} : i64}}> : ({type}, memref<4x{type}>, index) -> {type}
      {more}
      return
    }}
    """


def convolution(filter):
    types = f"memref<1x2x1x4x4xf32>, memref<{filter}x1x1x1xf32>"
    return f"""
    func.func @f(%a: memref<1x2x1x4x4xf32>, %b: memref<{filter}x1x1x1xf32>, %c: memref<1x2x3x4x4xf32>) {{
      linalg.conv_2d_ngchw_fgchw ins(%a, %b : {types}) outs(%c : memref<1x2x3x4x4xf32>)
      return
    }}
    """


@pytest.mark.parametrize(
    ("text", "flags", "kind"),
    [
        (ASSIGN_OF_2021, ["--edition", "22"], "assign"),
        (atomic(2), [], "andi"),
        (atomic(2), ["--edition", "19"], "assign"),
        (atomic(2, more=ONLY_OF_22), ["--edition", "19"], "andi"),
        (atomic(2, "f32"), [], "assign"),
        (atomic(12, "f32"), ["--edition", "19"], "mulf"),
    ],
    ids=["old, for 22", "undated", "said to be of 19", "new, for 19", "only valid as old", "only valid as new"],
)
def test_a_numbered_kind(text, flags, kind):
    assert f"atomic_rmw {kind} " in pyopt(*flags, input=text).stdout


def test_a_reduction_that_was_not_checked_yet_dates_the_text():
    loop = """
    func.func @f(%x: i32) {
      %0 = affine.parallel (%i) = (0) to (4) reduce ("maxs") -> i32 { affine.yield %x : i32 }
      return
    }
    """
    generic = pyopt("--edition", "16", "--mlir-print-op-generic", input=loop).stdout
    assert 'reduce ("maxs")' in pyopt(input=generic).stdout


def test_the_parts_of_a_large_file_are_read_as_of_one_date():
    undated = atomic(2).replace("<{", "{").replace("}>", "}")
    chunks = [undated] * 400 + [undated.replace("return", "%e = linalg.init_tensor [1] : tensor<1xf32> return")]
    printed = pyopt("--split-input-file", "--edition", "22", input="\n// -----\n".join(chunks)).stdout
    assert printed.count("atomic_rmw assign ") == len(chunks)


def test_a_filter_in_the_older_layout_needs_the_edition():
    assert "pass --edition" in pyopt(input=convolution("2x3")).stderr
    assert "conv_2d_ngchw_gfchw" in pyopt("--edition", "16", "--upgrade", input=convolution("2x3")).stdout


def test_cached_maps_tell_the_older_convolution():
    generic = pyopt("--mlir-print-op-generic", input=convolution("2x3").replace("fgchw", "gfchw")).stdout
    assert pyopt("--mlir-print-op-generic", input=generic.replace("gfchw", "fgchw")).stdout == generic


def test_todays_convolution_is_not_printed_under_a_name_that_meant_another():
    assert "conv_2d_ngchw_fgchw" in pyopt(input=convolution("3x2")).stdout
    assert "its name meant a GFCHW filter" in pyopt("--edition", "16", input=convolution("3x2")).stderr
