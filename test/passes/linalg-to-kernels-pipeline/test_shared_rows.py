"""A workgroup that shares a row gives what one invocation would, with and without subgroup ops."""

import numpy as np
import pytest
from support import cuda, vulkan

import pyopt
from pyopt.dialects import gpu

SEARCH = """
func.func @main(%x: tensor<{rows}x{length}x{t}>, %best: tensor<{rows}x{t}>, %at: tensor<{rows}xi32>)
    -> (tensor<{rows}x{t}>, tensor<{rows}xi32>) {{
  %r:2 = linalg.generic {{iterator_types = ["parallel", "reduction"],
        indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>]}}
      ins(%x : tensor<{rows}x{length}x{t}>) outs(%best, %at : tensor<{rows}x{t}>, tensor<{rows}xi32>) {{
  ^bb0(%term: {t}, %old: {t}, %leader: i32):
    %j = linalg.index 1 : index
    %here = arith.index_cast %j : index to i32
    %wins = arith.{test} : {t}
    %new = arith.{step} : {t}
    %winner = arith.select %wins, %here, %leader : i32
    linalg.yield %new, %winner : {t}, i32
  }} -> (tensor<{rows}x{t}>, tensor<{rows}xi32>)
  return %r#0, %r#1 : tensor<{rows}x{t}>, tensor<{rows}xi32>
}}"""
REDUCE = """
func.func @main(%x: tensor<?x{length}x{t}>, %start: tensor<?x{t}>) -> tensor<?x{t}> {{
  %r = linalg.reduce {{ arith.{kind} }} ins(%x : tensor<?x{length}x{t}>) outs(%start : tensor<?x{t}>) dimensions = [1]
  return %r : tensor<?x{t}>
}}"""
SELECT = "select %wins, %term, %old"
SEARCHES = {
    "first greatest": ("f32", "cmpf ogt, %term, %old", "maximumf %term, %old"),
    "last least": ("f32", "cmpf oge, %old, %term", "minimumf %old, %term"),
    "past NaN": ("f32", "cmpf ogt, %term, %old", SELECT),
    "last past NaN": ("f32", "cmpf oge, %term, %old", SELECT),
    "integers": ("i32", "cmpi slt, %term, %old", "minsi %term, %old"),
    "unsigned": ("i32", "cmpi uge, %term, %old", SELECT),
}


def searching(type, test, step, rows="?", length="?"):
    return SEARCH.format(t=type, test=test, step=step, rows=rows, length=length)


def lowered(text, pipeline):
    (module := pyopt.parse(text)).run_passes(pipeline)
    return module


def awkward_rows(type, rows, length):
    """Each row draws from a few numbers, so that it has ties. Some have NaN, and some nothing that beats the start."""
    rng = np.random.default_rng(length)
    floats = np.array([-np.inf, -1, -0.0, 0.0, 2, np.inf, np.nan], "f4")
    pool = floats if type == "f32" else np.array([-(2**31), -1, 0, 1, 2**31 - 1], "i4")
    x = [rng.choice(rng.choice(pool, 3), length, p=[0.94, 0.04, 0.02]) for _ in range(rows)]
    return np.array(x), rng.choice(pool, rows), np.full(rows, -7, "i4")


@pytest.mark.parametrize("name", SEARCHES)
def test_a_search_keeps_ties_and_nan_on_vulkan(name):
    vulkan.device()
    module = pyopt.parse(text := searching(*SEARCHES[name]))
    assert lowered(text, "linalg-to-kernels-pipeline").walk(gpu.AllReduce)
    with module.compile(device="vulkan", options="cpu=false") as compiled:
        for rows, length in (60, 50), (4, 3), (2, 0):
            inputs = awkward_rows(SEARCHES[name][0], rows, length)
            np.testing.assert_equal(
                *[[it.tolist() for it in run(*inputs)] for run in (compiled, lambda *it: module.run("main", *it))]
            )


@pytest.mark.parametrize("pipeline", ["linalg-to-kernels-pipeline{subgroup-ops}", "linalg-to-nvvm-pipeline"])
def test_a_search_in_the_interpreter(pipeline, tmp_path):
    text, inputs = searching(*SEARCHES["first greatest"], 3, 260), awkward_rows("f32", 3, 260)
    module = lowered(text, pipeline)
    np.testing.assert_equal(module.run("main", *inputs), pyopt.parse(text).run("main", *inputs))
    if "nvvm" in pipeline:
        cuda.assemble(cuda.ptx_of(module.op), tmp_path)


@pytest.mark.parametrize(
    ("test", "step"),
    [
        ("cmpf ugt, %term, %old", SELECT),
        ("cmpf ogt, %term, %old", "minimumf %term, %old"),
        ("cmpf ogt, %term, %old", "addf %term, %old"),
        ("cmpf ogt, %term, %old", "select %wins, %old, %term"),
    ],
)
def test_what_only_looks_like_a_search_runs_in_order(test, step):
    assert not lowered(searching("f32", test, step), "linalg-to-kernels-pipeline").walk(gpu.AllReduce)


def test_a_batch_of_long_rows_on_vulkan():
    vulkan.device()
    x = np.random.default_rng(0).integers(0, 9999, (3, 130_001)).astype("f4")
    with pyopt.parse(searching(*SEARCHES["first greatest"], length=130_001)).compile(device="vulkan") as compiled:
        np.testing.assert_equal(compiled(x, np.zeros(3, "f4"), np.zeros(3, "i4")), (x.max(1), x.argmax(1)))


@pytest.mark.parametrize(
    ("kind", "type", "length", "reference"),
    [("addf", "f32", 1030, np.sum), ("maximumf", "f32", 70, np.max), ("xori", "i32", "?", np.bitwise_xor.reduce)],
)
def test_subgroups_reduce_a_row_on_vulkan(kind, type, length, reference):
    if not vulkan.device().properties["subgroup_ops"]:
        pytest.skip("the device has no reductions over a subgroup")
    text = REDUCE.format(kind=kind, t=type, length=length)
    module = lowered(text, "linalg-to-spirv-pipeline{subgroup-ops}")
    vulkan.validate(module.op)
    assert "spirv.GroupNonUniform" in str(module)
    x = np.random.default_rng(0).integers(0, 99, (5, 301 if length == "?" else length)).astype(type[0] + "4")
    with pyopt.parse(text).compile(device="vulkan", options="cpu=false") as compiled:
        np.testing.assert_array_equal(compiled(x, np.zeros(5, x.dtype)), reference(x, axis=1))
