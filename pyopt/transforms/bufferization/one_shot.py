"""Bufferizes a module: analyses each function, and then rewrites it."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from pyopt.dialects import func
from pyopt.dialects.bufferization import ToBuffer, ToTensor
from pyopt.dialects.bufferization.interface import Context, Options, Summary, Use, is_tensor
from pyopt.dialects.bufferization.rewriter import BufferRewriter, Globals
from pyopt.dialects.func.bufferization import buffer_signature, infer_result_layouts, presumed_summary
from pyopt.ir.attributes import ArrayAttr, StringAttr
from pyopt.ir.constraints import AnyTensor
from pyopt.ir.effects import is_dead
from pyopt.ir.graph import Block
from pyopt.ir.operation import Op
from pyopt.ir.traits import Elementwise, SymbolTable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.buffer_types import infer_buffer_types
from pyopt.transforms.bufferization.flow import Flow
from pyopt.transforms.bufferization.in_place import Conflict, InPlaceAnalysis, plan_copies
from pyopt.transforms.bufferization.signatures import returns_of


def bufferize(root: Op, options: Options, unanalysed: Collection[str] = (), annotate_only: bool = False) -> None:
    """`unanalysed` names the functions that copy before each write."""
    context, globals = Context(options), dict[Block, Globals]()
    for unit in _units(root, context):
        function = unit if isinstance(unit, func.Func) and options.function_boundaries else None
        skips_analysis = options.copy_before_write or bool(function and function.sym_name in unanalysed)
        context.options = options._replace(copy_before_write=skips_analysis)
        flow = Flow(unit, context)
        analysis = None if skips_analysis else InPlaceAnalysis(flow)
        conflicts = analysis.conflicts if analysis else _every_write(flow)
        if function and function not in context.presumed:
            context.summaries[function] = _summarize(function, flow, analysis)
        elif function and analysis:
            conflicts |= _read_only_returns(function, analysis)
        if annotate_only:
            _annotate(flow, conflicts)
            continue
        copies = plan_copies(flow, conflicts)
        rewriter = BufferRewriter(context, globals, infer_buffer_types(flow, copies), copies)
        results = [
            at for at, type in enumerate(function.signature.results if function else ()) if AnyTensor.accepts(type)
        ]
        _rewrite(flow, rewriter)
        if function and function not in context.presumed and function in flow.bufferizations:
            if options.boundary_layouts == "infer-layout-map":
                infer_result_layouts(function, results, rewriter)
            context.summaries[function] = context.summaries[function]._replace(signature=function.function_type)


def _units(root: Op, context: Context) -> Iterator[Op]:
    """The parts that are bufferized one by one. With function boundaries, a callee comes before its callers."""
    if not (context.options.function_boundaries and root.has(SymbolTable)):
        yield root
        return
    ops = [op for op in root.regions[0].entry if not op.has(SymbolTable)]
    if any(op.results for op in ops):
        raise root.error("can't bufferize function boundaries in a module that holds values outside of functions")

    def callees(op: Op) -> Iterator[Op]:
        return filter(None, [context.symbols.lookup(call, call.callee) for call in op.walk(func.Call)])

    seen: set[Op] = set()
    stack: list[tuple[Op, Iterator[Op]]] = [(root, iter(ops))]
    while stack:
        if following := next((op for op in stack[-1][1] if op not in seen), None):
            seen.add(following)
            stack.append((following, callees(following)))
        elif (done := stack.pop()[0]) is not root:
            yield done


def _every_write(flow: Flow) -> dict[Use, Conflict]:
    return {
        use: Conflict("every write is to get a new buffer")
        for use, access in flow.accesses.items()
        if access.writes and (access.aliases or not access.must_be_in_place)
    }


# Functions.


def _summarize(function: func.Func, flow: Flow, analysis: InPlaceAnalysis | None) -> Summary:
    if not (function.body.blocks and analysis):
        presumed = presumed_summary(function, flow.context)
        return presumed._replace(read_only=presumed.shared[0]) if function.body.blocks else presumed
    arguments, returns = list(filter(is_tensor, function.body.arguments)), returns_of(function)
    by_set = defaultdict(list)
    for op in returns:
        for position, value in enumerate(op.operands):
            if is_tensor(value):
                by_set[analysis.set_of(value)].append(position)
    aliases = {it.index: list(dict.fromkeys(by_set.get(analysis.set_of(it), ()))) for it in arguments}
    return Summary(
        buffer_signature(function, flow.context),
        read={argument.index for argument in arguments if argument in flow.read_values},
        written={argument.index for argument in arguments if analysis.set_of(argument).writes},
        aliases=aliases,
        equivalents={
            position: argument.index
            for argument in arguments
            for position in aliases[argument.index]
            if all(analysis.same_buffer(op.operands[position], argument) for op in returns)
        },
        shared=list(by_set.values()),
        read_only=[at for each, group in by_set.items() if set(each.read_only) - set(arguments) for at in group],
    )


def _read_only_returns(function: func.Func, analysis: InPlaceAnalysis) -> dict[Use, Conflict]:
    """A caller in a cycle of calls was analysed first, and took the results to be writable."""
    return {
        Use(op, position): Conflict("a recursive caller may write the read-only buffer")
        for op in returns_of(function)
        for position, value in enumerate(op.operands)
        if is_tensor(value) and analysis.set_of(value).read_only
    }


# Rewriting.


def _annotate(flow: Flow, conflicts: Collection[Use]) -> None:
    for op in dict.fromkeys(use.op for use in flow.accesses):
        uses = [Use(op, position) for position in range(len(op.operands))]
        words = ["none" if use not in flow.accesses else "false" if use in conflicts else "true" for use in uses]
        Rewriter().set_attribute(op, "__inplace_operands_attr__", ArrayAttr(tuple(map(StringAttr, words))))


def _rewrite(flow: Flow, rewriter: BufferRewriter) -> None:
    for op in flow.ops:
        if op not in flow.bufferizations and flow.context.allows(op) and not flow.context.options.allow_unknown_ops:
            _refuse(op)
    for op, bufferization in flow.bufferizations.items():
        if op.parent or op is flow.ops[0]:
            rewriter.bufferize(op, bufferization)
    for bridge in rewriter.if_unused[:]:  # in unreachable code, a use may have come before its definition
        if isinstance(bridge, ToBuffer) and isinstance(bridge.tensor.owner, ToTensor):
            rewriter.start_at(bridge)
            rewriter.replace(bridge, rewriter.cast(bridge.tensor.owner.memref, bridge.result.type))
    for op in reversed(rewriter.if_unused):
        if op.parent and not op.is_used:
            rewriter.erase(op)


def _refuse(op: Op) -> None:
    if is_dead(op):
        return
    if op.has(Elementwise):
        raise op.error("was not bufferized; run --convert-elementwise-to-linalg first")
    raise op.error("was not bufferized; set 'allow-unknown-ops' to leave it on tensors")
