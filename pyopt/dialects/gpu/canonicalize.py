"""Folds and patterns of the gpu dialect."""

from pyopt.dialects import gpu, memref
from pyopt.dialects.memref.canonicalize.casts import bypass_casts
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.rewrite.folding import fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


@fold
def reduce_cluster_of_one(op: gpu.SubgroupReduce) -> Value | None:
    return op.value if op.cluster_size == 1 else None


@fold
def reduce_at_start_of_launch(op: gpu.GroupReduce) -> Op | None:
    """Every thread runs the first block of a launch."""
    if op.uniform or not (isinstance(op.parent_op, gpu.Launch) and op.block.is_entry):
        return None
    op.uniform = True
    return op


@fold
def broadcast_of_broadcast(op: gpu.SubgroupBroadcast) -> Value | None:
    return op.value if isinstance(op.value.owner, gpu.SubgroupBroadcast) else None


@fold
def transfer_through_cast(op: gpu.Memcpy | gpu.Memset) -> Op | None:
    return bypass_casts(op)


@canonicalization
def barrier_before_barrier(op: gpu.Barrier) -> tuple[Value, ...] | None:
    return () if isinstance(op.next, gpu.Barrier) else None


@canonicalization
def id_below_one(op: gpu.Launch, rewriter: Rewriter) -> bool:
    """Along a dimension of size 1, the id is 0."""
    sizes = zip([*op.block_ids, *op.thread_ids], op.grid_size + op.block_size, strict=True)
    ids = [id for id, size in sizes if id.users and integer_of(size) == 1]
    if ids:
        zero = rewriter.move_to(op.body.entry, op.body.entry.first).constant(0)
        for id in ids:
            rewriter.replace_uses(id, zero)
    return bool(ids)


@canonicalization
def wait_for_fresh_token(op: gpu.Wait, rewriter: Rewriter) -> bool:
    """A token that depends on nothing is done from the start."""
    pending = tuple(
        token for token in op.dependencies if not isinstance(token.owner, gpu.Wait) or token.owner.dependencies
    )
    if pending == op.dependencies:
        return False
    op.dependencies = pending
    rewriter.changed(op)
    return True


@canonicalization
def needless_wait(op: gpu.Wait, rewriter: Rewriter) -> Value | bool:
    if op.token and len(op.dependencies) == 1:
        return op.dependencies[0]
    is_needed = op.token.users if op.token else op.dependencies
    if is_needed:
        return False
    rewriter.erase(op)
    return True


@canonicalization
def copy_never_read(op: gpu.Memcpy) -> tuple[Value, ...] | None:
    """Nothing sees a copy into a new buffer that is then only freed."""
    allocation = op.target.owner
    if not isinstance(allocation, Op) or list(allocation.effects() or ()) != [("allocate", op.target)]:
        return None
    if any(user is not op and list(user.effects() or ()) != [("free", op.target)] for user in op.target.users):
        return None
    return op.dependencies if len(op.dependencies) == len(op.results) else None


@canonicalization
def dim_of_allocation(op: gpu.Alloc, rewriter: Rewriter) -> bool:
    """A dynamic size of a new buffer is the operand that gave it."""
    dynamic_dims = [dim for dim, size in enumerate(op.memref.type.shape) if size is None]
    sizes: dict[int | None, Value] = dict(zip(dynamic_dims, op.dynamic_sizes, strict=True))
    queries = [user for user in op.memref.users if isinstance(user, memref.Dim) and integer_of(user.index) in sizes]
    for query in queries:
        rewriter.replace(query, sizes[integer_of(query.index)])
    return bool(queries)
