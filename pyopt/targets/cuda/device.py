"""The first GPU that the driver lists. CUDA_VISIBLE_DEVICES chooses among several."""

import ctypes
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from ctypes import c_float, c_int, c_size_t, c_uint64, c_void_p
from typing import Any

from numpy.typing import NDArray

from pyopt.dialects import llvm
from pyopt.ir.attributes import DenseArrayAttr
from pyopt.ir.operation import Op
from pyopt.support.diagnostics import UsageError
from pyopt.targets import ptx
from pyopt.targets.cuda.arguments import parameters
from pyopt.targets.cuda.driver import Driver, DriverError
from pyopt.targets.devices import Launch, Specialized

_CAPABILITY_MAJOR, _CAPABILITY_MINOR = 75, 76  # attributes of a device
_ERROR_LOG, _ERROR_LOG_SIZE = 5, 6  # options of the driver's compiler
_MOST_DYNAMIC_SHARED_BYTES = 8  # an attribute of a function
_LONGEST_TEXT = 4096


class CudaDevice:
    """A `Device`, whose buffers are addresses. Any thread may use it. Close it when done."""

    def __init__(self) -> None:
        driver = self.driver = Driver()
        self._handle = driver.get(c_int, "cuDeviceGet", 0)
        name = ctypes.create_string_buffer(_LONGEST_TEXT)
        driver.call("cuDeviceGetName", name, len(name), self._handle)
        self.name = name.value.decode(errors="replace")
        self.architecture = self._architecture()
        driver.context = driver.get(c_void_p, "cuDevicePrimaryCtxRetain", self._handle)
        self._cleanup = ExitStack()
        self._cleanup.callback(driver.release, "cuDevicePrimaryCtxRelease_v2", self._handle)
        self._modules: dict[Op, c_void_p] = {}
        self._queued: list[tuple[Op, Callable[[], None]]] = []
        self.specialize: Callable[[Launch], Specialized] | None = None
        self.properties: Mapping[str, object] = {}

    def _architecture(self) -> str:
        major, minor = (
            self.driver.get(c_int, "cuDeviceGetAttribute", attribute, self._handle).value
            for attribute in (_CAPABILITY_MAJOR, _CAPABILITY_MINOR)
        )
        architecture = ptx.best_architecture(major * 10 + minor)
        if not architecture:
            raise UsageError(f"the {self.name} is too old: its compute capability is {major}.{minor}")
        return architecture

    def close(self) -> None:
        """The context may outlive this, as other libraries share it. So the modules are unloaded one by one."""
        self._modules.clear()
        self._cleanup.close()

    # Buffers.

    def allocate(self, size: int) -> c_uint64:
        address: c_uint64 = self.driver.get(c_uint64, "cuMemAlloc_v2", c_size_t(max(size, 1)))
        return address

    def free(self, buffer: c_uint64) -> None:
        self.driver.release("cuMemFree_v2", buffer)

    def upload(self, buffer: c_uint64, data: NDArray[Any]) -> None:
        self.driver.call("cuMemcpyHtoD_v2", buffer, c_void_p(data.ctypes.data), c_size_t(data.nbytes))

    def download(self, buffer: c_uint64, data: NDArray[Any]) -> None:
        self.driver.call("cuMemcpyDtoH_v2", c_void_p(data.ctypes.data), buffer, c_size_t(data.nbytes))

    # Kernels.

    def launch(self, launch: Launch) -> None:
        self._queued.append((launch.op, self.prepare(launch)))

    def finish(self) -> float:
        """The launches start one after the other, and the host waits only for the last."""
        queued, self._queued = self._queued, []
        try:
            return self.time(lambda: [start() for _, start in queued])
        except DriverError as error:
            others = f", or one of the {len(queued) - 1} launches before it did" if len(queued) > 1 else ""
            raise queued[-1][0].error(f"failed on the {self.name}{others}: {error}") from None

    def time(self, enqueue: Callable[[], object]) -> float:
        """Waits for the work that `enqueue` gives the GPU, and gives the seconds that it took by the GPU's clock."""
        with self._event() as start, self._event() as end:
            self.driver.call("cuEventRecord", start, None)
            enqueue()
            self.driver.call("cuEventRecord", end, None)
            self.driver.call("cuEventSynchronize", end)
            return float(self.driver.get(c_float, "cuEventElapsedTime", start, end).value) / 1000

    @contextmanager
    def _event(self) -> Iterator[c_void_p]:
        event = self.driver.get(c_void_p, "cuEventCreate", 0)
        try:
            yield event
        finally:
            self.driver.release("cuEventDestroy_v2", event)

    def prepare(self, launch: Launch) -> Callable[[], None]:
        """Loads the kernel, and gives a function that starts it without waiting."""
        op, kernel, module = launch.op, launch.kernel, launch.kernel.parent_op
        if not (isinstance(kernel, llvm.Func) and "nvvm.kernel" in kernel.attributes and module):
            raise op.error("needs a kernel in the llvm dialect to run on CUDA; lower it with --convert-gpu-to-nvvm")
        stated = kernel.attributes.get("nvvm.cluster_dim")
        if launch.cluster not in ((), stated.values if isinstance(stated, DenseArrayAttr) else (1, 1, 1)):
            raise op.error("has clusters of a size that its kernel doesn't state in known_cluster_size")
        if launch.shared_bytes < 0:
            raise op.error(f"asks for {launch.shared_bytes} bytes of shared memory")
        if not all(0 < size < 2**31 for size in (*launch.grid, *launch.block)):
            raise op.error(f"can't launch {list(launch.grid)} blocks of {list(launch.block)} threads")
        name = ptx.ptx_name(kernel.sym_name).encode()
        function = self.driver.get(c_void_p, "cuModuleGetFunction", self._load(module), name)
        values = parameters(launch, kernel)
        if launch.shared_bytes:  # beyond 48 KB in all, a kernel must ask for it
            self.driver.call("cuFuncSetAttribute", function, _MOST_DYNAMIC_SHARED_BYTES, launch.shared_bytes)

        def start() -> None:
            addresses = (c_void_p * len(values))(*[value.ctypes.data for value in values])
            sizes = *launch.grid, *launch.block, launch.shared_bytes
            self.driver.call("cuLaunchKernel", function, *sizes, None, addresses, None)

        return start

    def _load(self, module: Op) -> c_void_p:
        if module not in self._modules:
            text, log = ptx.compile_to_ptx([module], self.architecture), ctypes.create_string_buffer(_LONGEST_TEXT)
            options = (c_int * 2)(_ERROR_LOG, _ERROR_LOG_SIZE), (c_void_p * 2)(ctypes.addressof(log), len(log))
            try:
                loaded = self.driver.get(c_void_p, "cuModuleLoadDataEx", text.encode(), 2, *options)
            except DriverError as error:
                reason = log.value.decode(errors="replace").strip() or error
                raise module.error(f"can't be loaded on the {self.name}: {reason}") from None
            self._cleanup.callback(self.driver.release, "cuModuleUnload", loaded)
            self._modules[module] = loaded
        return self._modules[module]
