"""Ends each block with a `bufferization.dealloc` of the buffers that it owns and doesn't pass on.

A block owns what it allocates and what its calls return. Where only the run decides who owns a memref, an `i1` goes
along with it: as one more argument of a block, result of an op, or result of a private function. A region never owns
what it uses from outside, nor a function its arguments.
"""

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.call_graph import CallGraph
from pyopt.analysis.cycles import Cycles
from pyopt.analysis.liveness import live_in
from pyopt.analysis.views import is_buffer
from pyopt.dialects import arith, bufferization, cf, memref, scf
from pyopt.dialects.bufferization.copies import explain_copy
from pyopt.ir.attributes import NO_ATTRIBUTES, DenseArrayAttr
from pyopt.ir.builder import Builder
from pyopt.ir.declared_checks import SEGMENT_SIZES
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.interfaces.calls import CallLike
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interfaces.regions import RegionBranch
from pyopt.ir.interfaces.views import view_source_of
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.traits import HeapAllocation, IsolatedFromAbove, Terminator
from pyopt.ir.types import i1, index
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.origins import view_base

MANUAL = "bufferization.manual_deallocation"
MANUAL_RESULTS = "pyopt.manual_results"  # on a function whose caller is not to free what it returns
MANUAL_FUNCTION = "pyopt.manual_deallocation"  # on a function that is left alone

Flag = Value | bool  # whether a memref is owned
Owned = dict[Value, Flag]  # the memrefs that a block may have to free


class Entrance(NamedTuple):
    """What a block of a control-flow graph is given, besides its own arguments."""

    argument_count: int  # before any was added
    live: Sequence[Value]  # the memrefs from earlier blocks that are still needed
    flagged: Sequence[Value]  # the arguments and live memrefs for which it has a new argument


def insert_deallocations(root: Op, private_functions_pass_ownership: bool) -> None:
    graph, functions = CallGraph(root), [it for it in root.walk(FunctionLike) if MANUAL_FUNCTION not in it.attributes]
    passing = {
        function
        for function in functions
        if private_functions_pass_ownership and function.body.blocks and graph.knows_all_calls_to(function)
        if not function.is_public
    }
    inserter = _Inserter(graph, passing)
    for function in functions:
        inserter.visit_region(function.body)
        if function in passing:
            signature = function.function_type
            count = sum(map(is_buffer, Block(signature.results).arguments))
            function.function_type = signature.replace(results=signature.results + (i1,) * count)
            function.res_attrs = function.res_attrs and function.res_attrs + (NO_ATTRIBUTES,) * count
            inserter.rewriter.changed(function)


