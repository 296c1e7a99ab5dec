"""Patterns that make an empty tensor in the shape that is wanted, in place of one that is then cut or reshaped."""

from pyopt.dialects import linalg, tensor
from pyopt.dialects._shaped.sizes import cast_to
from pyopt.dialects._shaped.slice_ops import static_part
from pyopt.ir.graph import Value
from pyopt.ir.indices import split_mixed
from pyopt.rewrite.patterns import Rule
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.common import Control, always


def empty_tensor_patterns(control: Control = always) -> list[Rule]:
    """`control` gets the `tensor.empty` and its user."""

    def part_of_empty(
        op: tensor.ExtractSlice | tensor.ExpandShape | tensor.CollapseShape | tensor.Concat, rewriter: Rewriter
    ) -> Value | None:
        sources = op.inputs if isinstance(op, tensor.Concat) else [op.source]
        if not all(isinstance(source.owner, tensor.Empty) and control(source.owner, op) for source in sources):
            return None
        type, sizes = op.result.type, op.reify_result_shape(rewriter, 0)
        empty = tensor.Empty(split_mixed(sizes)[0], result=type.replace(shape=static_part(sizes)))
        return cast_to(rewriter, rewriter.value(empty), type)

    def relayout_of_empty(op: linalg.Relayout) -> Value | None:
        is_padded = isinstance(op, linalg.Pack) and op.padding_value
        is_empty = isinstance(op.source.owner, tensor.Empty) and control(op.source.owner, op)
        return op.dest if is_empty and not is_padded else None

    return [part_of_empty, relayout_of_empty]
