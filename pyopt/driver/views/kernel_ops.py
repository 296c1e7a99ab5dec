"""The ops by which a function shows that it is a kernel, or launches one. Names, so that no dialect is loaded."""

KERNEL_OPS = {
    "gpu.thread_id",
    "gpu.block_id",
    "gpu.global_id",
    "gpu.launch",
    "gpu.launch_func",
    "hal.interface.workgroup.id",
}
