"""The enumerations of the SPIR-V specification, with the numbers that the binary form uses."""

from pyopt.dialects.spirv.words import BitWords, Words

AddressingModel = Words(
    "addressing_model",
    "Logical Physical32 Physical64 PhysicalStorageBuffer64=5348",
    needs={
        "Physical32": "Addresses",
        "Physical64": "Addresses",
        "PhysicalStorageBuffer64": "PhysicalStorageBufferAddresses SPV_KHR_physical_storage_buffer",
    },
)
MemoryModel = Words(
    "memory_model",
    "Simple GLSL450 OpenCL Vulkan",
    needs={
        "Simple": "Shader",
        "GLSL450": "Shader",
        "OpenCL": "Kernel",
        "Vulkan": "VulkanMemoryModel SPV_KHR_vulkan_memory_model",
    },
)
StorageClass = Words(
    "storage_class",
    """
    UniformConstant Input Uniform Output Workgroup CrossWorkgroup Private Function Generic PushConstant AtomicCounter
    Image StorageBuffer CallableDataKHR=5328 IncomingCallableDataKHR RayPayloadKHR=5338 HitAttributeKHR
    IncomingRayPayloadKHR=5342 ShaderRecordBufferKHR PhysicalStorageBuffer=5349 TaskPayloadWorkgroupEXT=5402
    CodeSectionINTEL=5605 DeviceOnlyINTEL=5936 HostOnlyINTEL
    """,
    needs={
        "Uniform": "Shader",
        "Output": "Shader",
        "Private": "Shader|VectorComputeINTEL",
        "Generic": "GenericPointer",
        "PushConstant": "Shader",
        "AtomicCounter": "AtomicStorage",
        "StorageBuffer": "Shader SPV_KHR_storage_buffer_storage_class|SPV_KHR_variable_pointers",
        "PhysicalStorageBuffer": "PhysicalStorageBufferAddresses SPV_KHR_physical_storage_buffer",
    },
)
Scope = Words(
    "scope",
    "CrossDevice Device Workgroup Subgroup Invocation QueueFamily ShaderCallKHR",
    needs={"QueueFamily": "v1.5 VulkanMemoryModel"},
)
MemorySemantics = BitWords(
    "memory_semantics",
    """
    None Acquire=2 Release AcquireRelease SequentiallyConsistent UniformMemory=64 SubgroupMemory WorkgroupMemory
    CrossWorkgroupMemory AtomicCounterMemory ImageMemory OutputMemory MakeAvailable MakeVisible Volatile
    """,
    needs={
        "UniformMemory": "Shader",
        "AtomicCounterMemory": "AtomicStorage",
        "OutputMemory": "v1.5 VulkanMemoryModel",
        "MakeAvailable": "v1.5 VulkanMemoryModel",
        "MakeVisible": "v1.5 VulkanMemoryModel",
        "Volatile": "VulkanMemoryModel SPV_KHR_vulkan_memory_model",
    },
)
MemoryAccess = BitWords(
    "memory_access",
    """
    None Volatile Aligned Nontemporal MakePointerAvailable MakePointerVisible NonPrivatePointer
    AliasScopeINTELMask=65536 NoAliasINTELMask
    """,
    needs={
        "MakePointerAvailable": "v1.5 VulkanMemoryModel",
        "MakePointerVisible": "v1.5 VulkanMemoryModel",
        "NonPrivatePointer": "v1.5 VulkanMemoryModel",
    },
)
FunctionControl = BitWords("function_control", "None Inline DontInline Pure Const OptNoneINTEL=65536")
LoopControl = BitWords(
    "loop_control",
    """
    None Unroll DontUnroll DependencyInfinite DependencyLength MinIterations MaxIterations IterationMultiple PeelCount
    PartialCount InitiationIntervalINTEL=65536 MaxConcurrencyINTEL DependencyArrayINTEL PipelineEnableINTEL
    LoopCoalesceINTEL MaxInterleavingINTEL SpeculatedIterationsINTEL NoFusionINTEL
    """,
)
SelectionControl = BitWords("selection_control", "None Flatten DontFlatten")
ExecutionModel = Words(
    "execution_model",
    """
    Vertex TessellationControl TessellationEvaluation Geometry Fragment GLCompute Kernel RayGenerationKHR=5313
    IntersectionKHR AnyHitKHR ClosestHitKHR MissKHR CallableKHR TaskEXT=5364 MeshEXT
    """,
)
ExecutionModeKind = Words(
    "execution_mode",
    """
    Invocations SpacingEqual SpacingFractionalEven SpacingFractionalOdd VertexOrderCw VertexOrderCcw
    PixelCenterInteger OriginUpperLeft OriginLowerLeft EarlyFragmentTests PointMode Xfb DepthReplacing DepthGreater=14
    DepthLess DepthUnchanged LocalSize LocalSizeHint InputPoints InputLines InputLinesAdjacency Triangles
    InputTrianglesAdjacency Quads Isolines OutputVertices OutputPoints OutputLineStrip OutputTriangleStrip VecTypeHint
    ContractionOff Initializer=33 Finalizer SubgroupSize SubgroupsPerWorkgroup SubgroupsPerWorkgroupId LocalSizeId
    LocalSizeHintId SubgroupUniformControlFlowKHR=4421 PostDepthCoverage=4446 DenormPreserve=4459 DenormFlushToZero
    SignedZeroInfNanPreserve RoundingModeRTE RoundingModeRTZ EarlyAndLateFragmentTestsAMD=5017
    StencilRefReplacingEXT=5027 StencilRefUnchangedFrontAMD=5079 StencilRefGreaterFrontAMD StencilRefLessFrontAMD
    StencilRefUnchangedBackAMD StencilRefGreaterBackAMD StencilRefLessBackAMD OutputLinesEXT=5269 OutputPrimitivesEXT
    DerivativeGroupQuadsNV=5289 DerivativeGroupLinearNV OutputTrianglesEXT=5298 PixelInterlockOrderedEXT=5366
    PixelInterlockUnorderedEXT SampleInterlockOrderedEXT SampleInterlockUnorderedEXT ShadingRateInterlockOrderedEXT
    ShadingRateInterlockUnorderedEXT SharedLocalMemorySizeINTEL=5618 RoundingModeRTPINTEL=5620 RoundingModeRTNINTEL
    FloatingPointModeALTINTEL FloatingPointModeIEEEINTEL MaxWorkgroupSizeINTEL=5893 MaxWorkDimINTEL
    NoGlobalOffsetINTEL NumSIMDWorkitemsINTEL SchedulerTargetFmaxMhzINTEL=5903 StreamingInterfaceINTEL=6154
    NamedBarrierCountINTEL=6417
    """,
)
GroupOperation = Words(
    "group_operation",
    """
    Reduce InclusiveScan ExclusiveScan ClusteredReduce PartitionedReduceNV=6 PartitionedInclusiveScanNV
    PartitionedExclusiveScanNV
    """,
)
PackedVectorFormat = Words("packed_vector_format", "PackedVectorFormat4x8Bit")
LinkageType = Words("linkage_type", "Export Import LinkOnceODR")
RoundingMode = Words("fp_rounding_mode", "RTE RTZ RTP RTN")
MatrixUse = Words("coop_matrix_use_khr", "MatrixA MatrixB MatrixAcc")
MatrixLayout = Words("coop_matrix_layout_khr", "RowMajor ColumnMajor")
MatrixOperands = BitWords("cooperative_matrix_operands_khr", "None ASigned BSigned CSigned ResultSigned AccSat")
BuiltIn = Words(
    "built_in",
    """
    Position PointSize ClipDistance=3 CullDistance VertexId InstanceId PrimitiveId InvocationId Layer ViewportIndex
    TessLevelOuter TessLevelInner TessCoord PatchVertices FragCoord PointCoord FrontFacing SampleId SamplePosition
    SampleMask FragDepth=22 HelperInvocation NumWorkgroups WorkgroupSize WorkgroupId LocalInvocationId
    GlobalInvocationId LocalInvocationIndex WorkDim GlobalSize EnqueuedWorkgroupSize GlobalOffset GlobalLinearId
    SubgroupSize=36 SubgroupMaxSize NumSubgroups NumEnqueuedSubgroups SubgroupId SubgroupLocalInvocationId VertexIndex
    InstanceIndex SubgroupEqMask=4416 SubgroupGeMask SubgroupGtMask SubgroupLeMask SubgroupLtMask BaseVertex=4424
    BaseInstance DrawIndex PrimitiveShadingRateKHR=4432 DeviceIndex=4438 ViewIndex=4440 ShadingRateKHR=4444
    BaryCoordNoPerspAMD=4992 BaryCoordNoPerspCentroidAMD BaryCoordNoPerspSampleAMD BaryCoordSmoothAMD
    BaryCoordSmoothCentroidAMD BaryCoordSmoothSampleAMD BaryCoordPullModelAMD FragStencilRefEXT=5014
    ViewportMaskNV=5253 SecondaryPositionNV=5257 SecondaryViewportMaskNV PositionPerViewNV=5261 ViewportMaskPerViewNV
    FullyCoveredEXT=5264 BaryCoordKHR=5286 BaryCoordNoPerspKHR FragSizeEXT=5292 FragInvocationCountEXT
    PrimitivePointIndicesEXT PrimitiveLineIndicesEXT PrimitiveTriangleIndicesEXT CullPrimitiveEXT=5299
    LaunchIdKHR=5319 LaunchSizeKHR WorldRayOriginKHR WorldRayDirectionKHR ObjectRayOriginKHR ObjectRayDirectionKHR
    RayTminKHR RayTmaxKHR InstanceCustomIndexKHR ObjectToWorldKHR=5330 WorldToObjectKHR HitTNV HitKindKHR
    CurrentRayTimeNV IncomingRayFlagsKHR=5351 RayGeometryIndexKHR WarpsPerSMNV=5374 SMCountNV WarpIDNV SMIDNV
    CullMaskKHR=6021
    """,
)
Decoration = Words(
    "decoration",
    """
    RelaxedPrecision SpecId Block BufferBlock RowMajor ColMajor ArrayStride MatrixStride GLSLShared GLSLPacked CPacked
    BuiltIn NoPerspective=13 Flat Patch Centroid Sample Invariant Restrict Aliased Volatile Constant Coherent
    NonWritable NonReadable Uniform UniformId SaturatedConversion Stream Location Component Index Binding
    DescriptorSet Offset XfbBuffer XfbStride FuncParamAttr FPRoundingMode FPFastMathMode LinkageAttributes
    NoContraction InputAttachmentIndex Alignment MaxByteOffset AlignmentId MaxByteOffsetId NoSignedWrap=4469
    NoUnsignedWrap ExplicitInterpAMD=4999 OverrideCoverageNV=5248 PassthroughNV=5250 ViewportRelativeNV=5252
    SecondaryViewportRelativeNV=5256 PerPrimitiveEXT=5271 PerVertexKHR=5285 NonUniform=5300 RestrictPointer=5355
    AliasedPointer BindlessSamplerNV=5398 BindlessImageNV BoundSamplerNV BoundImageNV SIMTCallINTEL=5599
    ReferencedIndirectlyINTEL=5602 ClobberINTEL=5607 SideEffectsINTEL VectorComputeVariableINTEL=5624
    FuncParamIOKindINTEL VectorComputeFunctionINTEL StackCallINTEL GlobalVariableOffsetINTEL CounterBuffer=5634
    UserSemantic UserTypeGOOGLE FunctionRoundingModeINTEL=5822 FunctionDenormModeINTEL RegisterINTEL=5825 MemoryINTEL
    NumbanksINTEL BankwidthINTEL MaxPrivateCopiesINTEL SinglepumpINTEL DoublepumpINTEL MaxReplicatesINTEL
    SimpleDualPortINTEL MergeINTEL BankBitsINTEL ForcePow2DepthINTEL BurstCoalesceINTEL=5899 CacheSizeINTEL
    DontStaticallyCoalesceINTEL PrefetchINTEL StallEnableINTEL=5905 FuseLoopsInFunctionINTEL=5907 AliasScopeINTEL=5914
    NoAliasINTEL BufferLocationINTEL=5921 IOPipeStorageINTEL=5944 FunctionFloatingPointModeINTEL=6080
    SingleElementVectorINTEL=6085 VectorComputeCallableFunctionINTEL=6087 MediaBlockIOINTEL=6140
    CacheControlLoadINTEL=6442 CacheControlStoreINTEL
    """,
)
