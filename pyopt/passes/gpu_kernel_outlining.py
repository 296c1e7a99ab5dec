"""Moves the body of each `gpu.launch` into a kernel function, in a `gpu.module` of its own.

    func.func @fill(%buffer: memref<8xf32>, ...) {
      gpu.launch blocks(...) in (...) threads(%x, %y, %z) in (...) {
        memref.store %value, %buffer[%x] : memref<8xf32>
        gpu.terminator
      }
    }

becomes

    func.func @fill(%buffer: memref<8xf32>, ...) {
      gpu.launch_func @fill_kernel::@fill_kernel blocks in (...) threads in (...)
          args(%value : f32, %buffer : memref<8xf32>)
    }
    gpu.module @fill_kernel {
      gpu.func @fill_kernel(%value: f32, %buffer: memref<8xf32>) kernel {
        %x = gpu.thread_id x
        memref.store %value, %buffer[%x] : memref<8xf32>
        gpu.return
      }
    }

Values from outside become arguments; `--gpu-launch-sink-index-computations` first makes them fewer. The functions
and globals that a kernel names are copied into its module. `module(@m)` and `function(@f)` on a launch choose the
names. A launch inside a launch is an error.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from pyopt.analysis.symbol_uses import references_in
from pyopt.dialects import builtin, dlti, gpu
from pyopt.ir.attributes import UNIT, Attribute, SymbolRef
from pyopt.ir.builder import Builder
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Block, Region, Value, types_of
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols, symbol_name
from pyopt.ir.types import FunctionType
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import CompileError, UsageError
from pyopt.support.source import Source
from pyopt.syntax.reading.reader import Reader

# The ops that give the arguments of a launch's region, in the order of those.
_QUERIES = (gpu.BlockId, gpu.ThreadId, gpu.GridDim, gpu.BlockDim, gpu.ClusterId, gpu.ClusterDimBlocks)


@define_pass(title="GpuKernelOutliningPass")
def gpu_kernel_outlining(
    module: builtin.Module, *, data_layout_str: Annotated[str, "A #dlti.dl_spec for each new gpu.module."] = ""
) -> None:
    outliner = _Outliner(module, _read_layout(data_layout_str) if data_layout_str else None)
    for symbol in module.regions[0].entry.ops:
        if symbol_name(symbol) is None:
            continue
        following = symbol.next
        for launch in _launches_in(symbol):
            outliner.outline(launch, following)


def _read_layout(text: str) -> Attribute:
    parser = Reader(Source(text))
    try:
        layout = parser.read_attribute()
    except CompileError as error:
        raise UsageError(f"data-layout-str is no attribute: {error.diagnostic.message}") from None
    if not isinstance(layout, dlti.DataLayoutSpec) or not parser.at_end:
        raise UsageError(f"data-layout-str must be a #dlti.dl_spec, but is '{text}'")
    return layout


def _launches_in(symbol: Op) -> list[gpu.Launch]:
    launches = symbol.walk(gpu.Launch)
    for launch in launches:
        if launch.enclosing(gpu.Launch):
            raise launch.error("can't be outlined from inside another gpu.launch")
    return launches


class _Outliner:
    def __init__(self, module: Op, layout: Attribute | None) -> None:
        self.module, self.layout = module, layout
        self.symbols = Symbols()
        self.clashes = Counter[Op]()  # by table; all names in one draw their suffixes from one count

    def outline(self, launch: gpu.Launch, before: Op | None) -> None:
        host = next(name for op in launch.ancestors() if (name := symbol_name(op)) is not None)
        arguments = launch.body.captured_values()
        kernel = _make_kernel(launch, launch.function or f"{host}_kernel", arguments)
        container = self.symbols.lookup_in(self.module, launch.module) if launch.module else None
        if not isinstance(container, gpu.Module):
            container = gpu.Module(sym_name=launch.module or kernel.sym_name, body=Region(Block()))
            container.location = launch.location
            container.set_attribute("dlti.dl_spec", self.layout)
            self.insert(container, self.module, before)
        self.insert(kernel, container)
        self.copy_symbols(kernel, container)
        call = gpu.LaunchFunc.build(
            SymbolRef(container.sym_name, (kernel.sym_name,)),
            launch.grid_size,
            launch.block_size,
            arguments,
            cluster_x=launch.cluster_x,
            cluster_y=launch.cluster_y,
            cluster_z=launch.cluster_z,
            shared_memory_size=launch.shared_memory_size,
            dependencies=launch.dependencies,
            token=launch.token and launch.token.type,
        )
        Rewriter(launch).replace(launch, call)
        (call.enclosing(builtin.Module) or self.module).set_attribute(gpu.CONTAINER_MODULE, UNIT)

    def insert(self, symbol: gpu.Module | gpu.Func, owner: Op, before: Op | None = None) -> None:
        """Adds `symbol` to a table, under another name if its own is taken."""
        table, stem = self.symbols.table(owner), symbol.sym_name
        while symbol.sym_name in table:
            symbol.sym_name = f"{stem}_{self.clashes[owner]}"
            self.clashes[owner] += 1
        table[symbol.sym_name] = symbol
        owner.regions[0].entry.insert(symbol, before)

    def copy_symbols(self, kernel: Op, container: gpu.Module) -> None:
        """Copies in all that the kernel names, directly or not."""
        table, pending = self.symbols.table(container), [kernel]
        while pending:
            uses = [(op, reference) for op in pending.pop().walk() for reference in references_in(op.attributes)]
            for user, reference in uses:
                if reference.nested and self.symbols.lookup_in(self.module, reference.root):
                    raise user.error(f"names '{reference}', which can't be reached from inside the kernel's module")
                original = self.symbols.lookup_in(self.module, reference)
                if original and reference.root not in table:
                    table[reference.root] = copy = original.clone()
                    container.body.entry.insert(copy)
                    pending.append(copy)


def _make_kernel(launch: gpu.Launch, name: str, arguments: Sequence[Value]) -> gpu.Func:
    """Takes the launch's region."""
    outer = (*arguments, *launch.workgroup_attributions, *launch.private_attributions)
    entry = Block(types_of(outer), launch.location)
    inner = dict(zip(outer, entry.arguments, strict=True))
    for op in launch.body.walk():
        for operand in dict.fromkeys(op.operands):
            if operand in inner:
                operand.replace_uses_in(op, inner[operand])
    builder = Builder(entry, location=launch.location)
    for position, coordinate in enumerate(launch.coordinates):
        query, axis = divmod(position, len(gpu.DIMENSIONS))
        kind: type[gpu.GridQuery] = _QUERIES[query]
        if kind is gpu.ClusterDimBlocks and not coordinate.users:
            kind = gpu.ClusterDim  # mlir-opt's choice, which counts clusters: harmless only while nothing uses it
        Rewriter().replace_uses(coordinate, builder.value(kind(dimension=gpu.DIMENSIONS[axis])))
    for op in launch.body.entry:
        entry.insert(op)
    body = Region(entry, *launch.body.take().blocks[1:])
    for block in body.blocks:
        if isinstance(terminator := block.terminator, gpu.Terminator):
            Rewriter(terminator).replace(terminator, gpu.Return())
    return gpu.Func(
        sym_name=name,
        function_type=FunctionType(types_of(arguments), ()),
        is_kernel=True,
        workgroup_count=launch.workgroup_count or 0,
        known_block_size=_known(launch.block_size),
        known_grid_size=_known(launch.grid_size),
        known_cluster_size=_known(launch.cluster_size),
        body=body,
        location=launch.location,
    )


def _known(sizes: Sequence[Value]) -> tuple[int, ...] | None:
    """The three sizes, if all are constants that 32 bits hold."""
    numbers = [number for number in map(integer_of, sizes) if number is not None and 0 <= number < 1 << 31]
    return tuple(numbers) if len(numbers) == 3 else None
