"""Whether two memrefs refer to the same memory: no, may or must.

    aliasing = Aliasing.of(module)
    aliasing.alias(first, second)   # Alias.NO, Alias.MAY or Alias.MUST

Allocations differ from each other and from what existed before them, and buffers of different names differ. Two
arguments of a function may alias, and so may an argument and a named buffer, unless one of these says otherwise:

- One of them has the attribute `llvm.noalias`.
- The function is mapped to a grid, and writes one of them. Whoever launches it must pass distinct buffers.
- All calls to the function are known, and none passes buffers that may alias.

As in LLVM, the first two promise only that no access *conflicts*: a buffer that is just read may be passed twice.
"""

from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from itertools import combinations, product

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.call_graph import CallGraph
from pyopt.analysis.views import identity_of, is_allocation, is_buffer, underlying_buffers, window_of
from pyopt.ir.attributes import FALSE
from pyopt.ir.graph import Block, Value
from pyopt.ir.interfaces.calls import CallLike
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interfaces.views import NamedBuffer
from pyopt.ir.operation import Op
from pyopt.rewrite.analyses import Analysis

NO_ALIAS = "llvm.noalias"
WORKGROUP_COUNT = "pyopt.workgroup_count"  # what a function that pyopt has mapped to a grid is known by

_MOST_CALLERS = 32  # in a chain that one question follows


class Alias(Enum):
    NO = "no"  # no element is in both
    MAY = "may"
    MUST = "must"  # equal indices give the same element


class Aliasing(Analysis):
    """Answers for values inside `root`. Callers count only if the root is the module that holds them all.

    With `as_mapped`, each function counts as mapped to a grid. That is for the passes that are about to map one.
    """

    def __init__(self, root: Op, as_mapped: bool = False) -> None:
        super().__init__(root)
        self._as_mapped = as_mapped
        self._bounds = Bounds()
        self._buffers: dict[Value, list[Value]] = {}
        self._written: dict[FunctionLike, list[Value]] = {}
        self._at_calls: dict[tuple[Value, Value], bool] = {}
        self._depth = 0

    def alias(self, first: Value, second: Value) -> Alias:
        """At any one place where both can be used. In different trips of a loop, ask `may_share_buffer`."""
        if identity_of(first) == identity_of(second):
            return Alias.MUST
        if not self.may_share_buffer(first, second):
            return Alias.NO
        one, other = window_of(first, self._bounds), window_of(second, self._bounds)
        if one.spans and identity_of(one.base) == identity_of(other.base) and one.spans == other.spans:
            return Alias.MUST
        return Alias.NO if one.avoids(other) else Alias.MAY

    def may_alias(self, first: Value, second: Value) -> bool:
        return self.alias(first, second) is not Alias.NO

    def may_share_buffer(self, first: Value, second: Value) -> bool:
        """Whether they may ever be parts of one buffer, overlapping or not."""
        return any(self._may_meet(*pair) for pair in product(self.buffers(first), self.buffers(second)))

    def buffers(self, value: Value) -> list[Value]:
        """What the value may refer to, behind views and control flow."""
        if value not in self._buffers:
            self._buffers[value] = underlying_buffers(value)
        return self._buffers[value]

    def written_arguments(self, function: FunctionLike) -> list[Value]:
        """The arguments through which the function may write or free memory."""
        if function not in self._written:
            arguments = list(filter(is_buffer, function.body.arguments[: len(function.signature.inputs)]))
            touched = {buffer for value in _changed_in(function) for buffer in self.buffers(value)}
            are_known = all(map(_is_identified, touched))
            self._written[function] = [argument for argument in arguments if argument in touched or not are_known]
        return self._written[function]

    def distinct_arguments(self, function: FunctionLike) -> list[tuple[int, int]]:
        """The pairs of positions at which a caller must not pass buffers that overlap."""
        arguments = list(filter(is_buffer, function.body.arguments[: len(function.signature.inputs)]))
        if not (self._is_mapped(function) or any(map(has_no_alias, arguments))):
            return []
        written = self.written_arguments(function)
        return [
            (first.index, second.index)
            for first, second in combinations(arguments, 2)
            if (first in written or second in written) and self._is_promised(first, second)
        ]

    def _may_meet(self, first: Value, second: Value) -> bool:
        if first is second or not (_is_identified(first) and _is_identified(second)):
            return True
        if isinstance(first.owner, NamedBuffer) and isinstance(second.owner, NamedBuffer):
            return first.owner.buffer_name == second.owner.buffer_name
        if _is_fresh(first) or _is_fresh(second):
            fresh, other = (first, second) if _is_fresh(first) else (second, first)
            function = _function_of(other)
            return bool(function and not _is_fresh(other) and not function.body.defines(fresh))
        argument, other = (first, second) if _function_of(first) else (second, first)
        function = _function_of(argument)
        if not (function and function.body.defines(other)):
            return True
        return not self._is_promised(argument, other) and self._may_meet_at_calls(function, argument, other)

    def _is_promised(self, argument: Value, other: Value) -> bool:
        if has_no_alias(argument) or has_no_alias(other):
            return True
        function = _function_of(argument)
        if not (function and self._is_mapped(function)):
            return False
        written = self.written_arguments(function)
        return argument in written or other in written or not _function_of(other)

    def _is_mapped(self, function: FunctionLike) -> bool:
        return self._as_mapped or WORKGROUP_COUNT in function.attributes

    def _may_meet_at_calls(self, function: FunctionLike, argument: Value, other: Value) -> bool:
        if function.is_public or self._depth == _MOST_CALLERS or not self._call_graph.knows_all_calls_to(function):
            return True
        if (key := (argument, other)) not in self._at_calls:
            self._at_calls[key] = True  # for a recursive call that asks the same again
            calls = self._call_graph.calls_to(function)
            self._depth += 1
            self._at_calls[key] = not calls or any(self._may_meet_at(call, argument, other) for call in calls)
            self._depth -= 1
        return self._at_calls[key]

    def _may_meet_at(self, call: CallLike, *values: Value) -> bool:
        """Views of one buffer count as meeting, since the callee may reach beyond them with a cast."""
        passed = [call.call_arguments[value.index] if _function_of(value) else value for value in values]
        return self.may_share_buffer(*passed)

    @cached_property
    def _call_graph(self) -> CallGraph:
        return CallGraph(self.root)


