"""Programs at the edges of what the pipelines take give the interpreter's results, as kernels and on a device."""

import numpy as np
import pytest
from support import cuda, vulkan
from support.running import numbers

import pyopt
from pyopt.dialects import gpu
from pyopt.transforms.mapping.loop_budget import is_lavapipe

EACH = '{indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}'
STRIDED = "memref<?x?xf32, strided<[?, ?], offset: ?>>"

LOOKUP = f"""
func.func @main(%ids: tensor<?xi64>, %table: tensor<5xf32>) -> tensor<?xf32> {{
  %c0 = arith.constant 0 : index
  %c5 = arith.constant 5 : index
  %n = tensor.dim %ids, %c0 : tensor<?xi64>
  %empty = tensor.empty(%n) : tensor<?xf32>
  %rows = linalg.generic {EACH} ins(%ids : tensor<?xi64>) outs(%empty : tensor<?xf32>) {{
  ^bb0(%id: i64, %unused: f32):
    %i = arith.index_cast %id : i64 to index
    %is_known = arith.cmpi ult, %i, %c5 : index
    cf.assert %is_known, "no such token"
    %x = tensor.extract %table[%i] : tensor<5xf32>
    linalg.yield %x : f32
  }} -> tensor<?xf32>
  return %rows : tensor<?xf32>
}}"""
SUM = """
func.func @main(%x: {0}<{1}xf32>, %sum: {0}<f32>) {2} {{
  {3} linalg.reduce {{ arith.addf }} ins(%x : {0}<{1}xf32>) outs(%sum : {0}<f32>) dimensions = {4}
  return {5}
}}"""


def total(kind, shape):
    results = ("-> tensor<f32>", "%r =", "%r : tensor<f32>") if kind == "tensor" else ("", "", "")
    return SUM.format(kind, shape, *results[:2], list(range(shape.count("x") + 1)), results[2])


