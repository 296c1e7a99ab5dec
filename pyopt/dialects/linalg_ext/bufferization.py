"""How the ops of the dialect bufferize: the same op then updates buffers."""

from pyopt.dialects.bufferization.families import updating
from pyopt.dialects.bufferization.interface import Bufferization, Context, bufferizable
from pyopt.dialects.linalg_ext.base import ExtOp
from pyopt.dialects.linalg_ext.reverse import Reverse


@bufferizable
def update_outputs(op: ExtOp, context: Context) -> Bufferization:
    return updating(op)


@bufferizable
def reverse(op: Reverse, context: Context) -> Bufferization:
    return updating(op, reads=lambda position: position == 0)
