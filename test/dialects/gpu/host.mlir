// RUN: pyopt %s --split-input-file | FileCheck %s

// A launch with every clause.
// CHECK-LABEL: func.func @launch
//  CHECK-SAME: (%[[ARG0:.+]]: index, %[[ARG1:.+]]: i32, %[[ARG2:.+]]: !gpu.async.token) {
//       CHECK: %[[V0:.+]] = gpu.launch async [%[[ARG2]]] clusters(%[[ARG15:.+]], %[[ARG16:.+]], %[[ARG17:.+]]) in (%[[ARG18:.+]] = %[[ARG0]], %[[ARG19:.+]] = %[[ARG0]], %[[ARG20:.+]] = %[[ARG0]]) blocks(%[[ARG3:.+]], %[[ARG4:.+]], %[[ARG5:.+]]) in (%[[ARG9:.+]] = %[[ARG0]], %[[ARG10:.+]] = %[[ARG0]], %[[ARG11:.+]] = %[[ARG0]]) threads(%[[ARG6:.+]], %[[ARG7:.+]], %[[ARG8:.+]]) in (%[[ARG12:.+]] = %[[ARG0]], %[[ARG13:.+]] = %[[ARG0]], %[[ARG14:.+]] = %[[ARG0]]) dynamic_shared_memory_size %[[ARG1]] module(@m) function(@k) workgroup(%[[ARG21:.+]] : memref<4xindex, 3>) private(%[[ARG22:.+]] : memref<4xindex, 5>) {
//       CHECK: memref.store %[[ARG18]], %[[ARG21]][%[[ARG15]]] : memref<4xindex, 3>
//       CHECK: %[[V1:.+]] = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
//       CHECK: gpu.printf "%[[D:.+]] %[[D]]\0A", %[[ARG6]], %[[ARG1]] : index, i32
//       CHECK: gpu.terminator
//       CHECK: } {note}
func.func @launch(%n: index, %bytes: i32, %start: !gpu.async.token) {
  %done = gpu.launch async [%start] clusters(%cx, %cy, %cz) in (%a = %n, %b = %n, %c = %n)
      blocks(%bx, %by, %bz) in (%d = %n, %e = %n, %f = %n) threads(%tx, %ty, %tz) in (%g = %n, %h = %n, %i = %n)
      dynamic_shared_memory_size %bytes module(@m) function(@k)
      workgroup(%shared: memref<4xindex, 3>) private(%own: memref<4xindex, 5>) {
    memref.store %a, %shared[%cx] : memref<4xindex, 3>
    %dynamic = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    gpu.printf "%d %d\n", %tx, %bytes : index, i32
    gpu.terminator
  } {note}
  return
}

// -----

// A kernel may be launched from its module or from a binary.
//       CHECK: module attributes {gpu.container_module} {
//       CHECK: gpu.module @source {
//       CHECK: gpu.func @k(%[[ARG0:.+]]: i32) kernel {
//       CHECK: gpu.return
//       CHECK: gpu.binary @compiled <#gpu.select_object<1 : i64>> [#gpu.object<#nvvm.target, "a">, #gpu.object<#nvvm.target, properties = {O = 2 : i64}, kernels = <[#gpu.kernel_metadata<"k", () -> (), metadata = {regs = 4 : i64}>]>, assembly = "b">]
//       CHECK: func.func @launch_func(%[[ARG0:.+]]: index, %[[ARG1:.+]]: i32, %[[ARG2:.+]]: !llvm.ptr) {
//       CHECK: %[[V0:.+]] = gpu.launch_func async @source::@k blocks in (%[[ARG0]], %[[ARG0]], %[[ARG0]]) threads in (%[[ARG0]], %[[ARG0]], %[[ARG0]]) args(%[[ARG1]] : i32)
//       CHECK: gpu.launch_func <%[[ARG2]] : !llvm.ptr> @compiled::@k clusters in (%[[ARG1]], %[[ARG1]], %[[ARG1]]) blocks in (%[[ARG1]], %[[ARG1]], %[[ARG1]]) threads in (%[[ARG1]], %[[ARG1]], %[[ARG1]]) : i32 dynamic_shared_memory_size %[[ARG1]]
module attributes {gpu.container_module} {
  gpu.module @source { gpu.func @k(%x: i32) kernel { gpu.return } }
  gpu.binary @compiled <#gpu.select_object<1>> [#gpu.object<#nvvm.target, "a">,
    #gpu.object<#nvvm.target, properties = {O = 2}, kernels = <[#gpu.kernel_metadata<"k", () -> (), metadata = {regs = 4}>]>, assembly = "b">]
  func.func @launch_func(%n: index, %m: i32, %stream: !llvm.ptr) {
    %done = gpu.launch_func async @source::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%m : i32)
    gpu.launch_func <%stream : !llvm.ptr> @compiled::@k clusters in (%m, %m, %m) blocks in (%m, %m, %m)
        threads in (%m, %m, %m) : i32 dynamic_shared_memory_size %m
    return
  }
}

