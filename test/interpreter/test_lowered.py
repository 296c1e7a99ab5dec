"""Functions compute the same before and after the conversions to SPIR-V and NVVM."""

import numpy as np
import pytest
from support.commands import EXAMPLES
from support.reading import function_named, read
from support.running import outcome, spelled
from support.transforming import after

from pyopt.dialects import spirv
from pyopt.interpreter.calling import abi
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.kernels.grid import Launch
from pyopt.interpreter.memory.buffers import View
from pyopt.ir.types import f16, f32


def both(text, inputs, *passes):
    """The outcomes of `@f` before and after the passes."""
    original, lowered = (function_named(module, "f") for module in (read(text), after(text, *passes)))
    return [spelled(outcome(original.signature, function, inputs)) for function in (original, lowered)]


def whole_numbers(shape, dtype, seed=0):
    return np.random.default_rng(seed).integers(-100, 100, shape).astype(dtype)


DOT = """
func.func @f(%a: vector<3xi8>, %b: vector<3xi8>, %acc: i32) -> i32 {{
  %x = arith.{0} %a : vector<3xi8> to vector<3xi32>
  %y = arith.{1} %b : vector<3xi8> to vector<3xi32>
  %m = arith.muli %x, %y : vector<3xi32>
  %r = vector.reduction <add>, %m, %acc : vector<3xi32> into i32
  return %r : i32
}}
"""
DOT_PASS = "convert-vector-reduction-to-spirv-dot-prod"


@pytest.mark.parametrize("lhs", ["extsi", "extui"])
@pytest.mark.parametrize("rhs", ["extsi", "extui"])
def test_integer_dot_products(lhs, rhs):
    before, lowered = both(DOT.format(lhs, rhs), [np.array([-128, 5, 127]), np.array([-1, -7, 100]), 9], DOT_PASS)
    assert before == lowered


def test_the_accumulator_saturates_unless_exact():
    text, inputs = DOT.format("extsi", "extsi"), [np.array([1, 1, 1]), np.array([1, 1, 1]), 2**31 - 1]
    assert both(text, inputs, f"{DOT_PASS} exact=false") == [["-2147483646"], ["2147483647"]]
    assert both(text, inputs, DOT_PASS) == [["-2147483646"]] * 2


def test_a_maximum_of_nan_is_poison_unless_exact():
    text = """func.func @f(%v: vector<2xf32>) -> f32 {
      %r = vector.reduction <maximumf>, %v : vector<2xf32> into f32
      return %r : f32
    }"""
    inputs = [np.array([1, np.nan], np.float32)]
    with pytest.raises(Undefined, match="leaves the result open when an operand is NaN"):
        both(text, inputs, "convert-vector-to-spirv exact=false")
    assert both(text, inputs, "convert-vector-to-spirv") == [["nan"]] * 2


@pytest.mark.parametrize("options", ["", "exact=true"])
@pytest.mark.parametrize(("element", "dtype"), [("f32", np.float32), ("index", np.int64)])
def test_spirv_pointers_reach_into_a_memref(element, dtype, options):
    text = f"""!M = memref<3x8x{element}, #spirv.storage_class<StorageBuffer>>
    module attributes {{spirv.target_env = #spirv.target_env<
        #spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>}} {{
      func.func @f(%m: !M, %i: index, %j: index) {{
        %v = vector.load %m[%i, %j] : !M, vector<4x{element}>
        vector.store %v, %m[%j, %i] : !M, vector<4x{element}>
        return
      }}
    }}"""
    before, lowered = both(text, [whole_numbers((3, 8), dtype), 2, 1], f"convert-vector-to-spirv {options}")
    assert before == lowered


def test_what_keeps_a_comparison_fair():
    text = """func.func @f(%v: vector<2xf16>, %i: index) -> f16 {
      %r = vector.extract %v[%i] : f16 from vector<2xf16>
      return %r : f16
    }"""
    original, lowered = (function_named(it, "f") for it in (read(text), after(text, "convert-vector-to-spirv")))
    assert abi.narrows_index(original.signature, lowered)
    assert abi.widened_floats(original.signature, lowered) == [f16]
    assert not abi.narrows_index(original.signature, original)


