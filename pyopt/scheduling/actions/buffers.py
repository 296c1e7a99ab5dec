"""Bufferization."""

from pyopt.dialects import bufferization, linalg, memref, tensor, transform
from pyopt.dialects.builtin import Module
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.rewrite.rewriter import Rewriter
from pyopt.scheduling.definitions import action
from pyopt.scheduling.interpreter import Interpreter
from pyopt.transforms.fusion.in_place import compute_inputs_in_outputs

_LAYOUTS = {"IdentityLayoutMap": "identity-layout-map", "FullyDynamicLayoutMap": "fully-dynamic-layout-map"}


@action
def one_shot_bufferize(op: transform.OneShotBufferize, target: Module | FunctionLike, interpreter: Interpreter) -> Op:
    if op.bufferize_function_boundaries and not isinstance(target, Module):
        raise target.error("can have its signature bufferized only along with its module")
    copies = set(target.walk(memref.Copy))
    interpreter.run_pass(
        "one-shot-bufferize",
        target,
        function_boundary_type_conversion=_LAYOUTS.get(op.layout or "", "infer-layout-map"),
        allow_return_allocs_from_loops=op.allow_return_allocs_from_loops,
        allow_unknown_ops=op.allow_unknown_ops,
        bufferize_function_boundaries=op.bufferize_function_boundaries,
        test_analysis_only=op.test_analysis_only,
    )
    for copy in target.walk(memref.Copy) if op.memcpy_op == "linalg.copy" else ():
        if copy not in copies and all(isinstance(type, MemRefType) for type in copy.operand_types):
            Rewriter(copy).replace(copy, linalg.Copy.build(copy.operands[:1], copy.operands[1:]))
    return target


@action
def eliminate_empty_tensors(op: transform.EliminateEmptyTensors, target: Op, interpreter: Interpreter) -> None:
    interpreter.run_pass("eliminate-empty-tensors", target)


@action
def eliminate_empty_inputs(op: transform.EliminateEmptyInputs, target: Op) -> None:
    for user in target.walk(linalg.Generic):
        compute_inputs_in_outputs(user)


@action
def empty_tensor_to_alloc_tensor(op: transform.EmptyTensorToAllocTensor, target: tensor.Empty) -> Op:
    allocation = bufferization.AllocTensor(target.dynamic_sizes, result=target.result.type)
    Rewriter(target).replace(target, allocation)
    return allocation


@action
def buffer_loop_hoisting(
    op: transform.BufferLoopHoisting, target: Module | FunctionLike, interpreter: Interpreter
) -> None:
    interpreter.run_pass("buffer-loop-hoisting", target)
