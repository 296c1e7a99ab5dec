"""Compiled kernels give NumPy's numbers: in the interpreter after every stage, and on each device."""

import re

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from support import cuda, vulkan
from support.reading import function_named
from support.running import interpreted, numbers
from support.transforming import after, steps_of

from pyopt.dialects import gpu
from pyopt.ir.shaped import MemRefType, VectorType
from pyopt.rewrite.manager import PassManager
from pyopt.targets.host import run_host

STEPS = "{strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}"
KERNEL_OPS = re.compile(
    r"(arith|math)\..*|scf\.(for|if|yield)|affine\.(apply|min|max|(de)?linearize_index)|memref\.(load|store)"
    r"|vector\.(load|store|broadcast|extract|insert|from_elements)|gpu\.(thread_id|block_id|grid_dim|barrier|all_reduce|return)"
)


def generic(loops, subscripts, payload, reductions=""):
    """`subscripts` has those of %a, %b and so on, and the last is the output. The payload gets %x, %y and %z."""
    maps = ", ".join(f"affine_map<({', '.join(loops)}) -> ({it})>" for it in subscripts)
    iterators = ", ".join('"reduction"' if loop in reductions else '"parallel"' for loop in loops)
    *inputs, output = "abc"[: len(subscripts)]
    ins = f"ins({', '.join(f'%{it}' for it in inputs)} : {', '.join(f'${it}' for it in inputs)})"
    elements = ", ".join(f"%{name}: f32" for name in "xyz"[: len(subscripts)])
    head = f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{iterators}]}}"
    return f"{head} {ins} outs(%{output} : ${output}) {{\n^bb0({elements}):\n{payload}\nlinalg.yield %r : f32\n}}"


def named(op):
    return f"linalg.{op} ins(%a, %b : $a, $b) outs(%c : $c)"


def windows(image, window):
    """By n, h, w, channel and then the window's place, with the strides and dilations of `STEPS`."""
    return sliding_window_view(image, (window[0], 2 * window[1] - 1), axis=(1, 2))[:, ::2, :, :, :, ::2]


ADD = "%r = arith.addf %x, %y : f32"
CLAMP = """%limit = arith.constant 2.0 : f32
%above = arith.cmpf ogt, %x, %y : f32
%size = math.absf %x : f32
%r = arith.select %above, %limit, %size : f32"""
POSITION = """%i = linalg.index 1 : index
%integer = arith.index_cast %i : index to i32
%position = arith.sitofp %integer : i32 to f32
%r = arith.addf %x, %position : f32"""
CHAIN = """%zero = arith.constant 0.0 : f32
%t = memref.alloc() : $c
linalg.fill ins(%zero : f32) outs(%t : $c)
linalg.matmul ins(%a, %b : $a, $b) outs(%t : $c)
linalg.mul ins(%t, %c : $c, $c) outs(%c : $c)
memref.dealloc %t : $c"""
HALVES = """%left = memref.subview %a[0, 0] [5, 4] [1, 1] : $a to memref<5x4xf32, strided<[16, 1]>>
%odd = memref.subview %a[0, 9] [5, 4] [1, 2] : $a to memref<5x4xf32, strided<[16, 2], offset: 9>>
memref.copy %odd, %left : memref<5x4xf32, strided<[16, 2], offset: 9>> to memref<5x4xf32, strided<[16, 1]>>"""
RESHAPES = """%flat = memref.collapse_shape %a [[0, 1]] : $a into memref<24xf32>
%rows = memref.expand_shape %b [[0, 1]] output_shape [6, 4] : $b into memref<6x4xf32>
linalg.add ins(%flat, %b : memref<24xf32>, $b) outs(%b : $b)
linalg.add ins(%rows, %a : memref<6x4xf32>, $a) outs(%a : $a)"""

