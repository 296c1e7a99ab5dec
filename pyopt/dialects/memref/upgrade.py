"""Brings old memref ops up to date."""

from pyopt.dialects import bufferization, memref
from pyopt.dialects._shaped.sizes import cast_to
from pyopt.dialects._shaped.upgrade import hide_overrun, list_output_shape
from pyopt.dialects.bufferization.copies import store_tensor
from pyopt.editions.history import STRIDED_LAYOUTS
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.tiling import Tileable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.rewrite.upgrading import Upgrader, upgrade

# Ops that stay valid if the layout of an operand changes. The views among them are upgraded again.
_TAKE_ANY_LAYOUT = (
    memref.Load,
    memref.Store,
    memref.Copy,
    memref.Dim,
    memref.AtomicRmw,
    memref.SubView,
    memref.ExpandShape,
    memref.CollapseShape,
)
_OTHERS_TAKE_ANY_LAYOUT = ("affine.load", "affine.store", "vector.transfer_read", "vector.transfer_write")


@upgrade
def buffer_cast(op: memref.BufferCast) -> Op:
    return bufferization.ToBuffer(op.tensor, result=op.result.type, attributes=op.attributes)


@upgrade
def tensor_load(op: memref.TensorLoad) -> Op:
    return bufferization.ToTensor(op.memref, attributes=op.attributes)


@upgrade
def tensor_store(op: memref.TensorStore, rewriter: Rewriter) -> list[Value]:
    store_tensor(rewriter, op.tensor, op.memref)
    return []


@upgrade
def clone(op: memref.Clone) -> Op:
    return bufferization.Clone(op.source, result=op.result.type, attributes=op.attributes)


@upgrade
def alignment_without_result(op: memref.AssumeAlignment) -> bool:
    """The promise now holds for the result alone, so the ops that follow use that."""
    if op.results:
        return False

    def follows(user: Op) -> bool:
        return any(outer.parent is op.parent and op.is_before(outer) for outer in (user, *user.ancestors()))

    op.set_result_types(op.operand_types)
    # A size of the result might not be a valid affine symbol.
    op.memref.replace_uses(op.result, lambda user: follows(user) and not isinstance(user, memref.Dim))
    return True


@upgrade
def subview_layout(op: memref.SubView, rewriter: Upgrader) -> bool:
    dropped = op.dropped_dims
    hide_overrun(op, op.source.type.shape, rewriter)
    model = memref.SubView.build(op.source, *op.slice, dropped)
    model.erase()
    return _set_view_type(op, model.result.type, rewriter)


@upgrade
def expanded_layout(op: memref.ExpandShape, rewriter: Upgrader) -> bool:
    inferred = memref.expanded_type(op.source.type, op.reassociation, op.result.type.shape)
    listed = list_output_shape(op, rewriter)
    return _set_view_type(op, inferred, rewriter) or listed


@upgrade
def collapsed_layout(op: memref.CollapseShape, rewriter: Upgrader) -> bool:
    inferred = memref.collapsed_type(op.source.type, op.reassociation)
    return inferred is not None and _set_view_type(op, inferred, rewriter)


def _set_view_type(op: Op, inferred: MemRefType, rewriter: Upgrader) -> bool:
    """Gives a view the type that today's verifier infers, and a cast to the users that need the old one."""
    view = op.result
    old = view.type
    assert isinstance(old, MemRefType)
    is_valid = isinstance(op, memref.SubView) and old.strided is inferred.strided
    if old is inferred or (is_valid and (not old.layout or rewriter.source_edition.has(STRIDED_LAYOUTS))):
        return False
    view.type = inferred
    users = list(view.users)
    if not all(map(_takes_any_layout, users)):
        with rewriter.at(op.block, op.next):
            cast = cast_to(rewriter, view, old)
        view.replace_uses(cast, lambda user: user is not cast.owner and not _takes_any_layout(user))
    for user in users:
        rewriter.changed(user)
    return True


def _takes_any_layout(op: Op) -> bool:
    return isinstance(op, (Tileable, *_TAKE_ANY_LAYOUT)) or op.name in _OTHERS_TAKE_ANY_LAYOUT
