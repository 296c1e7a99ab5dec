"""Matmuls on tensor cores give NumPy's numbers: in the interpreter, and on a GPU if there is one."""

import numpy as np
import pytest
from support import cuda
from support.running import interpreted
from support.transforming import after

from pyopt.dialects import gpu, nvvm


def matmul(sizes, accumulator="f32", layouts="mk kn"):
    """The text of a product, its inputs and its result. `sizes` are m, n and k, after that of a batch if any.

    The numbers are small and whole, so each order of adding gives the same sum.
    """
    loops = "bmnk"[-len(sizes) :]
    subscripts = [loops[:-3] + axes for axes in (*layouts.split(), "mn")]
    shapes = [[sizes[loops.index(loop)] for loop in letters] for letters in subscripts]
    elements = ["f16", "f16", accumulator]
    lhs, rhs, out = (f"memref<{'x'.join(map(str, shape))}x{it}>" for shape, it in zip(shapes, elements, strict=True))
    maps = ", ".join(f"affine_map<({', '.join(loops)}) -> ({', '.join(letters)})>" for letters in subscripts)
    op = f"linalg.{'batch_' * (len(sizes) == 4)}matmul indexing_maps = [{maps}]"
    text = f"""func.func @main(%a: {lhs}, %b: {rhs}, %c: {out}) {{
      {op} ins(%a, %b : {lhs}, {rhs}) outs(%c : {out})
      return
    }}"""
    generator = np.random.default_rng(0)
    inputs = [generator.integers(-2, 3, shape).astype(np.float32) for shape in shapes]
    return text, inputs, np.einsum("{},{}->{}".format(*subscripts), *inputs[:2], optimize=True) + inputs[2]


SMALL = [
    ((16, 16, 16), "f32", "mk kn", ""),
    ((32, 32, 96), "f16", "mk kn", ""),
    ((32, 64, 64), "f32", "mk kn", "tile=32,32,16 warp-tile=16,16"),
    ((32, 16, 96), "f32", "mk kn", "tile=32,32,32 warp-tile=16,16 buffers=1 padding=0"),
    ((16, 32, 320), "f32", "mk kn", "tile=16,32,64 warp-tile=16,16"),
    ((1, 1, 1), "f32", "mk kn", ""),
    ((16, 16, 40), "f32", "mk kn", ""),
    ((19, 13, 35), "f16", "mk kn", "tile=16,16,16"),
    ((20, 36, 22), "f32", "mk kn", "tile=32,32,16 warp-tile=16,32"),
    ((32, 16, 48), "f32", "km kn", ""),
    ((18, 7, 33), "f32", "km nk", ""),
    ((2, 16, 16, 32), "f32", "mk nk", ""),
    ((3, 5, 17, 9), "f16", "mk kn", ""),
]
LARGE = [
    ((512, 384, 256), "f32", "mk kn", ""),
    ((512, 384, 256), "f16", "km nk", ""),
    ((300, 200, 1000), "f32", "mk nk", ""),
    ((257, 131, 515), "f32", "mk kn", ""),
    ((257, 131, 515), "f16", "km kn", ""),
    ((5, 130, 256, 72), "f32", "mk kn", ""),
    ((512, 512, 512), "f32", "mk kn", "tile=128,256,32 buffers=1"),
    ((512, 512, 512), "f32", "mk kn", "tile=128,128,64 warp-tile=64,32 buffers=1"),
]
CASE = ("sizes", "accumulator", "layouts", "options")


def pipeline(options=""):
    return " ".join(["linalg-to-nvvm-pipeline", *[f"mma-{option}" for option in options.split()]])


@pytest.mark.parametrize(CASE, SMALL)
def test_matrix_ops_match_numpy(sizes, accumulator, layouts, options):
    text, inputs, expected = matmul(sizes, accumulator, layouts)
    module = after(text, "outline-dispatches", f"convert-matmul-to-wmma {options}")
    assert module.walk(gpu.SubgroupMmaCompute)
    np.testing.assert_array_equal(interpreted(module, inputs)[-1], expected)


@pytest.mark.parametrize(CASE, SMALL[1::6])
def test_lowered_kernels_match_numpy(sizes, accumulator, layouts, options):
    text, inputs, expected = matmul(sizes, accumulator, layouts)
    module = after(text, pipeline(options))
    assert module.walk(nvvm.WmmaMma)
    np.testing.assert_array_equal(interpreted(module, inputs)[-1], expected)


@pytest.mark.parametrize("architecture", ["sm_80", "sm_90"])
def test_the_default_kernel_assembles_without_spills(architecture, tmp_path):
    text = cuda.ptx_of(after(matmul((256, 256, 256))[0], pipeline()), architecture)
    assert "wmma.load.a.sync.aligned.row.m16n16k16.shared.f16" in text
    assert "ld.global.v4" in text or "ld.global.v2.b64" in text
    assert " 0 bytes spill stores" in cuda.assemble(text, tmp_path, architecture)


def test_the_default_kernel_fits_static_shared_memory_at_any_size(tmp_path):
    text = cuda.ptx_of(after(matmul((300, 200, 104), "f32", "mk nk")[0], pipeline()))
    assert "bytes smem" in cuda.assemble(text, tmp_path)


@pytest.mark.parametrize(CASE, SMALL + LARGE)
def test_the_gpu_matches_numpy(sizes, accumulator, layouts, options):
    cuda.device()
    text, inputs, expected = matmul(sizes, accumulator, layouts)
    np.testing.assert_array_equal(cuda.run(after(text, pipeline(options)), inputs)[-1], expected)
