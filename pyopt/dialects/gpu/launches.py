"""Starting a grid of threads: on a region that stands in the host's code, or on a kernel function."""

from collections.abc import Sequence
from typing import Any, Self

from pyopt.dialects.builtin import Module as BuiltinModule
from pyopt.dialects.gpu.attributions import WithAttributions, accept_attributions, write_attributions
from pyopt.dialects.gpu.binaries import Binary
from pyopt.dialects.gpu.kernels import Func, Module
from pyopt.dialects.gpu.streams import ASYNC, Command, TokenType
from pyopt.dialects.gpu.threads import DIMENSIONS
from pyopt.editions import Change, Edition, current_edition
from pyopt.ir.attributes import Attribute, SymbolRef, spell_symbol
from pyopt.ir.constraints import I32, I64, Index
from pyopt.ir.declared_checks import check_declared
from pyopt.ir.fields import attribute, operand, optional_attribute, optional_operand, region, variadic_operand
from pyopt.ir.graph import Value, types_of
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols
from pyopt.ir.traits import AffineScope, AllocationScope, HasParent, Pure, RecursiveEffects, SameTypes, UsesGrid
from pyopt.ir.traits import Terminator as EndsBlock
from pyopt.ir.types import Type, i32, index
from pyopt.syntax.attributes.constraints import FlatRefKind, I64Kind, SymbolRefKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import NamedArgument, Reader
from pyopt.syntax.reading.scopes import Use

DYNAMIC_SHARED_MEMORY = Change("2021-10-01", "a size of dynamic shared memory on launches")
ASYNC_LAUNCH = Change("2022-04-21", "tokens on gpu.launch")
LAUNCH_ATTRIBUTIONS = Change("2023-04-26", "workgroup and private buffers on gpu.launch")
LAUNCH_SIZE_TYPES = Change("2023-08-11", "a stream, and sizes of other types than index, on gpu.launch_func")
KERNEL_CLUSTERS = Change("2023-11-27", "clusters on gpu.launch_func")
LAUNCH_CLUSTERS = Change("2024-01-06", "clusters on gpu.launch")

CONTAINER_MODULE = "gpu.container_module"

_Size = Index | I32 | I64
_SIZE_FIELDS = [f"{level}_{axis}" for level in ("grid", "block", "cluster") for axis in DIMENSIONS]
_CLUSTER_FIELDS = tuple(_SIZE_FIELDS[6:])


class GridLaunch(Command, traits=(SameTypes(*_SIZE_FIELDS), UsesGrid)):
    """The sizes that both kinds of launch have."""

    grid_x = operand(_Size)
    grid_y = operand(_Size)
    grid_z = operand(_Size)
    block_x = operand(_Size)
    block_y = operand(_Size)
    block_z = operand(_Size)
    cluster_x = optional_operand(_Size)
    cluster_y = optional_operand(_Size)
    cluster_z = optional_operand(_Size)
    shared_memory_size = optional_operand(I32)

    @property
    def grid_size(self) -> tuple[Value, ...]:
        return self.grid_x, self.grid_y, self.grid_z

    @property
    def block_size(self) -> tuple[Value, ...]:
        return self.block_x, self.block_y, self.block_z

    @property
    def cluster_size(self) -> tuple[Value, ...]:
        """Empty if the blocks form no clusters."""
        return tuple(filter(None, (self.cluster_x, self.cluster_y, self.cluster_z)))

    def verify(self) -> None:
        if len(self.cluster_size) not in (0, 3):
            raise self.error("cluster size must be all present")


