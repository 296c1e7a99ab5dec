"""PTX: what gets through, and the error for what doesn't."""

import importlib.util

import numpy as np
import pytest
from support import cuda
from support.commands import EXAMPLES
from support.reading import read
from support.transforming import after

from pyopt.support.diagnostics import CompileError, UsageError
from pyopt.targets import libdevice, llvm_ir, ptx
from pyopt.targets.cuda import driver

EXAMPLE = (EXAMPLES / "wmma-matmul.mlir").read_text()


def applying(op, type="f32", name="k"):
    """A lowered kernel that applies a function to a number in memory."""
    text = f"""gpu.module @m {{
      gpu.func @{name}(%place: memref<{type}>) kernel {{
        %x = memref.load %place[] : memref<{type}>
        %y = {op} %x : {type}
        memref.store %y, %place[] : memref<{type}>
        gpu.return
      }}
    }}"""
    return after(text, *cuda.LOWERING)


def test_a_name_stays_a_name(tmp_path):
    module = applying("arith.negf", name='"1 \\22(){}\\0A\u00e9"')
    assert '@"1 \\22(){}\\0A\\C3\\A9"(' in llvm_ir.translate(llvm_ir.device_modules(module))
    assert "'$31$20$22$28$29$7b$7d$0a$c3$a9'" in cuda.assemble(cuda.ptx_of(module), tmp_path)


def test_reserved_names_are_escaped(tmp_path):
    names = ["function_name", "inlined_at", "A7", "WARP_SZ", "A7_param_0", "A8"]
    kernels = "".join(f"gpu.func @{name}(%x: f32) kernel {{ gpu.return }}" for name in names)
    report = cuda.assemble(cuda.ptx_of(after(f"gpu.module @m {{ {kernels} }}", *cuda.LOWERING)), tmp_path)
    assert all(f"'$_{name}'" in report for name in names[:-1])
    assert "'A8'" in report


def sharing(size):
    """Two kernels that each have 40,000 bytes of their own. The second calls a function that has `size` more."""
    own, more = "memref<10000xf32, 3>", f"memref<{size}xi8, 3>"
    swap = "%i = gpu.thread_id x memref.store %x, %s[%i] : {0} gpu.barrier %y = memref.load %s[%j] : {0}"
    kernels = [
        f"""gpu.func @{name}(%x: f32, %j: index, %out: memref<f32>, %byte: memref<i8>) workgroup(%s: {own}) kernel {{
          {swap.format(own)} memref.store %y, %out[] : memref<f32> {rest} gpu.return
        }}"""
        for name, rest in [("small", ""), ("large", "func.call @more(%j, %byte) : (index, memref<i8>) -> ()")]
    ]
    text = f"""gpu.module @m {{
      memref.global "private" @g : {more} = uninitialized
      func.func private @more(%j: index, %byte: memref<i8>) {{
        %s = memref.get_global @g : {more}
        %x = memref.load %byte[] : memref<i8>
        {swap.format(more)} memref.store %y, %byte[] : memref<i8>
        return
      }}
      {" ".join(kernels)}
    }}"""
    return after(text, *cuda.LOWERING)


def test_shared_memory_must_fit_the_architecture(tmp_path):
    assert "49152 bytes smem" in cuda.assemble(cuda.ptx_of(sharing(9152)), tmp_path)
    with pytest.raises(CompileError, match=r"needs 4915[36] bytes of shared memory, but sm_80 allows 49152.*sm_90a"):
        cuda.ptx_of(sharing(9153))
    cuda.assemble(cuda.ptx_of(sharing(9153), "sm_90a"), tmp_path, "sm_90a")


@pytest.mark.parametrize("architecture", ["sm_75", "sm_90a", "sm_120"])
def test_the_example_assembles(architecture, tmp_path):
    text = cuda.ptx_of(after(EXAMPLE, *cuda.LOWERING), architecture)
    assert f".target {architecture}" in text
    assert "4096 bytes smem" in cuda.assemble(text, tmp_path, architecture)


def test_the_example_matches_numpy_on_a_gpu():
    cuda.device()
    arguments = "%a: memref<256x128xf16>, %b: memref<128x256xf16>, %c: memref<256x256xf32>"
    host = f"""func.func @main({arguments}) {{
      {" ".join(f"%c{size} = arith.constant {size} : index" for size in (1, 2, 8, 32))}
      gpu.launch_func @kernels::@matmul blocks in (%c8, %c8, %c1) threads in (%c32, %c2, %c2) args({arguments})
      return
    }}"""
    text = EXAMPLE.replace("gpu.module", f"module attributes {{gpu.container_module}} {{ {host} gpu.module") + "}"
    lhs, rhs = (np.random.default_rng(0).integers(-3, 4, shape) for shape in [(256, 128), (128, 256)])
    found = cuda.run(after(text, *cuda.LOWERING), [lhs, rhs, np.ones((256, 256))])[-1]
    np.testing.assert_array_equal(found, np.maximum(lhs @ rhs, 0))


def test_wmma_on_an_older_architecture_is_an_error():
    with pytest.raises(CompileError, match=r"'nvvm\.wmma\.load' op needs sm_70 or newer, but the target is sm_60"):
        cuda.ptx_of(after(EXAMPLE, *cuda.LOWERING), "sm_60")


def test_an_unknown_architecture_is_an_error():
    with pytest.raises(UsageError, match="unknown architecture 'sm80'; did you mean"):
        cuda.ptx_of(applying("arith.negf"), "sm80")


def test_a_device_gets_the_newest_architecture_that_it_runs():
    assert list(map(ptx.best_architecture, [35, 86, 90, 103])) == [None, "sm_86", "sm_90a", "sm_100"]


def test_an_abort_in_llvm_is_an_error():
    module = read("llvm.mlir.global @g(1 : i8) {addr_space = 3 : i32} : i8")
    with pytest.raises(CompileError, match=r"LLVM can't compile this module to PTX: .*initial value"):
        cuda.ptx_of(module)


@pytest.mark.parametrize(
    ("op", "type", "instruction"), [("math.sqrt", "f32", "sqrt.rn.f32"), ("math.floor", "f64", "cvt.rmi.f64.f64")]
)
def test_exact_functions_need_no_libdevice(op, type, instruction, monkeypatch, tmp_path):
    monkeypatch.setenv("CUDA_HOME", str(tmp_path))
    assert instruction in cuda.ptx_of(applying(op, type))


def test_a_missing_libdevice_is_an_error_at_the_call(monkeypatch, tmp_path):
    monkeypatch.setenv("CUDA_HOME", str(tmp_path))
    with pytest.raises(CompileError, match=r":4:14: error: __nv_expf is in CUDA's libdevice.*pip install"):
        cuda.ptx_of(applying("math.exp"))


@pytest.mark.skipif(not libdevice.find(), reason="libdevice is not installed")
def test_libdevice_is_linked_in(tmp_path):
    text = cuda.ptx_of(applying("math.tanh"))
    assert "ex2.approx" in text
    assert ".func" not in text
    assert "entry function 'k'" in cuda.assemble(text, tmp_path)


def test_a_missing_extra_says_what_to_install(monkeypatch):
    module = applying("arith.negf")
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(UsageError, match=r"pip install 'pyopt-mlir\[cuda\]'"):
        ptx.compile_to_ptx(llvm_ir.device_modules(module))


def test_a_missing_driver_says_what_to_install(monkeypatch):
    monkeypatch.setattr(driver, "_LIBRARY", "libcuda-absent.so")
    with pytest.raises(UsageError, match="install the driver"):
        driver.Driver()
