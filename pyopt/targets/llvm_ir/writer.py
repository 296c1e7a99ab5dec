"""The state of a translation: what values and symbols are called, and which intrinsics are in use."""

import itertools
import re
from collections.abc import Callable, Sequence

from pyopt.dialects import llvm
from pyopt.ir.attributes import quote
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.targets.blame import blaming
from pyopt.targets.llvm_ir.constants import spell_constant
from pyopt.targets.llvm_ir.spelling import Untranslatable, spell_type

# LLVM IR has no instructions for these: they are written where they are used.
Literal = llvm.Constant | llvm.Placeholder | llvm.AddressOf

Argument = Value | tuple[str, object]  # or a type and a literal

_PLACEHOLDERS: dict[type[Op], str] = {
    llvm.Undef: "undef",
    llvm.Poison: "poison",
    llvm.Zero: "zeroinitializer",
    llvm.Null: "null",
}


class Writer:
    def __init__(self, rename: Callable[[str], str]) -> None:
        self.lines: list[str] = []
        self.intrinsics: dict[str, str] = {}  # the declaration of each, by name
        self._rename = rename
        self._names: dict[Value, str] = {}
        self._numbers = itertools.count()

    def symbol(self, name: str) -> str:
        name = self._rename(name)
        if not name or "\0" in name:
            raise Untranslatable("a name may not be empty or hold a zero byte")
        return f"@{quote(name)}"

    def name(self, value: Value) -> str:
        if value not in self._names:
            self._names[value] = self._literal(value.owner) if isinstance(value.owner, Literal) else self._fresh_name()
        return self._names[value]

    def typed(self, *values: Value) -> str:
        return ", ".join([f"{spell_type(value.type)} {self.name(value)}" for value in values])

    def emit(self, op: Op, instruction: str) -> None:
        self.lines.append(f"  {self.name(op.result)} = {instruction}" if op.results else f"  {instruction}")

    def temporary(self, instruction: str) -> str:
        """Emits an instruction that no op stands for, and gives the name of its result."""
        name = self._fresh_name()
        self.lines.append(f"  {name} = {instruction}")
        return name

    def intrinsic(self, name: str, result: str, arguments: Sequence[Argument]) -> str:
        """Declares an intrinsic, and gives what follows `call`."""
        typed = [(spell_type(it.type), self.name(it)) if isinstance(it, Value) else it for it in arguments]
        symbol = name if re.fullmatch(r"[\w.]+", name, re.ASCII) else quote(name)
        declaration = f"declare {result} @{symbol}({', '.join([type for type, _ in typed])})"
        if self.intrinsics.setdefault(name, declaration) != declaration:
            raise Untranslatable(f"@{symbol} is also called with other types; put the types in its name")
        return f"{result} @{symbol}({', '.join([f'{type} {value}' for type, value in typed])})"

    def _fresh_name(self) -> str:
        return f"%v{next(self._numbers)}"

    def _literal(self, op: Literal) -> str:
        with blaming(op):
            if isinstance(op, llvm.Constant):
                return spell_constant(op.value, op.result.type)
            return self.symbol(op.global_name) if isinstance(op, llvm.AddressOf) else _PLACEHOLDERS[type(op)]
