"""Finding and testing payload ops."""

import operator

from pyopt.dialects import linalg
from pyopt.dialects.transform import Match, MatchOperationEmpty, MatchOperationName, MatchParamCmpI
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.operation import Op
from pyopt.ir.tiling import Tileable
from pyopt.scheduling.definitions import action
from pyopt.scheduling.failures import definite
from pyopt.scheduling.interpreter import Interpreter
from pyopt.scheduling.searching import Search
from pyopt.support.diagnostics import plural

_INTERFACES: dict[str | None, type[Op]] = {
    None: Op,
    "LinalgOp": linalg.Structured,
    "TilingInterface": Tileable,
    "LoopLikeInterface": LoopLike,
}


def only(op: Op, targets: list[Op]) -> Op:
    if len(targets) != 1:
        raise definite(op, f"needs a handle to one op, but got {plural(len(targets), 'op')}")
    return targets[0]


@action
def match(op: Match, target: list[Op], interpreter: Interpreter) -> list[Op]:
    root, attributes = only(op, target), op.op_attrs.to_dict() if op.op_attrs else {}
    search = Search(op.ops, _INTERFACES[op.interface], attributes, op.filter_result_type, op.filter_operand_types)
    if not (found := search.find(root)):
        interpreter.handles.last_miss = search.explain(root, op.location)
    return found


@action
def match_operation_name(op: MatchOperationName, target: list[Op]) -> None:
    if (found := only(op, target)).name not in op.op_names:
        wanted = " or ".join(f"'{name}'" for name in op.op_names)
        raise op.error(f"looks for {wanted}, and got '{found.written_name}'").note(found.location, "in the payload")


@action
def match_operation_empty(op: MatchOperationEmpty, target: list[Op]) -> None:
    if target:
        raise op.error(f"looks for an empty handle, and got {plural(len(target), 'op')}")


@action
def match_param_cmpi(op: MatchParamCmpI, param: list[IntegerAttr], reference: list[IntegerAttr]) -> None:
    if len(param) != len(reference):
        raise op.error(f"compares {plural(len(param), 'integer')} with {len(reference)}")
    for found, wanted in zip(param, reference, strict=True):
        if not getattr(operator, op.predicate)(found.signed, wanted.signed):
            raise op.error(f"looks for an integer that is {op.predicate} {wanted.signed}, and got {found.signed}")
