"""Generated functions on tensors give the same results once they are kernels. `MODELS=500` searches harder."""

import os

import numpy as np
import pytest
from support import vulkan
from support.model_programs import TensorProgram

import pyopt
from pyopt.transforms.kernels import schedules

SEEDS = range(int(os.environ.get("MODELS", "24")))
OPTIONS = ["", "cpu subgroup-size=8", "subgroup-size=2 most-buffers=3", "keep-order"]


@pytest.fixture
def program(seed, monkeypatch):
    """Half of these small programs get the schedules of large ones."""
    if seed % 8 >= 4:
        for threshold in ("_SOME_WORK", "_MUCH_WORK", "_SHORTEST_REGROUPED"):
            monkeypatch.setattr(schedules, threshold, 2)
        monkeypatch.setattr(schedules, "_ENOUGH_INVOCATIONS", {True: 0, False: 1})
    return TensorProgram(seed)


def assert_same(actual, expected):
    """The numbers are small integers, so that regrouping rounds nothing."""
    for pair in zip(*[it if isinstance(it, tuple) else (it,) for it in (actual, expected)], strict=True):
        np.testing.assert_array_equal(*pair, strict=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_in_the_interpreter(program, seed):
    """It also finds races, and accesses out of bounds."""
    module = pyopt.parse(program.text)
    expected = module.run("main", *program.inputs)
    module.run_passes(f"linalg-to-kernels-pipeline{{{OPTIONS[seed % len(OPTIONS)]}}}")
    assert not [op for op in module.walk() if op.dialect == "linalg"]
    assert_same(module.run("main", *program.inputs), expected)


@pytest.mark.parametrize("seed", SEEDS[::5])
def test_on_vulkan(program, seed):
    vulkan.device()
    module = pyopt.parse(program.text)
    with module.compile(device="vulkan", options="cpu=false" * (seed % 2)) as compiled:
        assert_same(compiled(*program.inputs), module.run("main", *program.inputs))
