"""Moves ops to a new kernel, which one invocation runs."""

from collections.abc import Sequence

from pyopt.dialects import builtin, gpu
from pyopt.ir.attributes import UNIT, SymbolRef
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.symbols import FreshNames
from pyopt.ir.types import FunctionType
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.mapping import launch


class Kernels:
    """The kernels of one host function. They are named after it, and follow it in its module."""

    def __init__(self, host: FunctionLike, container: builtin.Module, names: FreshNames) -> None:
        self._host, self._container, self._names = host, container, names
        self._last: Op = host
        self._count = 0

    def launch(self, builder: Rewriter, body: Block, arguments: Sequence[Value]) -> gpu.Func:
        """Makes a kernel of `body`, which lacks only its terminator, and launches it where the builder is."""
        name, self._count = self._names.like(f"{self._host.sym_name}_{self._count}"), self._count + 1
        body.insert(gpu.Return(location=builder.location))
        signature, contents = FunctionType(body.argument_types, ()), Block()
        kernel = gpu.Func(sym_name=name, function_type=signature, is_kernel=True, body=Region(body))
        contents.insert(kernel)
        launch.state_distinct_buffers(kernel)
        outside = Rewriter.after(self._last)
        outside.location = builder.location
        self._last = outside.add(gpu.Module(sym_name=name, body=Region(contents)))
        outside.set_attribute(self._container, gpu.CONTAINER_MODULE, UNIT)
        ones = [builder.constant(1)] * launch.DIMENSIONS
        builder.add(gpu.LaunchFunc.build(SymbolRef(name, (name,)), ones, ones, arguments))
        return kernel
