"""Reductions over threads give the same bits before and after each lowering, and on a device."""

import numpy as np
import pytest
from support import cuda, vulkan
from support.running import interpreted
from support.transforming import after

from pyopt.support.diagnostics import CompileError

LOWERINGS = pytest.mark.parametrize("passes", [(), cuda.LOWERING, vulkan.LOWERING], ids=["source", "nvvm", "spirv"])
REGION = "gpu.all_reduce %own uniform {{ ^bb(%a: {0}, %b: {0}):\n %c = arith.addf %a, %b : {0}\n gpu.yield %c : {0} }}"
SPECIAL = np.array([[0.0, -0.0, -0.0, -1], [np.nan] * 4, [np.inf, np.nan, 2, -np.inf], [-0.0, 0.0, 3, 4]], "f4")


def reducing(reduction, threads, type="f32", groups=1):
    values = f"memref<{groups * threads}x{type}>"
    body = f"""%own = memref.load %values[%i] : {values}
      %total = {reduction} : ({type}) -> {type}
      memref.store %total, %values[%i] : {values}"""
    return vulkan.launching(f"%values: {values}", body, groups, threads)


def run(passes, text, values):
    return interpreted(after(text, *passes), [values.flatten()], "f")[0]


def tree_sum(values):
    if len(values) == 1:
        return values[0]
    half = 1 << (len(values) - 1).bit_length() - 1
    return tree_sum(values[:half]) + tree_sum(values[half:])


def numbers(count):
    return np.random.default_rng(count).standard_normal(count).astype("f4")


@LOWERINGS
@pytest.mark.parametrize(("threads", "has_region"), [(1, False), (7, True), (75, False), (96, True)])
def test_a_workgroup_adds_in_a_tree(passes, threads, has_region):
    text = reducing(REGION.format("f32") if has_region else "gpu.all_reduce add %own {}", threads)
    np.testing.assert_array_equal(run(passes, text, numbers(threads)), tree_sum(numbers(threads)))


@pytest.mark.parametrize("threads", [5, 75, 256])
def test_a_workgroup_adds_in_the_same_tree_on_vulkan(threads):
    found = vulkan.run(reducing("gpu.all_reduce add %own {}", threads), [numbers(threads)])[0]
    np.testing.assert_array_equal(found, tree_sum(numbers(threads)))


@pytest.mark.parametrize("threads", [75, 256])
def test_a_workgroup_adds_in_the_same_tree_on_cuda(threads, tmp_path):
    module = after(reducing("gpu.all_reduce add %own {}", threads), *cuda.LOWERING)
    cuda.assemble(cuda.ptx_of(module), tmp_path)
    np.testing.assert_array_equal(cuda.run(module, [numbers(threads)], "f")[0], tree_sum(numbers(threads)))


@LOWERINGS
@pytest.mark.parametrize("threads", [32, 43])
def test_the_last_subgroup_may_be_short(passes, threads):
    values = numbers(threads)
    expected = [tree_sum(values[at // 32 * 32 :][:32]) for at in range(threads)]
    np.testing.assert_array_equal(run(passes, reducing("gpu.subgroup_reduce add %own", threads), values), expected)


@LOWERINGS
@pytest.mark.parametrize("threads", [32, 13])
def test_clusters(passes, threads):
    text, values = reducing("gpu.subgroup_reduce add %own cluster(size = 4, stride = 2)", threads), numbers(threads)
    expected = [tree_sum(values[at // 8 * 8 + at % 2 :: 2][:4]) for at in range(threads)]
    np.testing.assert_array_equal(run(passes, text, values), expected)


@pytest.mark.parametrize("on_device", [False, True])
@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("maximumf", [0.0, np.nan, np.nan, 4]),
        ("minimumf", [-1, np.nan, np.nan, -0.0]),
        ("maxnumf", [0.0, np.nan, np.inf, 4]),
        ("minnumf", [-1, np.nan, -np.inf, -0.0]),
    ],
)
def test_extremes_in_spirv_keep_nan_and_the_sign_of_zero(on_device, kind, expected):
    text = reducing(f"gpu.subgroup_reduce {kind} %own", 4, groups=4)
    found = vulkan.run(text, [SPECIAL.flatten()])[0] if on_device else run(vulkan.LOWERING, text, SPECIAL)
    assert list(map(str, found[::4])) == list(map(str, np.array(expected, "f4")))


def test_a_cluster_beyond_the_subgroups_of_the_device_is_an_error(monkeypatch):
    monkeypatch.setattr(vulkan.device()._connection, "subgroup_size", 4)
    with pytest.raises(CompileError, match="needs 8 invocations in a subgroup"):
        vulkan.run(reducing("gpu.subgroup_reduce add %own cluster(size = 8)", 8), [numbers(8)])
