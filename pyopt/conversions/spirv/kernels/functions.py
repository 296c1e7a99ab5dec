"""Kernels, and the functions that they call."""

from pyopt.conversions.spirv.abi import ARGUMENT_ABI, ENTRY_POINT_ABI, stated_abi
from pyopt.conversions.spirv.kernels.casts import resized
from pyopt.conversions.spirv.kernels.control_flow import passed_types
from pyopt.conversions.spirv.kernels.memory import declare_buffer
from pyopt.conversions.spirv.kernels.terms import Term
from pyopt.conversions.spirv.types import SpirvRewriter, storage_class_of
from pyopt.dialects import func, gpu, spirv
from pyopt.ir.attributes import DictAttr
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.shaped import MemRefType, VectorType
from pyopt.ir.types import FunctionType, Type, i1, i32
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def function(op: gpu.Func | func.Func, rewriter: SpirvRewriter) -> Outcome:
    if len(op.body.blocks) != 1 or len(op.signature.results) > 1:
        raise Refused("a function must have one block, and at most one result")
    parameters = op.body.arguments[: len(op.signature.inputs)]
    is_kernel = isinstance(op, gpu.Func) and op.is_kernel
    if is_kernel:
        inputs = [_kernel_input(rewriter, parameter.type) for parameter in parameters]
    else:
        inputs = passed_types(rewriter, op.signature.inputs)
    entry, signature = Block(inputs), FunctionType(tuple(inputs), tuple(passed_types(rewriter, op.signature.results)))
    lowered = rewriter.add(spirv.Func(sym_name=op.sym_name, function_type=signature, body=Region(entry)))
    if isinstance(op, gpu.Func) and is_kernel:
        _record_abi(op, lowered)
    rewriter.move_to(entry)
    arguments = [_received(rewriter, new, old.type) for new, old in zip(entry.arguments, parameters, strict=True)]
    buffers = [declare_buffer(rewriter, attribution) for attribution in op.body.arguments[len(parameters) :]]
    rewriter.inline(op.body.entry, [*arguments, *buffers])
    return ()


def _kernel_input(rewriter: SpirvRewriter, type: Type) -> Type:
    """A boolean has no layout in memory, so the host passes 0 or 1."""
    if isinstance(type, VectorType) or (isinstance(type, MemRefType) and storage_class_of(type) != "StorageBuffer"):
        raise Refused(f"a kernel takes scalars and buffers in global memory, but not '{type}'")
    return i32 if type is i1 else rewriter.types.convert(type)


def _received(rewriter: SpirvRewriter, argument: Value, declared: Type) -> Value:
    return resized(Term(rewriter, argument), i1, signed=False).value if declared is i1 else argument


def _record_abi(kernel: gpu.Func, lowered: spirv.Func) -> None:
    abi = stated_abi(kernel)
    size = abi.workgroup_size or kernel.known_block_size
    if not size or len(size) != 3 or min(size) < 1:
        raise Refused(f"it needs a workgroup size of three positive numbers, in known_block_size or {ENTRY_POINT_ABI}")
    if kernel.known_block_size not in (None, size):
        raise Refused(f"known_block_size and {ENTRY_POINT_ABI} give different workgroup sizes")
    lowered.set_attribute(ENTRY_POINT_ABI, abi.replace(workgroup_size=tuple(size)))
    places = [
        spirv.InterfaceVarAbi(0, position, None if isinstance(type, spirv.PointerType) else "PushConstant")
        for position, type in enumerate(lowered.signature.inputs)
    ]
    lowered.arg_attrs = tuple(DictAttr.of({ARGUMENT_ABI: place}) for place in places) or None


@lowering
def leave(op: gpu.Return | func.Return, rewriter: SpirvRewriter) -> Outcome:
    return spirv.ReturnValue(*rewriter.converted_all(op.operands)) if op.operands else spirv.Return()


@lowering
def call(op: func.Call, rewriter: SpirvRewriter) -> Outcome:
    passed_types(rewriter, op.operand_types)  # refuses buffers
    results = passed_types(rewriter, op.result_types)
    if len(results) > 1:
        raise Refused("a function may have at most one result")
    return spirv.FunctionCall(rewriter.converted_all(op.operands), callee=op.callee, output=next(iter(results), None))
