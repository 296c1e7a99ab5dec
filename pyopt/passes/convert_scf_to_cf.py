"""Replaces loops and conditionals with blocks and branches.

    scf.for %i = %lb to %ub step %s {
      func.call @visit(%i) : (index) -> ()
    }

becomes

      cf.br ^test(%lb : index)
    ^test(%i: index):
      %more = arith.cmpi slt, %i, %ub : index
      cf.cond_br %more, ^body, ^rest
    ^body:
      func.call @visit(%i) : (index) -> ()
      %next = arith.addi %i, %s : index
      cf.br ^test(%next : index)
    ^rest:

Parallel loops run in order, last dimension fastest. `scf.index_switch` compares 64 bits, where mlir-opt 22
drops all but 32. It is an error if an `scf.forall` has shared tensors, or if an op that takes just one block,
such as `affine.for`, holds an scf op.
"""

from collections.abc import Sequence

from pyopt.dialects import arith, cf, scf
from pyopt.dialects.scf.inlining import inline_blocks, receive_results, replace_by_blocks, split_after, yield_to
from pyopt.ir.attributes import DictAttr
from pyopt.ir.graph import Block, Region
from pyopt.ir.operation import Op
from pyopt.ir.types import i64
from pyopt.rewrite.folding import try_fold
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.lowering import forall_to_for, serialize


@define_pass(title="SCFToControlFlowPass", parallel=True)
def convert_scf_to_cf(root: Op) -> None:
    structured = [op for op in root.walk()[1:] if op.dialect == "scf" and op.regions]
    for op in structured:
        _check_place(op)
    for op in structured:
        if isinstance(op, scf.Forall):
            forall_to_for(op)
        elif isinstance(op, scf.Parallel):
            serialize(op)
    # Last ones first: each split then moves only the ops up to the previous split.
    for op in reversed(root.walk()[1:]):
        match op:
            case scf.For():
                _lower_for(op, Rewriter(op))
            case scf.While():
                _lower_while(op, Rewriter(op))
            case scf.If():
                _lower_if(op, Rewriter(op))
            case scf.IndexSwitch():
                _lower_switch(op, Rewriter(op))
            case scf.ExecuteRegion():
                inline_blocks(op, Rewriter(op))


def _check_place(op: Op) -> None:
    parent = op.parent_op
    if parent and parent.dialect != "scf" and any(field.blocks != "many" for field in parent.declaration.regions):
        raise op.error(f"can't become branches inside '{parent.name}', which takes one block; lower that op first")


def _lower_for(op: scf.For, rewriter: Rewriter) -> None:
    test, rest = op.body.entry, split_after(op)
    counter, carried = op.induction_variable, op.carried
    body = test.split_before(test.ops[0])

    terminator = op.body.blocks[-1].terminator
    rewriter.move_to(terminator.block, terminator)
    stepped = rewriter.value(arith.AddI(counter, op.step))
    rewriter.replace(terminator, cf.Br([stepped, *terminator.operands], target=test, attributes=_loop_hints(op)))

    rewriter.move_to(test)
    more = rewriter.value(arith.CmpI(counter, op.upper, predicate="ult" if op.unsigned else "slt"))
    rewriter.add(cf.CondBr(more, true_target=body, false_target=rest))
    replace_by_blocks(op, cf.Br([op.lower, *op.inits], target=test), op.regions, carried, rewriter)


def _lower_while(op: scf.While, rewriter: Rewriter) -> None:
    test, body, rest = op.before.entry, op.after.entry, split_after(op)
    check, terminator = op.before.blocks[-1].terminator, op.after.blocks[-1].terminator
    condition, *passed = check.operands
    regions: Sequence[Region] = op.regions
    if body.first is terminator and list(terminator.operands) == body.arguments:  # a do-while loop
        regions = [op.before]
        branch = cf.CondBr(condition, passed, true_target=test, false_target=rest, attributes=_loop_hints(op))
    else:
        branch = cf.CondBr(condition, passed, true_target=body, false_target=rest)
        rewriter.replace(terminator, cf.Br(terminator.operands, target=test, attributes=_loop_hints(op)))
    rewriter.replace(check, branch)
    replace_by_blocks(op, cf.Br(op.inits, target=test), regions, passed, rewriter)


def _loop_hints(op: Op) -> DictAttr:
    """LLVM reads hints such as unrolling from the branch that closes a loop."""
    return DictAttr.of({key: value for key, value in op.attributes.entries if str(value).startswith("#llvm")})


def _lower_if(op: scf.If, rewriter: Rewriter) -> None:
    try_fold(op)  # a negated condition swaps the branches instead
    join = rest = split_after(op)
    if op.results:
        join = op.block.region.insert(Block(), after=op.block)
        rewriter.move_to(join).add(cf.Br(target=rest))
    for branch in op.regions:
        yield_to(join, branch, rewriter)
    otherwise = op.otherwise.entry if op.otherwise.blocks else join
    jump = cf.CondBr(op.condition, true_target=op.then.entry, false_target=otherwise)
    replace_by_blocks(op, jump, op.regions, receive_results(op, join), rewriter)


def _lower_switch(op: scf.IndexSwitch, rewriter: Rewriter) -> None:
    rest = split_after(op)
    selector = rewriter.value(arith.IndexCast(op.selector, result=i64))
    for branch in op.regions:
        yield_to(rest, branch, rewriter)
    cases = [(number, cf.Edge(branch.entry)) for number, branch in zip(op.cases, op.branches, strict=True)]
    jump = cf.Switch.of(selector, cf.Edge(op.default.entry), cases)
    replace_by_blocks(op, jump, [*op.branches, op.default], receive_results(op, rest), rewriter)
