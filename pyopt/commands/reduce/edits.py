"""Ways to make IR smaller. Each lists its edits in the order of the text; any run of them is made from last to first.

An edit needn't keep what the IR computes, nor even keep it valid: the search verifies and tries each result.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from pyopt.analysis.symbol_uses import symbols_used_by
from pyopt.commands.reduce import stand_ins
from pyopt.commands.reduce.stand_ins import Supplier, drop, has_plain_signature, replace_uses
from pyopt.dialects import cf, func
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interfaces.regions import RegionBranch
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbol, Symbols
from pyopt.ir.traits import Terminator
from pyopt.ir.types import FunctionType

T = TypeVar("T")
Edit = Callable[[], object]
Strategy = Callable[[Op], Iterator[Edit]]


def drop_symbols(root: Op) -> Iterator[Edit]:
    """Each goes with the ops that name it, such as its calls."""

    def edit(symbol: Op) -> None:
        for user in users[symbol]:
            drop(user)
        drop(symbol)

    users = _symbol_users(root)
    return (partial(edit, op) for op in root.walk()[1:] if op.has(Symbol))


def drop_ops(supplier: Supplier, root: Op) -> Iterator[Edit]:
    return (partial(drop, op, supplier) for op in root.walk()[1:] if not op.has(Terminator) and not op.has(Symbol))


def empty_regions(root: Op) -> Iterator[Edit]:
    """Takes away an `else`, or makes a function a declaration."""

    def edit(op: Op, region: Region) -> None:
        for block in list(region.blocks):
            _erase_block(block)
        if isinstance(op, func.Func):
            op.sym_visibility = "private"

    return (partial(edit, op, region) for op in root.walk()[1:] for region in op.regions if region.blocks)


def unwrap_regions(root: Op) -> Iterator[Edit]:
    """Replaces a loop, a conditional or an inner module by one of its bodies."""
    for op in root.walk()[1:]:
        if not isinstance(op, FunctionLike):
            yield from (partial(_unwrap, op, region.entry) for region in op.regions if len(region.blocks) == 1)


def _unwrap(op: Op, body: Block) -> None:
    if not op.parent:
        return
    _forward(body.arguments, _initial_values(op))
    if replace_uses(body.arguments, op):
        for inner in body.ops:
            if inner.has(Terminator):
                _forward(op.results, inner.operands)
            else:
                inner.move_before(op)
        drop(op, stand_ins.nearest_value)


def _forward(old: Sequence[Value], new: Sequence[Value]) -> None:
    """Pairs the values from the end, since counters and conditions come before what is carried."""
    for value, replacement in zip(reversed(old), reversed(new), strict=False):
        if value.type is replacement.type:
            value.replace_uses(replacement)


def take_branches(root: Op) -> Iterator[Edit]:
    """Makes a branch go one way, and joins the blocks if nothing else leads there."""
    return (partial(_take_branch, op, way) for op in root.walk() for way in range(len(op.successors)))


def _take_branch(op: Op, way: int) -> None:
    if not op.parent or (passed := op.forwarded(way)) is None:
        return
    block, target = op.block, op.successors[way]
    op.erase()
    if target.users or target is block:
        block.insert(cf.Br(passed, target=target))
    else:
        _forward(target.arguments, passed)
        for moved in target.ops:
            block.insert(moved)
    region = block.region
    while orphans := [it for it in region.blocks[1:] if not it.users]:
        _erase_block(orphans[0])


def _erase_block(block: Block) -> None:
    for op in block.ops:
        op.erase()
    block.region.remove(block)


def drop_carried_values(root: Op) -> Iterator[Edit]:
    """Drops a result of a loop or a conditional, with what is yielded for it and what it starts as."""
    return (partial(_drop_carried, op, result) for op in root.walk()[1:] if op.regions for result in op.results)


def _drop_carried(op: Op, result: Value) -> None:
    from_end = result.index - len(op.results)
    blocks = [region.entry for region in op.regions if region.blocks]
    inits = _initial_values(op)
    if len(inits) == len(op.results):
        _forward([result], [inits[from_end]])
        for block in blocks:
            argument = block.arguments[from_end]
            argument.replace_uses(inits[from_end])
            block.erase_arguments([argument.index])
        setattr(op, op.declaration.operands[-1].name, _without(inits, result.index))  # which also counts them anew
    for block in blocks:
        yielded = block.terminator.operands
        block.terminator.set_operands(_without(yielded, len(yielded) + from_end))
    _drop_result(op, result.index)


def _initial_values(op: Op) -> Sequence[Value]:
    """What the op passes into its first region."""
    edges = op.region_edges() if isinstance(op, RegionBranch) else []
    return next((edge.passed for edge in edges if edge.origin is op and edge.target), ())


def _drop_result(op: Op, position: int) -> None:
    replace_uses([op.results[position]], op)
    op.results = _without(op.results, position)
    for index, result in enumerate(op.results):
        result.index = index


def drop_arguments(root: Op) -> Iterator[Edit]:
    """An argument that is in use gives way to another, or to a constant."""

    def edit(function: FunctionLike, position: int) -> None:
        if function.body.blocks:
            entry = function.body.entry
            argument = entry.arguments[position]
            entry.erase_arguments([position])
            if argument.users:
                replace_uses([argument], entry.ops[0], stand_ins.nearest_value)
        for call in calls[function]:
            call.set_operands(_without(call.operands, position))
        function.function_type = FunctionType(_without(function.signature.inputs, position), function.signature.results)
        function.arg_attrs = _without(function.arg_attrs or (), position) or None

    calls = _calls(root)
    return (partial(edit, function, at) for function in calls for at in range(len(function.signature.inputs)))


def drop_results(root: Op) -> Iterator[Edit]:
    def edit(function: FunctionLike, position: int) -> None:
        for leave in _returns(function):
            leave.set_operands(_without(leave.operands, position))
        for call in calls[function]:
            _drop_result(call, position)
        function.function_type = FunctionType(function.signature.inputs, _without(function.signature.results, position))
        function.res_attrs = _without(function.res_attrs or (), position) or None

    calls = _calls(root)
    return (partial(edit, function, at) for function in calls for at in range(len(function.signature.results)))


def return_earlier(root: Op) -> Iterator[Edit]:
    """Returns the operands of an op in place of its result, so that a wrong value stays in sight without it."""

    def edit(function: FunctionLike, leave: Op, source: Op) -> None:
        kept = [value for value in leave.operands if value.owner is not source]
        leave.set_operands(dict.fromkeys([*kept, *source.operands]))
        function.function_type = FunctionType(function.signature.inputs, leave.operand_types)
        function.res_attrs = None
        drop(source)

    for function, calls in _calls(root).items():
        if not calls and len(returns := _returns(function)) == 1:
            sources = dict.fromkeys(value.owner for value in returns[0].operands)
            yield from (partial(edit, function, returns[0], it) for it in sources if isinstance(it, Op))


def drop_attributes(root: Op) -> Iterator[Edit]:
    """The verifier turns down the loss of those that an op needs."""
    return (partial(op.set_attribute, key, None) for op in root.walk() for key, _ in op.attributes.entries)


def _symbol_users(root: Op) -> dict[Op, list[Op]]:
    users: dict[Op, list[Op]] = defaultdict(list)
    symbols = Symbols()
    for op in root.walk():
        for symbol in symbols_used_by(op, symbols):
            users[symbol].append(op)
    return users


def _calls(root: Op) -> dict[FunctionLike, list[Op]]:
    """The calls of each function whose signature can be changed."""
    users = _symbol_users(root)
    functions = filter(has_plain_signature, root.walk(FunctionLike))
    return {function: [op for op in users[function] if isinstance(op, func.Call)] for function in functions}


def _returns(function: FunctionLike) -> list[Op]:
    return [block.terminator for block in function.body.blocks if not block.successors]


def _without(items: Sequence[T], position: int) -> tuple[T, ...]:
    return (*items[:position], *items[position + 1 :])


# Those that can take away most come first.
STRATEGIES: dict[str, Strategy] = {
    "symbols": drop_symbols,
    "ops, for their first operands": partial(drop_ops, stand_ins.first_operand),
    "loops and conditionals": unwrap_regions,
    "branches": take_branches,
    "results": drop_results,
    "carried values": drop_carried_values,
    "ops, for their last operands": partial(drop_ops, stand_ins.last_operand),
    "ops, for new arguments": partial(drop_ops, stand_ins.new_argument),
    "ops, for constants": partial(drop_ops, stand_ins.constant),
    "ops, for earlier values": partial(drop_ops, stand_ins.nearest_value),
    "returned values": return_earlier,
    "regions": empty_regions,
    "arguments": drop_arguments,
    "attributes": drop_attributes,
}
