"""Spells out `bufferization.dealloc` as comparisons of addresses, and `bufferization.clone` as a copy."""

from collections.abc import Callable, Sequence
from functools import reduce

from pyopt.dialects import arith, bufferization, func, memref, scf
from pyopt.dialects._shaped.sizes import cast_to, sizes_of
from pyopt.dialects.bufferization.copies import allocate_like
from pyopt.dialects.bufferization.layouts import always_casts
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, UnrankedMemRefType
from pyopt.ir.symbols import FreshNames
from pyopt.ir.traits import SymbolTable, Terminator
from pyopt.ir.types import FunctionType, Type, i1, index
from pyopt.rewrite.folding import add_folded
from pyopt.rewrite.rewriter import Rewriter

_ADDRESSES, _FLAGS = MemRefType((None,), index), MemRefType((None,), i1)


def lower_deallocations(root: Op) -> None:
    """Several memrefs take a helper function, so that the code stays short, if `root` has a place for one."""
    helpers: dict[Op, func.Func] = {}
    for op in root.walk(bufferization.Dealloc):
        rewriter = Rewriter(op)
        table = next((outer for outer in op.ancestors() if outer.has(SymbolTable)), None)
        if len(op.memrefs) > 1 and table and root.contains(table):
            if table not in helpers:
                helpers[table] = _add_helper(table.regions[0].entry, Rewriter(op))
            rewriter.replace(op, _call_helper(op, helpers[table], rewriter))
        else:
            rewriter.replace(op, _compare_inline(op, rewriter))


def _address(rewriter: Rewriter, buffer: Value) -> Value:
    return rewriter.value(memref.ExtractAlignedPointerAsIndex(buffer))


def _when(rewriter: Rewriter, condition: Value, build: Callable[[], object]) -> None:
    block = rewriter.add(scf.If.build(condition)).then.entry
    with rewriter.at(block, block.terminator):
        build()


def _free_if(rewriter: Rewriter, condition: Value, buffer: Value) -> None:
    _when(rewriter, condition, lambda: rewriter.add(memref.Dealloc(buffer)))


def _compare_inline(op: bufferization.Dealloc, rewriter: Rewriter) -> list[Value]:
    def combine(kind: type[Op], values: Sequence[Value]) -> Value:
        return reduce(lambda lhs, rhs: rewriter.value(kind(lhs, rhs)), values)

    def differ(lhs: Value, rhs: Value) -> Value:
        return rewriter.value(arith.CmpI(lhs, rhs, predicate="ne"))

    def negate(flag: Value) -> Value:
        return rewriter.value(arith.XOrI(flag, rewriter.constant(1, i1)))

    if not op.memrefs:
        return [rewriter.constant(0, i1)] * len(op.results) if op.results else []
    if len(op.operands) == 2:
        _free_if(rewriter, op.conditions[0], op.memrefs[0])
        return []
    freed, retained = ([_address(rewriter, buffer) for buffer in each] for each in (op.memrefs, op.retained))
    table = [[differ(address, other) for other in retained] for address in freed]
    for at, (buffer, condition) in enumerate(zip(op.memrefs, op.conditions, strict=True)):
        earlier = zip(freed[:at], op.conditions, strict=False)
        is_first = [combine(arith.OrI, [differ(freed[at], other), negate(flag)]) for other, flag in earlier]
        _free_if(rewriter, combine(arith.AndI, [*table[at], *is_first, condition]), buffer)
    return [
        combine(
            arith.OrI, [combine(arith.AndI, [negate(it), flag]) for it, flag in zip(column, op.conditions, strict=True)]
        )
        for column in zip(*table, strict=True)
    ]


def _call_helper(op: bufferization.Dealloc, helper: func.Func, rewriter: Rewriter) -> list[Value]:
    def allocate(count: int, element: Type) -> Value:
        return rewriter.value(memref.Alloc.build([count], element))

    def fill(buffer: Value, values: Sequence[Value]) -> None:
        for position, value in enumerate(values):
            rewriter.add(memref.Store(value, buffer, [rewriter.constant(position)]))

    def load(buffer: Value, position: int) -> Value:
        return rewriter.value(memref.Load(buffer, [rewriter.constant(position)]))

    count, retained_count = len(op.memrefs), len(op.retained)
    freed, conditions, retained = allocate(count, index), allocate(count, i1), allocate(retained_count, index)
    fill(freed, [_address(rewriter, buffer) for buffer in op.memrefs])
    fill(conditions, op.conditions)
    fill(retained, [_address(rewriter, buffer) for buffer in op.retained])
    arguments = [cast_to(rewriter, freed, _ADDRESSES), cast_to(rewriter, retained, _ADDRESSES)]
    arguments.append(cast_to(rewriter, conditions, _FLAGS))
    to_free, owned = allocate(count, i1), allocate(retained_count, i1)
    arguments += [cast_to(rewriter, to_free, _FLAGS), cast_to(rewriter, owned, _FLAGS)]
    rewriter.add(func.Call(arguments, callee=helper.sym_name, outputs=[]))
    for position, buffer in enumerate(op.memrefs):
        _free_if(rewriter, load(to_free, position), buffer)
    results = [load(owned, position) for position in range(retained_count)]
    for scratch in (freed, retained, conditions, to_free, owned):
        rewriter.add(memref.Dealloc(scratch))
    return results


