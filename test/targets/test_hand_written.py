"""Hand-written kernels and their hosts, in the interpreter, on Vulkan, and as PTX."""

from pathlib import Path

import numpy as np
import pytest
from support import cuda, vulkan
from support.reading import function_named
from support.running import interpreted, numbers
from support.transforming import after

from pyopt.driver.devices import compile_for
from pyopt.interpreter.calling import calls
from pyopt.interpreter.machine import Machine
from pyopt.support.diagnostics import CompileError, reporting_to
from pyopt.syntax.printing.printer import print_op
from pyopt.targets.host import Runner, run_host

EXAMPLES = Path(__file__).parents[2] / "examples"
MATRIX, WIDE = numbers(19, 21), numbers(3, 150)
A, B, C = numbers(32, 64, dtype="f2"), numbers(64, 48, dtype="f2"), numbers(32, 48)
CASES = {
    "transpose": ("transpose", [MATRIX, np.zeros((21, 19), "f4")], MATRIX.T),
    "row-sums": ("row_sums", [WIDE, np.zeros(3, "f4")], WIDE.sum(1)),
    "contract": ("matmul", [A, B, C], C + A.astype("f4") @ B.astype("f4")),
}


def example(name):
    return (EXAMPLES / f"{name}.mlir").read_text()


@pytest.fixture
def compiled():
    """Compiles as `pyopt-run` does, for a device that all tests share."""
    devices = []

    def compile(text, name, target="vulkan"):
        devices.append(device := {"vulkan": vulkan, "cuda": cuda}[target].device())
        compile_for(function := function_named(after(text), name), target, device, "")
        return function, device

    yield compile
    for device in devices:
        device.specialize = None


def printed(function, machine):
    calls.call(function, {}, machine)
    return "".join(machine.output.texts)


def printed_on(function, device):
    with Runner(device).running() as host:
        return printed(function, host)


@pytest.mark.parametrize("passes", [(), ("gpu-to-nvvm-pipeline",)], ids=["source", "nvvm"])
@pytest.mark.parametrize("name", CASES)
def test_examples_in_the_interpreter(name, passes):
    function, arguments, expected = CASES[name]
    np.testing.assert_array_equal(interpreted(after(example(name), *passes), arguments, function)[-1], expected)


@pytest.mark.parametrize(
    ("name", "target"), [("transpose", "vulkan"), ("row-sums", "vulkan"), *[(name, "cuda") for name in CASES]]
)
def test_examples_on_a_device(name, target, compiled):
    function, arguments, expected = CASES[name]
    function, device = compiled(example(name), function, target)
    np.testing.assert_array_equal(run_host(function, arguments, device).arguments[-1], expected)


@pytest.mark.parametrize(
    ("name", "instruction"), [("transpose", "bar.sync"), ("row-sums", "shfl.sync.bfly"), ("contract", "wmma.mma.sync")]
)
def test_examples_assemble(name, instruction, tmp_path):
    text = cuda.ptx_of(after(example(name), "gpu-to-nvvm-pipeline"))
    assert instruction in text
    cuda.assemble(text, tmp_path)


HOST = """
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %seven = arith.constant 7 : i32
  %host = memref.alloc() : memref<4xi32>
  %device = gpu.alloc () : memref<4xi32>
  gpu.memset %device, %seven : memref<4xi32>, i32
  scf.for %threads = %c2 to %c4 step %c1 {
    %part = memref.subview %device[%c1] [%threads] [1] : memref<4xi32> to memref<?xi32, strided<[1], offset: ?>>
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
               threads(%tx, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
      %old = memref.load %part[%tx] : memref<?xi32, strided<[1], offset: ?>>
      %sum = gpu.all_reduce add %old uniform {} : (i32) -> i32
      memref.store %sum, %part[%tx] : memref<?xi32, strided<[1], offset: ?>>
      %is_last = arith.cmpi eq, %tx, %c2 : index
      scf.if %is_last {
        %small = arith.constant -3 : i8
        %half = arith.constant 0.5 : f16
        gpu.printf "thread %d: %03d%% %hhx %.2f\\n", %tx, %sum, %small, %half : index, i32, i8, f16
      }
      gpu.terminator
    }
    vector.print %threads : index
  }
  gpu.memcpy %host, %device : memref<4xi32>, memref<4xi32>
  gpu.dealloc %device : memref<4xi32>
  %all = vector.load %host[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %all : vector<4xi32>
  return
}"""
HOST_PRINTS = "2\nthread 2: 035% fd 0.50\n3\n( 7, 35, 35, 35 )\n"