class _Inserter:
    def __init__(self, graph: CallGraph, passing: set[FunctionLike]) -> None:
        self.graph, self.passing, self.rewriter = graph, passing, Rewriter()
        self.entrances: dict[Block, Entrance] = {}

    def visit_region(self, region: Region) -> None:
        live, owned_by = live_in(region), {}
        for block in region.blocks:
            needed = list(filter(is_buffer, live[block]))
            gets_flags = not block.is_entry or isinstance(region.parent, RegionBranch)
            flagged = [*filter(is_buffer, block.arguments if gets_flags else ())]
            flagged += [value for value in needed if self._fixed_flag(value) is None]
            self.entrances[block] = Entrance(len(block.arguments), needed, flagged)
            owned: Owned = {value: True for value in needed if self._fixed_flag(value)}
            owned_by[block] = owned | {value: block.add_argument(i1, value.location) for value in flagged}
        for block in Cycles(region).order if region.blocks else ():
            for op in block.ops:
                self._visit(op, owned_by[block])

    def _fixed_flag(self, value: Value) -> bool | None:
        """Whether the memref is owned for as long as it is live, where that doesn't depend on the run."""
        owner = view_base(value).owner
        if isinstance(owner, Block):
            return False if owner.is_entry and isinstance(owner.parent_op, FunctionLike) else None
        if owner.has(HeapAllocation):
            return MANUAL not in owner.attributes and owner.block.parent is value.block.parent
        if isinstance(owner, CallLike) and self.graph.callee(owner) not in self.passing:
            return self._gives_ownership(owner) and owner.block.parent is value.block.parent
        return None if owner.regions or any(map(is_buffer, owner.operands)) or isinstance(owner, CallLike) else False

    def _gives_ownership(self, call: CallLike) -> bool:
        callee = self.graph.callee(call)
        return not (callee and MANUAL_RESULTS in callee.attributes)

    def _visit(self, op: Op, owned: Owned) -> None:
        if isinstance(op, RegionBranch):  # before its regions get more arguments, which would shift its edges
            passed = max((edge.passed for edge in op.region_edges() if edge.origin is op), key=len)
            self.rewriter.start_at(op)
            self._append_operands(op, [self._value(False) for value in passed if is_buffer(value)])
        for region in () if op.has(IsolatedFromAbove) else op.regions:
            self.visit_region(region)
        buffers = list(filter(is_buffer, op.results))
        if isinstance(op, memref.Dealloc | memref.Realloc | bufferization.Dealloc):
            self._check_manual(op, owned)
        elif op.has(HeapAllocation) and MANUAL not in op.attributes:
            owned[op.result] = True
        elif isinstance(op, RegionBranch):
            owned |= self._append_flags(op, buffers)
        elif isinstance(op, CallLike):
            if self.graph.callee(op) in self.passing:
                owned |= self._append_flags(op, buffers)
            elif self._gives_ownership(op):
                owned |= dict.fromkeys(buffers, True)
        if op.has(Terminator):
            self.rewriter.start_at(op)
            (self._branch if op.successors else self._leave)(op, owned)

    def _check_manual(self, op: Op, owned: Owned) -> None:
        if isinstance(op, memref.Realloc):
            raise op.error("frees a buffer itself; run --expand-realloc=emit-deallocs=false first")
        if not (isinstance(op, memref.Dealloc) and MANUAL in op.attributes):
            raise op.error(f"frees a buffer itself, which only a 'memref.dealloc' with '{MANUAL}' may do here")
        self.rewriter.start_at(op)
        is_foreign = self.rewriter.value(arith.XOrI(self._flag_of(op.memref, owned), self._value(True)))
        self.rewriter.add(cf.Assert(is_foreign, msg="expected that the block does not have ownership"))

    # The ends of blocks.

    def _leave(self, op: Op, owned: Owned) -> None:
        parent = op.parent_op
        assert parent
        if isinstance(parent, FunctionLike) and parent not in self.passing and MANUAL_RESULTS not in parent.attributes:
            self.rewriter.set_operands(
                op, [self._as_owned(value, owned) if is_buffer(value) else value for value in op.operands]
            )
        buffers = list(filter(is_buffer, op.operands))
        if isinstance(parent, RegionBranch) or parent in self.passing:
            self._append_operands(op, self._free(owned, buffers))
        elif buffers and owned and not isinstance(parent, FunctionLike):
            raise op.error(f"passes a memref to '{parent.written_name}', whose control flow isn't known")
        elif owned:
            self._free(owned, buffers)

    def _branch(self, op: Op, owned: Owned) -> None:
        if not (owned or any(self.entrances[target].flagged for target in op.successors)):
            return
        if isinstance(op, cf.Br):
            op.arguments += tuple(self._enter(op.target, op.arguments, owned))
        elif isinstance(op, cf.CondBr):
            op.true_arguments += tuple(self._enter(op.true_target, op.true_arguments, owned, op.condition))
            otherwise = self.rewriter.value(arith.XOrI(op.condition, self._value(True)))
            op.false_arguments += tuple(self._enter(op.false_target, op.false_arguments, owned, otherwise))
        else:
            op.set_successors([self._detour(op, target, owned) for target in op.successors])
        self.rewriter.changed(op)

    def _detour(self, op: Op, target: Block, owned: Owned) -> Block:
        """A new block on the way to `target`, which frees what that way doesn't need."""
        types = target.argument_types[: self.entrances[target].argument_count]
        block = op.block.region.insert(Block(types, op.location), after=op.block)
        with self.rewriter.at(block):
            self.rewriter.add(cf.Br([*block.arguments, *self._enter(target, block.arguments, owned)], target=target))
        return block

    def _enter(self, target: Block, passed: Sequence[Value], owned: Owned, only_if: Value | None = None) -> list[Value]:
        """Frees what `target` doesn't need, and gives the values of its new arguments."""
        entrance = self.entrances[target]
        retained = [*filter(is_buffer, passed), *entrance.live]
        flags = dict(zip(retained, self._free(owned, retained, only_if), strict=True))
        return [flags[passed[value.index] if value.owner is target else value] for value in entrance.flagged]

    def _free(self, owned: Owned, retained: Sequence[Value], only_if: Value | None = None) -> Sequence[Value]:
        """Gives the flags of the retained memrefs."""
        if not owned:
            return [self._value(False) for _ in retained]
        true = self._value(True)
        conditions = [true if flag is True else self._value(flag) for flag in owned.values()]
        if only_if:
            conditions = [self.rewriter.value(arith.AndI(condition, only_if)) for condition in conditions]
        bases = [_base_buffer(self.rewriter, buffer) for buffer in owned]
        return self.rewriter.add(bufferization.Dealloc.build(bases, conditions, retained)).results

    def _as_owned(self, buffer: Value, owned: Owned) -> Value:
        """The caller will free what a function returns, so that is a clone unless the function owns it."""
        flag = self._flag_of(buffer, owned)
        if not integer_of(flag):
            explain_copy(self.rewriter.location, "the caller will free it, and the function may not own it")
        if integer_of(flag) is not None:
            return buffer if integer_of(flag) else self.rewriter.value(bufferization.Clone(buffer, result=buffer.type))
        choice = self.rewriter.add(scf.If.build(flag, [buffer.type]))
        choice.then.entry.terminator.set_operands([buffer])
        with self.rewriter.at(choice.otherwise.entry, leave := choice.otherwise.entry.terminator):
            leave.set_operands([self.rewriter.value(bufferization.Clone(buffer, result=buffer.type))])
        return choice.result

    # Flags.

    def _flag_of(self, buffer: Value, owned: Owned) -> Value:
        """False where it isn't known."""
        while buffer not in owned and (source := view_source_of(buffer)):
            buffer = source
        if buffer not in owned and isinstance(choice := buffer.owner, arith.Select):
            flags = [self._flag_of(value, owned) for value in (choice.if_true, choice.if_false)]
            return self.rewriter.value(arith.Select(choice.condition, *flags))
        return self._value(owned.get(buffer, False))

    def _value(self, flag: Flag) -> Value:
        return self.rewriter.constant(int(flag), i1) if isinstance(flag, bool) else flag

    def _append_operands(self, op: Op, values: Sequence[Value]) -> None:
        if values:
            self.rewriter.set_operands(op, [*op.operands, *values])
            if isinstance(sizes := op.attributes.get(SEGMENT_SIZES), DenseArrayAttr):
                self.rewriter.set_attribute(
                    op, SEGMENT_SIZES, sizes.replace(values=(*sizes.values[:-1], sizes.values[-1] + len(values)))
                )
            self.rewriter.changed(op)

    def _append_flags(self, op: Op, buffers: Sequence[Value]) -> Owned:
        flags = [Value(i1, op, position) for position, _ in enumerate(buffers, start=len(op.results))]
        op.results += tuple(flags)
        self.rewriter.changed(op)
        return dict(zip(buffers, flags, strict=True))


def _base_buffer(builder: Builder, buffer: Value) -> Value:
    """The memref as it was allocated, which is what can be freed."""
    type = buffer.type
    if isinstance(buffer.owner, Op) and buffer.owner.has(HeapAllocation):
        return buffer
    if isinstance(type, MemRefType):
        outputs = [MemRefType((), type.element, None, type.space), *[index] * (1 + 2 * type.rank)]
        return (
            builder.add(memref.ExtractStridedMetadata(buffer, outputs=outputs)).results[0] if type.strided else buffer
        )
    return builder.value(memref.ReinterpretCast.build(buffer, 0, [], []))
