"""Each step keeps what a function computes, at sizes that leave partial tiles, empty tiles and loops without trips."""

import itertools

import numpy as np
import pytest

import pyopt
from pyopt import schedule
from pyopt.dialects import affine, linalg, scf, tensor

RANDOM = np.random.default_rng(0)


def numbers(*shape):
    """Small integers, so that no order of a sum changes it."""
    return RANDOM.integers(-4, 5, shape).astype(np.float32)


def check(text, step, *calls):
    """Gives the changed module. Memrefs among the arguments are compared too."""
    before = pyopt.parse(text)
    after = before.clone()
    with after.edit():
        step(after.op)
    assert after.text() != before.text()
    for arguments in calls:
        ours, theirs = ([np.copy(it) if isinstance(it, np.ndarray) else it for it in arguments] for _ in range(2))
        np.testing.assert_equal([after.run("f", *ours), ours], [before.run("f", *theirs), theirs])
    return after


def on(kind, step, *arguments, **options):
    """A step on the last op of a kind, which is the outermost of a nest."""
    return lambda root: step(schedule.match(root, kind)[-1], *arguments, **options)


LAYER = """
func.func @f(%a: tensor<{m}x{k}xf32>, %b: tensor<{k}x{n}xf32>, %c: tensor<{m}x{n}xf32>) -> tensor<{m}x{n}xf32> {{
  %one = arith.constant 1.0 : f32
  %0 = linalg.fill ins(%one : f32) outs(%c : tensor<{m}x{n}xf32>) -> tensor<{m}x{n}xf32>
  %1 = linalg.matmul ins(%a, %b : tensor<{m}x{k}xf32>, tensor<{k}x{n}xf32>) outs(%0 : tensor<{m}x{n}xf32>)
      -> tensor<{m}x{n}xf32>
  %2 = linalg.add ins(%1, %c : tensor<{m}x{n}xf32>, tensor<{m}x{n}xf32>) outs(%c : tensor<{m}x{n}xf32>)
      -> tensor<{m}x{n}xf32>
  return %2 : tensor<{m}x{n}xf32>
}}"""


def tile_and_fuse(kind, tile, sizes):
    def step(root):
        loops, tiled, *_ = tile(schedule.match_one(root, kind), sizes)
        schedule.fuse_all_producers(tiled, loops[0] if isinstance(loops, list) else loops, tiles_cover=True)

    return step


def fuse_into_forall(root):
    loop = schedule.tile_using_forall(schedule.match_one(root, linalg.Function), num_threads=[4, 2]).loop
    schedule.fuse_into([schedule.match_one(root, kind) for kind in (linalg.Fill, linalg.Matmul)], loop)
    assert all(map(loop.contains, root.walk(linalg.Structured)))


ON_A_LAYER = {
    "for": on(linalg.Matmul, schedule.tile_using_for, [2, 3, 4], interchange=[2, 0, 1]),
    "forall": on(linalg.Matmul, schedule.tile_using_forall, [2, 3]),
    "more threads than rows": on(linalg.Matmul, schedule.tile_using_forall, num_threads=[4, 9]),
    "split": on(linalg.Matmul, schedule.split, 2, 4),
    "fuse": tile_and_fuse(linalg.Function, schedule.tile_using_for, [2, 3]),
    "fuse a fill": tile_and_fuse(linalg.Matmul, schedule.tile_using_forall, [2, 3]),
    "fuse a fill beside a reduction": tile_and_fuse(linalg.Matmul, schedule.tile_using_for, [2, 0, 4]),
    "fuse into": fuse_into_forall,
    "partial sums": on(linalg.Matmul, schedule.tile_reduction_using_for, [2, 0, 4]),
    "sums by threads": on(linalg.Matmul, schedule.tile_reduction_using_forall, num_threads=[0, 2, 4]),
    "sums by tiles": on(linalg.Matmul, schedule.tile_reduction_using_forall, [0, 0, 4]),
}


@pytest.mark.parametrize("name", ON_A_LAYER)
@pytest.mark.parametrize("is_static", [True, False])
def test_tiling_keeps_a_layer(name, is_static):
    shapes = [(5, 6, 7)] + [(1, 0, 2), (0, 3, 3)] * (not is_static)
    text = LAYER.format(**dict(zip("mkn", shapes[0] if is_static else "???", strict=True)))
    check(text, ON_A_LAYER[name], *[(numbers(m, k), numbers(k, n), numbers(m, n)) for m, k, n in shapes])