MATMUL = """
!A = !gpu.mma_matrix<{m}x{k}x{factor}, "AOp">
!B = !gpu.mma_matrix<{k}x{n}x{factor}, "BOp">
!C = !gpu.mma_matrix<{m}x{n}x{sum}, "COp">
gpu.module @m {{
  func.func @f(%a: memref<48x48x{stored}>, %c: !C, %d: memref<48x48x{sum}>, %i: index) -> (!C, !A) {{
    %lhs = gpu.subgroup_mma_load_matrix %a[%i, %i] {{leadDimension = 48 : index}} : memref<48x48x{stored}> -> !A
    %rhs = gpu.subgroup_mma_load_matrix %a[%i, %i] {{leadDimension = 48 : index, transpose}}
        : memref<48x48x{stored}> -> !B
    %r = gpu.subgroup_mma_compute %lhs, %rhs, %c {{b_transpose}} : !A, !B -> !C
    gpu.subgroup_mma_store_matrix %r, %d[%i, %i] {{leadDimension = 48 : index}} : !C, memref<48x48x{sum}>
    return %r, %lhs : !C, !A
  }}
}}
"""
DTYPES = {"f16": np.float16, "f32": np.float32, "f64": np.float64, "i8": np.int64, "i32": np.int64}


@pytest.mark.parametrize("options", ["", "index-bitwidth=32", "use-bare-ptr-memref-call-conv=true"])
@pytest.mark.parametrize(
    "variant",
    ["16 16 16 f16 f32", "32 8 16 f16 f32", "8 32 16 si8 i32", "16 16 16 ui8 i32", "16 16 8 f32 f32", "8 8 4 f64 f64"],
)
def test_fragments_hold_what_matrices_do(variant, options):
    m, n, k, factor, total = variant.split()
    stored = factor.lstrip("su")
    text = MATMUL.format(m=m, n=n, k=k, factor=factor, sum=total, stored=stored)
    data, acc = whole_numbers((48, 48), DTYPES[stored]), whole_numbers((int(m), int(n)), DTYPES[total], seed=1)
    before, lowered = both(text, [data, acc, np.zeros((48, 48), DTYPES[total]), 8], f"convert-gpu-to-nvvm {options}")

    factors = (data % 256 if factor == "ui8" else data).astype(DTYPES[total])[8:, 8 : 8 + int(k)]
    assert before[:1] == spelled([factors[: int(m)] @ factors[: int(n)].T + acc])
    assert lowered == before


def test_a_warp_must_agree_on_the_address():
    text = """func.func @f(%a: memref<64x16xf16>) {
      %lane = gpu.thread_id x
      %zero = arith.constant 0 : index
      %m = gpu.subgroup_mma_load_matrix %a[%lane, %zero] {leadDimension = 16 : index}
          : memref<64x16xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
      return
    }"""
    with pytest.raises(Undefined, match="lanes 0 and 1 disagree"):
        both(text, [np.zeros((64, 16), np.float16)])


def test_the_wmma_ops_of_2021():
    text = """gpu.module @m {
      func @f(%a: memref<32x32xf16>, %d: memref<32x32xf16>, %i: index) {
        %lhs = gpu.subgroup_mma_load_matrix %a[%i, %i] {leadDimension = 32 : index}
            : memref<32x32xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
        %rhs = gpu.subgroup_mma_load_matrix %d[%i, %i] {leadDimension = 32 : index}
            : memref<32x32xf16> -> !gpu.mma_matrix<16x16xf16, "BOp">
        %acc = gpu.subgroup_mma_load_matrix %a[%i, %i] {leadDimension = 32 : index}
            : memref<32x32xf16> -> !gpu.mma_matrix<16x16xf16, "COp">
        %r = gpu.subgroup_mma_compute %lhs, %rhs, %acc : !gpu.mma_matrix<16x16xf16, "AOp">,
            !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf16, "COp">
        gpu.subgroup_mma_store_matrix %r, %d[%i, %i] {leadDimension = 32 : index}
            : !gpu.mma_matrix<16x16xf16, "COp">, memref<32x32xf16>
        return
      }
    }"""
    inputs = [whole_numbers((32, 32), np.float16, seed) / 64 for seed in (0, 1)]
    lowering = "convert-gpu-to-nvvm index-bitwidth=32"
    assert "nvvm.wmma.m16n16k16.mma.row.row.f16.f16" in [op.name for op in after(text, lowering).walk()]
    before, lowered = both(text, [*inputs, 16], lowering)
    assert before == lowered


