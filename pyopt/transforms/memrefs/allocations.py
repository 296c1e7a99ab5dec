"""Moves buffers to the stack or to globals, gives them several copies, and erases those that nothing reads."""

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.call_graph import CallGraph
from pyopt.analysis.views import has_distinct_elements, is_buffer
from pyopt.dialects import linalg, memref, scf, vector
from pyopt.dialects.affine.index_math import apply
from pyopt.ir.affine_map import affine_dims
from pyopt.ir.attributes import UNIT
from pyopt.ir.effects import all_effects
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.calls import CallLike
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.interfaces.views import view_source_of
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.symbols import FreshNames
from pyopt.ir.traits import SymbolTable, Terminator
from pyopt.ir.types import ComplexType, ScalarType, Type, index
from pyopt.rewrite.patterns import Rule
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.mapping.workgroup_memory import is_workgroup_memory
from pyopt.transforms.transfers import is_plain


def bytes_of(type: Type) -> int | None:
    """The room that an element takes in memory at most: its bytes, rounded up to a power of two."""
    if isinstance(type, ComplexType | VectorType):
        count, part = 2 if isinstance(type, ComplexType) else type.element_count, bytes_of(type.element)
        return (
            None
            if part is None or (isinstance(type, VectorType) and type.is_scalable)
            else 1 << (count * part - 1).bit_length()
        )
    return 1 << (max(type.bit_width - 1, 0) // 8).bit_length() if isinstance(type, ScalarType) else None


def stack_patterns(size_limit: int | None = None) -> list[Rule]:
    """Puts each buffer on the stack that is freed in its own block, and has fewer bytes than the limit."""

    def alloc_to_alloca(op: memref.Alloc, rewriter: Rewriter) -> Op | None:
        type, frees = op.result.type, [user for user in op.result.users if isinstance(user, memref.Dealloc)]
        width = bytes_of(type.element) if type.is_static else None
        if size_limit and (width is None or width * type.element_count >= size_limit):
            return None
        if len(frees) != 1 or frees[0].block is not op.block:
            return None
        rewriter.erase(frees[0])
        return memref.Alloca.create(op.operands, op.result_types, op.attributes)

    return [alloc_to_alloca]


def alloca_to_global(op: memref.Alloca) -> tuple[memref.GetGlobal, memref.Global]:
    """All runs of the op then share one buffer, so no two may overlap in time, unless it is a workgroup's."""
    table = next((outer for outer in op.ancestors() if outer.has(SymbolTable)), None)
    if not table or op.operands:
        raise op.error("needs a static type to become a global, and a module around it")
    is_parallel = any(isinstance(outer, LoopLike) and outer.is_parallel for outer in op.ancestors())
    if is_parallel and not is_workgroup_memory(op.result) and _is_read(op.result):
        raise op.error("can't become a global: the trips of a parallel loop would share it")
    if (function := op.enclosing(FunctionLike)) and CallGraph(table).is_recursive(function):
        raise op.error("can't become a global: the calls of a recursive function would share it")
    block, type = table.regions[0].entry, op.result.type
    name = FreshNames(block).like("alloca")
    definition = memref.Global(
        sym_name=name, sym_visibility="private", type=type, initial_value=UNIT, alignment=op.alignment
    )
    Rewriter(op).move_to(block, block.first).add(definition)
    Rewriter().replace(op, fetch := memref.GetGlobal(symbol=name, result=type))
    return fetch, definition


def multibuffer(op: memref.Alloc, factor: int, *, skip_analysis: bool = False) -> memref.Alloc:
    """Gives the buffer `factor` copies, which the trips of the loop around its users take in turn.

    Each trip must overwrite it before all else. With `skip_analysis`, that is taken on trust.
    """
    frees = [user for user in op.result.users if isinstance(user, memref.Dealloc)]
    users = [user for user in op.result.users if user not in frees]
    around = [loop for loop in users[0].ancestors() if all(map(loop.contains, users))] if users else []
    loop = next((it for it in around if isinstance(it, scf.For) and not it.contains(op)), None)
    if not loop or loop.lower.type is not index or op.result.type.layout or not _takes_any_layout(op.result):
        raise op.error("must be used just inside one 'scf.for' on indices, by ops that take any layout")
    first = next(inner for inner in loop.body.walk() if inner in users)
    if not (skip_analysis or (first.parent_op is loop and _overwrites(first, op.result))):
        raise op.error("may carry values from trip to trip").note(first.location, "this first use doesn't overwrite it")
    rewriter, type, sizes = Rewriter(op), op.result.type, op.mixed_sizes
    copies = rewriter.add(
        memref.Alloc(op.dynamic_sizes, alignment=op.alignment, result=type.replace(shape=(factor, *type.shape)))
    )
    rewriter.move_to(loop.body.entry, loop.body.entry.first)
    trip, lower, step = affine_dims(3)
    turn = apply(rewriter, (trip - lower) // step % factor, [loop.induction_variable, loop.lower, loop.step])
    view = memref.SubView.build(copies.result, [turn, *[0] * type.rank], [1, *sizes], [1] * (type.rank + 1), [0])
    for free in frees:
        rewriter.set_operands(free, copies.results)
    _replace_view(op, rewriter.add(view))
    return copies


def _overwrites(op: Op, buffer: Value) -> bool:
    return isinstance(op, memref.Copy | linalg.Copy | linalg.Fill) and op.operands[0] is not buffer


def _takes_any_layout(buffer: Value) -> bool:
    return all(
        _takes_any_layout(user.result)
        if isinstance(user, memref.SubView)
        else not (isinstance(user, CallLike) or user.has(Terminator) or any(map(is_buffer, user.results)))
        for user in buffer.users
    )


def _replace_view(old: Op, new: Op) -> None:
    """Subviews of the old buffer get the type that follows from the new layout."""
    for user in [it for it in old.result.users if isinstance(it, memref.SubView)]:
        _replace_view(user, Rewriter(user).add(memref.SubView.build(new.result, *user.slice, user.dropped_dims)))
    Rewriter().replace(old, new)


def erase_dead_buffers(root: Op) -> None:
    """Lets a transfer that reads what was just written use that vector, and erases the buffers that are left unread."""
    aliasing, rewriter = Aliasing(root), Rewriter()
    for read in root.walk(vector.TransferRead):
        if is_plain(read) and has_distinct_elements(read.base) and (lanes := _written_before(read, aliasing)):
            rewriter.replace(read, lanes)
    for op in reversed(root.walk(memref.Allocation)):
        if not _is_read(op.result):
            _erase_with_users(rewriter, op)


def _written_before(read: vector.TransferRead, aliasing: Aliasing) -> Value | None:
    op = read.prev
    while op and (effects := all_effects(op)) is not None:
        if any(effect != "read" and (not it or aliasing.may_alias(it, read.base)) for effect, it in effects):
            break
        op = op.prev
    if not (isinstance(op, vector.TransferWrite) and is_plain(op) and all(op.in_bounds)):
        return None
    mine, theirs = ((it.base, it.indices, it.permutation_map, it.vector_type) for it in (read, op))
    return op.value if mine == theirs else None


def _is_read(buffer: Value) -> bool:
    """Whether anything does more with the buffer than write it, free it or take views that aren't read."""
    for user in buffer.users:
        if len(user.results) == 1 and view_source_of(user.result) is buffer:
            if _is_read(user.result):
                return True
            continue
        effects = all_effects(user)
        changed = [value for effect, value in effects or () if effect != "read"]
        is_stored = isinstance(user, memref.Store) and user.value is buffer
        if user.results or is_stored or not changed or ("read", buffer) in (effects or ()) or set(changed) != {buffer}:
            return True
    return False


def _erase_with_users(rewriter: Rewriter, op: Op) -> None:
    for user in dict.fromkeys(user for result in op.results for user in result.users):
        _erase_with_users(rewriter, user.parent_op if isinstance(user.parent_op, vector.Mask) else user)
    rewriter.erase(op)