def overlap_message(function: FunctionLike, first: int, second: int) -> str:
    """For the code that launches a function, if a pair of its `distinct_arguments` overlaps."""
    return f"has buffers that overlap as arguments {first} and {second} of @{function.sym_name}, which must be distinct"


def has_no_alias(value: Value) -> bool:
    """Whether the value is an argument with the attribute `llvm.noalias`."""
    function = _function_of(value)
    stated = (function.arg_attrs or ()) if function else ()
    return value.index < len(stated) and stated[value.index].get(NO_ALIAS) not in (None, FALSE)


def _function_of(value: Value) -> FunctionLike | None:
    """The function of which the value is an argument."""
    op = value.owner.parent_op if isinstance(value.owner, Block) and value.owner.is_entry else None
    return op if isinstance(op, FunctionLike) else None


def _is_fresh(buffer: Value) -> bool:
    """The arguments that a function has beyond its signature are memory of its own, such as a workgroup's."""
    function = _function_of(buffer)
    return buffer.index >= len(function.signature.inputs) if function else is_allocation(buffer)


def _is_identified(buffer: Value) -> bool:
    """Not so if a call, a `select` or a load picks it at run time."""
    if isinstance(buffer.owner, NamedBuffer):
        return buffer.owner.buffer_name is not None
    return bool(_function_of(buffer)) or is_allocation(buffer)


def _changed_in(function: FunctionLike) -> Iterator[Value]:
    for op in function.body.walk():
        if (effects := op.effects()) is None:
            yield from filter(is_buffer, op.operands)
            continue
        for effect, value in effects:
            if effect in ("write", "free"):
                yield from filter(is_buffer, [value] if value else op.operands)
