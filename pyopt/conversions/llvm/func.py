"""Lowers functions, calls and returns.

A memref argument is passed as the members of its descriptor, or as a bare pointer, and several results as one struct.
"""

from collections.abc import Sequence
from typing import Any

from pyopt.conversions.llvm.building import members_of, struct_of
from pyopt.conversions.llvm.c_interface import C_INTERFACE, add_wrapper
from pyopt.conversions.llvm.descriptors import ALIGNED, ALLOCATED, Descriptor, to_arguments
from pyopt.conversions.llvm.symbols import top_level
from pyopt.conversions.llvm.types import AnyMemRef, LlvmRewriter, LlvmTypes
from pyopt.conversions.llvm.unranked import Unranked
from pyopt.dialects import func, llvm
from pyopt.ir.attributes import TRUE, DictAttr
from pyopt.ir.graph import Block, Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, UnrankedMemRefType
from pyopt.ir.symbols import symbol_name
from pyopt.ir.types import Type
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Pattern
from pyopt.syntax.attributes.enums import EnumAttr

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

BARE_POINTERS = "llvm.bareptr"  # on a function, it asks for that calling convention


@lowering
def function(op: func.Func, rewriter: LlvmRewriter) -> Op:
    return lower_function(op, rewriter, op.extra_attributes, has_wrapper=C_INTERFACE in op.attributes)


def lower_function(op: func.Func, rewriter: LlvmRewriter, attributes: DictAttr, has_wrapper: bool) -> llvm.Func:
    types = _convention(rewriter, op, op.sym_name)
    fields = signature_fields(op, types) | _stated_fields(op)
    if attributes.get("func.varargs") is TRUE:
        fields["function_type"] = fields["function_type"].replace(is_variadic=True)
    attributes = attributes.without("func.varargs", "llvm.linkage", "llvm.readnone")
    lowered = rewriter.add(llvm.Func(body=rewriter.take(op.body), attributes=attributes, **fields))
    reached = {successor for block in lowered.body.blocks for successor in block.successors}
    for block in lowered.body.blocks:
        if block.is_entry:
            _expand_arguments(block, lowered.signature.inputs, types, rewriter)
        elif block not in reached:  # the branches to a block convert it
            rewriter.convert_signature(block)
    if has_wrapper and not types.bare_pointers:
        add_wrapper(op, lowered, rewriter)
    return lowered


def _stated_fields(op: func.Func) -> dict[str, Any]:
    fields: dict[str, Any] = {"sym_visibility": op.sym_visibility, "no_inline": op.no_inline}
    if linkage := op.attributes.get("llvm.linkage"):
        if not (isinstance(linkage, EnumAttr) and llvm.Linkage.accepts(linkage)):
            raise Refused("its 'llvm.linkage' must be a #llvm.linkage")
        fields["linkage"] = linkage.word
    if "llvm.readnone" in op.attributes:
        fields["memory_effects"] = llvm.MemoryEffects(*["none"] * 6)
    return fields


def _expand_arguments(entry: Block, inputs: Sequence[Type], types: LlvmTypes, rewriter: LlvmRewriter) -> None:
    parameters = rewriter.retype_arguments(entry, inputs)
    arguments = iter(entry.arguments)
    with rewriter.at(entry, entry.first):
        for parameter in parameters:
            parts = [next(arguments) for _ in types.expand(parameter.type)]
            rewriter.replace_uses(parameter, types.pack(rewriter, parts, parameter.type))


def _convention(rewriter: LlvmRewriter, near: Op, name: str) -> LlvmTypes:
    """The converter that says how the function `name` takes memrefs."""
    types, module = rewriter.types, top_level(near).block
    if module not in types.bare_functions:
        types.bare_functions[module] = {symbol_name(op) for op in module if BARE_POINTERS in op.attributes}
    return types.with_bare_pointers() if name in types.bare_functions[module] else types


