"""Making handles from handles."""

from pyopt.dialects import transform
from pyopt.dialects.transform import IntegerParamType, Payload
from pyopt.ir.attributes import Attribute, IntegerAttr, TypeAttr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.traits import IsolatedFromAbove
from pyopt.ir.types import i64
from pyopt.scheduling.definitions import action
from pyopt.scheduling.failures import definite
from pyopt.scheduling.handles import MOST_ITEMS
from pyopt.support.diagnostics import plural


@action
def get_parent_op(op: transform.GetParentOp, target: list[Op]) -> list[Op]:
    def fits(parent: Op) -> bool:
        return op.op_name in (None, parent.name) and (parent.has(IsolatedFromAbove) or not op.isolated_from_above)

    found = []
    for child in target:
        parents = list(filter(fits, child.ancestors()))[op.nth_parent - 1 :]
        if not parents:
            if op.allow_empty_results:
                return []
            wanted = f"'{op.op_name}'" if op.op_name else "parent"
            raise child.error(f"has no {wanted} #{op.nth_parent} around it".replace(" #1 ", " "))
        found.append(parents[0])
    return list(dict.fromkeys(found)) if op.deduplicate else found


@action
def get_producer_of_operand(op: transform.GetProducerOfOperand, target: Op) -> Op:
    if not 0 <= op.operand_number < len(target.operands):
        raise target.error(f"has no operand #{op.operand_number}")
    if not isinstance(producer := target.operands[op.operand_number].owner, Op):
        raise target.error(f"has an argument as operand #{op.operand_number}, which no op produces")
    return producer


@action
def get_consumers_of_result(op: transform.GetConsumersOfResult, target: Op) -> list[Op]:
    """The latest user comes first, as in mlir-opt."""
    if not 0 <= op.result_number < len(target.results):
        raise target.error(f"has no result #{op.result_number}")
    return list(reversed(target.results[op.result_number].users))


@action
def get_defining_op(op: transform.GetDefiningOp, target: Value) -> Op:
    if not isinstance(target.owner, Op):
        raise op.error("got an argument, which no op defines").note(target.location, "in the payload")
    return target.owner


@action
def get_operand(op: transform.GetOperand, target: Op) -> list[Value]:
    return [target.operands[position] for position in op.among(len(target.operands))]


@action
def get_result(op: transform.GetResult, target: Op) -> list[Value]:
    return [target.results[position] for position in op.among(len(target.results))]


@action
def get_type(op: transform.GetType, value: Value) -> Attribute:
    return TypeAttr(value.type.scalar if op.elemental else value.type)


@action
def cast(op: transform.Cast, input: list[Op]) -> list[Op]:
    return input


@action
def select(op: transform.Select, target: list[Op]) -> list[Op]:
    return [it for it in target if it.name == op.op_name]


@action
def merge_handles(op: transform.MergeHandles, handles: list[list[Payload]]) -> list[Payload]:
    items = [item for items in handles for item in items]
    return list(dict.fromkeys(items)) if op.deduplicate else items


@action
def split_handle(op: transform.SplitHandle, handle: list[Payload]) -> tuple[list[Payload], ...]:
    count = len(op.results)
    may_be_short = not op.fail_on_payload_too_small or (not handle and op.pass_through_empty_handle)
    if (len(handle) < count and not may_be_short) or (len(handle) > count and op.overflow_result is None):
        error = op.error(f"has {plural(count, 'result')}, but its handle has {plural(len(handle), 'item')}")
        for item in handle[: count + 2]:
            if isinstance(item, Op):
                error.note(item.location, f"the handle has this '{item.written_name}'")
        raise error
    return tuple(handle[at : at + 1] + handle[count:] * (at == op.overflow_result) for at in range(count))


@action
def replicate(op: transform.Replicate, pattern: list[Op], handles: list[list[Payload]]) -> tuple[list[Payload], ...]:
    if any(len(items) * len(pattern) > MOST_ITEMS for items in handles):
        raise definite(op, f"makes a handle of over {MOST_ITEMS} items")
    return tuple(items * len(pattern) for items in handles)


@action
def num_associations(op: transform.NumAssociations, handle: list[Payload]) -> Attribute:
    type = op.result.type
    return IntegerAttr(len(handle), type.integer if isinstance(type, IntegerParamType) else i64)


@action
def param_constant(op: transform.ParamConstant) -> Attribute:
    return op.value
