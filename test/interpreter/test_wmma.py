from pathlib import Path

import numpy as np
import pytest
from support.reading import read
from support.transforming import after, function_named

from pyopt.interpreter.abi import run_as
from pyopt.interpreter.grid import Launch
from pyopt.interpreter.memory import View
from pyopt.ir.types import f16, f32

EXAMPLE = Path(__file__).parents[2] / "examples" / "wmma-matmul.mlir"
LOWERING = ["lower-affine", "convert-scf-to-cf", "convert-gpu-to-nvvm"]


@pytest.mark.parametrize("passes", [[], LOWERING])
def test_the_example_multiplies_like_numpy(passes):
    """Two of its 64 blocks run. Small integers keep the sums exact."""
    text = EXAMPLE.read_text()
    original, function = function_named(read(text), "matmul"), function_named(after(text, *passes), "matmul")
    random = np.random.default_rng(0)
    lhs, rhs = (random.integers(-4, 5, shape).astype(np.float16) for shape in [(256, 128), (128, 256)])
    product = View.holding(original, np.full((256, 256), -1, np.float32), f32)
    arguments = [View.holding(original, lhs, f16), View.holding(original, rhs, f16), product]

    run_as(original.signature, function, arguments, grid=Launch((1, 2, 1), (32, 2, 2)))

    expected = np.full((256, 256), -1, np.float32)
    expected[:64, :32] = np.maximum(lhs.astype(np.float32) @ rhs.astype(np.float32), 0)[:64, :32]
    assert np.array_equal(product.read_all(original, None), expected)