def test_a_wrong_leading_dimension_shows():
    text = MATMUL.format(m=16, n=16, k=16, factor="f16", sum="f32", stored="f16")
    inputs = [whole_numbers((40, 40), np.float16), np.zeros((16, 16), np.float32), np.zeros((40, 40), np.float32), 8]
    right, _ = both(text, inputs)
    _, wrong = both(text.replace("leadDimension = 40", "leadDimension = 32", 1), inputs, "convert-gpu-to-nvvm")
    assert right[0] != wrong[0]


@pytest.mark.parametrize("passes", [[], ["lower-affine", "convert-scf-to-cf", "convert-gpu-to-nvvm"]])
def test_the_wmma_example_multiplies_like_numpy(passes):
    """Two of its 64 blocks run. Small integers keep the sums exact."""
    text = (EXAMPLES / "wmma-matmul.mlir").read_text()
    original, function = function_named(read(text), "matmul"), function_named(after(text, *passes), "matmul")
    random = np.random.default_rng(0)
    lhs, rhs = (random.integers(-4, 5, shape).astype(np.float16) for shape in [(256, 128), (128, 256)])
    product = View.holding(original, np.full((256, 256), -1, np.float32), f32)
    arguments = [View.holding(original, lhs, f16), View.holding(original, rhs, f16), product]

    abi.run_as(original.signature, function, arguments, grid=Launch((1, 2, 1), (32, 2, 2)))

    expected = np.full((256, 256), -1, np.float32)
    expected[:64, :32] = np.maximum(lhs.astype(np.float32) @ rhs.astype(np.float32), 0)[:64, :32]
    assert np.array_equal(product.read_all(original, None), expected)


REVERSE = """
gpu.module @kernels {
  gpu.func @f(%data: memref<8xf32>, %scale: f32) workgroup(%tile: memref<4xf32, #gpu.address_space<workgroup>>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>, known_grid_size = array<i32: 2, 1, 1>,
                         spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
    %c3 = arith.constant 3 : index
    %thread = gpu.thread_id x
    %id = gpu.global_id x
    %mine = memref.load %data[%id] : memref<8xf32>
    memref.store %mine, %tile[%thread] : memref<4xf32, #gpu.address_space<workgroup>>
    gpu.barrier
    %mirror = arith.subi %c3, %thread : index
    %theirs = memref.load %tile[%mirror] : memref<4xf32, #gpu.address_space<workgroup>>
    %root = math.sqrt %theirs : f32
    %scaled = arith.mulf %root, %scale : f32
    memref.store %scaled, %data[%id] : memref<8xf32>
    gpu.return
  }
}
"""


def test_shared_memory_and_barriers_in_nvvm():
    inputs = [np.arange(8, dtype=np.float32) ** 2, 2.0]
    assert both(REVERSE, inputs, "convert-gpu-to-nvvm") == [spelled([[6.0, 4.0, 2.0, 0.0, 14.0, 12.0, 10.0, 8.0]])] * 2
    lowered = function_named(after(REVERSE.replace("gpu.barrier", ""), "convert-gpu-to-nvvm"), "f")
    with pytest.raises(Undefined, match="data race"):
        outcome(function_named(read(REVERSE), "f").signature, lowered, inputs)


@pytest.mark.parametrize("passes", [[], ["spirv-lower-abi-attrs"]])
def test_a_vulkan_kernel_finds_its_arguments(passes):
    module = after(REVERSE, "convert-gpu-to-spirv", *passes)
    (lowered,) = module.walk(spirv.Func)
    data = View.holding(lowered, np.arange(8, dtype=np.float32) ** 2, f32)
    abi.run_as(function_named(read(REVERSE), "f").signature, lowered, [data, 2.0], grid=Launch((2, 1, 1), (4, 1, 1)))
    assert data.read_all(lowered, None).tolist() == [6, 4, 2, 0, 14, 12, 10, 8]