// -----

// CHECK-LABEL: func.func @requests
//  CHECK-SAME: (%[[ARG0:.+]]: memref<?xf32>, %[[ARG1:.+]]: memref<*xf32>, %[[ARG2:.+]]: index, %[[ARG3:.+]]: f32, %[[ARG4:.+]]: i32) {
//       CHECK: gpu.set_default_device %[[ARG4]]
//       CHECK: gpu.host_register %[[ARG1]] : memref<*xf32>
//       CHECK: %[[V0:.+]] = gpu.wait async
//       CHECK: %[[MEMREF:.+]], %[[ASYNCTOKEN:.+]] = gpu.alloc async [%[[V0]]] (%[[ARG2]]) : memref<?xf32>
//       CHECK: %[[MEMREF_0:.+]] = gpu.alloc host_shared () : memref<4xf32>
//       CHECK: %[[V1:.+]] = gpu.memset async [%[[ASYNCTOKEN]]] %[[MEMREF]], %[[ARG3]] : memref<?xf32>, f32
//       CHECK: gpu.memcpy [%[[V1]]] %[[ARG0]], %[[MEMREF]] : memref<?xf32>, memref<?xf32>
//       CHECK: gpu.dealloc %[[MEMREF]] : memref<?xf32>
//       CHECK: gpu.wait [%[[V0]], %[[V1]]]
//       CHECK: gpu.host_unregister %[[ARG1]] : memref<*xf32>
func.func @requests(%host: memref<?xf32>, %any: memref<*xf32>, %n: index, %x: f32, %device: i32) {
  gpu.set_default_device %device
  gpu.host_register %any : memref<*xf32>
  %start = gpu.wait async
  %buffer, %allocated = gpu.alloc async [%start] (%n) : memref<?xf32>
  %shared = gpu.alloc host_shared () : memref<4xf32>
  %set = gpu.memset async [%allocated] %buffer, %x : memref<?xf32>, f32
  gpu.memcpy [%set] %host, %buffer : memref<?xf32>, memref<?xf32>
  gpu.dealloc %buffer : memref<?xf32>
  gpu.wait [%start, %set]
  gpu.host_unregister %any : memref<*xf32>
  return
}

// -----

// CHECK-LABEL: func.func @collectives
//  CHECK-SAME: (%[[ARG0:.+]]: f32, %[[ARG1:.+]]: i32, %[[ARG2:.+]]: index, %[[ARG3:.+]]: vector<1xf32>) {
//       CHECK: %[[V0:.+]] = gpu.all_reduce add %[[ARG0]] uniform {
//       CHECK: } : (f32) -> f32
//       CHECK: %[[V1:.+]] = gpu.all_reduce %[[ARG0]] {
//       CHECK: ^bb0(%[[ARG4:.+]]: f32, %[[ARG5:.+]]: f32):
//       CHECK: %[[V6:.+]] = arith.mulf %[[ARG4]], %[[ARG5]] : f32
//       CHECK: gpu.yield %[[V6]] : f32
//       CHECK: } : (f32) -> f32
//       CHECK: %[[V2:.+]] = gpu.subgroup_reduce maxsi %[[ARG1]] cluster(size = 4, stride = 2) : (i32) -> i32
//       CHECK: %[[SHUFFLERESULT:.+]], %[[VALID:.+]] = gpu.shuffle xor %[[ARG0]], %[[ARG1]], %[[ARG1]] : f32
//       CHECK: %[[ROTATERESULT:.+]], %[[VALID_0:.+]] = gpu.rotate %[[ARG0]], 1, 8 : f32
//       CHECK: %[[V3:.+]] = gpu.subgroup_broadcast %[[ARG0]], first_active_lane : f32
//       CHECK: %[[V4:.+]] = gpu.subgroup_broadcast %[[ARG0]], specific_lane %[[ARG1]] : f32
//       CHECK: %[[V5:.+]] = gpu.warp_execute_on_lane_0(%[[ARG2]])[32] args(%[[ARG3]] : vector<1xf32>) -> (vector<1xf32>) {
//       CHECK: ^bb0(%[[ARG4]]: vector<32xf32>):
//       CHECK: gpu.yield %[[ARG4]] : vector<32xf32>
func.func @collectives(%x: f32, %i: i32, %lane: index, %part: vector<1xf32>) {
  %sum = gpu.all_reduce add %x uniform {} : (f32) -> f32
  %product = gpu.all_reduce %x {
  ^bb0(%a: f32, %b: f32):
    %c = arith.mulf %a, %b : f32
    gpu.yield %c : f32
  } : (f32) -> f32
  %most = gpu.subgroup_reduce maxsi %i cluster(size = 4, stride = 2) : (i32) -> i32
  %other, %exists = gpu.shuffle xor %x, %i, %i : f32
  %next, %inside = gpu.rotate %x, 1, 8 : f32
  %first = gpu.subgroup_broadcast %x, first_active_lane : f32
  %chosen = gpu.subgroup_broadcast %x, specific_lane %i : f32
  %back = gpu.warp_execute_on_lane_0(%lane)[32] args(%part : vector<1xf32>) -> (vector<1xf32>) {
  ^bb0(%whole: vector<32xf32>):
    gpu.yield %whole : vector<32xf32>
  }
  return
}

