"""Looking into structured ops."""

from pyopt.dialects import arith, linalg, transform
from pyopt.dialects.transform import OpHandleType, ParameterType, Payload
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.traits import ConstantLike, Elementwise
from pyopt.ir.types import FloatType, IntegerType
from pyopt.scheduling.definitions import action
from pyopt.scheduling.failures import Silenceable
from pyopt.scheduling.interpreter import Interpreter, Items
from pyopt.syntax.attributes.constraints import DYNAMIC


@action
def match_structured(op: transform.MatchStructured, target: Op, interpreter: Interpreter) -> tuple[Items, ...]:
    try:
        if not isinstance(target, linalg.Structured):
            raise Silenceable(op.location, f"'{op.name}' op looks for a structured op, and got '{target.written_name}'")
        with interpreter.trying(matching=True):
            return tuple(interpreter.run_block(op.body.entry, [[target]]))
    except Silenceable:
        if op.failures != "suppress":
            raise
    return tuple([] for _ in op.results)


@action
def match_body(op: transform.MatchBody, target: linalg.Structured) -> None:
    body, count = target.payload().entry, len(target.inputs)
    yielded, totals = body.terminator.operands, body.arguments[count:]
    if (position := op.reduction_position) is not None:
        step = totals[position].sole_user if position in range(len(totals)) else None
        if not (step and step.results == (yielded[position],)):
            raise target.error(f"doesn't reduce into output #{position} by one op")
    elif op.passthrough:
        if list(yielded) != body.arguments[:count]:
            raise target.error("doesn't just yield its inputs")
    elif op.elementwise:
        is_plain = all(map.positions is not None for map in target.indexing_maps)
        is_scalar = all(
            it.has(Elementwise) or it.has(ConstantLike) or isinstance(it, linalg.Index) for it in body.ops[:-1]
        )
        if not (is_plain and is_scalar and set(target.iterator_types) <= {"parallel"}):
            raise target.error("isn't elementwise")
    elif op.contraction and not (
        count == 2 and len(totals) == 1 and _contracts(yielded[0], body.arguments, op.contraction)
    ):
        raise target.error(f"doesn't combine its inputs by {op.contraction[0]}, and add that by {op.contraction[1]}")


def _contracts(new: Value, arguments: list[Value], names: tuple[str, ...]) -> bool:
    def terms(value: Value, name: str) -> list[Value]:
        step = _before_casts(value).owner
        return list(map(_before_casts, step.operands)) if isinstance(step, Op) and step.name == name else []

    summands = terms(new, names[1])
    return arguments[2] in summands and any(set(terms(it, names[0])) == set(arguments[:2]) for it in summands)


def _before_casts(value: Value) -> Value:
    while isinstance(value.owner, arith.Cast):
        value = value.owner.operands[0]
    return value


@action
def match_dim(op: transform.MatchDim, target: linalg.Structured) -> Items:
    loops = op.among(target.loop_count)
    for loop in loops:
        kind = target.iterator_types[loop]
        if (op.parallel and kind != "parallel") or (op.reduction and kind == "parallel"):
            raise target.error(f"has a {kind} loop as #{loop}")
    bounds = [target.static_loop_ranges[loop] for loop in loops]
    return [IntegerAttr(DYNAMIC if bound is None else bound) for bound in bounds]


@action
def match_operands(op: transform.MatchOperands, target: linalg.Structured) -> Items:
    positions = range(len(target.inputs)) if isinstance(op, transform.MatchInput) else target.destination_positions
    found: Items = []
    for position in [positions[at] for at in op.among(len(positions))]:
        operand, map = target.operands[position], target.indexing_maps[position]
        if (op.permutation and not map.is_permutation) or (op.projected_permutation and map.positions is None):
            raise target.error(f"has the map '{map.spell_body()}' for operand #{position}")
        for type in op.result_types:
            if not isinstance(type, OpHandleType):
                found.append(map if isinstance(type, ParameterType) else operand)
            elif isinstance(operand.owner, Op):
                found.append(operand.owner)
            else:
                raise target.error(f"has an argument as operand #{position}, which no op produces")
    return found


@action
def count(op: transform.Count, target: linalg.Structured) -> Attribute:
    counts = {transform.MatchNumInputs: len(target.inputs), transform.MatchNumInits: len(target.outputs)}
    return IntegerAttr(counts.get(type(op), target.loop_count))


@action
def match_result(op: transform.MatchResult, target: linalg.Structured) -> Payload:
    if not -len(target.results) <= op.position < len(target.results):
        raise target.error(f"has no result #{op.position}")
    result = target.results[op.position]
    if not isinstance(op.result.type, OpHandleType):
        return result
    if not result.users or (op.single and len(result.users) > 1):
        raise target.error(f"has {len(result.users)} users of result #{op.position}")
    return next(reversed(result.users))


@action
def classify_contraction_dims(op: transform.ClassifyContractionDims, target: linalg.Structured) -> tuple[Items, ...]:
    if (len(target.inputs), len(target.outputs)) != (2, 1):
        raise target.error("needs two inputs and one output to be a contraction")
    roles: dict[tuple[bool, ...], Items] = {
        (True, True, True): [], (True, False, True): [], (False, True, True): [], (True, True, False): []
    }  # fmt: skip
    for loop, kind in enumerate(target.iterator_types):
        walks = tuple(AffineDim(loop) in map.results for map in target.indexing_maps)
        if walks in roles and walks[2] == (kind == "parallel"):
            roles[walks].append(IntegerAttr(loop))
    return tuple(roles.values())


@action
def elemental_bitwidth(op: transform.ElementalBitwidth, value: Value) -> Attribute:
    if not isinstance(element := value.type.scalar, IntegerType | FloatType):
        raise op.error(f"doesn't know the bits of '{element}'")
    return IntegerAttr(element.bit_width)