@pytest.mark.parametrize("position", [0, 1, 2])
@pytest.mark.parametrize("options", [{}, {"inner_parallel": True}, {"by_scaling": True}])
def test_splitting_a_reduction(position, options):
    step = on(linalg.Matmul, schedule.split_reduction, 3, position, **options)
    check(LAYER.format(m="?", k=6, n=4), step, (numbers(5, 6), numbers(6, 4), numbers(5, 4)))


@pytest.mark.parametrize("combiner", ["mulf", "maximumf", "minnumf", "maxnumf fastmath<nnan,ninf>"])
def test_partial_results_start_from_the_neutral_element(combiner):
    name, _, flags = combiner.partition(" ")
    text = f"""
    func.func @f(%a: tensor<5xf32>, %b: tensor<f32>) -> tensor<f32> {{
      %0 = linalg.reduce ins(%a : tensor<5xf32>) outs(%b : tensor<f32>) dimensions = [0] (%x: f32, %y: f32) {{
        %z = arith.{name} %x, %y {flags} : f32
        linalg.yield %z : f32
      }}
      return %0 : tensor<f32>
    }}"""
    step = on(linalg.Reduce, schedule.tile_reduction_using_for, [8])
    check(text, step, *[(sign * np.arange(1, 6, dtype=np.float32), np.array(sign, np.float32)) for sign in (1, -1)])


RELAYOUTS = """
func.func @f(%a: tensor<5x7xf32>) -> (tensor<4x3x3x2xf32>, tensor<9x8xf32>) {
  %fill = arith.constant 9.0 : f32
  %padded = tensor.pad %a low[3, 0] high[1, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %fill : f32
  } : tensor<5x7xf32> to tensor<9x8xf32>
  %room = tensor.empty() : tensor<4x3x3x2xf32>
  %packed = linalg.pack %padded padding_value(%fill : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1]
      inner_tiles = [3, 2] into %room : tensor<9x8xf32> -> tensor<4x3x3x2xf32>
  %plain = linalg.unpack %packed outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [3, 2]
      into %padded : tensor<4x3x3x2xf32> -> tensor<9x8xf32>
  return %packed, %plain : tensor<4x3x3x2xf32>, tensor<9x8xf32>
}"""


@pytest.mark.parametrize("kind", [tensor.Pad, linalg.Pack, linalg.Unpack])
@pytest.mark.parametrize("sizes", [[2, 3], [3, 2]])
def test_tiling_and_fusing_padding_and_packing(kind, sizes):
    check(RELAYOUTS, tile_and_fuse(kind, schedule.tile_using_for, sizes), [numbers(5, 7)])


@pytest.mark.parametrize("sizes", [[1, 2], [1, 3], [2, 4], [0, 6], [0, 5]])
def test_fusing_through_reshapes(sizes):
    text = """
    func.func @f(%a: tensor<48xf32>, %out: tensor<4x12xf32>) -> tensor<4x12xf32> {
      %0 = linalg.abs ins(%a : tensor<48xf32>) outs(%a : tensor<48xf32>) -> tensor<48xf32>
      %1 = tensor.expand_shape %0 [[0, 1, 2]] output_shape [4, 3, 4] : tensor<48xf32> into tensor<4x3x4xf32>
      %2 = tensor.collapse_shape %1 [[0], [1, 2]] : tensor<4x3x4xf32> into tensor<4x12xf32>
      %3 = linalg.negf ins(%2 : tensor<4x12xf32>) outs(%out : tensor<4x12xf32>) -> tensor<4x12xf32>
      return %3 : tensor<4x12xf32>
    }"""

    def step(root):
        nest = schedule.tile_using_for(root.walk(linalg.Structured)[-1], sizes)
        schedule.fuse_all_producers(nest.op, nest.loops[0], through_reshapes=True)

    check(text, step, (numbers(48), numbers(4, 12)))