# For each case its text, and one or more lists of inputs.
CASES = {
    "lookup": (LOOKUP, [np.array([4, 0, 2]), numbers(5)], [np.zeros(0, int), numbers(5)]),
    "sum of any length": (total("tensor", "?"), *[[numbers(size), numbers()] for size in (0, 5, 4101)]),
    "sum of a memref of any shape": (total("memref", "?x?"), [numbers(3, 7), numbers()], [numbers(0, 7), numbers()]),
    "layouts": (
        f"""func.func @main(%a: {STRIDED}, %b: memref<3x4xf32, strided<[2, 9], offset: 5>>, %c: memref<?x4xf32>) {{
          linalg.matmul ins(%a, %b : {STRIDED}, memref<3x4xf32, strided<[2, 9], offset: 5>>) outs(%c : memref<?x4xf32>)
          linalg.negf ins(%a : {STRIDED}) outs(%a : {STRIDED})
          return
        }}""",
        [numbers(5, 3), numbers(3, 4), numbers(5, 4)],
    ),
    "pad of nothing": (
        """func.func @main(%x: tensor<?xf32>, %low: index) -> tensor<?xf32> {
          %padded = tensor.pad %x low[%low] high[2] {
          ^bb0(%i: index):
            %n = arith.index_cast %i : index to i32
            %f = arith.sitofp %n : i32 to f32
            tensor.yield %f : f32
          } : tensor<?xf32> to tensor<?xf32>
          return %padded : tensor<?xf32>
        }""",
        [numbers(0), 3],
        [numbers(3), 0],
    ),
    "a pad that would divide by zero inside": (
        """func.func @main(%x: tensor<4xindex>, %ends: tensor<2xindex>) -> tensor<6xindex> {
          %c3 = arith.constant 3 : index
          %c4 = arith.constant 4 : index
          %padded = tensor.pad %x low[0] high[2] {
          ^bb0(%i: index):
            %beyond = arith.subi %i, %c4 : index
            %distance = arith.subi %i, %c3 : index
            %end = tensor.extract %ends[%beyond] : tensor<2xindex>
            %faded = arith.divsi %end, %distance : index
            tensor.yield %faded : index
          } : tensor<4xindex> to tensor<6xindex>
          return %padded : tensor<6xindex>
        }""",
        [np.arange(4), np.array([10, 30])],
    ),
    "an insertion with any stride": (
        """func.func @main(%part: tensor<?xf32>, %x: tensor<6xf32>, %n: index, %step: index) -> tensor<6xf32> {
          %r = tensor.insert_slice %part into %x[3] [%n] [%step] : tensor<?xf32> into tensor<6xf32>
          return %r : tensor<6xf32>
        }""",
        *[[numbers(size), numbers(6), size, step] for size, step in ((2, 2), (1, 0), (2, -3), (0, 1))],
    ),
    "a choice between tensors of different sizes": (
        """func.func @main(%c: i1, %a: tensor<?x2x?xf32>, %b: tensor<?x2x?xf32>) -> tensor<?x2x?xf32> {
          %picked = arith.select %c, %a, %b : tensor<?x2x?xf32>
          %r = arith.negf %picked : tensor<?x2x?xf32>
          return %r : tensor<?x2x?xf32>
        }""",
        *[[c, numbers(3, 2, 1), numbers(rows, 2, 4, seed=1)] for c in (False, True) for rows in (0, 2)],
    ),
    "square": (
        """func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
          %two = arith.constant dense<2> : tensor<4xi64>
          %squares = math.fpowi %x, %two : tensor<4xf32>, tensor<4xi64>
          return %squares : tensor<4xf32>
        }""",
        [np.array([0, 1, -2, 4], "f4")],
    ),
    "booleans and bytes": (
        """func.func @main(%a: tensor<8xi8>, %b: tensor<8xi1>) -> (tensor<8xi1>, tensor<8xi8>) {
          %zeros = arith.constant dense<0> : tensor<8xi8>
          %positive = arith.cmpi sgt, %a, %zeros : tensor<8xi8>
          %picked = arith.select %b, %a, %zeros : tensor<8xi1>, tensor<8xi8>
          return %positive, %picked : tensor<8xi1>, tensor<8xi8>
        }""",
        [numbers(8).astype("i1"), numbers(8, seed=1) > 0],
    ),
    "a size from data": (
        """func.func @main(%x: tensor<6xi32>) -> (tensor<?xi32>, tensor<6xi32>, tensor<2x3xi32>) {
          %c1 = arith.constant 1 : index
          %twice = arith.addi %x, %x : tensor<6xi32>
          %n = tensor.extract %twice[%c1] : tensor<6xi32>
          %size = arith.index_cast %n : i32 to index
          %first = tensor.extract_slice %twice[0] [%size] [1] : tensor<6xi32> to tensor<?xi32>
          %rows = tensor.expand_shape %x [[0, 1]] output_shape [2, 3] : tensor<6xi32> into tensor<2x3xi32>
          return %first, %x, %rows : tensor<?xi32>, tensor<6xi32>, tensor<2x3xi32>
        }""",
        [np.array([7, 2, 1, 3, 4, 5], "i4")],
    ),
    "a memref that changes after it is read": (
        """func.func @main(%m: memref<4xf32>) -> tensor<4xf32> {
          %before = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
          %negated = arith.negf %before : tensor<4xf32>
          bufferization.materialize_in_destination %negated in writable %m : (tensor<4xf32>, memref<4xf32>) -> ()
          %square = arith.mulf %before, %negated : tensor<4xf32>
          %cube = arith.mulf %square, %before : tensor<4xf32>
          return %cube : tensor<4xf32>
        }""",
        [numbers(4)],
    ),
    "sort": (
        """func.func @main(%x: tensor<3x?xf32>) -> (tensor<3x?xf32>, tensor<3x?xf32>) {
          %sorted = linalg_ext.sort dimension(1) outs(%x : tensor<3x?xf32>) {
          ^bb0(%a: f32, %b: f32):
            %in_order = arith.cmpf ole, %a, %b : f32
            linalg_ext.yield %in_order : i1
          } -> tensor<3x?xf32>
          return %sorted, %x : tensor<3x?xf32>, tensor<3x?xf32>
        }""",
        [numbers(3, 6)],
    ),
    "scatter": (
        """func.func @main(%rows: tensor<3x2xf32>, %at: tensor<3x1xi32>, %x: tensor<4x2xf32>) -> tensor<4x2xf32> {
          %r = linalg_ext.scatter ins(%rows, %at : tensor<3x2xf32>, tensor<3x1xi32>) outs(%x : tensor<4x2xf32>) {
          ^bb0(%new: f32, %old: f32):
            %sum = arith.addf %new, %old : f32
            linalg_ext.yield %sum : f32
          } -> tensor<4x2xf32>
          return %r : tensor<4x2xf32>
        }""",
        [numbers(3, 2), np.array([[1], [3], [1]], "i4"), numbers(4, 2)],
    ),
    "fft": (
        """func.func @main(%re: tensor<2x8xf32>, %im: tensor<2x8xf32>, %c: tensor<2xf32>) -> tensor<2x8xf32> {
          %stage = arith.constant 2 : index
          %r:2 = linalg_ext.fft ins(%stage, %c, %c : index, tensor<2xf32>, tensor<2xf32>)
              outs(%re, %im : tensor<2x8xf32>, tensor<2x8xf32>) : tensor<2x8xf32>, tensor<2x8xf32>
          return %r#1 : tensor<2x8xf32>
        }""",
        [numbers(2, 8), numbers(2, 8, seed=1), numbers(2)],
    ),
    "pack, which branches in its payload": (
        """func.func @main(%x: tensor<7xf32>, %pad: f32) -> tensor<2x4xf32> {
          %empty = tensor.empty() : tensor<2x4xf32>
          %r = linalg.pack %x padding_value(%pad : f32) inner_dims_pos = [0] inner_tiles = [4] into %empty
              : tensor<7xf32> -> tensor<2x4xf32>
          return %r : tensor<2x4xf32>
        }""",
        [numbers(7), 9.0],
    ),
    "small tensors of scalars": (
        """func.func @main(%a: f32, %b: f32, %at: index) -> tensor<5xf32> {
          %listed = tensor.from_elements %a, %b, %a : tensor<3xf32>
          %same = tensor.splat %b : tensor<2xf32>
          %nothing = tensor.empty() : tensor<0xf32>
          %all = tensor.concat dim(0) %listed, %nothing, %same
              : (tensor<3xf32>, tensor<0xf32>, tensor<2xf32>) -> tensor<5xf32>
          %r = tensor.insert %a into %all[%at] : tensor<5xf32>
          return %r : tensor<5xf32>
        }""",
        [1.0, 2.0, 3],
    ),
}
LONG = {
    "long sum": (total("tensor", "200003"), [numbers(200_003), numbers()]),
    "long sum of a memref": (total("memref", "2x3x70001"), [numbers(2, 3, 70_001), numbers()]),
}


