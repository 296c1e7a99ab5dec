"""A kernel, loaded on the device."""

import ctypes
from collections.abc import Sequence
from contextlib import ExitStack

from pyopt.targets.spirv_binary import serialize
from pyopt.targets.vulkan import structures as vk
from pyopt.targets.vulkan.buffers import Buffer
from pyopt.targets.vulkan.connection import Connection
from pyopt.targets.vulkan.float_controls import with_float_controls
from pyopt.targets.vulkan.interface import Interface
from pyopt.targets.vulkan.library import Handle

_COMPUTE_STAGE, _COMPUTE_BIND_POINT, _STORAGE_BUFFER = 0x20, 1, 7


class Pipeline:
    def __init__(self, connection: Connection, interface: Interface) -> None:
        self.connection, self.interface = connection, interface
        self._set_layout = self._create_set_layout()
        pushed = vk.PushConstantRange(stages=_COMPUTE_STAGE, size=interface.pushed_size)
        info = vk.PipelineLayoutCreateInfo(
            set_count=1, sets=self._set_layout, range_count=bool(pushed.size), ranges=pushed
        )
        self.layout = connection.create("PipelineLayout", info)
        self.handle = self._compile()

    def describe(self, buffers: Sequence[Buffer], cleanup: ExitStack) -> Handle:
        """A descriptor set that lasts until `cleanup`. There is a buffer for each binding of the interface."""
        descriptors = self._allocate_set(cleanup)
        for binding, buffer in zip(self.interface.bindings, buffers, strict=True):
            whole = vk.DescriptorBufferInfo(buffer=buffer.handle, range=buffer.size)
            write = vk.WriteDescriptorSet(
                set=descriptors, binding=binding, count=1, kind=_STORAGE_BUFFER, buffers=whole
            )
            self.connection.library.call("UpdateDescriptorSets", self.connection.device, 1, write, 0, None)
        return descriptors

    def bind(self, commands: Handle, descriptors: Handle, pushed: bytes) -> None:
        """Records that the next dispatch runs this kernel."""
        library, sets = self.connection.library, ctypes.byref(descriptors)
        library.call("CmdBindPipeline", commands, _COMPUTE_BIND_POINT, self.handle)
        library.call("CmdBindDescriptorSets", commands, _COMPUTE_BIND_POINT, self.layout, 0, 1, sets, 0, None)
        if pushed:
            library.call("CmdPushConstants", commands, self.layout, _COMPUTE_STAGE, 0, len(pushed), pushed)

    def _create_set_layout(self) -> Handle:
        bindings = [
            vk.DescriptorSetLayoutBinding(binding=binding, kind=_STORAGE_BUFFER, count=1, stages=_COMPUTE_STAGE)
            for binding in self.interface.bindings
        ]
        listed = vk.array_of(vk.DescriptorSetLayoutBinding, bindings)
        info = vk.DescriptorSetLayoutCreateInfo(count=len(listed), bindings=listed)
        return self.connection.create("DescriptorSetLayout", info)

    def _allocate_set(self, cleanup: ExitStack) -> Handle:
        connection = self.connection
        size = vk.DescriptorPoolSize(kind=_STORAGE_BUFFER, count=max(len(self.interface.bindings), 1))
        pool = connection.create(
            "DescriptorPool", vk.DescriptorPoolCreateInfo(most_sets=1, count=1, sizes=size), cleanup
        )
        info = vk.DescriptorSetAllocateInfo(pool=pool, count=1, layouts=self._set_layout)
        return connection.library.make("AllocateDescriptorSets", connection.device, info)

    def _compile(self) -> Handle:
        connection = self.connection
        binary = serialize(with_float_controls(self.interface.module, connection.float_controls))
        code = (ctypes.c_uint32 * (len(binary) // 4)).from_buffer_copy(binary)
        shader = connection.create("ShaderModule", vk.ShaderModuleCreateInfo(size=len(binary), code=code))
        stage = vk.ShaderStageCreateInfo(stage=_COMPUTE_STAGE, module=shader, name=vk.text(self.interface.name))
        info = vk.ComputePipelineCreateInfo(stage=stage, layout=self.layout)
        pipeline = connection.library.make("CreateComputePipelines", connection.device, Handle(), 1, info, None)
        connection.cleanup.callback(connection.library.call, "DestroyPipeline", connection.device, pipeline, None)
        return pipeline
