// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @broadcast_rank(%v: vector<2x4xf32>) {
  // expected-error @below {{source rank higher than destination rank}}
  %0 = vector.broadcast %v : vector<2x4xf32> to vector<4xf32>
  return
}

// -----

func.func @broadcast_size(%v: vector<3xf32>) {
  // expected-error @below {{dimension mismatch: 'vector<3xf32>' can't be stretched to 'vector<2x4xf32>'}}
  %0 = vector.broadcast %v : vector<3xf32> to vector<2x4xf32>
  return
}

// -----

func.func @broadcast_element(%x: i32) {
  // expected-error @below {{failed to verify that all of}}
  %0 = vector.broadcast %x : i32 to vector<4xf32>
  return
}

// -----

func.func @shape_cast_size(%v: vector<4xf32>) {
  // expected-error @below {{has different number of elements at source (4) and result (6)}}
  %0 = vector.shape_cast %v : vector<4xf32> to vector<2x3xf32>
  return
}

// -----

func.func @shape_cast_scalable(%v: vector<[4]xf32>) {
  // expected-error @below {{has different number of scalable dims at source and result}}
  %0 = vector.shape_cast %v : vector<[4]xf32> to vector<2x2xf32>
  return
}

// -----

func.func @bitcast_rank(%v: vector<4xf32>) {
  // expected-error @below {{failed to verify that all of}}
  %0 = vector.bitcast %v : vector<4xf32> to vector<1x4xi32>
  return
}

// -----

func.func @bitcast_outer_size(%v: vector<2x4xf32>) {
  // expected-error @below {{only the size of the last dimension may change}}
  %0 = vector.bitcast %v : vector<2x4xf32> to vector<4x2xi32>
  return
}

// -----

func.func @bitcast_width(%v: vector<4xf32>) {
  // expected-error @below {{source/result bitwidth of the minor 1-D vectors must be equal}}
  %0 = vector.bitcast %v : vector<4xf32> to vector<4xf16>
  return
}

// -----

func.func @transpose_permutation(%v: vector<2x2xf32>) {
  // expected-error @below {{expected a permutation of 2 dimensions, but got [0, 0]}}
  %0 = vector.transpose %v, [0, 0] : vector<2x2xf32> to vector<2x2xf32>
  return
}

// -----

func.func @transpose_result(%v: vector<2x4xf32>) {
  // expected-error @below {{result types (vector<2x4xf32>) differ from the inferred (vector<4x2xf32>)}}
  %0 = vector.transpose %v, [1, 0] : vector<2x4xf32> to vector<2x4xf32>
  return
}

// -----

func.func @type_cast_source_layout(%m: memref<4xf32, strided<[2]>>) {
  // expected-error @below {{expects operand to be a memref with identity layout}}
  %0 = vector.type_cast %m : memref<4xf32, strided<[2]>> to memref<vector<4xf32>>
  return
}

// -----

func.func @type_cast_result_layout(%m: memref<4xf32>) {
  // expected-error @below {{expects result to be a memref with identity layout}}
  %0 = vector.type_cast %m : memref<4xf32> to memref<vector<4xf32>, strided<[], offset: 1>>
  return
}

// -----

func.func @type_cast_space(%m: memref<4xf32>) {
  // expected-error @below {{expects result in same memory space}}
  %0 = vector.type_cast %m : memref<4xf32> to memref<vector<4xf32>, 3>
  return
}

// -----

func.func @type_cast_scalar(%m: memref<4xf32>) {
  // expected-error @below {{expects result and operand with same underlying scalar type}}
  %0 = vector.type_cast %m : memref<4xf32> to memref<vector<4xi32>>
  return
}

// -----

func.func @type_cast_shape(%m: memref<4xf32>) {
  // expected-error @below {{expects concatenated result and operand shapes to be equal}}
  %0 = vector.type_cast %m : memref<4xf32> to memref<vector<8xf32>>
  return
}

// -----

func.func @extract_depth(%v: vector<4xf32>) {
  // expected-error @below {{expected position attribute of rank no greater than vector rank}}
  %0 = vector.extract %v[0, 0] : f32 from vector<4xf32>
  return
}

// -----

func.func @extract_bounds(%v: vector<4xf32>) {
  // expected-error @below {{expected position #1 to be in [0, 4) or poison (-1), but got 4}}
  %0 = vector.extract %v[4] : f32 from vector<4xf32>
  return
}

// -----

