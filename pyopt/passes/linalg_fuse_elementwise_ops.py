"""Merges elementwise `linalg.generic` ops on tensors into the ops that read their results.

    %sum = linalg.generic {...} ins(%a, %b) outs(%empty) { arith.addf }
    %product = linalg.generic {...} ins(%sum, %c) outs(%empty) { arith.mulf }

becomes

    %product = linalg.generic {...} ins(%a, %b, %c) outs(%empty) { arith.addf, arith.mulf }

A producer is merged if all its uses then vanish, it has no effects, and each loop of the consumer keeps a bound. The
consumer may be a reduction. Named ops aren't merged; `--linalg-generalize-named-ops` spells them out.

So that more ops meet, reshapes move past them: a collapse behind its consumer, an expansion in front of its producer.
Inputs that are the same everywhere become scalars, unused operands go, an output that is overwritten unread becomes an
empty tensor, and a transposed constant becomes a constant.
"""

from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.fusion.elementwise import fuse_elementwise_ops


@define_pass(title="LinalgElementwiseOpFusionPass", parallel=True)
def linalg_fuse_elementwise_ops(op: Op) -> None:
    fuse_elementwise_ops(op)
