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
gets a buffer of its own. A buffer without offsets and strides gets them, by the rules of std430. An OpenCL kernel keeps
its arguments. A `subgroup_size` becomes an execution mode if the target has SubgroupDispatch, and else stays.
"""

from collections.abc import Sequence

from pyopt.conversions.spirv.abi import ARGUMENT_ABI, BUFFER_DECORATIONS, ENTRY_POINT_ABI, stated_abi, variables_of
from pyopt.conversions.spirv.layout import laid_out
from pyopt.conversions.spirv.vulkan import environment_of
from pyopt.dialects import spirv
from pyopt.ir.attributes import UNIT
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.symbols import FreshNames, Symbols
from pyopt.ir.types import FunctionType, Type, i1, i32
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter


@define_pass(title="SPIRVLowerABIAttributesPass")
def spirv_lower_abi_attrs(module: spirv.Module) -> None:
    symbols, names = Symbols(), FreshNames(module.body.entry)
    done, env = {op.function for op in module.walk(spirv.EntryPoint)}, environment_of(module)
    for function in module.walk(spirv.Func):
        if ENTRY_POINT_ABI not in function.attributes or function.sym_name in done:
            continue
        if not function.body.blocks or function.signature.results:
            raise function.error("can't be an entry point: it must have a body and no result")
        if module.memory_model != "OpenCL":
            _bind_arguments(module, function, symbols, names)
        _declare_entry_point(function, "Kernel" if module.memory_model == "OpenCL" else "GLCompute", env, symbols)


def _bind_arguments(module: spirv.Module, function: spirv.Func, symbols: Symbols, names: FreshNames) -> None:
    entry, pushed = function.body.entry, []
    prologue = Builder(entry, entry.first, function.location)

    def declare(
        suffix: str, type: Type, abi: spirv.InterfaceVarAbi | None = None, decorations: Sequence[str] = ()
    ) -> Value:
        name = names.like(f"{function.sym_name}_{suffix}")
        variable = Rewriter(function).add(spirv.GlobalVariable(sym_name=name, pointer_type=type))
        symbols.table(module)[name] = variable
        if abi:
            variable.descriptor_set, variable.binding = abi.descriptor_set, abi.binding
        for decoration in decorations:
            variable.set_attribute(decoration, UNIT)
        return prologue.value(spirv.AddressOf(variable=name, result=type))

    for argument in entry.arguments:
        suffix, abi = f"arg_{argument.index}", _abi_of(function, argument)
        if isinstance(argument.type, spirv.PointerType):
            type = argument.type.replace(pointee=laid_out(argument.type.pointee))
            pointer = declare(suffix, type, abi, _decorations_of(function, argument))
            if type is not argument.type:
                pointer = prologue.value(spirv.Bitcast(pointer, result=argument.type))
            Rewriter().replace_uses(argument, pointer)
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
    return spirv.PointerType(laid_out(spirv.StructType(tuple(it.type for it in scalars))), storage_class)


def _load_members(builder: Builder, block: Value, scalars: Sequence[Value]) -> None:
    for position, scalar in enumerate(scalars):
        member = builder.value(spirv.AccessChain.into(block, [builder.value(spirv.Constant.of(position, i32))]))
        Rewriter().replace_uses(scalar, builder.value(spirv.Load(member)))


def _declare_entry_point(function: spirv.Func, model: str, env: spirv.TargetEnv, symbols: Symbols) -> None:
    """From version 1.4 on, the interface has every variable that is used, and not just inputs and outputs."""
    name, abi = function.sym_name, stated_abi(function)
    builder = Builder(function.block, location=function.location)
    variables = variables_of(function, symbols)
    if not env.allows("v1.4"):
        variables = [it for it in variables if it.pointer_type.storage_class in ("Input", "Output")]
    builder.add(spirv.EntryPoint(execution_model=model, function=name, interface=[it.sym_name for it in variables]))
    if abi.workgroup_size:
        builder.add(spirv.ExecutionMode(function=name, execution_mode="LocalSize", values=abi.workgroup_size))
    if abi.subgroup_size and env.allows("SubgroupDispatch"):
        builder.add(spirv.ExecutionMode(function=name, execution_mode="SubgroupSize", values=[abi.subgroup_size]))
        abi = abi.replace(subgroup_size=None)
    rest = abi.replace(workgroup_size=None)
    Rewriter().set_attribute(function, ENTRY_POINT_ABI, None if rest is spirv.EntryPointAbi() else rest)
