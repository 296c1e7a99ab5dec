// RUN: pyopt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{operand expected to be one of AOp, BOp or COp}}
func.func private @unknown_role(!gpu.mma_matrix<16x16xf16, "DOp">)

// -----

// expected-error @+1 {{must be si8, ui8, i32, f16, f32 or f64}}
func.func private @unknown_element(!gpu.mma_matrix<16x16xi8, "AOp">)

// -----

// expected-error @+1 {{exactly two dimensions, both static}}
func.func private @one_dimension(!gpu.mma_matrix<16xf16, "AOp">)

// -----

func.func @gaps_in_a_row(%m: memref<?xf16, strided<[2]>>, %i: index) {
  // expected-error @+1 {{most minor dim must have unit stride}}
  %a = gpu.subgroup_mma_load_matrix %m[%i] {leadDimension = 16 : index} : memref<?xf16, strided<[2]>> -> !gpu.mma_matrix<16x16xf16, "AOp">
  return
}

// -----

func.func @stores_a_factor(%a: !gpu.mma_matrix<16x16xf16, "AOp">, %m: memref<?xf16>, %i: index) {
  // expected-error @+1 {{to have 'COp' operand type}}
  gpu.subgroup_mma_store_matrix %a, %m[%i] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf16, "AOp">, memref<?xf16>
  return
}

// -----

func.func @swapped_factors(%a: !gpu.mma_matrix<16x16xf16, "AOp">, %b: !gpu.mma_matrix<16x16xf16, "BOp">, %c: !gpu.mma_matrix<16x16xf16, "COp">) {
  // expected-error @+1 {{operands must be in the order AOp, BOp, COp}}
  %d = gpu.subgroup_mma_compute %b, %a, %c : !gpu.mma_matrix<16x16xf16, "BOp">, !gpu.mma_matrix<16x16xf16, "AOp"> -> !gpu.mma_matrix<16x16xf16, "COp">
  return
}

// -----

func.func @shapes_disagree(%a: !gpu.mma_matrix<32x16xf16, "AOp">, %b: !gpu.mma_matrix<16x16xf16, "BOp">, %c: !gpu.mma_matrix<16x16xf16, "COp">) {
  // expected-error @+1 {{operand shapes do not satisfy matmul constraints}}
  %d = gpu.subgroup_mma_compute %a, %b, %c : !gpu.mma_matrix<32x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf16, "COp">
  return
}

// -----

// expected-error @+1 {{needs at least one target}}
gpu.module @no_targets [] {}

// -----

// expected-error @+1 {{expects parent op 'gpu.module'}}
gpu.func @outside_a_gpu_module() { gpu.return }

// -----

gpu.module @m {
  // expected-error @+1 {{requires named arguments}}
  gpu.func @unnamed_argument(f32) { gpu.return }
}

// -----

gpu.module @m {
  // expected-error @+1 {{expected void return type for kernel function}}
  gpu.func @kernel_with_a_result(%x: f32) -> f32 kernel { gpu.return %x : f32 }
}

// -----

gpu.module @m {
  // expected-error @+1 {{expected memref type in attribution}}
  gpu.func @scalar_attribution() workgroup(%x : f32) { gpu.return }
}

// -----

gpu.module @m {
  // expected-error @+1 {{expected memory space private in attribution}}
  gpu.func @wrong_space() private(%m : memref<4xf32, #gpu.address_space<workgroup>>) { gpu.return }
}

// -----

gpu.module @m {
  // expected-error @+1 {{must have 3 elements, but has 1}}
  gpu.func @short_size() attributes {known_block_size = array<i32: 32>} { gpu.return }
}

// -----

func.func @no_container(%n: index) {
  // expected-error @below {{to have the 'gpu.container_module' attribute}}
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  return
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m {}
  func.func @unknown_kernel(%n: index) {
    // expected-error @below {{kernel function '@m::@k' is undefined}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%x: f32) kernel { gpu.return } }
  func.func @wrong_argument(%n: index) {
    // expected-error @below {{type of function argument 0 does not match}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    return
  }
}

// -----

func.func @wrong_terminator(%n: index) {
  // expected-note @below {{in 'gpu.launch' body region}}
  gpu.launch blocks(%x, %y, %z) in (%a = %n, %b = %n, %c = %n) threads(%u, %v, %w) in (%d = %n, %e = %n, %f = %n) {
    // expected-error @below {{'gpu.terminator' or a branch is expected}}
    gpu.yield
  }
  return
}

// -----

func.func @missing_size() {
  // expected-error @below {{has 0 dynamic sizes}}
  %buffer = gpu.alloc () : memref<?xf32>
  return
}

// -----

func.func @copy_of_other_shape(%a: memref<4xf32>, %b: memref<8xf32>) {
  // expected-error @below {{incompatible shape}}
  gpu.memcpy %a, %b : memref<4xf32>, memref<8xf32>
  return
}

// -----

func.func @reduction_for_integers(%x: f32) {
  // expected-error @below {{`xor` reduction operation is not compatible}}
  %0 = gpu.all_reduce xor %x {} : (f32) -> f32
  return
}

// -----

func.func @odd_cluster(%x: f32) {
  // expected-error @below {{cluster size 3 is not a power of two}}
  %0 = gpu.subgroup_reduce add %x cluster(size = 3) : (f32) -> f32
  return
}

// -----

func.func @uneven_spread(%lane: index, %x: vector<16xf32>) {
  // expected-error @below {{can't spread 'vector<16xf32>' over 32 lanes}}
  %0 = gpu.warp_execute_on_lane_0(%lane)[32] -> (vector<1xf32>) {
    gpu.yield %x : vector<16xf32>
  }
  return
}
