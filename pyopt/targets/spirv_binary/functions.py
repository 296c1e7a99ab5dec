"""The body of a function: its regions flattened to labelled blocks, and block arguments turned into phis."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from pyopt.dialects import spirv
from pyopt.dialects.spirv.words import Words
from pyopt.ir.dominance import reverse_postorder
from pyopt.ir.fields import AttributeField, Field
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.ir.types import none
from pyopt.targets.blame import Unwritable, blaming
from pyopt.targets.spirv_binary.declarations import Declarations, Instruction, instruction
from pyopt.targets.spirv_binary.opcodes import CORE, GLSL, OPENCL

_DECORATING_ATTRIBUTES = {
    "no_contraction": "NoContraction",
    "no_signed_wrap": "NoSignedWrap",
    "no_unsigned_wrap": "NoUnsignedWrap",
    "relaxed_precision": "RelaxedPrecision",
}
_PASSED_BY_ID = {words.name for words in (spirv.Scope, spirv.MemorySemantics, spirv.MatrixLayout)}


class FunctionWriter:
    """`symbols` has the id of each symbol of the module, and `extended` is that of the extended instruction set."""

    def __init__(self, declarations: Declarations, symbols: Mapping[str, int], extended: int) -> None:
        self.declarations, self.symbols, self.extended = declarations, symbols, extended
        self.code: list[Instruction] = []
        self.label = 0  # of the block being written; an IR block with regions in it spans several
        self._ids: dict[Value | Block, int] = defaultdict(declarations.ids.__next__)
        self._phis: dict[Value, Instruction] = {}

    def write(self, function: spirv.Func) -> list[Instruction]:
        type, control = self.declarations.type, spirv.FunctionControl.number(function.function_control)
        result = next(iter(function.signature.results), none)
        self._emit("Function", type(result), self.symbols[function.sym_name], control, type(function.signature))
        for argument in function.body.arguments:
            self._emit("FunctionParameter", type(argument.type), self.id(argument))
        entry, *others = reverse_postorder(function.body)
        self._start(self._ids[entry])
        for variable in function.walk(spirv.Variable):  # these must open the first block
            storage_class, initializer = spirv.StorageClass.number("Function"), map(self.id, variable.operands)
            self._emit("Variable", *self._result(variable), storage_class, *initializer)
        self._write_ops(entry.ops)
        self._write_blocks(others)
        self._emit("FunctionEnd")
        return self.code

    def id(self, value: Value) -> int:
        match value.owner:
            case spirv.Constant() as constant:
                with blaming(constant):
                    return self.declarations.constant(constant.value, value.type)
            case spirv.AddressOf(variable=name) | spirv.ReferenceOf(spec_const=name):
                return self.symbols[name]
            case spirv.Loop(body=body) | spirv.Selection(body=body) if body.blocks:
                return self.id(body.blocks[-1].terminator.operands[value.index])
        return self._ids[value]

    def _emit(self, name: str, *operands: int) -> None:
        self.code.append(instruction(name, *operands))

    def _result(self, op: Op) -> list[int]:
        """The type and id with which an instruction begins, if it has a result."""
        return [word for result in op.results for word in (self.declarations.type(result.type), self.id(result))]

    # Blocks.

    def _start(self, label: int) -> None:
        self.label = label
        self._emit("Label", label)

    def _enter(self, block: Block) -> None:
        self._start(self._ids[block])
        if block.users:
            self.code += map(self._phi, block.arguments)
        else:  # nothing comes here, and a phi needs at least one source
            for argument in block.arguments:
                self._emit("Undef", self.declarations.type(argument.type), self.id(argument))

    def _phi(self, argument: Value) -> Instruction:
        """Each branch to the block adds its value and label, before or after the phi is placed."""
        if argument not in self._phis:
            self._phis[argument] = instruction("Phi", self.declarations.type(argument.type), self.id(argument))
        return self._phis[argument]

    def _write_blocks(self, blocks: Sequence[Block]) -> None:
        for block in blocks:
            self._enter(block)
            self._write_ops(block.ops)

    def _write_selection(self, op: spirv.Selection) -> None:
        header, merge = op.body.entry, op.body.blocks[-1]
        self._write_ops(header.ops[:-1])
        if isinstance(header.terminator, spirv.BranchConditional):
            self._emit("SelectionMerge", self._ids[merge], spirv.SelectionControl.number(op.selection_control))
        self._write_ops([header.terminator])
        self._write_blocks([block for block in reverse_postorder(op.body) if block not in (header, merge)])
        self._enter(merge)

    def _write_loop(self, op: spirv.Loop) -> None:
        """The header's ops get a block of their own, since the one that declares the loop can hold no regions."""
        entry, header, *_, continuing, merge = op.body.blocks
        self._write_ops(entry.ops)
        self._enter(header)
        self._emit("LoopMerge", self._ids[merge], self._ids[continuing], spirv.LoopControl.number(op.loop_control))
        self._emit("Branch", test := next(self.declarations.ids))
        self._start(test)
        self._write_ops(header.ops)
        body = [block for block in reverse_postorder(op.body) if block not in (entry, header, continuing, merge)]
        self._write_blocks([*body, continuing])
        self._enter(merge)

    def _write_branch(self, op: spirv.Branch | spirv.BranchConditional) -> None:
        if len(op.successors) == 2 and op.successors[0] is op.successors[1] and op.successors[0].arguments:
            raise Unwritable("passes arguments to one block twice, which a phi can't express")
        for position, target in enumerate(op.successors):
            for argument, value in zip(target.arguments, op.forwarded(position) or (), strict=True):
                self._phi(argument).extend((self.id(value), self.label))
        labels = [self._ids[target] for target in op.successors]
        if isinstance(op, spirv.Branch):
            self._emit("Branch", *labels)
        else:
            self._emit("BranchConditional", self.id(op.condition), *labels, *(op.branch_weights or ()))

    # Ops.

    def _write_ops(self, ops: Sequence[Op]) -> None:
        for op in ops:
            with blaming(op):
                self._write_op(op)

    def _write_op(self, op: Op) -> None:
        match op:
            case spirv.Constant() | spirv.AddressOf() | spirv.ReferenceOf() | spirv.Variable():
                pass  # declared elsewhere
            case spirv.Loop() | spirv.Selection() if not op.body.blocks:
                pass
            case spirv.Loop():
                self._write_loop(op)
            case spirv.Selection():
                self._write_selection(op)
            case spirv.Branch() | spirv.BranchConditional():
                self._write_branch(op)
            case spirv.FunctionCall():
                result = self._result(op) or [self.declarations.type(none), next(self.declarations.ids)]
                self._emit("FunctionCall", *result, self.symbols[op.callee], *map(self.id, op.operands))
            case _:
                self._write_instruction(op)

    def _write_instruction(self, op: Op) -> None:
        name = op.name.removeprefix("spirv.")
        operands = [word for field in _in_binary_order(op) for word in self._words(op, field)]
        if isinstance(op, spirv.GLOp):
            self._emit("ExtInst", *self._result(op), self.extended, GLSL[name.removeprefix("GL.")], *operands)
        elif isinstance(op, spirv.CLOp):
            self._emit("ExtInst", *self._result(op), self.extended, OPENCL[name.removeprefix("CL.")], *operands)
        elif name in CORE:
            self._emit(name, *self._result(op), *operands)
        else:
            raise Unwritable("can't be serialized: only ops for compute shaders and kernels can")
        if isinstance(op, spirv.FConvert) and op.rounding:
            self.declarations.decorate(self.id(op.result), "FPRoundingMode", spirv.RoundingMode.number(op.rounding))
        for key, decoration in _DECORATING_ATTRIBUTES.items():
            if key in op.attributes and op.results:
                self.declarations.decorate(self.id(op.result), decoration)

    def _words(self, op: Op, field: Field) -> list[int]:
        held = getattr(op, field.name)
        if held is None:
            return []
        if isinstance(field, AttributeField) and isinstance(field.kind, Words):
            number = field.kind.number(held)
            return [self.declarations.integer(number) if _is_passed_by_id(field) else number]
        items = held if isinstance(held, Sequence) else [held]
        return [self.id(item) if isinstance(item, Value) else item for item in items]


def _is_passed_by_id(field: Field) -> bool:
    return isinstance(field, AttributeField) and isinstance(field.kind, Words) and field.kind.name in _PASSED_BY_ID


def _in_binary_order(op: Op) -> list[Field]:
    """Operands come before literals, except in ops with a scope, which declare their fields in the binary's order."""
    declaration = op.declaration
    if isinstance(op, spirv.CooperativeMatrixLoad | spirv.CooperativeMatrixStore):
        names = "pointer", "value", "matrix_layout", "stride", "memory_access", "alignment"
        return [declaration.fields[name] for name in names if name in declaration.fields]
    if isinstance(op, spirv.FConvert):  # its attribute is a decoration
        return list(declaration.operands)
    if any(map(_is_passed_by_id, declaration.attributes)):
        return [field for field in declaration.fields.values() if field not in declaration.results]
    return [*declaration.operands, *declaration.attributes]
