"""How structured ops and softmax bufferize: the same op then updates buffers."""

from pyopt.dialects import linalg
from pyopt.dialects.bufferization.families import updating
from pyopt.dialects.bufferization.interface import Bufferization, Clash, Context, Findings, bufferizable


@bufferizable
def structured(op: linalg.Structured, context: Context) -> Bufferization:
    def reads(position: int) -> bool:
        if op.element_arguments[position].users:
            return True
        return position >= len(op.inputs) and not _reaches_every_element(op, position)

    def tolerates(clash: Clash, findings: Findings) -> bool:
        """An element may be overwritten by the one trip that reads it."""
        read, write = clash.read, clash.write
        if clash.is_repeated or read.op is not write.op or not findings.same_elements(read.value, write.value):
            return False
        maps = op.indexing_maps
        return maps[read.position] is maps[write.position] and maps[read.position].is_permutation

    return updating(op, reads)._replace(tolerates=tolerates)


def _reaches_every_element(op: linalg.Structured, position: int) -> bool:
    """Not so along a diagonal, with a stride, or if another loop may have no trips."""
    map = op.indexing_maps[position]
    if map.is_permutation:
        return True
    loops = map.positions
    return loops is not None and all(trips or loop in loops for loop, trips in enumerate(op.static_loop_ranges))


@bufferizable
def softmax(op: linalg.Softmax, context: Context) -> Bufferization:
    return updating(op, reads=lambda position: position == 0)