func.func @extract_rank_zero(%v: vector<4xf32>) {
  // expected-error @below {{expected a scalar instead of a 0-d vector}}
  %0 = vector.extract %v[0] : vector<f32> from vector<4xf32>
  return
}

// -----

func.func @extract_result(%v: vector<2x4xf32>) {
  // expected-error @below {{result types (vector<2xf32>) differ from the inferred (vector<4xf32>)}}
  %0 = vector.extract %v[0] : vector<2xf32> from vector<2x4xf32>
  return
}

// -----

func.func @extract_operands(%v: vector<4xf32>, %i: index) {
  // expected-error @below {{expected one operand for each dynamic position}}
  %0 = "vector.extract"(%v, %i) <{static_position = array<i64: 0>}> : (vector<4xf32>, index) -> f32
  return
}

// -----

func.func @insert_rank(%x: f32, %v: vector<2x4xf32>) {
  // expected-error @below {{expected position attribute rank + source rank to match dest vector rank}}
  %0 = vector.insert %x, %v [0] : f32 into vector<2x4xf32>
  return
}

// -----

func.func @from_elements_count(%x: f32) {
  // expected-error @below {{expected 2 elements, but got 1}}
  %0 = vector.from_elements %x : vector<2xf32>
  return
}

// -----

func.func @to_elements_count(%v: vector<9999999xf32>) {
  // expected-error @below {{may have only 1048576 results}}
  vector.to_elements %v : vector<9999999xf32>
  return
}

// -----

func.func @shuffle_rank(%a: vector<2xf32>, %b: vector<2x2xf32>) {
  // expected-error @below {{rank mismatch}}
  %0 = vector.shuffle %a, %b [0] : vector<2xf32>, vector<2x2xf32>
  return
}

// -----

func.func @shuffle_rows(%a: vector<2x3xf32>, %b: vector<2x2xf32>) {
  // expected-error @below {{dimension mismatch}}
  %0 = vector.shuffle %a, %b [0] : vector<2x3xf32>, vector<2x2xf32>
  return
}

// -----

func.func @shuffle_empty(%a: vector<2xf32>) {
  // expected-error @below {{invalid mask length}}
  %0 = vector.shuffle %a, %a [] : vector<2xf32>, vector<2xf32>
  return
}

// -----

func.func @shuffle_index(%a: vector<2xf32>) {
  // expected-error @below {{mask index #2 out of range}}
  %0 = vector.shuffle %a, %a [0, 4] : vector<2xf32>, vector<2xf32>
  return
}

// -----

func.func @interleave_result(%a: vector<2xf32>) {
  // expected-error @below {{failed to verify that the result is twice as wide}}
  %0 = vector.interleave %a, %a : vector<2xf32> -> vector<2xf32>
  return
}

// -----

func.func @deinterleave_odd(%a: vector<3xf32>) {
  // expected-error @below {{expected an even number of elements in the last dimension}}
  %0:2 = vector.deinterleave %a : vector<3xf32> -> vector<1xf32>
  return
}

// -----

func.func @slice_lists(%v: vector<4xf32>) {
  // expected-error @below {{expected offsets, sizes and strides attributes of same size}}
  %0 = vector.extract_strided_slice %v {offsets = [0], sizes = [], strides = [1]} : vector<4xf32> to vector<4xf32>
  return
}

// -----

func.func @slice_depth(%v: vector<4xf32>) {
  // expected-error @below {{expected offsets attribute of rank no greater than vector rank}}
  %0 = vector.extract_strided_slice %v {offsets = [0, 0], sizes = [1, 1], strides = [1, 1]} : vector<4xf32> to vector<1xf32>
  return
}

// -----