// -----

// CHECK-LABEL: func.func private @mappings
//  CHECK-SAME: () attributes {loop = #gpu.loop_dim_map<processor = block_x, map = (d0) -> (d0 * 2), bound = (d0) -> (d0)>, mask = #gpu.mask<51>}
func.func private @mappings() attributes {
  mask = #gpu.mask<0x33>,
  loop = #gpu.loop_dim_map<bound = (d0) -> (d0), processor = block_x, map = (d0) -> (d0 * 2)>
}

// -----

// CHECK-LABEL: func.func @sparse
//  CHECK-SAME: (%[[ARG0:.+]]: index, %[[ARG1:.+]]: memref<?xindex>, %[[ARG2:.+]]: memref<?xf32>) {
//       CHECK: %[[V0:.+]] = gpu.wait async
//       CHECK: %[[DNTENSOR:.+]], %[[ASYNCTOKEN:.+]] = gpu.create_dn_tensor async [%[[V0]]] %[[ARG2]], %[[ARG0]] : index into memref<?xf32>
//       CHECK: %[[SPMAT:.+]] = gpu.create_coo %[[ARG0]], %[[ARG0]], %[[ARG0]], %[[ARG1]], %[[ARG1]], %[[ARG2]] : memref<?xindex>, memref<?xindex>, memref<?xf32>
//       CHECK: %[[SPMAT_0:.+]] = gpu.create_coo_aos %[[ARG0]], %[[ARG0]], %[[ARG0]], %[[ARG1]], %[[ARG2]] : memref<?xindex>, memref<?xf32>
//       CHECK: %[[SPMAT_1:.+]] = gpu.create_csr %[[ARG0]], %[[ARG0]], %[[ARG0]], %[[ARG1]], %[[ARG1]], %[[ARG2]] : memref<?xindex>, memref<?xindex>, memref<?xf32>
//       CHECK: %[[SPMAT_2:.+]] = gpu.create_csc %[[ARG0]], %[[ARG0]], %[[ARG0]], %[[ARG1]], %[[ARG1]], %[[ARG2]] : memref<?xindex>, memref<?xindex>, memref<?xf32>
//       CHECK: %[[SPMAT_3:.+]] = gpu.create_bsr %[[ARG0]], %[[ARG0]], %[[ARG0]], %[[ARG0]], %[[ARG0]], %[[ARG1]], %[[ARG1]], %[[ARG2]] : memref<?xindex>, memref<?xindex>, memref<?xf32>
//       CHECK: %[[PRUNED:.+]] = gpu.create_2to4_spmat { PRUNE_ONLY} %[[ARG0]], %[[ARG0]], %[[ARG2]] : memref<?xf32>
//       CHECK: %[[BUFFERSZ:.+]] = gpu.spmv_buffer_size %[[SPMAT]]{ TRANSPOSE}, %[[DNTENSOR]], %[[DNTENSOR]] into f32
//       CHECK: gpu.spmv %[[SPMAT]], %[[DNTENSOR]], %[[DNTENSOR]], %[[ARG2]] : memref<?xf32> into f32
//       CHECK: %[[BUFFERSZS:.+]]:2, %[[ASYNCTOKEN_4:.+]] = gpu.spmm_buffer_size async [%[[ASYNCTOKEN]]] %[[SPMAT_1]], %[[DNTENSOR]]{ TRANSPOSE}, %[[DNTENSOR]] : index, index into f32
//       CHECK: gpu.spmm %[[SPMAT_1]], %[[DNTENSOR]], %[[DNTENSOR]], %[[ARG2]] : memref<?xf32> into f32
//       CHECK: %[[BUFFERSZ_5:.+]] = gpu.sddmm_buffer_size %[[DNTENSOR]], %[[DNTENSOR]], %[[SPMAT_2]] into f32
//       CHECK: gpu.sddmm %[[DNTENSOR]], %[[DNTENSOR]], %[[SPMAT_2]], %[[ARG2]] : memref<?xf32> into f32
//       CHECK: %[[DESC:.+]] = gpu.spgemm_create_descr
//       CHECK: %[[BUFFERSZNEW:.+]] = gpu.spgemm_work_estimation_or_compute { COMPUTE} %[[SPMAT]], %[[SPMAT_1]], %[[SPMAT_2]], %[[DESC]], %[[ARG0]], %[[ARG2]] : f32 into memref<?xf32>
//       CHECK: gpu.spgemm_copy %[[SPMAT]], %[[SPMAT_1]], %[[SPMAT_2]], %[[DESC]] : f32
//       CHECK: gpu.spgemm_destroy_descr %[[DESC]]
//       CHECK: %[[ROWS:.+]], %[[COLS:.+]], %[[NNZ:.+]] = gpu.spmat_get_size %[[SPMAT_3]]
//       CHECK: gpu.set_csr_pointers %[[SPMAT_1]], %[[ARG1]], %[[ARG1]], %[[ARG2]] : memref<?xindex>, memref<?xindex>, memref<?xf32>
//       CHECK: gpu.destroy_sp_mat %[[SPMAT_0]]
//       CHECK: gpu.destroy_dn_tensor %[[DNTENSOR]]
func.func @sparse(%n: index, %at: memref<?xindex>, %values: memref<?xf32>) {
  %start = gpu.wait async
  %dense, %t = gpu.create_dn_tensor async [%start] %values, %n : index into memref<?xf32>
  %coo = gpu.create_coo %n, %n, %n, %at, %at, %values : memref<?xindex>, memref<?xindex>, memref<?xf32>
  %aos = gpu.create_coo_aos %n, %n, %n, %at, %values : memref<?xindex>, memref<?xf32>
  %csr = gpu.create_csr %n, %n, %n, %at, %at, %values : memref<?xindex>, memref<?xindex>, memref<?xf32>
  %csc = gpu.create_csc %n, %n, %n, %at, %at, %values : memref<?xindex>, memref<?xindex>, memref<?xf32>
  %bsr = gpu.create_bsr %n, %n, %n, %n, %n, %at, %at, %values : memref<?xindex>, memref<?xindex>, memref<?xf32>
  %pruned = gpu.create_2to4_spmat {PRUNE_ONLY} %n, %n, %values : memref<?xf32>
  %0 = gpu.spmv_buffer_size %coo{TRANSPOSE}, %dense, %dense into f32
  gpu.spmv %coo, %dense, %dense, %values : memref<?xf32> into f32
  %1:2, %u = gpu.spmm_buffer_size async [%t] %csr, %dense{TRANSPOSE}, %dense : index, index into f32
  gpu.spmm %csr, %dense, %dense, %values : memref<?xf32> into f32
  %2 = gpu.sddmm_buffer_size %dense, %dense, %csc into f32
  gpu.sddmm %dense, %dense, %csc, %values : memref<?xf32> into f32
  %plan = gpu.spgemm_create_descr
  %3 = gpu.spgemm_work_estimation_or_compute {COMPUTE} %coo, %csr, %csc, %plan, %n, %values : f32 into memref<?xf32>
  gpu.spgemm_copy %coo, %csr, %csc, %plan : f32
  gpu.spgemm_destroy_descr %plan
  %rows, %columns, %nonzeros = gpu.spmat_get_size %bsr
  gpu.set_csr_pointers %csr, %at, %at, %values : memref<?xindex>, memref<?xindex>, memref<?xf32>
  gpu.destroy_sp_mat %aos
  gpu.destroy_dn_tensor %dense
  return
}
