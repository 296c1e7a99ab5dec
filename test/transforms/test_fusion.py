"""The rewrites of ops on tensors keep the meaning of generated programs. `TENSOR_PROGRAMS=500` searches harder."""

import os
from functools import cache

import pytest
from support import tensor_programs
from support.running import interpreted, spelled
from support.transforming import after

from pyopt.dialects import linalg
from pyopt.ir.verifier import verify
from pyopt.rewrite.greedy import apply_greedily
from pyopt.transforms.fusion.common import always, never
from pyopt.transforms.fusion.elementwise import fuse_elementwise_ops
from pyopt.transforms.fusion.empties import empty_tensor_patterns
from pyopt.transforms.fusion.subsets import slice_of_slice
from pyopt.transforms.result_dims import result_dim_patterns

SEEDS = range(int(os.environ.get("TENSOR_PROGRAMS", "20")))


def fuse_eagerly(module):
    patterns = [*result_dim_patterns(), *empty_tensor_patterns()]
    fuse_elementwise_ops(module, recomputes=always, moves_reshape=always, patterns=patterns)


def merge_slices(module):
    apply_greedily(module, [slice_of_slice])


PIPELINES = [
    (["linalg-fuse-elementwise-ops"], None),
    (["linalg-fold-unit-extent-dims"], None),
    (["linalg-fold-unit-extent-dims use-rank-reducing-slices"], None),
    (["fold-tensor-subset-ops", "linalg-inline-scalar-operands"], merge_slices),
    (["linalg-generalize-named-ops", "linalg-specialize-generic-ops", "convert-tensor-to-linalg"], None),
    (["linalg-generalize-named-ops", "linalg-fold-unit-extent-dims", "canonicalize"], fuse_eagerly),
    (["iree-flow-dispatch-linalg-on-tensors-pass", "resolve-shaped-type-result-dims", "canonicalize"], None),
]


@cache
def program(seed):
    text, inputs = tensor_programs.generate(seed)
    return text, inputs, spelled(interpreted(after(text), inputs))


def check(seed, passes, then):
    text, inputs, expected = program(seed)
    module = after(text, *passes)
    if then:
        then(module)
        verify(module)
    assert spelled(interpreted(module, inputs)) == expected, text


@pytest.mark.parametrize(("passes", "then"), PIPELINES, ids=[" ".join(passes) for passes, _ in PIPELINES])
def test_meaning_is_kept(passes, then):
    for seed in SEEDS:
        check(seed, passes, then)


DIAMOND = """
#trait = {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
!t = tensor<4xf32>
func.func @main(%a: !t, %ok: i1) -> (!t, !t) {
  %shared = linalg.generic #trait ins(%a : !t) outs(%a : !t) {
  ^bb0(%x: f32, %out: f32):
    EFFECT
    %y = math.exp %x : f32
    linalg.yield %y : f32
  } -> !t
  %left = linalg.generic #trait ins(%shared : !t) outs(%a : !t) {
  ^bb0(%x: f32, %out: f32):
    %y = math.sin %x : f32
    linalg.yield %y : f32
  } -> !t
  %right = linalg.generic #trait ins(%shared : !t) outs(%a : !t) {
  ^bb0(%x: f32, %out: f32):
    %y = math.cos %x : f32
    linalg.yield %y : f32
  } -> !t
  return %left, %right : !t, !t
}"""


@pytest.mark.parametrize(
    ("effect", "options", "expected"),
    [
        ("", {}, ["exp", "sin", "cos"]),
        ("", {"recomputes": always}, ["exp sin", "exp cos"]),
        ("", {"recomputes": always, "control": never}, ["exp", "sin", "cos"]),
        ('cf.assert %ok, "checked"', {"recomputes": always}, ["assert exp", "sin", "cos"]),
    ],
)
def test_what_is_computed_twice(effect, options, expected):
    module = after(DIAMOND.replace("EFFECT", effect))
    fuse_elementwise_ops(module, **options)
    payloads = [op.body.entry.ops[:-1] for op in module.walk(linalg.Generic)]
    assert [" ".join(op.name.partition(".")[2] for op in ops) for ops in payloads] == expected