class Launch(GridLaunch, WithAttributions, name="gpu.launch", traits=(AffineScope, AllocationScope, RecursiveEffects)):
    """Runs its region on every thread of a grid. The region's arguments are the ids and sizes, then buffers."""

    module = optional_attribute(FlatRefKind)
    function = optional_attribute(FlatRefKind)
    workgroup_count = optional_attribute(I64Kind, "workgroup_attributions")
    body = region()

    outside_properties = ("workgroup_attributions",)
    newer_operands = {ASYNC_LAUNCH: ("dependencies",), LAUNCH_CLUSTERS: _CLUSTER_FIELDS}

    @property
    def coordinates(self) -> Sequence[Value]:
        """Three each of block ids, thread ids, grid sizes and block sizes; then cluster ids and sizes, if any."""
        return self.body.arguments[: self.first_attribution]

    @property
    def block_ids(self) -> Sequence[Value]:
        return self.coordinates[:3]

    @property
    def thread_ids(self) -> Sequence[Value]:
        return self.coordinates[3:6]

    @property
    def first_attribution(self) -> int:
        return 2 * len(self.grid_size + self.block_size + self.cluster_size)  # an id and a size for each

    def verify(self) -> None:
        super().verify()
        if self.grid_x.type is not index:
            raise self.error(f"sizes must be index, but got '{self.grid_x.type}'")
        if types_of(self.coordinates) != (index,) * self.first_attribution:
            raise self.error("unexpected number of region arguments: the ids and sizes come first, as index")
        if self.dependencies and not self.token:
            raise self.error("has dependencies, so it must be 'async'")
        self.check_attributions()

    def verify_regions(self) -> None:
        for block in self.body.blocks:
            if not (block.successors or isinstance(block.terminator, Terminator)):
                error = block.terminator.error("stands where 'gpu.terminator' or a branch is expected")
                raise error.note(self.location, "in 'gpu.launch' body region")

    def modernize(self, reader: Reader) -> None:
        if "workgroup_attributions" not in self.attributes:
            reader.saw_tolerated(LAUNCH_ATTRIBUTIONS)
            reader.evidence.assumed[LAUNCH_ATTRIBUTIONS] = None
            self.workgroup_count = None if current_edition().has(LAUNCH_ATTRIBUTIONS) else 0

    def backdate(self, attributes: dict[str, Attribute], edition: Edition) -> None:
        if not (edition.has(LAUNCH_ATTRIBUTIONS) or self.workgroup_count):
            attributes.pop("workgroup_attributions", None)

    @classmethod
    def read(cls, reader: Reader) -> Self:
        token, dependencies = cls.read_async(reader)
        cluster_ids, cluster_dims, cluster = _read_level(reader, "clusters") if reader.peek("clusters") else ([],) * 3
        block_ids, grid_dims, grid = _read_level(reader, "blocks")
        thread_ids, block_dims, block = _read_level(reader, "threads")
        fields: dict[str, Any] = {}
        if reader.accept("dynamic_shared_memory_size"):
            fields["shared_memory_size"] = reader.resolve(reader.read_use(), i32)
        for key in ("module", "function"):
            if reader.accept(key):
                reader.expect("(")
                fields[key] = reader.read_symbol_name()
                reader.expect(")")
        workgroup, private = accept_attributions(reader, "workgroup"), accept_attributions(reader, "private")
        names = [*block_ids, *thread_ids, *grid_dims, *block_dims, *cluster_ids, *cluster_dims]
        return cls(
            reader.resolve_all(dependencies, TokenType()),
            *reader.resolve_all([*grid, *block, *cluster], index),
            token=token,
            workgroup_count=len(workgroup),
            body=reader.read_region([*[NamedArgument(name, index) for name in names], *workgroup, *private]),
            attributes=reader.accept_attributes(),
            **fields,
        )

    def write(self, printer: Printer) -> str:
        coordinates = self.coordinates
        levels = [
            ("clusters", coordinates[12:15], coordinates[15:], self.cluster_size),
            ("blocks", self.block_ids, coordinates[6:9], self.grid_size),
            ("threads", self.thread_ids, coordinates[9:12], self.block_size),
        ]
        text = f" {self.write_async(printer)}" if self.token else ""
        for keyword, ids, dims, sizes in levels:
            text += f" {keyword}({printer.names(ids)}) in {printer.assignments(dims, sizes)}" if sizes else ""
        if self.shared_memory_size:
            text += f" dynamic_shared_memory_size {printer.name(self.shared_memory_size)}"
        for key, name in (("module", self.module), ("function", self.function)):
            text += "" if name is None else f" {key}({spell_symbol(name)})"
        return (
            text
            + write_attributions(printer, "workgroup", self.workgroup_attributions)
            + write_attributions(printer, "private", self.private_attributions)
            + f" {printer.region(self.body, arguments=False)}"
            + printer.attributes(self, ("module", "function", "workgroup_attributions"))
        )


def _read_level(reader: Reader, keyword: str) -> tuple[list[Use], list[Use], list[Use]]:
    """`blocks(%x, %y, %z) in (%a = %0, %b = %1, %c = %2)`: the ids, the sizes inside, and those outside."""
    start = reader.pos
    reader.expect(keyword)
    ids = reader.read_list("(", reader.read_definition)
    reader.expect("in")
    sizes = reader.read_assignments()
    if len(ids) != 3 or len(sizes) != 3:
        raise reader.error(f"'{keyword}' takes 3 ids and 3 sizes", start)
    return ids, [inside for inside, _ in sizes], [outside for _, outside in sizes]


