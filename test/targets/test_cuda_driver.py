"""What the CUDA device asks of the driver, seen by a mock of its library."""

import ctypes
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import cuda, vulkan
from support.reading import function_named
from support.transforming import after

from pyopt.support.diagnostics import CompileError
from pyopt.targets import ptx
from pyopt.targets.cuda import CudaDevice
from pyopt.targets.host import run_host

CREATING = ("cuDevicePrimaryCtxRetain", "cuEventCreate", "cuMemAlloc_v2", "cuModuleLoadDataEx")
DESTROYING = ("cuEventDestroy_v2", "cuMemFree_v2", "cuModuleUnload")
NEEDING_A_CONTEXT = ("cuEvent", "cuLaunch", "cuMem", "cuModule")
INVALID_CONTEXT, LAUNCH_FAILED = 201, 719


class MockLibrary:
    """`alive` has the function that made each object. As in CUDA, each thread has its own current context."""

    def __init__(self):
        self.alive, self.handles, self.failing = {}, itertools.count(1), None
        self.contexts = {}

    def __getattr__(self, name):
        return lambda first, *_: self.answer(name, first)

    def answer(self, name, first):
        if name.startswith(NEEDING_A_CONTEXT) and self.contexts.get(threading.current_thread()) not in self.alive:
            return INVALID_CONTEXT
        if name == "cuCtxSetCurrent":
            self.contexts[threading.current_thread()] = first.value
        elif name == "cuDeviceGetAttribute":
            first._obj.value = 8
        elif name in CREATING:
            first._obj.value = next(self.handles)
            self.alive[first._obj.value] = name
        elif name in DESTROYING:
            del self.alive[first.value]
        elif name == "cuDevicePrimaryCtxRelease_v2":
            del self.alive[1]
        return LAUNCH_FAILED if name == self.failing else 0


@pytest.fixture
def library(monkeypatch):
    mock = MockLibrary()
    monkeypatch.setattr(ctypes, "CDLL", lambda _: mock)
    monkeypatch.setattr(ptx, "compile_to_ptx", lambda *_: "")
    return mock


def launch_on(device):
    module = after(vulkan.launching("%x: memref<f32>", ""), *cuda.LOWERING)
    run_host(function_named(module, "f"), [1.0], device)


def test_any_thread_may_launch(library):
    device = CudaDevice()
    with ThreadPoolExecutor(1) as other_thread:
        other_thread.submit(launch_on, device).result()
    assert list(library.alive.values()) == ["cuDevicePrimaryCtxRetain", "cuModuleLoadDataEx"]


def test_closing_frees_everything_once(library):
    device = CudaDevice()
    launch_on(device)
    device.close()
    device.close()
    assert not library.alive


def test_a_kernel_that_faults_leaves_nothing_behind(library):
    device, library.failing = CudaDevice(), "cuEventSynchronize"
    with pytest.raises(CompileError, match="cuEventSynchronize failed"):
        launch_on(device)
    device.close()
    assert not library.alive