# For each case its body, what its last buffer holds afterwards, and shapes to try.
CASES = {
    "fill": (
        "%v = arith.constant 3.0 : f32\nlinalg.fill ins(%v : f32) outs(%a : $a)",
        lambda a: np.full_like(a, 3),
        ["", "1", "264", "7x5", "2x3x2x3x5", "0x3"],
    ),
    "copy": ("linalg.copy ins(%a : $a) outs(%b : $b)", lambda a, b: a, ["8x16 8x16", "3x67 3x67"]),
    "broadcast": (
        generic("ij", ["i, j", "i", "i, j"], ADD),
        lambda a, b, c: a + b[:, None],
        ["4x8 4 4x8", "5x7 5 5x7"],
    ),
    "transpose": (generic("ij", ["j, i", "i, j"], ADD), lambda a, b: a.T + b, ["8x4 4x8", "9x5 5x9"]),
    "select": (generic("i", ["i", "i"], CLAMP), lambda a, b: np.where(a > b, 2, abs(a)), ["16 16", "11 11"]),
    "index": (generic("ij", ["i, j", "i, j"], POSITION), lambda a, b: a + np.arange(a.shape[1]), ["3x70 3x70"]),
    "falling": (generic("i", ["69 - i", "i"], ADD), lambda a, b: a[::-1] + b, ["70 70"]),
    "row sums": (generic("ij", ["i, j", "i"], ADD, "j"), lambda a, b: a.sum(1) + b, ["8x4 8", "7x5 7", "3x0 3"]),
    "column sums": (generic("ij", ["i, j", "j"], ADD, "i"), lambda a, b: a.sum(0) + b, ["4x8 8", "5x7 7"]),
    "total": (generic("ij", ["i, j", ""], ADD, "ij"), lambda a, b: a.sum() + b, ["4x8 ", "5x7 "]),
    "colliding writes": (generic("ij", ["i, j", "i"], ADD), lambda a, b: a.sum(1) + b, ["5x7 5"]),
    "matmul": (
        named("matmul"),
        lambda a, b, c: a @ b + c,
        ["16x4 4x16 16x16", "9x19 19x13 9x13", "72x2 2x8 72x8", "1x3 3x67 1x67", "1x1 1x1 1x1"],
    ),
    "matvec": (named("matvec"), lambda a, b, c: a @ b + c, ["8x4 4 8", "9x5 5 9"]),
    "batch matmul": (named("batch_matmul"), lambda a, b, c: a @ b + c, ["2x8x4 2x4x8 2x8x8", "3x5x3 3x3x9 3x5x9"]),
    "convolution": (
        named(f"conv_2d_nhwc_hwcf {STEPS}"),
        lambda a, b, c: np.einsum("nhwcij,ijcf->nhwf", windows(a, b.shape), b) + c,
        ["1x4x10x2 2x2x2x8 1x2x8x8", "2x7x11x2 3x2x2x3 2x3x9x3"],
    ),
    "depthwise convolution": (
        named(f"depthwise_conv_2d_nhwc_hwc {STEPS}"),
        lambda a, b, c: np.einsum("nhwcij,ijc->nhwc", windows(a, b.shape), b) + c,
        ["1x4x6x4 2x2x4 1x2x4x4", "2x7x5x5 3x2x5 2x3x3x5"],
    ),
    "pooling": (
        named(f"pooling_nhwc_max {STEPS}"),
        lambda a, b, c: np.maximum(windows(a, b.shape).max((4, 5)), c),
        ["1x4x6x4 2x2 1x2x4x4", "2x7x5x3 3x2 2x3x3x3"],
    ),
    "reverse": (
        "linalg_ext.reverse dimensions(dense<1> : tensor<1xi64>) ins(%a : $a) outs(%b : $b)",
        lambda a, b: a[:, ::-1],
        ["4x8 4x8", "3x67 3x67", "2x3x2x5 2x3x2x5"],
    ),
    "chain": (CHAIN, lambda a, b, c: a @ b * c, ["8x4 4x8 8x8", "5x3 3x9 5x9"]),
    "subviews": (HALVES, lambda a: np.hstack([a[:, 9::2], a[:, 4:]]), ["5x16"]),
    "reshapes": (RESHAPES, lambda a, b: a.ravel() + b, ["6x4 24"]),
}
EXAMPLES = [(name, shapes) for name, (_, _, listed) in CASES.items() for shapes in listed]
OPTIONS = [
    "promote reduction-tile=2",
    "workgroup-tile=4,8 invocation-tile=2,4 promote reduction-tile=4",
    "workgroup-tile=5,7 invocation-tile=3,2",
    "workgroup-tile=2,3,3 invocation-tile=1 promote",
]
TUNED = [(name, CASES[name][2][1]) for name in ("matmul", "batch matmul", "convolution", "transpose", "reverse")]


