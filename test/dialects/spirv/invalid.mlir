// RUN: pyopt %s --split-input-file --verify-diagnostics

spirv.func @array_of_tensors() "None" {
  // expected-error @+1 {{cannot use 'tensor<2xf32>' to compose SPIR-V types}}
  spirv.Undef : !spirv.array<2 x tensor<2xf32>>
  spirv.Return
}

// -----

spirv.func @some_offsets() "None" {
  // expected-error @+1 {{offset specification must be given for all members}}
  spirv.Undef : !spirv.struct<(f32 [0], f32)>
  spirv.Return
}

// -----

spirv.func @misspelled_storage_class() "None" {
  // expected-error @+1 {{unknown storage class 'Workgrup'; did you mean 'Workgroup'?}}
  spirv.Undef : !spirv.ptr<f32, Workgrup>
  spirv.Return
}

// -----

spirv.func @misspelled_capability() "None" {
  // expected-error @+1 {{unknown capability: Shadr; did you mean 'Shader'?}}
  spirv.Undef {env = #spirv.vce<v1.0, [Shadr], []>} : f32
  spirv.Return
}

// -----

spirv.func @repeated_parameter() "None" {
  // expected-error @+1 {{duplicate or unknown parameter 'subgroup_size'}}
  spirv.Undef {abi = #spirv.entry_point_abi<subgroup_size = 1, subgroup_size = 2>} : f32
  spirv.Return
}

// -----

spirv.func @five_lanes(%v: vector<5xi32>) "None" {
  // expected-error @+1 {{operand #0 must be}}
  spirv.IAdd %v, %v : vector<5xi32>
  spirv.Return
}

// -----

spirv.func @short_array() "None" {
  // expected-error @+1 {{does not match its value}}
  spirv.Constant [1 : i32] : !spirv.array<2 x i32>
  spirv.Return
}

// -----

spirv.func @exp_of_double(%x: f64) "None" {
  // expected-error @+1 {{must be 16/32-bit float}}
  spirv.GL.Exp %x : f64
  spirv.Return
}

// -----

spirv.func @shift_by_other_shape(%x: i32, %v: vector<2xi32>) "None" {
  // expected-error @+1 {{requires the same shape}}
  spirv.ShiftLeftLogical %v, %x : vector<2xi32>, i32
  spirv.Return
}

// -----

spirv.func @select_of_other_length(%c: vector<2xi1>, %v: vector<3xf32>) "None" {
  // expected-error @+1 {{same number of elements}}
  spirv.Select %c, %v, %v : vector<2xi1>, vector<3xf32>
  spirv.Return
}

// -----

spirv.func @conversion_to_same_width(%x: i32) "None" {
  // expected-error @+1 {{of different widths}}
  spirv.SConvert %x : i32 to i32
  spirv.Return
}

// -----

spirv.func @bitcast_to_other_width(%x: i32) "None" {
  // expected-error @+1 {{mismatch in result type bitwidth}}
  spirv.Bitcast %x : i32 to f64
  spirv.Return
}

// -----

spirv.func @too_few_constituents(%x: f32) "None" {
  // expected-error @+1 {{can't build 'vector<3xf32>'}}
  spirv.CompositeConstruct %x, %x : (f32, f32) -> vector<3xf32>
  spirv.Return
}

// -----

spirv.func @extract_out_of_bounds(%v: vector<2xf32>) "None" {
  // expected-error @+1 {{index 2 out of bounds}}
  spirv.CompositeExtract %v[2 : i32] : vector<2xf32>
  spirv.Return
}

// -----

spirv.func @insert_of_other_type(%x: i32, %v: vector<2xf32>) "None" {
  // expected-error @+1 {{object operand type should be 'f32'}}
  spirv.CompositeInsert %x, %v[0 : i32] : i32 into vector<2xf32>
  spirv.Return
}

// -----

spirv.func @shuffle_out_of_range(%v: vector<2xf32>) "None" {
  // expected-error @+1 {{component selector 4 out of range}}
  spirv.VectorShuffle [0 : i32, 4 : i32] %v, %v : vector<2xf32>, vector<2xf32> -> vector<2xf32>
  spirv.Return
}

// -----

spirv.func @dot_without_format(%x: i32) "None" {
  // expected-error @+1 {{requires a packed vector format}}
  spirv.SDot %x, %x : i32 -> i32
  spirv.Return
}

// -----

spirv.func @member_chosen_at_run_time(%p: !spirv.ptr<!spirv.struct<(f32, i32)>, Function>, %i: i32) "None" {
  // expected-error @+1 {{must be chosen by an integer spirv.Constant}}
  spirv.AccessChain %p[%i] : !spirv.ptr<!spirv.struct<(f32, i32)>, Function>, i32 -> !spirv.ptr<f32, Function>
  spirv.Return
}

// -----

spirv.func @aligned_to_nothing(%p: !spirv.ptr<f32, Function>) "None" {
  // expected-error @+1 {{must have an alignment}}
  spirv.Load "Function" %p ["Aligned"] : f32
  spirv.Return
}

// -----

spirv.func @variable_of_a_workgroup() "None" {
  // expected-error @+1 {{function-level variables}}
  spirv.Variable : !spirv.ptr<f32, Workgroup>
  spirv.Return
}

// -----

spirv.func @two_orderings() "None" {
  // expected-error @+1 {{at most one of these four memory constraints}}
  spirv.MemoryBarrier <Device>, <Acquire|Release>
  spirv.Return
}

// -----

spirv.func @group_of_a_device() "None" {
  // expected-error @+1 {{must be 'Workgroup' or 'Subgroup'}}
  spirv.GroupNonUniformElect <Device> : i1
  spirv.Return
}

// -----

spirv.func @cluster_without_size(%x: f32) "None" {
  // expected-error @+1 {{cluster size operand must be provided}}
  spirv.GroupNonUniformFAdd <Subgroup> <ClusteredReduce> %x : f32 -> f32
  spirv.Return
}

// -----

spirv.func @loop_without_header() "None" {
  // expected-error @+1 {{must have an entry block}}
  spirv.mlir.loop { spirv.mlir.merge }
  spirv.Return
}

// -----

spirv.func @selection_without_merge() "None" {
  // expected-error @+1 {{last block must be the merge block}}
  spirv.mlir.selection { spirv.Return }
  spirv.Return
}

// -----

spirv.func @unknown_variable() "None" {
  // expected-error @+1 {{expected spirv.GlobalVariable symbol}}
  spirv.mlir.addressof @nowhere : !spirv.ptr<f32, Private>
  spirv.Return
}

// -----

spirv.func @unknown_callee() "None" {
  // expected-error @+1 {{callee function 'nowhere' not found}}
  spirv.FunctionCall @nowhere() : () -> ()
  spirv.Return
}

// -----

spirv.func @missing_result() -> i32 "None" {
  // expected-error @+1 {{returns (), but the enclosing function returns (i32)}}
  spirv.Return
}

// -----

spirv.module @foreign_op Logical GLSL450 {
  // expected-error @+1 {{can only contain spirv.* ops}}
  arith.constant 0 : i32
}

// -----

spirv.module @unknown_entry_point Logical GLSL450 {
  // expected-error @+1 {{function 'main' not found}}
  spirv.EntryPoint "GLCompute" @main
}

// -----

spirv.module @global_of_a_function Logical GLSL450 {
  // expected-error @+1 {{storage class cannot be 'Function'}}
  spirv.GlobalVariable @v : !spirv.ptr<f32, Function>
}

// -----

spirv.func @sampled_image_is_not_read(%image: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>, %at: vector<2xi32>) "None" {
  // expected-error @+1 {{can't work on an image that is 'NeedSampler'}}
  %0 = spirv.ImageRead %image, %at : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>, vector<2xi32> -> vector<4xf32>
  spirv.Return
}

// -----

spirv.func @image_operand_without_argument(%image: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>, %at: vector<2xi32>) "None" {
  // expected-error @+1 {{has 0 arguments for its image operands, which take 1}}
  %0 = spirv.ImageFetch %image, %at ["Lod"] : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>, vector<2xi32> -> vector<4xf32>
  spirv.Return
}

// -----

spirv.func @matrix_sizes(%m: !spirv.matrix<3 x vector<2xf32>>, %v: vector<2xf32>) "None" {
  // expected-error @+1 {{don't fit a matrix product}}
  %0 = spirv.MatrixTimesVector %m, %v : !spirv.matrix<3 x vector<2xf32>>, vector<2xf32> -> vector<2xf32>
  spirv.Return
}

// -----

spirv.func @vote_of_a_workgroup(%c: i1) "None" {
  // expected-error @+1 {{execution scope must be 'Subgroup'}}
  %0 = spirv.GroupNonUniformAll <Workgroup> %c : i1
  spirv.Return
}

// -----

spirv.func @wrapped_op_on_an_argument(%x: i32) "None" {
  // expected-error @+1 {{must be constants or specialization constants}}
  %0 = spirv.SpecConstantOperation wraps "spirv.Not"(%x) : (i32) -> i32
  spirv.Return
}

// -----

spirv.func @half_dynamic_tensor() "None" {
  // expected-error @+1 {{must be all positive or all dynamic}}
  %0 = spirv.Undef : !spirv.arm.tensor<2x?xi8>
  spirv.Return
}
