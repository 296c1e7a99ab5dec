"""What a lowered kernel takes from the host, and what it asks of the device."""

from collections.abc import Iterable, Iterator
from math import prod

from pyopt.analysis.call_graph import CallGraph
from pyopt.conversions.spirv.abi import lowered_kernel, variables_of, workgroup_size_of
from pyopt.dialects import gpu, spirv
from pyopt.ir.effects import integer_of
from pyopt.ir.types import Type, f32, f64, i1, i32
from pyopt.targets.devices import Launch, dtype_of
from pyopt.targets.vulkan.connection import Connection
from pyopt.targets.vulkan.loop_watch import with_loop_watch


class Interface:
    """Each of the `bindings` is the position of an argument: a memref, or one of the `boxed` scalars.

    If its loops are watched, the word for that follows the arguments.
    """

    def __init__(self, launch: Launch, is_watched: bool = False) -> None:
        function = lowered_kernel(launch.kernel)
        if not (function and isinstance(function.parent_op, spirv.Module)):
            raise launch.op.error("names a kernel that has no SPIR-V; --convert-gpu-to-spirv adds it")
        self.function, self.module, self.name = function, function.parent_op, function.sym_name
        variables = variables_of(function)
        self.bindings = sorted({variable.binding for variable in variables if variable.binding is not None})
        self.shared_size = sum(map(_size_of, _held_in("Workgroup", variables)))
        block = next(iter(_held_in("PushConstant", variables)), None)
        self.pushed = block if isinstance(block, spirv.StructType) else spirv.StructType(())
        self.pushed_size = -(-_size_of(self.pushed) // 4) * 4  # in whole words

        bound = {variable.binding: variable for variable in variables if variable.binding is not None}
        scalars = [at for at in range(len(launch.arguments)) if at not in launch.layouts]
        self.boxed = {at: _only_member(bound[at]) for at in scalars if at in bound}
        takes_buffers = all(it.descriptor_set == 0 and at < len(launch.arguments) for at, it in bound.items())
        takes_scalars = len(self.pushed.offsets) in (0, len(scalars) - len(self.boxed))
        if not (takes_buffers and takes_scalars):
            raise function.error("must take its arguments in set 0, bound by their position, or as push constants")
        if is_watched:
            self.bindings.append(len(launch.arguments))
            self.module = with_loop_watch(self.module, self.name, self.bindings[-1])

    def pack_scalars(self, launch: Launch) -> bytes:
        block = bytearray(self.pushed_size)
        scalars = [it for at, it in enumerate(launch.arguments) if at not in launch.layouts and at not in self.boxed]
        for scalar, type, offset in zip(scalars, self.pushed.members, self.pushed.offsets, strict=False):
            data = scalar.astype(dtype_of(self.function, type)).tobytes()
            block[offset : offset + len(data)] = data
        return bytes(block)

    def check(self, launch: Launch, connection: Connection) -> None:
        """A driver may do anything with a launch beyond its limits."""
        if launch.block != (size := workgroup_size_of(self.function)):
            raise launch.op.error(f"has workgroups of the size {launch.block}, but the kernel was compiled for {size}")
        if launch.cluster:
            raise launch.op.error("has clusters, which Vulkan lacks")
        if min(launch.grid) < 0:
            raise launch.op.error(f"has a negative number of workgroups: {launch.grid}")
        for capability in self._capabilities():
            if capability not in connection.capabilities:
                raise launch.op.error(f"needs the capability {capability}, which is missing on {connection.name}")
        for noun, needed, most in self._demands(launch, connection):
            if needed > most:
                raise launch.op.error(f"needs {needed} {noun}, but {connection.name} allows {most}")

    def _capabilities(self) -> Iterator[str]:
        yield from self.module.vce_triple.capabilities if self.module.vce_triple else ()
        exchanges = [*self.module.walk(spirv.GroupExchange), *self.module.walk(spirv.GroupReduction)]
        if any(op.result.type.scalar not in (i1, i32, f32, f64) for op in exchanges):
            yield "SubgroupExtendedTypes"

    def _demands(self, launch: Launch, connection: Connection) -> Iterator[tuple[str, int, int]]:
        limits = connection.limits
        for position, axis in enumerate("xyz"):
            yield f"workgroups along {axis}", launch.grid[position], limits.workgroup_count[position]
            yield f"invocations along {axis} in a workgroup", launch.block[position], limits.workgroup_size[position]
        yield "invocations in a workgroup", prod(launch.block), limits.workgroup_invocations
        yield "bytes of workgroup memory", self.shared_size, limits.shared_memory_size
        yield "bytes of push constants", self.pushed_size, limits.push_constants_size
        yield "buffers", len(self.bindings), limits.storage_buffers
        for width in _shuffle_widths(launch):
            yield "invocations in a subgroup, for a shuffle", width, connection.subgroup_size


def _shuffle_widths(launch: Launch) -> Iterator[int]:
    """Those that are constants or arguments of the launch."""
    passed = dict(zip(launch.kernel.regions[0].arguments, launch.arguments, strict=False))
    calls = CallGraph(launch.kernel.parent_op or launch.kernel)
    for function in (launch.kernel, *calls.reached_from(launch.kernel)):
        for shuffle in function.walk(gpu.Shuffle):
            yield int(passed.get(shuffle.width, integer_of(shuffle.width) or 0))
        for reduction in function.walk(gpu.SubgroupReduce):
            yield (reduction.cluster_size or 0) * reduction.cluster_stride


def _only_member(variable: spirv.GlobalVariable) -> Type:
    match variable.pointer_type.pointee:
        case spirv.StructType(members=(member,)):
            return member
    raise variable.error("is bound to a scalar, so it must be a struct of one number")


def _held_in(storage_class: str, variables: Iterable[spirv.GlobalVariable]) -> list[Type]:
    pointers = [variable.pointer_type for variable in variables]
    return [pointer.pointee for pointer in pointers if pointer.storage_class == storage_class]


def _size_of(type: Type) -> int:
    match type:
        case spirv.ArrayType() | spirv.MatrixType():
            return type.count * _size_of(type.element)
        case spirv.StructType(offsets=[*_, last]):
            return last + _size_of(type.members[-1])
        case spirv.StructType():
            return sum(map(_size_of, type.members))
    return 4 * spirv.lane_count(type) if type.scalar is i1 else spirv.total_bits(type) // 8