def outcome(call, inputs):
    """The results, and then the inputs as the call leaves them."""
    copies = [np.array(it) if isinstance(it, np.ndarray | np.generic) else it for it in inputs]
    results = call(*copies)
    return [*(results if isinstance(results, tuple) else [results]), *copies]


def check(name, call, reference=None):
    text, *trials = (CASES | LONG)[name]
    original = pyopt.parse(text)
    for inputs in trials:
        expected = outcome(reference or (lambda *arguments: original.run("main", *arguments)), inputs)
        np.testing.assert_equal(outcome(call, inputs), expected)


def lowered(text, pipeline):
    (module := pyopt.parse(text)).run_passes(pipeline)
    return module


@pytest.mark.parametrize("name", CASES)
def test_in_the_interpreter(name):
    module = lowered(CASES[name][0], "linalg-to-kernels-pipeline")
    assert module.walk(gpu.LaunchFunc)
    check(name, lambda *inputs: module.run("main", *inputs))


@pytest.mark.parametrize("name", CASES)
def test_on_vulkan(name):
    vulkan.device()
    vulkan.validate(lowered(CASES[name][0], "linalg-to-spirv-pipeline").op)
    with pyopt.parse(CASES[name][0]).compile(device="vulkan") as compiled:
        check(name, compiled)


@pytest.mark.parametrize("name", ["lookup", "layouts", "booleans and bytes", "sum of a memref of any shape", "square"])
def test_for_nvidia(name, tmp_path):
    module = lowered(CASES[name][0], "linalg-to-nvvm-pipeline")
    check(name, lambda *inputs: module.run("main", *inputs))
    if name != "square":  # which needs libdevice
        cuda.assemble(cuda.ptx_of(module.op), tmp_path)


def test_a_product_of_half_tensors_goes_to_tensor_cores():
    text = """func.func @main(%a: tensor<3x5xf16>, %b: tensor<5x2xf16>, %c: tensor<3x2xf32>) -> tensor<3x2xf32> {
      %p = linalg.matmul ins(%a, %b : tensor<3x5xf16>, tensor<5x2xf16>) outs(%c : tensor<3x2xf32>) -> tensor<3x2xf32>
      %r = arith.negf %p : tensor<3x2xf32>
      return %r : tensor<3x2xf32>
    }"""
    module, (a, b, c) = lowered(text, "linalg-to-nvvm-pipeline"), (numbers(3, 5), numbers(5, 2), numbers(3, 2))
    assert "nvvm.wmma.mma" in str(module)
    np.testing.assert_array_equal(module.run("main", a, b, c), -(a @ b + c))


