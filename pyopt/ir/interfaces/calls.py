"""The interfaces of calls, and of the ops whose regions a call's body may be copied into."""

from collections.abc import Sequence

from pyopt.ir.attributes import SymbolRef
from pyopt.ir.graph import Region, Value
from pyopt.ir.operation import Op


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


class InliningHost(Op):
    """An op in whose regions a call may be replaced by the body of its function."""

    def accepts_inlined(self, body: Region) -> bool:
        return True
