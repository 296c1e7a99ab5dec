"""Carries what a function and its call promise about aliasing over to the accesses of an inlined body.

Such a promise holds for one call. So each copy of the body gets scopes of its own.
"""

from collections.abc import Sequence
from functools import cache

from pyopt.dialects import llvm
from pyopt.ir.attributes import ArrayAttr, Attribute, DictAttr, DistinctAttr
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.rewrite.rewriter import Rewriter


def _accesses(body: Region) -> list[llvm.Aliasing]:
    return [op for op in body.walk() if isinstance(op, llvm.Aliasing)]


def renew_scopes(body: Region) -> None:
    @cache
    def renewed(node: Attribute) -> Attribute:
        parts = {"domain": renewed(node.domain)} if isinstance(node, llvm.AliasScope) else {}
        return node.replace(id=DistinctAttr.fresh(), **parts)

    for op in body.walk():
        if isinstance(op, llvm.ScopeDeclaration):
            op.scope = renewed(op.scope)
        elif isinstance(op, llvm.Aliasing):
            for key in ("alias_scopes", "noalias_scopes"):
                if isinstance(scopes := op.attributes.get(key), ArrayAttr):
                    op.set_attribute(key, ArrayAttr(tuple(map(renewed, scopes.items))))


def inherit_metadata(body: Region, call: llvm.Call) -> None:
    for op in _accesses(body):
        for key in ("alias_scopes", "noalias_scopes", "access_groups"):
            if isinstance(inherited := call.attributes.get(key), ArrayAttr):
                _extend(op, key, inherited.items)


def _extend(op: Op, key: str, nodes: Sequence[Attribute]) -> None:
    if nodes:
        own = listed.items if isinstance(listed := op.attributes.get(key), ArrayAttr) else ()
        op.set_attribute(key, ArrayAttr(tuple(dict.fromkeys([*own, *nodes]))))


def scope_noalias_arguments(body: Region, attributes: Sequence[DictAttr], rewriter: Rewriter) -> None:
    """Gives each `noalias` argument a scope. An access is in it, or outside it, if its pointers tell which."""
    promised = [it for it, stated in zip(body.arguments, attributes, strict=False) if "llvm.noalias" in stated]
    domain = llvm.AliasScopeDomain(DistinctAttr.fresh())
    scopes = {argument: llvm.AliasScope(DistinctAttr.fresh(), domain) for argument in promised}
    if not scopes:
        return
    for scope in scopes.values():
        rewriter.add(llvm.ScopeDeclaration(scope=scope))
    escaped = _escaped(body)
    for op in _accesses(body):
        objects = _objects_behind(_addresses(op))
        if not all(_is_identified(it, body) for it in objects):
            continue
        is_call = isinstance(op, llvm.Call)  # which may reach further memory, through any pointer that has escaped
        reachable = objects | escaped if is_call else objects
        _extend(op, "noalias_scopes", [scope for argument, scope in scopes.items() if argument not in reachable])
        if not is_call and objects <= scopes.keys():
            _extend(op, "alias_scopes", [scope for argument, scope in scopes.items() if argument in objects])


def _addresses(op: Op) -> list[Value]:
    """The pointers through which the op may access memory, without those that it only stores."""
    if isinstance(op, llvm.Store | llvm.AtomicRmw | llvm.CmpXchg):
        return [op.address]
    return [operand for operand in op.operands if llvm.Pointers.accepts(operand.type)]


def _sources(pointer: Value) -> Sequence[Value]:
    """The pointers that this one is computed from, or none if it is where the trail ends."""
    match pointer.owner:
        case llvm.GetElementPtr() | llvm.AddrSpaceCast() | llvm.Bitcast() as op:
            return op.operands[:1]
        case llvm.Select() as op:
            return op.operands[1:]
        case Block() as block if not block.is_entry:
            edges = [(branch, at) for branch in block.users for at, it in enumerate(branch.successors) if it is block]
            passed = [branch.forwarded(at) for branch, at in edges]
            return [values[pointer.index] for values in passed if values] if None not in passed else ()
    return ()


def _objects_behind(pointers: Sequence[Value]) -> set[Value]:
    seen, pending, objects = set(pointers), list(pointers), set()
    while pending:
        if not (sources := _sources(pointer := pending.pop())):
            objects.add(pointer)
        pending += [source for source in sources if source not in seen]
        seen.update(sources)
    return objects


def _is_identified(value: Value, body: Region) -> bool:
    """Whether it is known not to be a copy of another argument."""
    return value.owner is body.entry or isinstance(value.owner, llvm.Alloca | llvm.AddressOf | llvm.Zero)


def _escaped(body: Region) -> set[Value]:
    """The objects whose address is stored, passed to a call, or used in any other way that can't be followed."""
    leaked: list[Value] = []
    for op in body.walk():
        if isinstance(op, llvm.Store | llvm.AtomicRmw | llvm.CmpXchg):
            leaked.append(op.value)
        elif isinstance(op, llvm.Call) or not (isinstance(op, llvm.Aliasing) or _only_passes_on(op)):
            leaked += op.operands
    return _objects_behind([value for value in leaked if llvm.Pointers.accepts(value.type)])


def _only_passes_on(op: Op) -> bool:
    if op.successors:
        return isinstance(op, llvm.Br | llvm.CondBr | llvm.Switch) and all(
            _sources(argument) for target in op.successors for argument in target.arguments
        )
    return bool(op.results and _sources(op.results[0]))
