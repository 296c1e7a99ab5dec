"""The ways in which a run ends without a result."""

from pyopt.ir.operation import Op
from pyopt.support.diagnostics import CompileError


class Fault(CompileError):
    def __init__(self, op: Op, message: str) -> None:
        super().__init__(op.location, f"'{op.written_name}' op {message}")
        self.culprit = op


class Undefined(Fault):
    """The program is at fault: on this input it has no meaning."""


class Unsupported(Fault):
    """The interpreter is at fault: it can't tell what the program does."""


class OverLimit(Unsupported):
    """This run is too much for the interpreter. One on other inputs may not be."""


class OutOfSteps(OverLimit):
    pass


class TooLarge(OverLimit):
    pass


class Poison:
    """A scalar without a value. It spreads harmlessly until a branch, an address or a result depends on it."""

    __slots__ = ("op", "reason")

    def __init__(self, op: Op, reason: str) -> None:
        self.op, self.reason = op, reason

    def reaching(self, user: Op) -> Undefined:
        error = Undefined(self.op, f"gives poison: {self.reason}")
        error.note(user.location, f"this '{user.written_name}' depends on it")
        return error

    def __repr__(self) -> str:
        return "poison"
