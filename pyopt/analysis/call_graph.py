"""Which functions call which."""

from collections import defaultdict

from pyopt.analysis.symbol_uses import is_discardable, references_in, symbols_used_by
from pyopt.ir.interfaces.calls import CallLike
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols
from pyopt.rewrite.analyses import Analysis


class CallGraph(Analysis):
    """The calls inside `root`, in the order of the text."""

    def __init__(self, root: Op) -> None:
        super().__init__(root)
        self._callees: dict[Op, FunctionLike] = {}
        self._calls: dict[Op, list[CallLike]] = defaultdict(list)
        self._mentions: dict[Op, list[Op]] = defaultdict(list)  # other than by the name in a call
        symbols = Symbols()
        for op in root.walk():
            if not (isinstance(op, CallLike) or references_in(op.attributes)):
                continue
            used = list(symbols_used_by(op, symbols))
            callee = symbols.lookup(op, op.called) if isinstance(op, CallLike) and op.called else None
            if isinstance(op, CallLike) and isinstance(callee, FunctionLike):
                self._callees[op] = callee
                self._calls[callee].append(op)
            for symbol in used:
                self._mentions[symbol] += [op] if symbol is not callee else []

    def callee(self, call: Op) -> FunctionLike | None:
        """`None` if the op is no call, or picks its function at run time."""
        return self._callees.get(call)

    def calls_to(self, function: FunctionLike) -> list[CallLike]:
        return self._calls[function]

    def users_of(self, function: FunctionLike) -> list[Op]:
        """Its calls, and then the other ops that name it: they take its address, say, or launch it."""
        return [*self._calls[function], *self._mentions[function]]

    def knows_all_calls_to(self, function: FunctionLike) -> bool:
        """Not if code outside the root can name the function, or if its address is taken."""
        is_inside = function is not self.root and self.root.contains(function)
        return is_inside and is_discardable(function, self.root) and not self._mentions[function]

    def reached_from(self, op: Op) -> list[FunctionLike]:
        """The functions that `op` and the ops inside it call, directly or through others, each once."""
        reached: dict[FunctionLike, None] = {}
        pending = [op]
        for caller in pending:
            for callee in filter(None, map(self.callee, caller.walk())):
                if callee not in reached:
                    reached[callee] = None
                    pending.append(callee)
        return list(reached)

    def is_recursive(self, function: FunctionLike) -> bool:
        return function in self.reached_from(function)
