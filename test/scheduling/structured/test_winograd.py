"""A Winograd convolution is close to the plain one, and tiling or decomposing its steps changes no bit."""

import numpy as np
import pytest

import pyopt
from pyopt.dialects import linalg
from pyopt.transforms.convolutions.winograd import convert_to_winograd, decompose_winograd
from pyopt.transforms.tiling.single import tile_using_for

TEMPLATE = """
func.func @main(%image: {0}, %filter: {1}, %out: {2}) -> {2} {{
  %0 = linalg.conv_2d_nhwc_fhwc ins(%image, %filter : {0}, {1}) outs(%out : {2}) -> {2}
  return %0 : {2}
}}
"""


@pytest.mark.parametrize(
    ("fmr", "window"), [("F_2_3", (3, 3)), ("F_4_3", (3, 3)), ("F_2_5", (5, 5)), ("F_4_3", (3, 1)), ("F_2_3", (1, 3))]
)
def test_each_stage_computes_the_convolution(fmr, window):
    # The output is no multiple of a tile, and the image is wider than the windows need.
    shapes = (1, 4 + window[0], 6 + window[1], 2), (2, *window, 2), (1, 5, 3, 2)
    module = pyopt.parse(TEMPLATE.format(*[f"tensor<{'x'.join(map(str, shape))}xf32>" for shape in shapes]))
    arguments = [np.random.default_rng(0).uniform(-1, 1, shape).astype(np.float32) for shape in shapes]
    expected = module.run("main", *arguments)

    with module.edit():
        convert_to_winograd(module.walk(linalg.Convolution)[0], fmr)
    transformed = module.run("main", *arguments)
    np.testing.assert_allclose(transformed, expected, atol=1e-4)

    with module.edit():
        for op in module.walk(linalg.WinogradTransform):
            sizes = [1, 0, 0, 1] if isinstance(op, linalg.WinogradFilterTransform) else [0, 0, 2, 1, 0, 1]
            tile_using_for(op, sizes)
    np.testing.assert_array_equal(module.run("main", *arguments), transformed)

    with module.edit():
        for op in module.walk(linalg.WinogradTransform):
            decompose_winograd(op)
    np.testing.assert_array_equal(module.run("main", *arguments), transformed)
