"""Simplifies the ops on composites, pointers and regions."""

import operator

from pyopt.dialects import spirv
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.effects import constant_of
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Block
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import Type
from pyopt.rewrite.folding import Folded, fold, skip_inner_cast
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


@fold
def bitcast_of_bitcast(op: spirv.Bitcast) -> Folded:
    if not isinstance(inner := op.source.owner, spirv.Bitcast):
        return None
    return skip_inner_cast(op, inner)


@fold
def known_member(op: spirv.CompositeExtract) -> Folded:
    """What was inserted there, or what the composite was built from."""
    composite, indices = op.composite, op.indices
    seen = set()  # ops in a graph region may form a ring
    while isinstance(insert := composite.owner, spirv.CompositeInsert) and insert not in seen:
        seen.add(insert)
        if insert.indices == indices:
            return insert.value
        if all(map(operator.eq, insert.indices, indices)):  # one of the two members lies within the other
            return None
        composite = insert.composite
    if isinstance(built := composite.owner, spirv.CompositeConstruct) and len(indices) == 1:
        is_by_member = all(value.type is op.result.type for value in built.constituents)
        is_matrix = isinstance(composite.type, spirv.CooperativeMatrixType)
        return built.constituents[indices[0]] if is_by_member and not is_matrix else None
    member = constant_of(composite)
    type: Type = composite.type
    for position in indices:
        if isinstance(member, DenseAttr) and isinstance(type, VectorType):
            return member.at(position)
        if not isinstance(member, ArrayAttr):
            return None
        member, type = member.items[position], spirv.member_type(type, position)
    return member


@canonicalization
def chain_of_chain(op: spirv.AccessChain) -> Op | None:
    if not isinstance(inner := op.base.owner, spirv.AccessChain):
        return None
    return spirv.AccessChain(inner.base, inner.indices + op.indices, result=op.result.type)


@canonicalization
def selection_of_stores(op: spirv.Selection, rewriter: Rewriter) -> Op | None:
    """If each side only stores a scalar, through the same pointer, one store of a `Select` does for both.

    Choosing between vectors by one condition takes SPIR-V 1.4, so in a module that must be its version.
    """
    blocks = op.body.blocks
    if op.results or len(blocks) != 4 or not isinstance(branch := blocks[0].first, spirv.BranchConditional):
        return None
    first, second = (_lone_store(target, blocks[-1]) for target in branch.successors)
    if not (first and second) or first.pointer is not second.pointer or first.attributes is not second.attributes:
        return None
    module = op.enclosing(spirv.Module)
    selects_vectors = not module or (module.vce_triple and module.vce_triple.version >= "v1.4")
    if not (spirv.is_scalar(first.value.type) or (spirv.is_vector(first.value.type) and selects_vectors)):
        return None
    chosen = rewriter.value(spirv.Select(branch.condition, first.value, second.value))
    return first.clone({first.value: chosen})


def _lone_store(block: Block, merge: Block) -> spirv.Store | None:
    match block.ops:
        case [spirv.Store() as store, spirv.Branch(target=target)] if target is merge and not block.arguments:
            return store
    return None