def signature_fields(op: FunctionLike, types: LlvmTypes) -> dict[str, Any]:
    """The name, type and argument attributes of the `llvm.func` that `op` becomes."""
    inputs, results = op.signature.inputs, op.signature.results
    groups = [types.expand(type) for type in inputs]
    fields: dict[str, Any] = {
        "sym_name": op.sym_name,
        "function_type": llvm.FuncType(_result_type(types, results), tuple(part for group in groups for part in group)),
        "res_attrs": op.res_attrs if len(results) == 1 else None,
    }
    if op.arg_attrs:
        pairs = zip(groups, op.arg_attrs, strict=True)
        fields["arg_attrs"] = tuple(it for group, given in pairs for it in types.spread(given, len(group)))
    return fields


def _result_type(types: LlvmTypes, results: Sequence[Type]) -> Type:
    converted = tuple(types.expand(type)[0] if types.bare_pointers else types.convert(type) for type in results)
    if len(converted) > 1:
        return llvm.StructType(converted)
    return converted[0] if converted else llvm.VoidType()


@lowering
def address(op: func.Constant, rewriter: LlvmRewriter) -> Op:
    if _convention(rewriter, op, op.value.root).bare_pointers != rewriter.types.bare_pointers:
        raise Refused(f"an indirect call can't know that the function has '{BARE_POINTERS}'")
    return llvm.AddressOf(global_name=op.value.root, result=llvm.PointerType(), attributes=op.extra_attributes)


@lowering
def call(op: func.Call | func.CallIndirect, rewriter: LlvmRewriter) -> Sequence[Value]:
    callee = op.callee if isinstance(op, func.Call) else None
    types = rewriter.types if callee is None else _convention(rewriter, op, callee)
    arguments = [part for operand in op.operands for part in _passed_as(rewriter, types, operand)]
    output = _result_type(types, op.result_types) if op.results else None
    no_inline = isinstance(op, func.Call) and op.no_inline
    lowered = llvm.Call(arguments, callee=callee, output=output, no_inline=no_inline, attributes=op.extra_attributes)
    rewriter.add(lowered)
    results = members_of(rewriter, lowered.result) if len(op.results) > 1 else lowered.results
    return [_received(op, rewriter, types, *pair) for pair in zip(results, op.result_types, strict=True)]


def _passed_as(rewriter: LlvmRewriter, types: LlvmTypes, argument: Value) -> Sequence[Value]:
    types.expand(argument.type)  # refuses what the convention can't pass
    if not isinstance(argument.type, AnyMemRef):
        return [rewriter.converted(argument)]
    if types.bare_pointers:
        return [Descriptor(rewriter, argument).member(ALIGNED)]
    return to_arguments(rewriter, rewriter.converted(argument))


def _received(op: Op, rewriter: LlvmRewriter, types: LlvmTypes, result: Value, type: Type) -> Value:
    if isinstance(type, UnrankedMemRefType):
        return Unranked(rewriter, type, result).moved_to_stack(op)
    return types.pack(rewriter, [result], type) if types.bare_pointers else result


@lowering
def return_(op: func.Return, rewriter: LlvmRewriter) -> Op:
    function = op.parent_op
    if not isinstance(function, llvm.Func):
        raise Refused("its function was not lowered")
    return lower_return(op, rewriter, _convention(rewriter, op, function.sym_name))


def lower_return(op: Op, rewriter: LlvmRewriter, types: LlvmTypes) -> Op:
    values = [_returned_as(op, rewriter, types, value) for value in op.operands]
    if len(values) < 2:
        return llvm.Return(*values)
    return llvm.Return(struct_of(rewriter, _result_type(types, op.operand_types), values))


def _returned_as(op: Op, rewriter: LlvmRewriter, types: LlvmTypes, value: Value) -> Value:
    if isinstance(value.type, UnrankedMemRefType):
        return Unranked.of(rewriter, value).copied_to_heap(op)
    if not (types.bare_pointers and isinstance(value.type, MemRefType)):
        return rewriter.converted(value)
    # The caller reads through it, so it must be the aligned pointer. mlir-opt takes the other, which is sure to be
    # the same only in a memref that came as a bare pointer.
    came_bare = isinstance(value.owner, Block) and value.owner.is_entry
    return Descriptor(rewriter, value).member(ALLOCATED if came_bare else ALIGNED)
