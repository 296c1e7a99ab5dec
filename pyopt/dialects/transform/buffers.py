"""Ops that turn tensors into buffers, and prepare for that."""

from pyopt.dialects.transform.base import SIGNATURE, InPlace, Rewrite
from pyopt.ir.fields import attribute, optional_attribute
from pyopt.ir.types import i32
from pyopt.syntax.attributes.constraints import BoolKind, StringKind
from pyopt.syntax.attributes.enums import IntegerEnum


class OneShotBufferize(Rewrite, name="transform.bufferization.one_shot_bufferize"):
    """Does `--one-shot-bufferize` on each function or module. `memcpy_op` is "memref.copy" or "linalg.copy"."""

    layout = optional_attribute(
        IntegerEnum("InferLayoutMap IdentityLayoutMap FullyDynamicLayoutMap", i32), "function_boundary_type_conversion"
    )
    allow_return_allocs_from_loops = attribute(BoolKind, default=False)
    allow_unknown_ops = attribute(BoolKind, default=False)
    bufferize_function_boundaries = attribute(BoolKind, default=False)
    test_analysis_only = attribute(BoolKind, default=False)
    check_parallel_regions = attribute(BoolKind, default=True)
    memcpy_op = attribute(StringKind, default="memref.copy")
    syntax = "(`layout` `{` $layout^ `}`)? $target" + SIGNATURE

    def verify(self) -> None:
        if self.memcpy_op not in ("memref.copy", "linalg.copy"):
            raise self.error("can copy only with memref.copy or linalg.copy")


class EliminateEmptyTensors(InPlace, name="transform.bufferization.eliminate_empty_tensors"):
    """Does `--eliminate-empty-tensors` in each op."""


class EliminateEmptyInputs(InPlace, name="transform.structured.eliminate_empty_tensors"):
    """Lets an input that starts from `tensor.empty` be computed in an output that its elementwise user doesn't read."""


class EmptyTensorToAllocTensor(Rewrite, name="transform.bufferization.empty_tensor_to_alloc_tensor"):
    """Gives each `tensor.empty` a buffer of its own."""


class BufferLoopHoisting(InPlace, name="transform.bufferization.buffer_loop_hoisting"):
    """Does `--buffer-loop-hoisting` on each function."""
