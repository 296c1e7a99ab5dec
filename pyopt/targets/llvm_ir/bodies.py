"""The blocks of a function. Where MLIR has block arguments, LLVM IR has phi nodes."""

from pyopt.dialects import llvm
from pyopt.ir.graph import Block, Region
from pyopt.ir.operation import Op
from pyopt.targets.blame import blaming
from pyopt.targets.llvm_ir.instructions import NOT_LOWERED, instruction
from pyopt.targets.llvm_ir.spelling import Untranslatable, spell_type
from pyopt.targets.llvm_ir.writer import Literal, Writer

_LOWERED = ("llvm", "nvvm", "builtin")


class Body:
    """A phi node tells edges apart only by the block that they leave. So if a branch has several edges to one
    target, all but the first take a *detour* through a block of their own.
    """

    def __init__(self, region: Region, writer: Writer) -> None:
        self.writer = writer
        self.labels = {block: f"bb{number}" for number, block in enumerate(region.blocks)}
        self.edges: dict[Block, list[tuple[Op, int]]] = {block: [] for block in region.blocks}
        for block in region.blocks:
            for position, successor in enumerate(block.successors):
                self.edges[successor].append((block.terminator, position))

    def write(self) -> None:
        self._check_lowered()
        for block, label in self.labels.items():
            self.writer.lines.append(f"{label}:")
            if not block.is_entry:
                self._write_phi_nodes(block)
            for op in block:
                with blaming(op):
                    self._write_op(op)

    def _check_lowered(self) -> None:
        """An op that a lowering left is at fault, and not the casts in front of it."""
        for op in [op for block in self.labels for op in block if op.dialect not in _LOWERED]:
            with blaming(op):
                raise Untranslatable(NOT_LOWERED)

    def _write_phi_nodes(self, block: Block) -> None:
        for argument in block.arguments:
            type, sources = spell_type(argument.type), []
            for branch, position in self.edges[block]:
                passed = branch.forwarded(position)
                value = self.writer.name(passed[argument.index]) if passed else "poison"
                sources.append(f"[ {value}, %{self._detour(branch, position) or self.labels[branch.block]} ]")
            definition = f"phi {type} {', '.join(sources)}" if sources else f"freeze {type} poison"
            self.writer.lines.append(f"  {self.writer.name(argument)} = {definition}")

    def _write_op(self, op: Op) -> None:
        if isinstance(op, llvm.Br | llvm.CondBr | llvm.Switch):
            self._write_branch(op)
        elif not isinstance(op, Literal):
            self.writer.emit(op, instruction(op, self.writer))

    def _write_branch(self, op: llvm.Br | llvm.CondBr | llvm.Switch) -> None:
        direct = [self.labels[successor] for successor in op.successors]
        detours = [self._detour(op, position) for position in range(len(direct))]
        targets = [f"label %{detour or label}" for detour, label in zip(detours, direct, strict=True)]
        if isinstance(op, llvm.Switch):
            type = spell_type(op.flag.type)
            cases = [f" {type} {value}, {target}" for (value, _), target in zip(op.cases, targets[1:], strict=True)]
            self.writer.emit(op, f"switch {self.writer.typed(op.flag)}, {targets[0]} [{''.join(cases)} ]")
        else:
            condition = [self.writer.typed(op.condition)] if isinstance(op, llvm.CondBr) else []
            self.writer.emit(op, f"br {', '.join([*condition, *targets])}")
        for detour, label in zip(detours, direct, strict=True):
            if detour:
                self.writer.lines += [f"{detour}:", f"  br label %{label}"]

    def _detour(self, branch: Op, position: int) -> str | None:
        is_repeated = branch.successors[position] in branch.successors[:position]
        return f"{self.labels[branch.block]}.{position}" if is_repeated else None