# The result depends on every counter, and on their order.
NEST = """
func.func @f(%lower: {type}, %upper: {type}, %step: {type}, %inner: {type}) -> {type} {{
  %c0 = arith.constant 0 : {type}
  %c3 = arith.constant 3 : {type}
  %r = scf.for %i = %lower to %upper step %step iter_args(%a = %c3) -> {type} : {type} {{
    %s = scf.for %j = %c0 to %inner step %c3 iter_args(%b = %a) -> {type} : {type} {{
      %0 = arith.muli %b, %c3 : {type}
      %1 = arith.addi %0, %i : {type}
      %2 = arith.xori %1, %j : {type}
      scf.yield %2 : {type}
    }}
    scf.yield %s : {type}
  }}
  return %r : {type}
}}"""
BOUNDS = list(itertools.product([-3, 2], [-9, 1, 2, 11], [1, 4], [-7, 5]))


@pytest.mark.parametrize(
    ("type", "step"),
    [
        *itertools.product(["index", "i32"], [schedule.peel_first, schedule.peel_last]),
        ("index", schedule.coalesce),
        ("index", lambda loop: schedule.unroll(loop, 3)),
    ],
)
def test_loops_with_any_bounds(type, step):
    check(NEST.format(type=type), on(scf.For, step), *BOUNDS)


@pytest.mark.parametrize("step", [schedule.coalesce, *[lambda it, n=n: schedule.unroll(it, n) for n in (2, 3, 9)]])
@pytest.mark.parametrize("type", ["index", "i8"])
def test_loops_with_constant_bounds(step, type):
    limits = {"lower": -3, "upper": 11, "step": 3, "inner": 7}
    constants = "".join(f"%{name} = arith.constant {number} : {type}\n" for name, number in limits.items())
    text = f"func.func @f() -> {type} {{\n{constants}" + NEST.format(type=type).split("\n", 2)[2]
    check(text, on(scf.For, step), ())


@pytest.mark.parametrize(("upper", "step"), [("%n", lambda it: schedule.unroll(it, 3)), ("9", schedule.coalesce)])
def test_affine_loops(upper, step):
    text = f"""
    func.func @f(%n: index) -> index {{
      %r = affine.for %i = 1 to {upper} step 2 iter_args(%a = %n) -> index {{
        %s = affine.for %j = 2 to 5 iter_args(%b = %a) -> index {{
          %0 = arith.muli %b, %j : index
          %1 = arith.addi %0, %i : index
          affine.yield %1 : index
        }}
        affine.yield %s : index
      }}
      return %r : index
    }}"""
    check(text, on(affine.For, step), *[[n] for n in (-9, 1, 6, 8, 16)])


ROW_SUMS = """
func.func @f(%a: memref<?x3xf32>, %sums: memref<?xf32> {noalias}, %n: index) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c0 to %n step %c1 {{
    %start = memref.load %sums[%i] : memref<?xf32>
    %sum = scf.for %j = %c0 to %c3 step %c1 iter_args(%s = %start) -> f32 {{
      %x = memref.load %a[%i, %j] : memref<?x3xf32>
      %t = arith.addf %s, %x : f32
      scf.yield %t : f32
    }}
    memref.store %sum, %sums[%i] : memref<?xf32>
  }}
  return
}}"""


def test_jamming_makes_one_inner_loop():
    calls = [(numbers(7, 3), numbers(7), n) for n in (-1, 2, 7)]
    after = check(ROW_SUMS.format(noalias="{llvm.noalias}"), on(scf.For, schedule.unroll_and_jam, 3), *calls)
    assert [len(loop.results) for loop in after.walk(scf.For)] == [0, 3, 0, 1]


def test_jamming_needs_trips_that_keep_apart():
    with pytest.raises(pyopt.CompileError, match="may touch what another trip does"):
        check(ROW_SUMS.format(noalias=""), on(scf.For, schedule.unroll_and_jam, 3))


def test_a_match_says_what_comes_closest():
    module = pyopt.parse(LAYER.format(m=2, k=2, n=2))
    with pytest.raises(pyopt.CompileError, match=r"found no 'linalg\.batch_matmul'") as raised:
        schedule.match(module.op, linalg.BatchMatmul)
    assert raised.value.diagnostic.notes[0].message == "'linalg.matmul' comes close, but has another name"
    with pytest.raises(pyopt.CompileError, match="is a second match"):
        schedule.match_one(module.op, linalg.Structured)
