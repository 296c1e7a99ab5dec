"""Prints ops with names and comments that were chosen beforehand, as far as the text then reads back the same."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby

from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.traits import IsolatedFromAbove
from pyopt.support.limits import allow_deep_recursion
from pyopt.syntax.printing.aliases import spell_pieces
from pyopt.syntax.printing.printer import Printer, PrintOptions, finish_text
from pyopt.syntax.printing.value_names import as_name
from pyopt.syntax.spelling import Names, Spelling

_NUMBERED = re.compile(r"(%|%arg|\^|\^bb)(\d*)")


class SpelledPrinter(Printer):
    """`chosen` has the name that each value and block got. With `unique`, no two in one function share a name."""

    def __init__(self, root: Op, options: PrintOptions, spelling: Spelling, unique: bool = False) -> None:
        allow_deep_recursion()
        super().__init__(root, options)
        self._root, self._comments = root, spelling.comments
        naming = _Naming(root, spelling.names, options.generic, unique)
        self.chosen, self._names, self._naming.groups = naming.chosen, naming.chosen | naming.uses, naming.heads

    def text(self) -> str:
        lines = [*self._comments.get(self._root, ()), self.op(self._root)]
        return "".join(spell_pieces(finish_text("\n".join(lines), self.options)))

    def _add_lines(self, op: Op | None, stop: Op | None, lines: list[str]) -> None:
        while op is not stop and op is not None:
            lines += [self._indent + comment for comment in self._comments.get(op, ())]
            super()._add_lines(op, op.next, lines)
            op = op.next


class _Supply:
    """Makes up names that nothing in one function, or no block of one region, wishes for."""

    def __init__(self, wishes: Sequence[str]) -> None:
        self._wished = set(wishes)
        self._next: Counter[str] = Counter()
        for numbered in map(_NUMBERED.fullmatch, wishes):
            if numbered and 0 < len(numbered[2]) < 10:
                self._next[numbered[1]] = max(self._next[numbered[1]], int(numbered[2]) + 1)

    def name(self, wish: str | None, hint: str, taken: set[str]) -> str:
        """A name that clashes gets a suffix. One that is just a number, which can have none, gets a new number."""
        if wish and wish not in taken:
            return wish
        name = wish or hint
        numbered = _NUMBERED.fullmatch(name)
        stem = numbered[1] if numbered and (numbered[2] or not wish) else f"{name}_"
        while name == stem or name in taken or name in self._wished:
            name = f"{stem}{self._next[stem]}"
            self._next[stem] += 1
        return name


class _Naming:
    """Goes in the order of the text. As in the reader, a name is taken from its first mention to its region's end."""

    def __init__(self, root: Op, wishes: Names, generic: bool, unique: bool) -> None:
        self.chosen: Names = {}
        self.uses: dict[Value, str] = {}
        self.heads: dict[Op, str] = {}  # what stands before the `=` of an op with several results
        self._wishes, self._generic, self._unique = wishes, generic, unique
        self._taken: set[str] = set()
        self._held_by: defaultdict[Region | None, list[str]] = defaultdict(list)
        self._function: Region | None = None
        self._supply = self._supply_for([root])
        self._name_regions(root, is_function=True)
        self._name_results(root)

    def _supply_for(self, ops: Sequence[Op]) -> _Supply:
        values = [value for op in ops for value in op.results]
        values += [it for op in ops for region in op.regions for block in region.blocks for it in block.arguments]
        return _Supply([self._wishes[value] for value in values if value in self._wishes])

    def _name_regions(self, owner: Op, is_function: bool) -> None:
        outer = self._function, self._supply
        if is_function:
            self._supply = self._supply_for(owner.walk())
        for region in owner.regions:
            self._function = region if is_function else outer[0]
            self._name_labels(region)
            hints = () if self._generic or not region.blocks else owner.argument_names(region)
            hint_of = dict(zip(region.arguments, hints, strict=False))
            for block in region.blocks:
                for argument in block.arguments:
                    self._name_argument(argument, hint_of.get(argument))
                for op in block:
                    self._name_op(op)
            self._taken.difference_update(self._held_by.pop(region, ()))
        self._function, self._supply = outer

    def _name_labels(self, region: Region) -> None:
        supply = _Supply([self._wishes[block] for block in region.blocks if block in self._wishes])
        taken: set[str] = set()
        for block in region.blocks:
            self.chosen[block] = supply.name(self._wishes.get(block), "^bb" if taken else "^bb0", taken)
            taken.add(self.chosen[block])

    def _name_op(self, op: Op) -> None:
        for operand in op.operands:  # one may be used ahead of its definition
            if isinstance(operand.owner, Block):
                self._name_argument(operand, None)
            else:
                self._name_results(operand.owner)
        if op.regions:
            self._name_regions(op, op.has(IsolatedFromAbove))
        self._name_results(op)

    def _name_argument(self, argument: Value, hint: str | None) -> None:
        if argument not in self.uses:
            default = as_name(hint) if hint else "%arg" if argument.block.is_entry else "%"
            self.uses[argument] = self.chosen[argument] = self._take(argument, default)

    def _name_results(self, op: Op) -> None:
        if not op.results or op.results[0] in self.uses:
            return
        hints = dict(zip(op.results, () if self._generic else op.result_names(), strict=False))
        heads = []
        for _, members in groupby(op.results, key=lambda result: self._wishes.get(result) or hints.get(result)):
            group = list(members)
            hint = hints.get(group[0])
            name = self._take(group[0], as_name(hint) if hint else "%")
            heads.append(name if len(group) == 1 else f"{name}:{len(group)}")
            for number, result in enumerate(group):
                self.chosen[result] = name
                self.uses[result] = name if len(group) == 1 else f"{name}#{number}"
        if len(op.results) > 1:
            self.heads[op] = ", ".join(heads)

    def _take(self, value: Value, hint: str) -> str:
        name = self._supply.name(self._wishes.get(value), hint, self._taken)
        block = value.owner if isinstance(value.owner, Block) else value.owner.parent
        region = block.parent if block else None
        self._held_by[self._function if self._unique else region].append(name)
        self._taken.add(name)
        return name
