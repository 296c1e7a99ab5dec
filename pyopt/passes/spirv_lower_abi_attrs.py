"""Turns the functions that have a `spirv.entry_point_abi` into entry points, whose arguments are global variables.

    spirv.func @scale(%buffer: !buffer {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>},
                      %factor: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), PushConstant>})
        "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [64, 1, 1]>}

becomes

    spirv.GlobalVariable @scale_arg_0 bind(0, 0) : !buffer
    spirv.GlobalVariable @scale_push_constants : !spirv.ptr<!spirv.struct<(f32 [0])>, PushConstant>
    spirv.func @scale() "None"
    spirv.EntryPoint "GLCompute" @scale
    spirv.ExecutionMode @scale "LocalSize", 64, 1, 1

The scalars of the class `PushConstant` share one block, in their order, each aligned to its size. Any other scalar
gets a buffer of its own. Only shaders are supported, and no OpenCL kernels.
"""

from collections.abc import Sequence

from pyopt.conversions.spirv.abi import (
    ARGUMENT_ABI,
    BUFFER_DECORATIONS,
    ENTRY_POINT_ABI,
    variables_of,
    workgroup_size_of,
)
from pyopt.dialects import spirv
from pyopt.ir.attributes import UNIT
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.symbols import FreshNames, Symbols
from pyopt.ir.types import FunctionType, Type, i1, i32
from pyopt.rewrite.passes import define_pass


@define_pass(title="SPIRVLowerABIAttributesPass")
def spirv_lower_abi_attrs(module: spirv.Module) -> None:
    symbols, names = Symbols(), FreshNames(module.body.entry)
    for function in module.walk(spirv.Func):
        if ENTRY_POINT_ABI not in function.attributes:
            continue
        if module.memory_model == "OpenCL" or not function.body.blocks or function.signature.results:
            raise function.error("can't be an entry point: only shaders with a body and no result are supported")
        _bind_arguments(module, function, symbols, names)
        _declare_entry_point(function, symbols)


def _bind_arguments(module: spirv.Module, function: spirv.Func, symbols: Symbols, names: FreshNames) -> None:
    entry, pushed = function.body.entry, []
    prologue = Builder(entry, entry.first, function.location)

    def declare(
        suffix: str, type: Type, abi: spirv.InterfaceVarAbi | None = None, decorations: Sequence[str] = ()
    ) -> Value:
        name = names.like(f"{function.sym_name}_{suffix}")
        variable = Builder.before(function).add(spirv.GlobalVariable(sym_name=name, pointer_type=type))
        symbols.table(module)[name] = variable
        if abi:
            variable.descriptor_set, variable.binding = abi.descriptor_set, abi.binding
        for decoration in decorations:
            variable.set_attribute(decoration, UNIT)
        return prologue.value(spirv.AddressOf(variable=name, result=type))

    for argument in entry.arguments:
        suffix, abi = f"arg_{argument.index}", _abi_of(function, argument)
        if isinstance(argument.type, spirv.PointerType):
            argument.replace_uses(declare(suffix, argument.type, abi, _decorations_of(function, argument)))
        elif abi.storage_class == "PushConstant":
            pushed.append(argument)
        else:
            block = _block_of([argument], abi.storage_class or "StorageBuffer")
            _load_members(prologue, declare(suffix, block, abi), [argument])
    if pushed:
        _load_members(prologue, declare("push_constants", _block_of(pushed, "PushConstant")), pushed)
    entry.erase_arguments(range(len(entry.arguments)))
    function.function_type, function.arg_attrs = FunctionType((), ()), None


def _abi_of(function: spirv.Func, argument: Value) -> spirv.InterfaceVarAbi:
    abi = function.arg_attrs[argument.index].get(ARGUMENT_ABI) if function.arg_attrs else None
    if not isinstance(abi, spirv.InterfaceVarAbi):
        raise function.error(f"has no {ARGUMENT_ABI} on argument #{argument.index}")
    is_number = (spirv.is_scalar(argument.type) or spirv.is_vector(argument.type)) and argument.type.scalar is not i1
    if not (is_number or isinstance(argument.type, spirv.PointerType)):
        raise function.error(f"can't take '{argument.type}' from the host")
    return abi


def _decorations_of(function: spirv.Func, argument: Value) -> list[str]:
    stated = (function.arg_attrs or ())[argument.index]
    return [decoration for decoration, key in BUFFER_DECORATIONS.items() if key in stated]


def _block_of(scalars: Sequence[Value], storage_class: str) -> spirv.PointerType:
    offsets, end = [], 0
    for scalar in scalars:
        size = spirv.total_bits(scalar.type) // 8
        alignment = 1 << (size - 1).bit_length()  # three lanes are aligned as four are
        offsets.append(end + -end % alignment)
        end = offsets[-1] + size
    return spirv.PointerType(spirv.StructType(tuple(it.type for it in scalars), tuple(offsets)), storage_class)


def _load_members(builder: Builder, block: Value, scalars: Sequence[Value]) -> None:
    for position, scalar in enumerate(scalars):
        member = builder.value(spirv.AccessChain.into(block, [builder.value(spirv.Constant.of(position, i32))]))
        scalar.replace_uses(builder.value(spirv.Load(member)))


def _declare_entry_point(function: spirv.Func, symbols: Symbols) -> None:
    name, size = function.sym_name, workgroup_size_of(function)
    builder = Builder(function.block, location=function.location)
    variables = variables_of(function, symbols)
    interface = [it.sym_name for it in variables if it.pointer_type.storage_class in ("Input", "Output")]
    builder.add(spirv.EntryPoint(execution_model="GLCompute", function=name, interface=interface))
    if size:
        builder.add(spirv.ExecutionMode(function=name, execution_mode="LocalSize", values=size))
    function.set_attribute(ENTRY_POINT_ABI, None)