def text_of(name, shapes):
    types = {
        buffer: f"memref<{shape}{'x' * bool(shape)}f32>"
        for buffer, shape in zip("abc", shapes.split(" "), strict=False)
    }
    arguments = ", ".join(f"%{buffer}: {type}" for buffer, type in types.items())
    body = re.sub(r"\$(\w)", lambda found: types[found[1]], CASES[name][0])
    return f"func.func @main({arguments}) {{\n{body}\nreturn\n}}"


def example(name, shapes, *passes):
    """A module after the passes, inputs for its function, and the last of these as it should end up."""
    module, oracle = after(text_of(name, shapes), *passes), CASES[name][1]
    types = function_named(module, "main").signature.inputs
    inputs = [numbers(*type.shape, seed=position) for position, type in enumerate(types)]
    return module, inputs, oracle(*inputs)


def check_kernel_form(module):
    """The limits and the ops that every Vulkan device takes."""
    for kernel in module.walk(gpu.Func):
        assert np.prod(kernel.known_block_size) <= 128
        assert max(kernel.known_grid_size) <= 65_535
        assert sum(buffer.type.element_count * 4 for buffer in kernel.workgroup_attributions) <= 16 * 1024
        assert not any(isinstance(type, MemRefType) and type.layout for type in kernel.signature.inputs)
        for op in kernel.body.walk():
            assert KERNEL_OPS.fullmatch(op.name)
            assert all(
                type.shape <= (4,) and type.rank == 1 for type in op.result_types if isinstance(type, VectorType)
            )


@pytest.mark.parametrize(
    ("name", "shapes", "options"),
    [*[(*it, "") for it in EXAMPLES], *[(*it, options) for it in TUNED for options in OPTIONS]],
)
def test_kernels_match_numpy(name, shapes, options):
    module, inputs, expected = example(name, shapes, f"linalg-to-kernels-pipeline {options}")
    check_kernel_form(module)
    np.testing.assert_array_equal(interpreted(module, inputs)[-1], expected)


@pytest.mark.parametrize("options", ["", *OPTIONS[1::2]])
def test_every_stage_keeps_every_bit(options):
    module, inputs, _ = example("chain", "5x3 3x9 5x9")
    inputs = [array / np.float32(7) for array in inputs]
    expected = interpreted(module, inputs)[-1]
    for step in steps_of(f"linalg-to-kernels-pipeline {options}"):
        PassManager().run([step], module)
        np.testing.assert_array_equal(interpreted(module, inputs)[-1], expected, step.spell())


@pytest.mark.parametrize(
    ("name", "shapes", "options"),
    [
        ("fill", "40000000", ""),
        ("copy", "70000x3x2 70000x3x2", "workgroup-tile=1,1,1"),
        ("matmul", "900x900 900x900 900x900", "workgroup-tile=256,256 invocation-tile=2,2 promote reduction-tile=512"),
        ("convolution", "1x64x64x512 2x2x512x64 1x32x62x64", "promote"),
    ],
)
def test_large_ops_stay_within_the_limits(name, shapes, options):
    check_kernel_form(after(text_of(name, shapes), f"linalg-to-kernels-pipeline {options}"))


ON_DEVICES = [
    *[(*it, "") for it in EXAMPLES],
    *[(*it, options) for it in TUNED for options in OPTIONS[:2]],
    ("matmul", "130x257 257x131 130x131", ""),
    ("matmul", "130x257 257x131 130x131", "promote"),
    ("copy", "70001 70001", "workgroup-tile=1"),
]


@pytest.mark.parametrize(("name", "shapes", "options"), ON_DEVICES)
def test_vulkan_matches_numpy(name, shapes, options):
    device = vulkan.device()
    module, inputs, expected = example(name, shapes, f"linalg-to-spirv-pipeline {options}")
    vulkan.validate(module)
    np.testing.assert_array_equal(run_host(function_named(module, "main"), inputs, device).arguments[-1], expected)


@pytest.mark.parametrize(("name", "shapes"), [(name, listed[-1]) for name, (_, _, listed) in CASES.items()])
def test_nvvm_kernels_match_numpy(name, shapes):
    module, inputs, expected = example(name, shapes, "linalg-to-nvvm-pipeline")
    np.testing.assert_array_equal(interpreted(module, inputs)[-1], expected)


@pytest.mark.parametrize(("name", "shapes", "options"), ON_DEVICES)
def test_cuda_matches_numpy(name, shapes, options):
    cuda.device()
    module, inputs, expected = example(name, shapes, f"linalg-to-nvvm-pipeline {options}")
    np.testing.assert_array_equal(cuda.run(module, inputs)[-1], expected)
