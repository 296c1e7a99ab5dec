"""Folds of the builtin dialect."""

from pyopt.dialects.builtin.ops import UnrealizedConversionCast
from pyopt.rewrite.folding import Folded, fold


@fold
def needless_cast(op: UnrealizedConversionCast) -> Folded:
    """A cast to the same types, or there and back."""
    if op.operand_types == op.result_types:
        return op.inputs
    match op.inputs and op.inputs[0].owner:
        case UnrealizedConversionCast() as inner if inner.outputs == op.inputs and inner is not op:
            return inner.inputs if inner.operand_types == op.result_types else None
    return None