class Terminator(Op, name="gpu.terminator", traits=(Pure, EndsBlock, HasParent("gpu.launch"))):
    """Ends a thread's run of a `gpu.launch`."""

    syntax = "attr-dict"


class LaunchFunc(GridLaunch, name="gpu.launch_func"):
    """Runs a kernel function on every thread of a grid."""

    kernel = attribute(SymbolRefKind)
    arguments = variadic_operand()
    stream = optional_operand()
    syntax = ASYNC + (
        "(`<` $stream^ `:` type($stream) `>`)? $kernel "
        "(`clusters` `in` ` ` `(` $cluster_x^ `,` $cluster_y `,` $cluster_z `)`)? "
        "`blocks` `in` ` ` `(` $grid_x `,` $grid_y `,` $grid_z `)` "
        "`threads` `in` ` ` `(` $block_x `,` $block_y `,` $block_z `)` `` custom<size_type>(type($grid_x)) "
        "(`dynamic_shared_memory_size` $shared_memory_size^)? custom<arguments>($arguments, type($arguments)) attr-dict"
    )

    newer_operands = {
        DYNAMIC_SHARED_MEMORY: ("shared_memory_size",),
        LAUNCH_SIZE_TYPES: ("stream",),
        KERNEL_CLUSTERS: _CLUSTER_FIELDS,
    }

    @classmethod
    def build(
        cls, kernel: SymbolRef, grid: Sequence[Value], block: Sequence[Value], arguments: Sequence[Value], **fields: Any
    ) -> Self:
        """`grid` and `block` have three sizes each."""
        sizes: dict[str, Any] = dict(zip(_SIZE_FIELDS[:6], [*grid, *block], strict=True))
        return cls(kernel=kernel, arguments=arguments, **sizes, **fields)

    @staticmethod
    def read_size_type(reader: Reader) -> Type:
        return reader.read_type() if reader.accept(":") else index

    def write_size_type(self, printer: Printer) -> str:
        if self.grid_x.type is not index:
            return f" : {self.grid_x.type.text}"
        return " " * printer.edition.has(LAUNCH_SIZE_TYPES)

    @staticmethod
    def read_arguments(reader: Reader) -> tuple[list[Use], list[Type]]:
        typed = []
        if reader.accept("args"):
            typed = reader.read_list("(", lambda: (reader.read_use(), reader.read_colon_type()))
        return [use for use, _ in typed], [type for _, type in typed]

    def write_arguments(self, printer: Printer) -> str:
        return f"args({', '.join([printer.typed([value]) for value in self.arguments])})" if self.arguments else ""

    def verify_in_context(self) -> None:
        module = self.enclosing(BuiltinModule)
        if not module or CONTAINER_MODULE not in module.attributes:
            raise self.error(f"expected the closest surrounding module to have the '{CONTAINER_MODULE}' attribute")

    def check_kernel(self, module: Op, symbols: Symbols) -> None:
        container = symbols.lookup_in(module, self.kernel.root)
        if isinstance(container, Binary):
            return
        if not isinstance(container, Module):
            raise self.error(f"kernel {'module' if container else 'container'} '{self.kernel.root}' is undefined")
        kernel = symbols.lookup_in(module, self.kernel)
        if not kernel:
            raise self.error(f"kernel function '{self.kernel}' is undefined")
        if not isinstance(kernel, FunctionLike):
            raise self.error(f"referenced kernel '{self.kernel}' is not a function")
        if "gpu.kernel" not in kernel.attributes:
            raise self.error("kernel function is missing the 'gpu.kernel' attribute")
        if isinstance(kernel, Func):  # the signature of a lowered kernel has changed
            check_declared(kernel)
            self._check_arguments(kernel.signature.inputs)

    def _check_arguments(self, expected: Sequence[Type]) -> None:
        if len(self.arguments) != len(expected):
            raise self.error(f"got {len(self.arguments)} kernel operands but expected {len(expected)}")
        for position, (argument, type) in enumerate(zip(self.arguments, expected, strict=True)):
            if argument.type is not type:
                raise self.error(f"type of function argument {position} does not match")


def _check_launches(module: BuiltinModule) -> None:
    """As in mlir-opt, this comes before the module's contents are verified, and skips launches in nested regions."""
    symbols = Symbols()
    for launch in module.walk(LaunchFunc):
        if launch.parent_op and launch.parent_op.parent_op is module:
            check_declared(launch)
            launch.check_kernel(module, symbols)


BuiltinModule.attribute_checks[CONTAINER_MODULE] = _check_launches