func.func @slice_stride(%v: vector<4xf32>) {
  // expected-error @below {{expected all strides to be 1}}
  %0 = vector.extract_strided_slice %v {offsets = [0], sizes = [2], strides = [2]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @slice_bounds(%v: vector<4xf32>) {
  // expected-error @below {{expected the slice to lie within dimension 0, but it has 2 of 4 from 3}}
  %0 = vector.extract_strided_slice %v {offsets = [3], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @slice_scalable(%v: vector<[4]xf32>) {
  // expected-error @below {{expected the slice to span all of the scalable dimension 0}}
  %0 = vector.extract_strided_slice %v {offsets = [0], sizes = [2], strides = [1]} : vector<[4]xf32> to vector<[2]xf32>
  return
}

// -----

func.func @insertion_offsets(%a: vector<2xf32>, %v: vector<2x4xf32>) {
  // expected-error @below {{expected offsets of same size as destination vector rank}}
  %0 = vector.insert_strided_slice %a, %v {offsets = [0], strides = [1]} : vector<2xf32> into vector<2x4xf32>
  return
}

// -----

func.func @insertion_strides(%a: vector<2xf32>, %v: vector<4xf32>) {
  // expected-error @below {{expected strides of same size as source vector rank}}
  %0 = vector.insert_strided_slice %a, %v {offsets = [0], strides = []} : vector<2xf32> into vector<4xf32>
  return
}

// -----

func.func @insertion_rank(%a: vector<1x2xf32>, %v: vector<4xf32>) {
  // expected-error @below {{expected source rank to be no greater than destination rank}}
  %0 = vector.insert_strided_slice %a, %v {offsets = [0], strides = [1, 1]} : vector<1x2xf32> into vector<4xf32>
  return
}

// -----

func.func @insertion_scalable(%a: vector<2xf32>, %v: vector<[4]xf32>) {
  // expected-error @below {{mismatching scalable flags}}
  %0 = vector.insert_strided_slice %a, %v {offsets = [0], strides = [1]} : vector<2xf32> into vector<[4]xf32>
  return
}

// -----

func.func @scalable_extract_position(%v: vector<[8]xf32>) {
  // expected-error @below {{failed to verify that position is a multiple of the result length}}
  %0 = vector.scalable.extract %v[2] : vector<4xf32> from vector<[8]xf32>
  return
}

// -----

func.func @scalable_insert_position(%a: vector<4xf32>, %v: vector<[8]xf32>) {
  // expected-error @below {{failed to verify that position is a multiple of the source length}}
  %0 = vector.scalable.insert %a, %v[2] : vector<4xf32> into vector<[8]xf32>
  return
}

// -----

func.func @reduction_rank(%v: vector<2x2xf32>) {
  // expected-error @below {{unsupported reduction rank: 2}}
  %0 = vector.reduction <add>, %v : vector<2x2xf32> into f32
  return
}

// -----

func.func @reduction_kind(%v: vector<4xf32>) {
  // expected-error @below {{unsupported element type 'f32' for kind 'xor'}}
  %0 = vector.reduction <xor>, %v : vector<4xf32> into f32
  return
}

// -----

func.func @multi_reduction_dims(%v: vector<4xf32>) {
  // expected-error @below {{expected reduction dimensions below 1}}
  %0 = vector.multi_reduction <add>, %v, %v [1] : vector<4xf32> to vector<4xf32>
  return
}

// -----

func.func @scan_dim(%v: vector<4xf32>, %s: vector<f32>) {
  // expected-error @below {{reduction dimension 1 has to be less than 1}}
  %0:2 = vector.scan <add>, %v, %s {inclusive = true, reduction_dim = 1} : vector<4xf32>, vector<f32>
  return
}

// -----

func.func @scan_initial_value(%v: vector<4xf32>) {
  // expected-error @below {{incompatible input/initial value shapes}}
  %0:2 = vector.scan <add>, %v, %v {inclusive = true, reduction_dim = 0} : vector<4xf32>, vector<4xf32>
  return
}

// -----

func.func @outerproduct_rank(%v: vector<2x2xf32>) {
  // expected-error @below {{expected a 1-d vector, and a 1-d vector or a scalar}}
  %0 = vector.outerproduct %v, %v : vector<2x2xf32>, vector<2x2xf32>
  return
}

// -----

func.func @outerproduct_scalable(%a: vector<[2]xf32>, %b: vector<2xf32>) {
  // expected-error @below {{expected either both or only #2 operand dim to be scalable}}
  %0 = vector.outerproduct %a, %b : vector<[2]xf32>, vector<2xf32>
  return
}

// -----

func.func @contract_map_count(%v: vector<4xf32>, %x: f32) {
  // expected-error @below {{expected an indexing map for each vector operand}}
  %0 = vector.contract {indexing_maps = [], iterator_types = ["reduction"]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

#k = affine_map<(k) -> (k)>
#none = affine_map<(k) -> ()>
func.func @contract_map_inputs(%v: vector<4xf32>, %x: f32) {
  // expected-error @below {{expected indexing map 0 to have 0 inputs}}
  %0 = vector.contract {indexing_maps = [#k, #k, #none], iterator_types = []} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

#k = affine_map<(k) -> (k)>
#none = affine_map<(k) -> ()>
func.func @contract_map_outputs(%v: vector<4xf32>) {
  // expected-error @below {{expected indexing map 2 to have 1 outputs}}
  %0 = vector.contract {indexing_maps = [#k, #k, #none], iterator_types = ["reduction"]} %v, %v, %v : vector<4xf32>, vector<4xf32> into vector<4xf32>
  return
}

// -----

#k = affine_map<(k) -> (k)>
#none = affine_map<(k) -> ()>
func.func @contract_parallel_loop(%v: vector<4xf32>, %x: f32) {
  // expected-error @below {{expected at least one contracting dimension pair}}
  %0 = vector.contract {indexing_maps = [#k, #k, #none], iterator_types = ["parallel"]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

#k = affine_map<(k) -> (k)>
#none = affine_map<(k) -> ()>
func.func @contract_sizes(%a: vector<4xf32>, %b: vector<3xf32>, %x: f32) {
  // expected-error @below {{the operands differ in the size of a dimension that they share}}
  %0 = vector.contract {indexing_maps = [#k, #k, #none], iterator_types = ["reduction"]} %a, %b, %x : vector<4xf32>, vector<3xf32> into f32
  return
}

// -----

func.func @load_indices(%m: memref<4x4xf32>, %i: index) {
  // expected-error @below {{requires 2 indices}}
  %0 = vector.load %m[%i] : memref<4x4xf32>, vector<4xf32>
  return
}

// -----

func.func @load_element(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{base and vector element types should match}}
  %0 = vector.load %m[%i] : memref<4xf32>, vector<4xi32>
  return
}

// -----

func.func @load_rank(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{the memref has a lower rank than the vector}}
  %0 = vector.load %m[%i] : memref<4xf32>, vector<2x2xf32>
  return
}

// -----

func.func @load_stride(%m: memref<4xf32, strided<[2]>>, %i: index) {
  // expected-error @below {{most minor memref dim must have unit stride}}
  %0 = vector.load %m[%i] : memref<4xf32, strided<[2]>>, vector<4xf32>
  return
}

// -----

func.func @load_alignment(%m: memref<4xf32>, %i: index) {
  // expected-error @below {{attribute 'alignment' failed to satisfy constraint: i64 attribute whose value is a positive power of two}}
  %0 = vector.load %m[%i] {alignment = 3} : memref<4xf32>, vector<4xf32>
  return
}

// -----

func.func @store_vector_element(%m: memref<4xvector<2xf32>>, %i: index, %v: vector<4xf32>) {
  // expected-error @below {{base memref and vector types should match}}
  vector.store %v, %m[%i] : memref<4xvector<2xf32>>, vector<4xf32>
  return
}

// -----

func.func @maskedstore_mask(%m: memref<4xf32>, %i: index, %k: vector<2xi1>, %v: vector<4xf32>) {
  // expected-error @below {{expected the mask to have the vector's shape}}
  vector.maskedstore %m[%i], %k, %v : memref<4xf32>, vector<2xi1>, vector<4xf32>
  return
}

// -----

func.func @maskedload_pass_thru(%m: memref<4xf32>, %i: index, %k: vector<2xi1>, %v: vector<4xf32>) {
  // expected-error @below {{expected pass_thru of same type as result type}}
  %0 = vector.maskedload %m[%i], %k, %v : memref<4xf32>, vector<2xi1>, vector<4xf32> into vector<2xf32>
  return
}

// -----

func.func @scatter_offsets(%m: memref<4xf32>, %i: index, %o: vector<2xi32>, %k: vector<4xi1>, %v: vector<4xf32>) {
  // expected-error @below {{expected the offsets to have the vector's shape}}
  vector.scatter %m[%i] [%o], %k, %v : memref<4xf32>, vector<2xi32>, vector<4xi1>, vector<4xf32>
  return
}

// -----

func.func @transfer_base(%v: vector<4xf32>, %i: index) {
  // expected-error @below {{expected a memref or ranked tensor type, but got 'vector<4xf32>'}}
  vector.transfer_write %v, %v[%i] : vector<4xf32>, vector<4xf32>
  return
}

// -----

func.func @transfer_indices(%m: memref<4x4xf32>, %v: vector<4xf32>, %i: index) {
  // expected-error @below {{requires 2 indices}}
  vector.transfer_write %v, %m[%i] : vector<4xf32>, memref<4x4xf32>
  return
}

// -----

func.func @transfer_default_map(%m: memref<4xf32>, %v: vector<2x2xf32>, %i: index) {
  // expected-error @below {{expected a permutation_map between 'memref<4xf32>' and 'vector<2x2xf32>'}}
  vector.transfer_write %v, %m[%i] : vector<2x2xf32>, memref<4xf32>
  return
}

// -----

func.func @transfer_width(%m: memref<4xf32>, %v: vector<3xi8>, %i: index) {
  // expected-error @below {{requires the bitwidth of the minor 1-D vector to be a multiple of that of an element}}
  vector.transfer_write %v, %m[%i] : vector<3xi8>, memref<4xf32>
  return
}

// -----

func.func @transfer_map_results(%m: memref<4xf32>, %v: vector<4xf32>, %i: index) {
  // expected-error @below {{requires a permutation_map with result dims of the same rank as the vector type}}
  vector.transfer_write %v, %m[%i] {permutation_map = affine_map<(i) -> ()>} : vector<4xf32>, memref<4xf32>
  return
}

// -----

func.func @transfer_map_inputs(%m: memref<4xf32>, %v: vector<4xf32>, %i: index) {
  // expected-error @below {{requires a permutation_map with one dim for each index, and no symbols}}
  vector.transfer_write %v, %m[%i] {permutation_map = affine_map<(i, j) -> (i)>} : vector<4xf32>, memref<4xf32>
  return
}

// -----

func.func @transfer_map_arithmetic(%m: memref<4xf32>, %v: vector<4xf32>, %i: index) {
  // expected-error @below {{requires a projected permutation_map: each result is a dim of its own, or 0}}
  vector.transfer_write %v, %m[%i] {permutation_map = affine_map<(i) -> (i + 1)>} : vector<4xf32>, memref<4xf32>
  return
}

// -----

func.func @transfer_write_broadcast(%m: memref<4xf32>, %v: vector<4xf32>, %i: index) {
  // expected-error @below {{should not have broadcast dimensions}}
  vector.transfer_write %v, %m[%i] {permutation_map = affine_map<(i) -> (0)>} : vector<4xf32>, memref<4xf32>
  return
}

// -----

func.func @transfer_in_bounds(%m: memref<4xf32>, %v: vector<4xf32>, %i: index) {
  // expected-error @below {{expects the in_bounds attr of same rank as permutation_map results}}
  vector.transfer_write %v, %m[%i] {in_bounds = [true, true]} : vector<4xf32>, memref<4xf32>
  return
}

// -----

func.func @create_mask_sizes(%i: index) {
  // expected-error @below {{must specify an operand for each result vector dimension}}
  %0 = vector.create_mask %i : vector<2x2xi1>
  return
}

// -----

func.func @constant_mask_sizes() {
  // expected-error @below {{must specify a size for each result vector dimension}}
  %0 = vector.constant_mask [1] : vector<2x2xi1>
  return
}

// -----

func.func @constant_mask_bounds() {
  // expected-error @below {{size 3 is out of bounds of a dimension of 2}}
  %0 = vector.constant_mask [3] : vector<2xi1>
  return
}

// -----

func.func @constant_mask_scalable() {
  // expected-error @below {{only supports 'none set' or 'all set' scalable dimensions}}
  %0 = vector.constant_mask [1] : vector<[2]xi1>
  return
}

// -----

func.func @constant_mask_zero() {
  // expected-error @below {{expected all sizes to be zero if one is}}
  %0 = vector.constant_mask [0, 1] : vector<2x2xi1>
  return
}

// -----

func.func @mask_two_ops(%k: vector<4xi1>) {
  // expected-error @below {{expects only one operation to mask}}
  vector.mask %k { vector.print str "a" vector.print str "b" } : vector<4xi1>
  return
}

// -----

func.func @mask_unmaskable(%k: vector<4xi1>, %v: vector<4xf32>) {
  // expected-error @below {{can't mask 'arith.negf'}}
  %0 = vector.mask %k { arith.negf %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}

// -----

func.func @mask_results(%k: vector<4xi1>, %v: vector<4xf32>) {
  // expected-error @below {{expects its results to match the values that the mask region yields}}
  %0 = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> i32
  return
}

// -----

func.func @mask_shape(%k: vector<2xi1>, %v: vector<4xf32>) {
  // expected-error @below {{expects a 'vector<4xi1>' mask for the maskable operation}}
  %0 = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<2xi1> -> f32
  return
}

// -----

func.func @mask_passthru(%k: vector<4xi1>, %v: vector<4xf32>, %x: f32) {
  // expected-error @below {{doesn't expect a passthru argument for this maskable operation}}
  %0 = vector.mask %k, %x { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return
}

// -----

func.func @print_string_and_value(%x: f32) {
  // expected-error @below {{prints a string without a source or punctuation}}
  vector.print %x : f32 str "x"
  return
}
