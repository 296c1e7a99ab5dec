"""Gives values and blocks the names that mlir-opt gives them."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import zip_longest

from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.locations import NameLocation
from pyopt.ir.operation import Op
from pyopt.support.source import Location, to_bytes

_UNFIT = re.compile(r"[^\w$.-]", re.ASCII)


@cache
def as_name(hint: str) -> str:
    hint = _UNFIT.sub(lambda char: "_" if char[0] == " " else to_bytes(char[0]).hex().upper(), hint)
    return f"%_{hint}" if hint[0].isdigit() else f"%{hint}"


class ValueNames:
    """A region's values are named before those of the regions in it. Sibling regions reuse names.

    The generic form takes no hints. Neither it nor `unique` reuses a number.
    """

    def __init__(self, root: Op, generic: bool, unique: bool = False) -> None:
        self.values: dict[Value | Block, str] = {}
        self.groups: dict[Op, str] = {}  # what stands before the `=` of an op with several results
        self._generic, self._reuses_numbers = generic, not (generic or unique)
        self._taken: dict[str, None] = {}
        self._number = self._argument = self._conflict = 0
        if root.results:
            self._name_results(root)
        for region in reversed(root.regions):
            self._name_region(root, region)

    def _name_region(self, owner: Op, region: Region) -> None:
        saved, taken = (self._number, self._argument, self._conflict), len(self._taken)
        nested: list[Op] = []
        if region.blocks and (hints := self._argument_hints(owner, region)):
            for argument, hint in zip(region.arguments, hints, strict=False):
                if hint:
                    self.values[argument] = self._unique(hint)
        for position, block in enumerate(region.blocks):
            self.values[block] = f"^bb{position}"
            for argument in block.arguments:
                if argument not in self.values:
                    self.values[argument] = self._numbered() if position else self._entry_argument()
            self._name_ops(block.first, nested)
        for op in reversed(nested):
            for inner in reversed(op.regions):
                self._name_region(op, inner)
        if self._reuses_numbers:
            self._number, self._argument, self._conflict = saved
        while len(self._taken) > taken:
            self._taken.popitem()

    def _name_ops(self, op: Op | None, nested: list[Op]) -> None:
        """Names the results of `op` and of all that follow it. Those with regions go into `nested`."""
        names, number, unnamed = self.values, self._number, Op.result_names
        while op:
            results = op.results
            if len(results) == 1:
                hints = None if type(op).result_names is unnamed or self._generic else op.result_names()
                if hints and hints[0]:
                    names[results[0]] = self._unique(hints[0])
                else:
                    names[results[0]] = f"%{number}"
                    number += 1
            elif results:
                self._number = number
                self._name_results(op)
                number = self._number
            if op.regions:
                nested.append(op)
            op = op.next
        self._number = number

    def _name_results(self, op: Op) -> None:
        hints = list(self._result_hints(op))[: len(op.results)]
        if len(op.results) == 1:
            self.values[op.results[0]] = self._unique(hints[0]) if hints and hints[0] else self._numbered()
            return
        starts = {
            at: self._unique(hint) if hint else self._numbered() for at, hint in enumerate(hints) if hint is not None
        }
        if 0 not in starts:
            starts = {0: self._numbered()} | starts
        heads = []
        for (start, name), end in zip(starts.items(), [*list(starts)[1:], len(op.results)], strict=True):
            heads.append(name if end - start == 1 else f"{name}:{end - start}")
            for number, result in enumerate(op.results[start:end]):
                self.values[result] = name if end - start == 1 else f"{name}#{number}"
        self.groups[op] = ", ".join(heads)

    def _argument_hints(self, owner: Op, region: Region) -> Sequence[str | None]:
        return () if self._generic else owner.argument_names(region)

    def _result_hints(self, op: Op) -> Sequence[str | None]:
        return () if self._generic else op.result_names()

    def _numbered(self) -> str:
        self._number += 1
        return f"%{self._number - 1}"

    def _entry_argument(self) -> str:
        self._argument += 1
        return self._unique(f"arg{self._argument - 1}")

    def _unique(self, hint: str) -> str:
        name = stem = as_name(hint)
        while name in self._taken:
            name = f"{stem}_{self._conflict}"
            self._conflict += 1
        self._taken[name] = None
        return name


class LocatedNames(ValueNames):
    """A result or an entry block's argument with a location such as `loc("x")` is called `%x`."""

    def _name_ops(self, op: Op | None, nested: list[Op]) -> None:
        while op:
            if op.results:
                self._name_results(op)
            if op.regions:
                nested.append(op)
            op = op.next

    def _argument_hints(self, owner: Op, region: Region) -> Sequence[str | None]:
        pairs = zip_longest(region.arguments, super()._argument_hints(owner, region)[: len(region.arguments)])
        return [_name_in(argument.location) or hint for argument, hint in pairs]

    def _result_hints(self, op: Op) -> Sequence[str | None]:
        name = _name_in(op.location)
        return [name] if name else super()._result_hints(op)


def _name_in(location: Location) -> str | None:
    return location.name if isinstance(location, NameLocation) else None
