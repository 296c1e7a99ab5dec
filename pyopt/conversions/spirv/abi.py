"""How a host finds a lowered kernel and passes its arguments.

The `gpu.module @name` stays, so that launches still verify. `spirv.module @__spv__name` stands beside it for Vulkan,
and inside it for OpenCL. On Vulkan, an argument is the storage buffer whose binding, in set 0, is its position. On
request, the scalars are instead the members of one block of push constants, in their order.
"""

from pyopt.dialects import gpu, spirv
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols, symbol_name

ENTRY_POINT_ABI = "spirv.entry_point_abi"
ARGUMENT_ABI = "spirv.interface_var_abi"
# The attributes that decorate a global variable, and those by which a kernel's argument asks for them.
BUFFER_DECORATIONS = {"aliased": "pyopt.aliased", "coherent": "pyopt.coherent"}
LOWERED_PREFIX = "__spv__"


def lowered_name(gpu_module: Op) -> str:
    return f"{LOWERED_PREFIX}{symbol_name(gpu_module)}"


def lowered_kernel(kernel: Op, symbols: Symbols | None = None) -> spirv.Func | None:
    """What a `gpu.func` has become, if it was converted."""
    gpu_module, symbols = kernel.parent_op, symbols or Symbols()
    if not isinstance(gpu_module, gpu.Module):
        return None
    name = lowered_name(gpu_module)
    module = symbols.lookup(gpu_module, name) or symbols.lookup_in(gpu_module, name)
    found = symbols.lookup_in(module, symbol_name(kernel) or "") if isinstance(module, spirv.Module) else None
    return found if isinstance(found, spirv.Func) else None


def variables_of(function: spirv.Func, symbols: Symbols | None = None) -> list[spirv.GlobalVariable]:
    """The global variables that a function uses, itself or through those that it calls."""
    symbols, functions, variables = symbols or Symbols(), [function], {}
    for caller in functions:
        for op in caller.walk():
            if isinstance(op, spirv.AddressOf):
                variable = symbols.lookup(op, op.variable)
                assert isinstance(variable, spirv.GlobalVariable)
                variables[op.variable] = variable
            elif isinstance(op, spirv.FunctionCall):
                callee = symbols.lookup(op, op.callee)
                assert isinstance(callee, spirv.Func)
                if callee not in functions:
                    functions.append(callee)
    return list(variables.values())


def stated_abi(function: Op) -> spirv.EntryPointAbi:
    stated = function.attributes.get(ENTRY_POINT_ABI)
    return stated if isinstance(stated, spirv.EntryPointAbi) else spirv.EntryPointAbi()


def workgroup_size_of(function: spirv.Func) -> tuple[int, ...] | None:
    """From the function's ABI, or from the execution mode that it has become."""
    if size := stated_abi(function).workgroup_size:
        return size
    for op in function.block:
        if isinstance(op, spirv.ExecutionMode) and (op.function, op.execution_mode) == (function.sym_name, "LocalSize"):
            return tuple(op.values)
    return None
