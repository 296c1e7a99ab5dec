"""The interfaces of calls, and of the ops whose regions a call's body may be copied into."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pyopt.ir.attributes import SymbolRef
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols
from pyopt.ir.tables import OpTable


class CallLike(Op):
    """An op that runs a function on `arguments`, and has that function's results."""

    @property
    def called(self) -> SymbolRef | str | None:
        """The name of the function, or `None` if a value picks it at run time."""
        raise NotImplementedError

    @property
    def call_arguments(self) -> Sequence[Value]:
        """Unless overridden, all operands but the one that picks the function, which comes first."""
        return self.operands if self.called else self.operands[1:]

    def may_inline(self, callee: FunctionLike) -> bool:
        """Whether the call and its function allow a copy of the body in the call's place."""
        return False


class ReturnLike(Op):
    """A terminator that leaves its function, with its operands as the results."""

    def as_branch(self, target: Block) -> Op:
        """A detached op of the same dialect that passes the results to a block instead."""
        raise NotImplementedError


class Frame(NamedTuple):
    """What becomes of the stack of an inlined body."""

    hoisted: Sequence[Op] = ()  # ops that go to the top of the caller
    settled: Sequence[Op] = ()  # stack allocations that won't pile up, even if the call is in a loop


# Changes a copy of the callee's body so that it also does what the call did around it.
calling_conventions = OpTable[Callable[[Any, Any, Region, Symbols], Frame]]("inlining")


class InliningHost(Op):
    """An op in whose regions a call may be replaced by the body of its function."""

    def accepts_inlined(self, body: Region) -> bool:
        return True
