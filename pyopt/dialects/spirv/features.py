"""The versions, capabilities and extensions of SPIR-V, and which of them bring others along.

No two of these share a name, so a *feature* is simply a word: `v1.3`, `Shader`, `SPV_KHR_8bit_storage`.
A *requirement* is one feature, or several with `|` between them of which any one will do.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

# Each version, with the extensions that it took into the core.
VERSIONS = {
    "v1.0": "",
    "v1.1": "",
    "v1.2": "",
    "v1.3": """
        SPV_KHR_16bit_storage SPV_KHR_device_group SPV_KHR_multiview SPV_KHR_shader_draw_parameters
        SPV_KHR_storage_buffer_storage_class SPV_KHR_variable_pointers
    """,
    "v1.4": """
        SPV_GOOGLE_decorate_string SPV_GOOGLE_hlsl_functionality1 SPV_KHR_float_controls
        SPV_KHR_no_integer_wrap_decoration
    """,
    "v1.5": """
        SPV_EXT_descriptor_indexing SPV_EXT_physical_storage_buffer SPV_EXT_shader_viewport_index_layer
        SPV_KHR_8bit_storage SPV_KHR_physical_storage_buffer SPV_KHR_vulkan_memory_model
    """,
    "v1.6": """
        SPV_EXT_demote_to_helper_invocation SPV_KHR_integer_dot_product SPV_KHR_non_semantic_info
        SPV_KHR_terminate_invocation
    """,
}


class Capability(NamedTuple):
    number: int
    implies: list[str]
    needs: list[str]  # the requirements for declaring it


@cache
def capabilities() -> dict[str, Capability]:
    table = {}
    for row in _CAPABILITIES.strip().splitlines():
        head, _, needs = row.partition(" needs ")
        head, _, implies = head.partition(" implies ")
        number, name = head.split()
        table[name] = Capability(int(number), implies.split(), needs.split())
    return table


@cache
def extensions() -> list[str]:
    return _EXTENSIONS.split()


def with_implied(version: str, declared: Iterable[str]) -> frozenset[str]:
    """All the features of a target that has this version and declares these capabilities and extensions."""
    found = list(declared)
    for feature in found:
        if capability := capabilities().get(feature):
            found += [implied for implied in capability.implies if implied not in found]
    for earlier, absorbed in VERSIONS.items():
        if earlier <= version:
            found += [earlier, *absorbed.split()]
    return frozenset(found)


_CAPABILITIES = """
0    Matrix
1    Shader implies Matrix
2    Geometry implies Shader
3    Tessellation implies Shader
4    Addresses
5    Linkage
6    Kernel
7    Vector16 implies Kernel
8    Float16Buffer implies Kernel
9    Float16
10   Float64
11   Int64
12   Int64Atomics implies Int64
13   ImageBasic implies Kernel
14   ImageReadWrite implies ImageBasic
15   ImageMipmap implies ImageBasic
17   Pipes implies Kernel
18   Groups
19   DeviceEnqueue implies Kernel
20   LiteralSampler implies Kernel
21   AtomicStorage implies Shader
22   Int16
23   TessellationPointSize implies Tessellation
24   GeometryPointSize implies Geometry
25   ImageGatherExtended implies Shader
27   StorageImageMultisample implies Shader
28   UniformBufferArrayDynamicIndexing implies Shader
29   SampledImageArrayDynamicIndexing implies Shader
30   StorageBufferArrayDynamicIndexing implies Shader
31   StorageImageArrayDynamicIndexing implies Shader
32   ClipDistance implies Shader
33   CullDistance implies Shader
34   ImageCubeArray implies SampledCubeArray
35   SampleRateShading implies Shader
36   ImageRect implies SampledRect
37   SampledRect implies Shader
38   GenericPointer implies Addresses
39   Int8
40   InputAttachment implies Shader
41   SparseResidency implies Shader
42   MinLod implies Shader
43   Sampled1D
44   Image1D implies Sampled1D
45   SampledCubeArray implies Shader
46   SampledBuffer
47   ImageBuffer implies SampledBuffer
48   ImageMSArray implies Shader
49   StorageImageExtendedFormats implies Shader
50   ImageQuery implies Shader
51   DerivativeControl implies Shader
52   InterpolationFunction implies Shader
53   TransformFeedback implies Shader
54   GeometryStreams implies Geometry
55   StorageImageReadWithoutFormat implies Shader
56   StorageImageWriteWithoutFormat implies Shader
57   MultiViewport implies Geometry
58   SubgroupDispatch implies DeviceEnqueue needs v1.1
59   NamedBarrier implies Kernel needs v1.1
60   PipeStorage implies Pipes needs v1.1
61   GroupNonUniform needs v1.3
62   GroupNonUniformVote implies GroupNonUniform needs v1.3
63   GroupNonUniformArithmetic implies GroupNonUniform needs v1.3
64   GroupNonUniformBallot implies GroupNonUniform needs v1.3
65   GroupNonUniformShuffle implies GroupNonUniform needs v1.3
66   GroupNonUniformShuffleRelative implies GroupNonUniform needs v1.3
67   GroupNonUniformClustered implies GroupNonUniform needs v1.3
68   GroupNonUniformQuad implies GroupNonUniform needs v1.3
69   ShaderLayer needs v1.5
70   ShaderViewportIndex needs v1.5
71   UniformDecoration needs v1.6
4174 TensorsARM implies Int8 needs SPV_ARM_tensors
4175 StorageTensorArrayDynamicIndexingEXT implies TensorsARM Shader needs SPV_ARM_tensors
4176 StorageTensorArrayNonUniformIndexingEXT implies TensorsARM ShaderNonUniform needs SPV_ARM_tensors
4191 GraphARM implies TensorsARM needs SPV_ARM_graph
4422 FragmentShadingRateKHR implies Shader needs SPV_KHR_fragment_shading_rate
4423 SubgroupBallotKHR needs SPV_KHR_shader_ballot
4427 DrawParameters implies Shader needs SPV_KHR_shader_draw_parameters
4428 WorkgroupMemoryExplicitLayoutKHR implies Shader needs SPV_KHR_workgroup_memory_explicit_layout
4429 WorkgroupMemoryExplicitLayout8BitAccessKHR implies WorkgroupMemoryExplicitLayoutKHR needs SPV_KHR_workgroup_memory_explicit_layout
4430 WorkgroupMemoryExplicitLayout16BitAccessKHR implies Shader needs SPV_KHR_workgroup_memory_explicit_layout
4431 SubgroupVoteKHR needs SPV_KHR_subgroup_vote
4433 StorageBuffer16BitAccess needs SPV_KHR_16bit_storage
4434 StorageUniform16 implies StorageBuffer16BitAccess needs SPV_KHR_16bit_storage
4435 StoragePushConstant16 needs SPV_KHR_16bit_storage
4436 StorageInputOutput16 needs SPV_KHR_16bit_storage
4437 DeviceGroup needs SPV_KHR_device_group
4439 MultiView implies Shader needs SPV_KHR_multiview
4441 VariablePointersStorageBuffer implies Shader needs SPV_KHR_variable_pointers
4442 VariablePointers implies VariablePointersStorageBuffer needs SPV_KHR_variable_pointers
4445 AtomicStorageOps needs SPV_KHR_shader_atomic_counter_ops
4447 SampleMaskPostDepthCoverage needs SPV_KHR_post_depth_coverage
4448 StorageBuffer8BitAccess needs SPV_KHR_8bit_storage
4449 UniformAndStorageBuffer8BitAccess implies StorageBuffer8BitAccess needs SPV_KHR_8bit_storage
4450 StoragePushConstant8 needs SPV_KHR_8bit_storage
4464 DenormPreserve needs SPV_KHR_float_controls
4465 DenormFlushToZero needs SPV_KHR_float_controls
4466 SignedZeroInfNanPreserve needs SPV_KHR_float_controls
4467 RoundingModeRTE needs SPV_KHR_float_controls
4468 RoundingModeRTZ needs SPV_KHR_float_controls
4471 RayQueryProvisionalKHR implies Shader needs SPV_KHR_ray_query
4472 RayQueryKHR implies Shader needs SPV_KHR_ray_query
4478 RayTraversalPrimitiveCullingKHR implies RayQueryKHR RayTracingKHR needs SPV_KHR_ray_query|SPV_KHR_ray_tracing
4479 RayTracingKHR implies Shader needs SPV_KHR_ray_tracing
5008 Float16ImageAMD implies Shader needs SPV_AMD_gpu_shader_half_float_fetch
5009 ImageGatherBiasLodAMD implies Shader needs SPV_AMD_texture_gather_bias_lod
5010 FragmentMaskAMD implies Shader needs SPV_AMD_shader_fragment_mask
5013 StencilExportEXT implies Shader needs SPV_EXT_shader_stencil_export
5015 ImageReadWriteLodAMD implies Shader needs SPV_AMD_shader_image_load_store_lod
5016 Int64ImageEXT implies Shader needs SPV_EXT_shader_image_int64
5055 ShaderClockKHR implies Shader needs SPV_KHR_shader_clock
5116 BFloat16TypeKHR needs SPV_KHR_bfloat16
5117 BFloat16DotProductKHR implies BFloat16TypeKHR needs SPV_KHR_bfloat16
5118 BFloat16CooperativeMatrixKHR implies BFloat16TypeKHR CooperativeMatrixKHR needs SPV_KHR_bfloat16
5249 SampleMaskOverrideCoverageNV implies SampleRateShading needs SPV_NV_sample_mask_override_coverage
5251 GeometryShaderPassthroughNV implies Geometry needs SPV_NV_geometry_shader_passthrough
5254 ShaderViewportIndexLayerEXT implies MultiViewport needs SPV_EXT_shader_viewport_index_layer
5255 ShaderViewportMaskNV implies ShaderViewportIndexLayerEXT needs SPV_NV_viewport_array2
5259 ShaderStereoViewNV implies ShaderViewportMaskNV needs SPV_NV_stereo_view_rendering
5260 PerViewAttributesNV implies MultiView needs SPV_NVX_multiview_per_view_attributes
5265 FragmentFullyCoveredEXT implies Shader needs SPV_EXT_fragment_fully_covered
5282 ImageFootprintNV needs SPV_NV_shader_image_footprint
5283 MeshShadingEXT implies Shader needs SPV_EXT_mesh_shader
5284 FragmentBarycentricKHR needs SPV_KHR_fragment_shader_barycentric|SPV_NV_fragment_shader_barycentric
5288 ComputeDerivativeGroupQuadsNV needs SPV_NV_compute_shader_derivatives
5291 FragmentDensityEXT implies Shader needs SPV_EXT_fragment_invocation_density|SPV_NV_shading_rate
5297 GroupNonUniformPartitionedNV needs SPV_NV_shader_subgroup_partitioned
5301 ShaderNonUniform implies Shader needs v1.5
5302 RuntimeDescriptorArray implies Shader needs v1.5
5303 InputAttachmentArrayDynamicIndexing implies InputAttachment needs v1.5
5304 UniformTexelBufferArrayDynamicIndexing implies SampledBuffer needs v1.5
5305 StorageTexelBufferArrayDynamicIndexing implies ImageBuffer needs v1.5
5306 UniformBufferArrayNonUniformIndexing implies ShaderNonUniform needs v1.5
5307 SampledImageArrayNonUniformIndexing implies ShaderNonUniform needs v1.5
5308 StorageBufferArrayNonUniformIndexing implies ShaderNonUniform needs v1.5
5309 StorageImageArrayNonUniformIndexing implies ShaderNonUniform needs v1.5
5310 InputAttachmentArrayNonUniformIndexing implies InputAttachment ShaderNonUniform needs v1.5
5311 UniformTexelBufferArrayNonUniformIndexing implies SampledBuffer ShaderNonUniform needs v1.5
5312 StorageTexelBufferArrayNonUniformIndexing implies ImageBuffer ShaderNonUniform needs v1.5
5340 RayTracingNV implies Shader needs SPV_NV_ray_tracing
5341 RayTracingMotionBlurNV implies Shader needs SPV_NV_ray_tracing_motion_blur
5345 VulkanMemoryModel needs v1.5
5346 VulkanMemoryModelDeviceScope needs v1.5
5347 PhysicalStorageBufferAddresses implies Shader needs SPV_EXT_physical_storage_buffer|SPV_KHR_physical_storage_buffer
5350 ComputeDerivativeGroupLinearNV needs SPV_NV_compute_shader_derivatives
5353 RayTracingProvisionalKHR implies Shader needs SPV_KHR_ray_tracing
5357 CooperativeMatrixNV implies Shader needs SPV_NV_cooperative_matrix
5363 FragmentShaderSampleInterlockEXT implies Shader needs SPV_EXT_fragment_shader_interlock
5372 FragmentShaderShadingRateInterlockEXT implies Shader needs SPV_EXT_fragment_shader_interlock
5373 ShaderSMBuiltinsNV implies Shader needs SPV_NV_shader_sm_builtins
5378 FragmentShaderPixelInterlockEXT implies Shader needs SPV_EXT_fragment_shader_interlock
5379 DemoteToHelperInvocation implies Shader needs v1.6
5390 BindlessTextureNV needs SPV_NV_bindless_texture
5568 SubgroupShuffleINTEL needs SPV_INTEL_subgroups
5569 SubgroupBufferBlockIOINTEL needs SPV_INTEL_subgroups
5570 SubgroupImageBlockIOINTEL needs SPV_INTEL_subgroups
5579 SubgroupImageMediaBlockIOINTEL needs SPV_INTEL_media_block_io
5582 RoundToInfinityINTEL needs SPV_INTEL_float_controls2
5583 FloatingPointModeINTEL needs SPV_INTEL_float_controls2
5584 IntegerFunctions2INTEL implies Shader needs SPV_INTEL_shader_integer_functions2
5603 FunctionPointersINTEL needs SPV_INTEL_function_pointers
5604 IndirectReferencesINTEL needs SPV_INTEL_function_pointers
5606 AsmINTEL needs SPV_INTEL_inline_assembly
5612 AtomicFloat32MinMaxEXT needs SPV_EXT_shader_atomic_float_min_max
5613 AtomicFloat64MinMaxEXT needs SPV_EXT_shader_atomic_float_min_max
5616 AtomicFloat16MinMaxEXT needs SPV_EXT_shader_atomic_float_min_max
5617 VectorComputeINTEL implies VectorAnyINTEL needs SPV_INTEL_vector_compute
5619 VectorAnyINTEL needs SPV_INTEL_vector_compute
5629 ExpectAssumeKHR needs SPV_KHR_expect_assume
5696 SubgroupAvcMotionEstimationINTEL needs SPV_INTEL_device_side_avc_motion_estimation
5697 SubgroupAvcMotionEstimationIntraINTEL needs SPV_INTEL_device_side_avc_motion_estimation
5698 SubgroupAvcMotionEstimationChromaINTEL needs SPV_INTEL_device_side_avc_motion_estimation
5817 VariableLengthArrayINTEL needs SPV_INTEL_variable_length_array
5821 FunctionFloatControlINTEL needs SPV_INTEL_float_controls2
5824 FPGAMemoryAttributesINTEL needs SPV_INTEL_fpga_memory_attributes
5837 FPFastMathModeINTEL implies Kernel needs SPV_INTEL_fp_fast_math_mode
5844 ArbitraryPrecisionIntegersINTEL needs SPV_INTEL_arbitrary_precision_integers
5845 ArbitraryPrecisionFloatingPointINTEL needs SPV_INTEL_arbitrary_precision_floating_point
5886 UnstructuredLoopControlsINTEL needs SPV_INTEL_unstructured_loop_controls
5888 FPGALoopControlsINTEL needs SPV_INTEL_fpga_loop_controls
5892 KernelAttributesINTEL needs SPV_INTEL_kernel_attributes
5897 FPGAKernelAttributesINTEL needs SPV_INTEL_kernel_attributes
5898 FPGAMemoryAccessesINTEL needs SPV_INTEL_fpga_memory_accesses
5904 FPGAClusterAttributesINTEL needs SPV_INTEL_fpga_cluster_attributes
5906 LoopFuseINTEL needs SPV_INTEL_loop_fuse
5910 MemoryAccessAliasingINTEL needs SPV_INTEL_memory_access_aliasing
5920 FPGABufferLocationINTEL needs SPV_INTEL_fpga_buffer_location
5922 ArbitraryPrecisionFixedPointINTEL needs SPV_INTEL_arbitrary_precision_fixed_point
5935 USMStorageClassesINTEL needs SPV_INTEL_usm_storage_classes
5943 IOPipesINTEL needs SPV_INTEL_io_pipes
5945 BlockingPipesALTERA needs SPV_ALTERA_blocking_pipes
5948 FPGARegINTEL needs SPV_INTEL_fpga_reg
6016 DotProductInputAll needs v1.6 SPV_KHR_integer_dot_product
6017 DotProductInput4x8Bit implies Int8 needs v1.6 SPV_KHR_integer_dot_product
6018 DotProductInput4x8BitPacked needs v1.6 SPV_KHR_integer_dot_product
6019 DotProduct needs v1.6 SPV_KHR_integer_dot_product
6020 RayCullMaskKHR needs SPV_KHR_ray_cull_mask
6022 CooperativeMatrixKHR needs v1.6 SPV_KHR_cooperative_matrix
6024 ReplicatedCompositesEXT needs SPV_EXT_replicated_composites
6025 BitInstructions needs SPV_KHR_bit_instructions
6026 GroupNonUniformRotateKHR implies GroupNonUniform needs SPV_KHR_subgroup_rotate
6033 AtomicFloat32AddEXT needs SPV_EXT_shader_atomic_float_add
6034 AtomicFloat64AddEXT needs SPV_EXT_shader_atomic_float_add
6089 LongConstantCompositeINTEL needs SPV_INTEL_long_constant_composite
6094 OptNoneINTEL needs SPV_INTEL_optnone
6095 AtomicFloat16AddEXT needs SPV_EXT_shader_atomic_float16_add
6114 DebugInfoModuleINTEL needs SPV_INTEL_debug_module
6115 Bfloat16ConversionINTEL needs SPV_INTEL_bfloat16_conversion
6141 SplitBarrierINTEL needs SPV_INTEL_split_barrier
6400 GroupUniformArithmeticKHR needs SPV_KHR_uniform_group_instructions
6425 TensorFloat32RoundingINTEL needs SPV_INTEL_tensor_float32_conversion
6441 CacheControlsINTEL needs SPV_INTEL_cache_controls
"""  # noqa: E501 (one capability a line)

_EXTENSIONS = """
SPV_ALTERA_blocking_pipes SPV_AMD_gpu_shader_half_float_fetch SPV_AMD_shader_ballot
SPV_AMD_shader_early_and_late_fragment_tests SPV_AMD_shader_explicit_vertex_parameter SPV_AMD_shader_fragment_mask
SPV_AMD_shader_image_load_store_lod SPV_AMD_texture_gather_bias_lod SPV_ARM_graph SPV_ARM_tensors
SPV_EXT_demote_to_helper_invocation SPV_EXT_descriptor_indexing SPV_EXT_fragment_fully_covered
SPV_EXT_fragment_invocation_density SPV_EXT_fragment_shader_interlock SPV_EXT_mesh_shader
SPV_EXT_physical_storage_buffer SPV_EXT_replicated_composites SPV_EXT_shader_atomic_float16_add
SPV_EXT_shader_atomic_float_add SPV_EXT_shader_atomic_float_min_max SPV_EXT_shader_image_int64
SPV_EXT_shader_stencil_export SPV_EXT_shader_viewport_index_layer SPV_GOOGLE_decorate_string
SPV_GOOGLE_hlsl_functionality1 SPV_GOOGLE_user_type SPV_INTEL_arbitrary_precision_fixed_point
SPV_INTEL_arbitrary_precision_floating_point SPV_INTEL_arbitrary_precision_integers SPV_INTEL_bfloat16_conversion
SPV_INTEL_cache_controls SPV_INTEL_debug_module SPV_INTEL_device_side_avc_motion_estimation SPV_INTEL_float_controls2
SPV_INTEL_fp_fast_math_mode SPV_INTEL_fpga_buffer_location SPV_INTEL_fpga_cluster_attributes
SPV_INTEL_fpga_loop_controls SPV_INTEL_fpga_memory_accesses SPV_INTEL_fpga_memory_attributes SPV_INTEL_fpga_reg
SPV_INTEL_function_pointers SPV_INTEL_inline_assembly SPV_INTEL_io_pipes SPV_INTEL_kernel_attributes
SPV_INTEL_long_constant_composite SPV_INTEL_loop_fuse SPV_INTEL_media_block_io SPV_INTEL_memory_access_aliasing
SPV_INTEL_optnone SPV_INTEL_shader_integer_functions2 SPV_INTEL_split_barrier SPV_INTEL_subgroups
SPV_INTEL_tensor_float32_conversion SPV_INTEL_unstructured_loop_controls SPV_INTEL_usm_storage_classes
SPV_INTEL_variable_length_array SPV_INTEL_vector_compute SPV_KHR_16bit_storage SPV_KHR_8bit_storage SPV_KHR_bfloat16
SPV_KHR_bit_instructions SPV_KHR_cooperative_matrix SPV_KHR_device_group SPV_KHR_expect_assume SPV_KHR_float_controls
SPV_KHR_fragment_shader_barycentric SPV_KHR_fragment_shading_rate SPV_KHR_integer_dot_product SPV_KHR_linkonce_odr
SPV_KHR_multiview SPV_KHR_no_integer_wrap_decoration SPV_KHR_non_semantic_info SPV_KHR_physical_storage_buffer
SPV_KHR_post_depth_coverage SPV_KHR_ray_cull_mask SPV_KHR_ray_query SPV_KHR_ray_tracing
SPV_KHR_shader_atomic_counter_ops SPV_KHR_shader_ballot SPV_KHR_shader_clock SPV_KHR_shader_draw_parameters
SPV_KHR_storage_buffer_storage_class SPV_KHR_subgroup_rotate SPV_KHR_subgroup_uniform_control_flow SPV_KHR_subgroup_vote
SPV_KHR_terminate_invocation SPV_KHR_uniform_group_instructions SPV_KHR_variable_pointers SPV_KHR_vulkan_memory_model
SPV_KHR_workgroup_memory_explicit_layout SPV_NVX_multiview_per_view_attributes SPV_NV_bindless_texture
SPV_NV_compute_shader_derivatives SPV_NV_cooperative_matrix SPV_NV_fragment_shader_barycentric
SPV_NV_geometry_shader_passthrough SPV_NV_ray_tracing SPV_NV_ray_tracing_motion_blur
SPV_NV_sample_mask_override_coverage SPV_NV_shader_image_footprint SPV_NV_shader_sm_builtins
SPV_NV_shader_subgroup_partitioned SPV_NV_shading_rate SPV_NV_stereo_view_rendering SPV_NV_viewport_array2
"""
