"""Folds of `vector.extract`."""

from pyopt.dialects.vector import Broadcast, Extract
from pyopt.ir.graph import Value
from pyopt.rewrite.folding import folder


@folder
def extract_of_broadcast(op: Extract) -> Value | None:
    match op.source.owner:
        case Broadcast(source=source) if source.type is op.result.type:
            return source
    return None
