"""The sections of a binary, in the order that the specification demands."""

import struct

from pyopt.conversions.spirv.abi import ENTRY_POINT_ABI, variables_of
from pyopt.dialects import spirv
from pyopt.dialects.spirv.features import capabilities
from pyopt.ir.attributes import FloatAttr, IntegerAttr
from pyopt.ir.elements import raw_value
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols
from pyopt.ir.types import i1
from pyopt.targets.blame import Unwritable, blaming
from pyopt.targets.spirv_binary.declarations import Declarations, Instruction, instruction, number_words, string
from pyopt.targets.spirv_binary.functions import FunctionWriter

_MAGIC = 0x07230203
_UNREGISTERED_GENERATOR = 0
_DECORATING_ATTRIBUTES = {
    "aliased": "Aliased",
    "coherent": "Coherent",
    "Constant": "Constant",
    "non_readable": "NonReadable",
    "non_writable": "NonWritable",
    "restrict": "Restrict",
    "volatile": "Volatile",
}


def serialize(module: spirv.Module) -> bytes:
    """Raises an error at the first op that has no binary form."""
    if not module.vce_triple:
        raise module.error("states no version and capabilities; --spirv-update-vce adds them")
    writer = _ModuleWriter(module, module.vce_triple)
    for op in module.body.entry:
        with blaming(op):
            writer.write(op)
    return writer.finish()


class _ModuleWriter:
    def __init__(self, module: spirv.Module, vce: spirv.Vce) -> None:
        self.module, self.vce, self.declarations = module, vce, Declarations()
        self.extended, self.table = next(self.declarations.ids), Symbols().table(module)
        self.symbols = {name: next(self.declarations.ids) for name in self.table}
        self.entered = {op.function for op in module.body.entry if isinstance(op, spirv.EntryPoint)}
        self.entry_points: list[Instruction] = []
        self.modes: list[Instruction] = []
        self.names: list[Instruction] = []
        self.functions: list[Instruction] = []

    def write(self, op: Op) -> None:
        if isinstance(op, spirv.Func | spirv.GlobalVariable) and op.linkage_attributes:
            raise Unwritable("has linkage attributes, which Vulkan doesn't allow")
        if isinstance(op, spirv.Func | spirv.GlobalVariable | spirv.SpecConstant):
            self.names.append(instruction("Name", self.symbols[op.sym_name], *string(op.sym_name)))
        match op:
            case spirv.Func() if ENTRY_POINT_ABI in op.attributes and op.sym_name not in self.entered:
                raise Unwritable("is no entry point yet; --spirv-lower-abi-attrs makes it one")
            case spirv.Func():
                self.functions += FunctionWriter(self.declarations, self.symbols, self.extended).write(op)
            case spirv.GlobalVariable():
                self._write_variable(op)
            case spirv.SpecConstant():
                self._write_specialization_constant(op)
            case spirv.SpecConstantComposite():
                head = self.declarations.type(op.composite_type), self.symbols[op.sym_name]
                parts = [self.symbols[name] for name in op.constituents]
                self.declarations.instructions.append(instruction("SpecConstantComposite", *head, *parts))
            case spirv.EntryPoint():
                self._write_entry_point(op)
            case spirv.ExecutionMode() if op.function in self.symbols:
                mode = spirv.ExecutionModeKind.number(op.execution_mode)
                self.modes.append(instruction("ExecutionMode", self.symbols[op.function], mode, *op.values))
            case spirv.ExecutionMode():
                raise Unwritable(f"names the function '{op.function}', which doesn't exist")
            case _:
                raise Unwritable("can't be serialized outside a function")

    def _write_variable(self, op: spirv.GlobalVariable) -> None:
        id = self.symbols[op.sym_name]
        self.declarations.variable(id, op.pointer_type, [self.symbols[op.initializer]] if op.initializer else [])
        if op.built_in is not None and op.built_in not in spirv.BuiltIn.numbers:
            raise Unwritable(f"is the unknown built-in '{op.built_in}'")
        decorations = {
            "DescriptorSet": op.descriptor_set,
            "Binding": op.binding,
            "Location": op.interface_location,
            "BuiltIn": spirv.BuiltIn.numbers.get(op.built_in or ""),
        }
        for decoration, number in decorations.items():
            if number is not None:
                self.declarations.decorate(id, decoration, number)
        for key, decoration in _DECORATING_ATTRIBUTES.items():
            if key in op.attributes:
                self.declarations.decorate(id, decoration)

    def _write_specialization_constant(self, op: spirv.SpecConstant) -> None:
        id, value = self.symbols[op.sym_name], op.default_value
        assert isinstance(value, IntegerAttr | FloatAttr)
        if value.type is i1:
            name, words = "SpecConstantTrue" if raw_value(value) else "SpecConstantFalse", []
        else:
            name, words = "SpecConstant", number_words(value)
        self.declarations.instructions.append(instruction(name, self.declarations.type(value.type), id, *words))
        if op.spec_id is not None:
            self.declarations.decorate(id, "SpecId", op.spec_id)

    def _write_entry_point(self, op: spirv.EntryPoint) -> None:
        """From version 1.4 on, the interface has every variable that is used, and not just inputs and outputs."""
        function, interface = self.table[op.function], list(op.interface)
        assert isinstance(function, spirv.Func)
        if self.vce.version >= "v1.4":
            interface += [used.sym_name for used in variables_of(function) if used.sym_name not in interface]
        else:
            interface = [name for name in interface if self._storage_class_of(name) in ("Input", "Output")]
        model, ids = spirv.ExecutionModel.number(op.execution_model), [self.symbols[name] for name in interface]
        entry_point = instruction("EntryPoint", model, self.symbols[op.function], *string(op.function), *ids)
        self.entry_points.append(entry_point)

    def _storage_class_of(self, name: str) -> str:
        variable = self.table[name]
        assert isinstance(variable, spirv.GlobalVariable)
        return variable.pointer_type.storage_class

    def finish(self) -> bytes:
        module, declarations = self.module, self.declarations
        models = spirv.AddressingModel.number(module.addressing_model), spirv.MemoryModel.number(module.memory_model)
        is_opencl = "Kernel" in self.vce.features
        instructions = [
            *[instruction("Capability", capabilities()[name].number) for name in self.vce.capabilities],
            *[instruction("Extension", *string(name)) for name in self.vce.extensions],
            instruction("ExtInstImport", self.extended, *string("OpenCL.std" if is_opencl else "GLSL.std.450")),
            instruction("MemoryModel", *models),
            *self.entry_points,
            *self.modes,
            *self.names,
            *map(list, declarations.annotations),
            *declarations.instructions,
            *self.functions,
        ]
        major, minor = map(int, self.vce.version.removeprefix("v").split("."))
        version, id_bound, reserved = major << 16 | minor << 8, next(declarations.ids), 0
        words = [_MAGIC, version, _UNREGISTERED_GENERATOR, id_bound, reserved]
        for opcode, *operands in instructions:
            words += [(len(operands) + 1) << 16 | opcode, *operands]
        return struct.pack(f"<{len(words)}I", *words)