def _loop(rewriter: Rewriter, end: Value, inits: Sequence[Value], body: Callable[..., Sequence[Value]]) -> Op:
    """Counts from 0 to `end`. `body` takes the counter and the carried values, and gives the next ones."""
    loop = rewriter.add(scf.For.build(rewriter.constant(0), end, rewriter.constant(1), inits))
    with rewriter.at(loop.body.entry, loop.terminator):
        loop.terminator.set_operands(body(*loop.body.arguments))
    return loop


def _add_helper(table: Block, rewriter: Rewriter) -> func.Func:
    """A function that finds which of the listed addresses to free, and which of the retained ones are owned."""
    body = Block([_ADDRESSES, _ADDRESSES, _FLAGS, _FLAGS, _FLAGS], rewriter.location)
    freed, retained, conditions, to_free, owned = body.arguments
    rewriter.move_to(body)
    value, zero, true, false = rewriter.value, rewriter.constant(0), rewriter.constant(1, i1), rewriter.constant(0, i1)
    count, retained_count = value(memref.Dim(freed, zero)), value(memref.Dim(retained, zero))

    def disown(at: Value) -> Sequence[Value]:
        rewriter.add(memref.Store(false, owned, [at]))
        return ()

    def decide(position: Value) -> Sequence[Value]:
        address, condition = value(memref.Load(freed, [position])), value(memref.Load(conditions, [position]))

        def is_not_retained(at: Value, so_far: Value) -> Sequence[Value]:
            def hand_over() -> None:
                rewriter.add(memref.Store(value(arith.OrI(value(memref.Load(owned, [at])), condition)), owned, [at]))

            other = value(memref.Load(retained, [at]))
            _when(rewriter, value(arith.CmpI(other, address, predicate="eq")), hand_over)
            return [value(arith.AndI(so_far, value(arith.CmpI(other, address, predicate="ne"))))]

        def is_not_freed_yet(at: Value, so_far: Value) -> Sequence[Value]:
            differs = value(arith.CmpI(value(memref.Load(freed, [at])), address, predicate="ne"))
            is_kept = value(arith.XOrI(value(memref.Load(conditions, [at])), true))
            return [value(arith.AndI(so_far, value(arith.OrI(differs, is_kept))))]

        may_go = _loop(rewriter, retained_count, [true], is_not_retained).result
        may_go = _loop(rewriter, position, [may_go], is_not_freed_yet).result
        rewriter.add(memref.Store(value(arith.AndI(may_go, condition)), to_free, [position]))
        return ()

    _loop(rewriter, retained_count, [], disown)
    _loop(rewriter, count, [], decide)
    rewriter.add(func.Return())
    name, type = FreshNames(table).like("dealloc_helper"), FunctionType(body.argument_types, ())
    helper = func.Func(sym_name=name, sym_visibility="private", function_type=type, body=Region(body))
    return rewriter.move_to(table, table.last if table.last and table.last.has(Terminator) else None).add(helper)


# Clones.


def lower_clone(op: bufferization.Clone, rewriter: Rewriter) -> None:
    type = op.result.type
    if isinstance(type, UnrankedMemRefType):
        copy = _allocate_unranked(rewriter, op.source, type)
    elif not type.layout or not type.strided or always_casts(type.replace(layout=None), type):
        plain = type.replace(layout=None) if type.strided else type
        copy = cast_to(rewriter, allocate_like(rewriter, op.source, plain), type)
    else:
        copy = _allocate_strided(op, type, rewriter)
    rewriter.add(memref.Copy(op.source, copy))
    rewriter.replace(op, copy)


def _allocate_unranked(rewriter: Rewriter, like: Value, type: UnrankedMemRefType) -> Value:
    zero, one = rewriter.constant(0), rewriter.constant(1)
    rank = rewriter.value(memref.Rank(like))
    shape = rewriter.value(memref.Alloca.build([rank], index))
    loop = rewriter.add(scf.For.build(zero, rank, one, [one]))
    with rewriter.at(loop.body.entry, loop.terminator):
        size = rewriter.value(memref.Dim(like, loop.induction_variable))
        rewriter.add(memref.Store(size, shape, [loop.induction_variable]))
        loop.terminator.set_operands([rewriter.value(arith.MulI(loop.carried[0], size))])
    row = rewriter.value(memref.Alloc.build([loop.result], type.element, type.space))
    return rewriter.value(memref.Reshape(row, shape, result=type))


def _allocate_strided(op: bufferization.Clone, type: MemRefType, rewriter: Rewriter) -> Value:
    """A view with the stated strides and offset, of a row that is long enough for it."""
    layout = memref.strides_of(type)
    if any(number is not None and number < 0 for number in (layout.offset, *layout.strides)):
        raise op.error(f"can't allocate a buffer of type '{type}'")
    sizes = [
        found if size is None else size for size, found in zip(type.shape, sizes_of(rewriter, op.source), strict=True)
    ]
    strides: list[StaticOrDynamic] = []
    length = rewriter.constant(1)
    for size, stride in reversed(list(zip(sizes, layout.strides, strict=True))):
        strides.insert(0, length if stride is None else stride)
        extent = add_folded(rewriter, arith.MulI(rewriter.index(size), rewriter.index(strides[0])))
        length = add_folded(rewriter, arith.AddI(length, extent))
    length = add_folded(rewriter, arith.AddI(length, rewriter.constant(layout.offset or 0)))
    row = rewriter.value(memref.Alloc.build([length], type.element, type.space))
    return cast_to(
        rewriter, rewriter.value(memref.ReinterpretCast.build(row, layout.offset or 0, sizes, strides)), type
    )