@pytest.mark.parametrize("options", ["", "cpu=false"])
@pytest.mark.parametrize("name", LONG)
def test_long_sums_on_vulkan(name, options):
    def reference(x, start):
        return start + x.sum() if "tensor" in LONG[name][0] else start.fill(start + x.sum())

    vulkan.device()
    with pyopt.parse(LONG[name][0]).compile(device="vulkan", options=options) as compiled:
        check(name, compiled, reference)


def test_dynamic_loops_beyond_the_limit_of_lavapipe():
    vulkan.device()
    with pyopt.parse(total("tensor", "?")).compile(device="vulkan", options="keep-order") as compiled:
        for size in (70_001, 5, 200_000):
            assert compiled(x := numbers(size), np.zeros((), "f4")) == x.sum()
    with pyopt.parse(CASES["sort"][0]).compile(device="vulkan") as compiled:
        np.testing.assert_array_equal(compiled(x := numbers(3, 400))[0], np.sort(x))


def test_a_sort_that_lavapipe_cuts_short_is_an_error():
    if not is_lavapipe(vulkan.device().name):
        pytest.skip("the device is not lavapipe")
    with pyopt.parse(CASES["sort"][0]).compile(device="vulkan") as compiled:
        with pytest.raises(pyopt.CompileError, match="loop iterations that lavapipe allows") as caught:
            compiled(numbers(3, 20_000))
        assert caught.value.line == 2
        assert compiled(np.eye(3, dtype="f4"))[0].tolist() == [[0, 0, 1]] * 3


def test_compiling_for_the_cpu_says_what_does():
    with pytest.raises(pyopt.UsageError, match="pyopt-run --device cpu"):
        pyopt.parse(LOOKUP).compile(device="cpu")


def test_keeping_the_order_keeps_every_bit():
    vulkan.device()
    module, inputs = pyopt.parse(total("tensor", "1000")), [numbers(1000) / np.float32(7), np.zeros((), "f4")]
    with module.compile(device="vulkan", options="keep-order") as compiled:
        assert compiled(*inputs) == module.run("main", *inputs)


@pytest.mark.parametrize("token", [5, -1, 2**40])
def test_a_failed_assertion_is_an_error_at_its_line(token):
    """In the interpreter, a load out of bounds would be an error of its own."""
    inputs, module = [np.array([1, token]), numbers(5)], lowered(LOOKUP, "linalg-to-kernels-pipeline")
    with pytest.raises(pyopt.CompileError, match="fails: no such token"):
        module.run("main", *inputs)
    vulkan.device()
    with pyopt.parse(LOOKUP).compile(device="vulkan") as compiled:
        with pytest.raises(pyopt.CompileError, match="fails: no such token") as caught:
            compiled(*inputs)
        assert "cf.assert" in LOOKUP.splitlines()[caught.value.line - 1]
        assert compiled(np.array([1]), inputs[1]) == inputs[1][1]


def test_sizes_that_do_not_fit_are_an_error_and_no_launch():
    module = lowered(CASES["layouts"][0], "linalg-to-kernels-pipeline")
    with pytest.raises(pyopt.CompileError, match="doesn't fit the other operands"):
        module.run("main", numbers(5, 3), numbers(3, 4), numbers(6, 4))


def test_more_elements_than_the_largest_grid_has_invocations():
    vulkan.device()
    text = """func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
      %r = arith.negf %x : tensor<?xf32>
      return %r : tensor<?xf32>
    }"""
    with pyopt.parse(text).compile(device="vulkan", options="most-invocations=2") as compiled:
        np.testing.assert_array_equal(compiled(x := numbers(150_001)), -x)


def test_constants_stay_on_the_device_until_the_function_is_closed(monkeypatch):
    device, uploads = type(vulkan.device()), []
    upload = device.upload
    monkeypatch.setattr(device, "upload", lambda *arguments: uploads.append(arguments[-1].size) or upload(*arguments))
    text = """func.func @scale(%x: tensor<3xf32>) -> tensor<3xf32> {
      %weights = arith.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
      %r = arith.mulf %x, %weights : tensor<3xf32>
      return %r : tensor<3xf32>
    }"""
    with pyopt.parse(text).compile(device="vulkan") as compiled:
        assert [list(compiled([x] * 3)) for x in (1, 2)] == [[1, 2, 3], [2, 4, 6]]
    assert len(uploads) == 3
    with pytest.raises(pyopt.UsageError, match="was closed"):
        compiled([1, 1, 1])
