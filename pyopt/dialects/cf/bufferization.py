"""How branches bufferize: a block gets the buffers of the tensors that are passed to it."""

from pyopt.dialects import cf
from pyopt.dialects.bufferization.families import passing
from pyopt.dialects.bufferization.interface import Access, Bufferization, Context, bufferizable, is_tensor


@bufferizable
def branch(op: cf.Br | cf.CondBr | cf.Switch, context: Context) -> Bufferization:
    arguments = [argument for target in op.successors for argument in target.arguments]
    accesses = {
        position: Access(reads=False, aliases=[argument], receivers=[argument], read_through=[argument])
        for position, argument in enumerate(arguments, start=len(op.operands) - len(arguments))
        if is_tensor(argument)
    }
    return passing(op, accesses)