@pytest.mark.parametrize("passes", [(), ("gpu-to-nvvm-pipeline",)], ids=["source", "nvvm"])
def test_a_host_with_loops_copies_and_printing(passes):
    assert printed(function_named(after(HOST, *passes), "main"), Machine()) == HOST_PRINTS


def test_that_host_on_vulkan(compiled):
    assert printed_on(*compiled(HOST, "main")) == HOST_PRINTS


def launching(body, blocks=1, clauses=""):
    return f"""func.func @main() {{
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %bytes = arith.constant 8 : i32
      %blocks = arith.constant {blocks} : index
      gpu.launch {clauses} blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1)
                 threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) dynamic_shared_memory_size %bytes {{
        {body}
        gpu.terminator
      }}
      return
    }}"""


def test_what_does_not_fit_the_log_on_vulkan_is_reported(compiled):
    warnings = []
    with reporting_to(warnings.append):
        text = printed_on(*compiled(launching('gpu.printf "%d %d\\n", %tx, %bx : index, index', 30_000), "main"))
    assert text.count("\n") == (2**18 - 1) // 5 and "the rest is lost" in warnings[0].message


def test_a_failed_assertion_on_vulkan_is_an_error(compiled):
    check = '%is_less = arith.cmpi ult, %tx, {} : index\ncf.assert %is_less, "too far"'
    assert printed_on(*compiled(launching(check.format("%c2")), "main")) == ""
    with pytest.raises(CompileError, match="too far"):
        printed_on(*compiled(launching(check.format("%c1")), "main"))


@pytest.mark.parametrize("length", [0, 100])
def test_parallel_loops_on_vulkan(length, compiled):
    text = print_op(after(example("saxpy-loops"), "gpu-map-parallel-loops", "convert-parallel-loops-to-gpu"))
    (function, device), x = compiled(text, "saxpy"), np.arange(length, dtype="f4")
    np.testing.assert_array_equal(run_host(function, [2.0, x, x], device).arguments[-1], 3 * x)


def test_values_that_do_not_fit_the_format_are_an_error(compiled):
    with pytest.raises(CompileError, match="don't fit its format"):
        printed_on(*compiled(launching('gpu.printf "%f", %tx : index'), "main"))


ALIASES = """
!bytes = memref<?xi8, #gpu.address_space<workgroup>>
!pair = memref<2xi32, #gpu.address_space<workgroup>>
"""
CLUSTERS = ALIASES + launching(
    """%shared = gpu.dynamic_shared_memory : !bytes
    %c0 = arith.constant 0 : index
    %pair = memref.view %shared[%c0][] : !bytes to !pair
    %own = arith.index_cast %tx : index to i32
    %most = gpu.subgroup_reduce maxui %own uniform : (i32) -> i32
    %is_most = arith.cmpi eq, %own, %most : i32
    memref.store %own, %pair[%tx] : !pair
    gpu.barrier
    %first = memref.load %pair[%c0] : !pair
    %within = gpu.cluster_block_id x
    %clusters = gpu.cluster_dim x
    %fits = arith.cmpi ule, %clusters, %c2 : index
    cf.assert %fits, "too many clusters"
    scf.if %is_most {
      gpu.printf "%ld.%ld of %ld: %d;", %cx, %within, %clusters, %first : index, index, index, i32
    }""",
    blocks=4,
    clauses="clusters(%cx, %cy, %cz) in (%kx = %c2, %ky = %c1, %kz = %c1)",
)


@pytest.mark.parametrize("passes", [(), ("gpu-to-nvvm-pipeline has-redux",)], ids=["source", "nvvm"])
def test_clusters_and_dynamic_shared_memory(passes):
    text = printed(function_named(after(CLUSTERS, *passes), "main"), Machine())
    assert text == "0.0 of 2: 0;0.1 of 2: 0;1.0 of 2: 0;1.1 of 2: 0;"


def test_their_ptx_assembles(tmp_path):
    text = cuda.ptx_of(after(CLUSTERS, "gpu-to-nvvm-pipeline has-redux"), "sm_90")
    assert all(
        word in text for word in (".extern .shared", "redux.sync.max.u32", "vprintf", "__assertfail", "%clusterid")
    )
    cuda.assemble(text, tmp_path, "sm_90")


def test_scalars_in_buffers_on_vulkan():
    body = "%at = arith.addi %i, %skip : index\n memref.store %x, %out[%at] : memref<4xf32>"
    text = vulkan.launching("%x: f32, %out: memref<4xf32>, %skip: index", body, block=2)
    passes = ("convert-gpu-to-spirv", *vulkan.LOWERING[1:])
    assert vulkan.run(text, [2.5, np.zeros(4, "f4"), 1], passes)[1].tolist() == [0, 2.5, 2.5, 0]
