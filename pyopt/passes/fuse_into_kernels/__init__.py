"""Moves the ops on tensors of each public function to a few GPU kernels, and gives the tensors between these buffers.

    %product = linalg.matmul ins(%x, %weights : ...) outs(%zeros : ...) -> tensor<4x64xf32>
    %y = linalg.generic ... ins(%product, %bias : ...)

becomes

    %y = memref.alloc() : memref<4x64xf32>
    gpu.launch_func @main_0::@main_0 ... args(%x : ..., %weights : ..., %bias : ..., %y : ...)

    gpu.func @main_0(%x: memref<4x32xf32>, ...) kernel {
      %0 = bufferization.to_tensor %x restrict
      ... the fill, the matmul and the generic ...
      bufferization.materialize_in_destination %result in writable %y

One invocation runs each kernel, until `--generate-kernels` shares its work out. The function keeps its type. Constants
become globals, and a buffer is freed after its last use.

| op | goes |
| --- | --- |
| a fill, reshape, slice, transposition, broadcast, pad or concatenation | into each kernel that reads it |
| elementwise | into the one kernel that reads it, unless a contraction would compute an element many times |
| a contraction, or an op with a `cf.assert` | into the kernel that reads each element once |
| another reduction | into the kernel that needs it once for each row, as a softmax or a normalization does |
| a sort, a scatter, an FFT, or an op with regions in its payload | into a kernel of its own, on memrefs |

A tensor that can't go there is stored. Control flow on tensors is an error. Run `--convert-elementwise-to-linalg` and
`--decompose-linalg-ops` first.
"""

from collections.abc import Callable
from typing import Annotated, Literal

from pyopt.dialects import bufferization, builtin, func, linalg, tensor
from pyopt.ir.effects import constant_of
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType, UnrankedTensorType
from pyopt.ir.symbols import FreshNames
from pyopt.ir.types import f16
from pyopt.passes.fuse_into_kernels.host import Host
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import UsageError
from pyopt.transforms.kernels.emitter import Emitter
from pyopt.transforms.kernels.fusion import Plan, is_tensor
from pyopt.transforms.kernels.nests import Nests
from pyopt.transforms.kernels.outlining import Kernels
from pyopt.transforms.kernels.shapes import Shapes

MostBuffers = Annotated[int, "The buffers that the device allows in a kernel. Fusion stops short of more."]
Apart = Annotated[
    Literal["nothing", "half-matmuls", "contractions"], "The ops that get a kernel to themselves, for another pass."
]

MOST_BUFFERS = 16


@define_pass(title="FuseIntoKernelsPass")
def fuse_into_kernels(
    module: builtin.Module, *, most_buffers: MostBuffers = MOST_BUFFERS, apart: Apart = "nothing"
) -> bool:
    if most_buffers < 1:
        raise UsageError("most-buffers must be positive")
    changed = False
    for container in module.walk(builtin.Module):
        names = FreshNames(container.body.entry)
        for function in container.body.entry.ops:
            if isinstance(function, func.Func) and function.is_public and _computes_tensors(function):
                _check(function)
                _resolve_sizes(function)
                nests = Nests()
                plan = Plan(function.body.entry, nests, most_buffers, _stays_apart(apart, nests))
                Host(function, plan, Kernels(function, container, names), names).rewrite()
                changed = True
    return changed


def _computes_tensors(function: func.Func) -> bool:
    ops = [op for block in function.body.blocks for op in block]
    return any(
        isinstance(op, bufferization.MaterializeInDestination | tensor.Extract)
        or (
            any(map(is_tensor, op.results))
            and not (isinstance(op, bufferization.ToTensor) or constant_of(op.results[0]))
        )
        for op in ops
    )


def _check(function: func.Func) -> None:
    if len(function.body.blocks) > 1:
        raise function.error("has several blocks, and only straight-line code can be split into kernels")
    for op in function.body.entry:
        for type in op.operand_types + op.result_types:
            if isinstance(type, UnrankedTensorType) or (isinstance(type, TensorType) and type.encoding):
                raise op.error(f"uses '{type}', and kernels take only tensors with a rank and without an encoding")
            if isinstance(type, TensorType) and not type.element.fits_in_memref():
                raise op.error(f"uses '{type}', whose elements no buffer can hold")


def _resolve_sizes(function: func.Func) -> None:
    """A tensor needn't be stored for its size to be known."""
    shapes = Shapes()
    for outer in function.body.entry.ops:
        for op in outer.walk(tensor.Dim):
            if isinstance(op.source.owner, Op) and (size := shapes.size_asked_by(op)):
                rewriter = Rewriter(outer)
                rewriter.replace(op, Emitter(rewriter).index(size))
            elif op is not outer and not any(region.defines(it) for region in outer.regions for it in op.operands):
                Rewriter(outer).move(op)


def _stays_apart(apart: str, nests: Nests) -> Callable[[Op], bool]:
    def is_wanted(op: Op) -> bool:
        if apart == "half-matmuls":
            return isinstance(op, linalg.Matmul | linalg.BatchMatmul) and all(it.type.scalar is f16 for it in op.inputs)
        return apart == "contractions" and (nest := nests[op]) is not None and nest.is_contraction

    return lambda op: is_wanted(op) and all(it.is_static for it in op.operand_types if isinstance(it, TensorType))
