"""Spells out `memref.realloc`: a buffer that grows is copied to a new one, and any other stays where it is.

    %1 = memref.realloc %0(%n) : memref<2xf32> to memref<?xf32>

becomes

    %grows = arith.cmpi ult, %c2, %n : index
    %1 = scf.if %grows -> memref<?xf32> {
      %new = memref.alloc(%n) : memref<?xf32>
      %start = memref.subview %new[0] [2] [1] : ...
      memref.copy %0, %start : ...
      memref.dealloc %0 : memref<2xf32>
      scf.yield %new : memref<?xf32>
    } else {
      %same = memref.reinterpret_cast %0 to offset: [0], sizes: [%n], strides: [1] : ...
      scf.yield %same : memref<?xf32>
    }
"""

from typing import Annotated

from pyopt.dialects import arith, memref, scf
from pyopt.dialects._shaped.slice_ops import Slice
from pyopt.ir.dimensions import Dimension
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter


@define_pass(title="ExpandReallocPass", parallel=True)
def expand_realloc(
    op: Op, *, emit_deallocs: Annotated[bool, "Free the old buffer when there is a new one."] = True
) -> bool:
    found = op.walk(memref.Realloc)
    for realloc in found:
        _expand(realloc, Rewriter(realloc), emit_deallocs)
    return bool(found)


def _expand(op: memref.Realloc, rewriter: Rewriter, frees: bool) -> None:
    type, old_size = op.result.type, Dimension(op.source, 0).emit_size(rewriter)
    size = op.size or type.static_shape[0]
    grows = rewriter.value(arith.CmpI(rewriter.index(old_size), rewriter.index(size), predicate="ult"))
    choice = rewriter.add(scf.If.build(grows, [type]))
    with rewriter.at(choice.then.entry, leave := choice.then.entry.terminator):
        new = rewriter.value(memref.Alloc(op.operands[1:], alignment=op.alignment, result=type))
        shrinks = isinstance(old_size, int) and isinstance(size, int) and old_size > size
        if not shrinks:  # or else the slice would be invalid, though it is never taken
            rewriter.add(memref.Copy(op.source, rewriter.value(memref.SubView.build(new, [0], [old_size], [1]))))
        if frees:
            rewriter.add(memref.Dealloc(op.source))
        leave.set_operands([new])
    with rewriter.at(choice.otherwise.entry, leave := choice.otherwise.entry.terminator):
        leave.set_operands(
            [rewriter.value(memref.ReinterpretCast(op.source, result=type, **Slice([0], [size], [1]).fields()))]
        )
    rewriter.replace(op, choice)
