"""Whether a buffer is written, as far as its own users and those of its views tell."""

from collections.abc import Iterator

from pyopt.ir.constraints import AnyMemRef
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.views import view_source_of
from pyopt.ir.operation import Op
from pyopt.ir.traits import Terminator


def is_written(buffer: Value) -> bool:
    """Whether some op says that it writes the buffer."""
    return any(("write", view) in (user.effects() or ()) for user, view in _accesses(buffer))


def may_be_written(buffer: Value) -> bool:
    """Also true if the buffer goes where it can't be followed."""
    return not all(_only_reads(user, view) for user, view in _accesses(buffer))


def _accesses(buffer: Value) -> Iterator[tuple[Op, Value]]:
    views = [buffer]
    for view in views:
        for user in view.users:
            if user.results and view_source_of(user.results[0]) is view and user.results[0] is not buffer:
                views.append(user.results[0])
            else:
                yield user, view


def _only_reads(user: Op, view: Value) -> bool:
    effects = user.effects()
    if effects is None or user.has(Terminator):
        return False
    if own := {effect for effect, value in effects if value is view}:
        return own == {"read"}
    return not (effects or user.regions or any(map(AnyMemRef.accepts, user.result_types)))
