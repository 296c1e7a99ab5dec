// RUN: pyopt %s --split-input-file --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @bitcast_undone(
//  CHECK-SAME:   %[[T:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[T]]
func.func @bitcast_undone(%t: tensor<4xf32>) -> tensor<4xf32> {
  %bits = tensor.bitcast %t : tensor<4xf32> to tensor<4xi32>
  %r = tensor.bitcast %bits : tensor<4xi32> to tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func @cast_of_cast(
//  CHECK-SAME:   %[[T:[^ ,:]+]]:
//  CHECK-NEXT:   %[[CAST:.+]] = tensor.cast %[[T]] : tensor<*xf32> to tensor<4xf32>
//  CHECK-NEXT:   return %[[CAST]]
func.func @cast_of_cast(%t: tensor<*xf32>) -> tensor<4xf32> {
  %ranked = tensor.cast %t : tensor<*xf32> to tensor<?xf32>
  %r = tensor.cast %ranked : tensor<?xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func @cast_that_asserts_a_size_stays(
//  CHECK-SAME:   %[[T:[^ ,:]+]]:
//  CHECK-NEXT:   %[[CAST:.+]] = tensor.cast %[[T]] : tensor<?xf32> to tensor<4xf32>
//  CHECK-NEXT:   %[[CAST2:.+]] = tensor.cast %[[CAST]] : tensor<4xf32> to tensor<?xf32>
//  CHECK-NEXT:   return %[[CAST2]]
func.func @cast_that_asserts_a_size_stays(%t: tensor<?xf32>) -> tensor<?xf32> {
  %four = tensor.cast %t : tensor<?xf32> to tensor<4xf32>
  %r = tensor.cast %four : tensor<4xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @splat_of_constant(
//  CHECK-NEXT:   %[[CST:.+]] = arith.constant dense<4> : tensor<1000000x1000000xindex>
//  CHECK-NEXT:   return %[[CST]]
func.func @splat_of_constant() -> tensor<1000000x1000000xindex> {
  %c4 = arith.constant 4 : index
  %r = tensor.splat %c4 : tensor<1000000x1000000xindex>
  return %r : tensor<1000000x1000000xindex>
}

// -----

// CHECK-LABEL: func.func @constant_elements(
//  CHECK-NEXT:   %[[CST:.+]] = arith.constant dense<[1, 4]> : tensor<2xindex>
//  CHECK-NEXT:   return %[[CST]]
func.func @constant_elements() -> tensor<2xindex> {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %r = tensor.from_elements %c1, %c4 : tensor<2xindex>
  return %r : tensor<2xindex>
}

// -----

// CHECK-LABEL: func.func @constant_complex_elements(
//  CHECK-NEXT:   %[[CST:.+]] = arith.constant dense<(1,2)> : tensor<2xcomplex<i8>>
//  CHECK-NEXT:   return %[[CST]]
func.func @constant_complex_elements() -> tensor<2xcomplex<i8>> {
  %one = arith.constant dense<(1, 2)> : tensor<complex<i8>>
  %z = tensor.extract %one[] : tensor<complex<i8>>
  %r = tensor.from_elements %z, %z : tensor<2xcomplex<i8>>
  return %r : tensor<2xcomplex<i8>>
}

// -----

// CHECK-LABEL: func.func @empty_of_constant_size(
//  CHECK-NEXT:   %[[EMPTY:.+]] = tensor.empty() : tensor<4xf32>
//  CHECK-NEXT:   %[[CAST:.+]] = tensor.cast %[[EMPTY]] : tensor<4xf32> to tensor<?xf32>
//  CHECK-NEXT:   return %[[CAST]]
func.func @empty_of_constant_size() -> tensor<?xf32> {
  %c4 = arith.constant 4 : index
  %r = tensor.empty(%c4) : tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @cast_of_empty(
//  CHECK-SAME:   %[[N:[^ ,:]+]]:
//  CHECK-NEXT:   %[[EMPTY:.+]] = tensor.empty(%[[N]]) : tensor<4x?xf32>
//  CHECK-NEXT:   return %[[EMPTY]]
func.func @cast_of_empty(%n: index) -> tensor<4x?xf32> {
  %empty = tensor.empty(%n, %n) : tensor<?x?xf32>
  %r = tensor.cast %empty : tensor<?x?xf32> to tensor<4x?xf32>
  return %r : tensor<4x?xf32>
}

// -----

// CHECK-LABEL: func.func @generate_of_constant_size(
//  CHECK-NEXT:   %[[GENERATED:.+]] = tensor.generate  {
//  CHECK-NEXT:   ^bb0(%[[I:[^ ,:]+]]: index):
//  CHECK-NEXT:   tensor.yield %[[I]] : index
//  CHECK-NEXT:   } : tensor<4xindex>
//  CHECK-NEXT:   %[[CAST:.+]] = tensor.cast %[[GENERATED]] : tensor<4xindex> to tensor<?xindex>
//  CHECK-NEXT:   return %[[CAST]]
func.func @generate_of_constant_size() -> tensor<?xindex> {
  %c4 = arith.constant 4 : index
  %r = tensor.generate %c4 {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex>
  return %r : tensor<?xindex>
}

// -----

// CHECK-LABEL: func.func @concat_of_one(
//  CHECK-SAME:   %[[T:[^ ,:]+]]:
//  CHECK-NEXT:   %[[CAST:.+]] = tensor.cast %[[T]] : tensor<4xf32> to tensor<?xf32>
//  CHECK-NEXT:   return %[[CAST]]
func.func @concat_of_one(%t: tensor<4xf32>) -> tensor<?xf32> {
  %r = tensor.concat dim(0) %t : (tensor<4xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @concat_shares_sizes(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[B:[^ ,:]+]]:
//  CHECK-NEXT:   %[[CAST:.+]] = tensor.cast %[[B]] : tensor<2x?xf32> to tensor<2x3xf32>
//  CHECK-NEXT:   %[[CONCAT:.+]] = tensor.concat dim(0) %[[A]], %[[CAST]] : (tensor<1x3xf32>, tensor<2x3xf32>) -> tensor<3x3xf32>
//  CHECK-NEXT:   %[[CAST2:.+]] = tensor.cast %[[CONCAT]] : tensor<3x3xf32> to tensor<?x?xf32>
//  CHECK-NEXT:   return %[[CAST2]]
func.func @concat_shares_sizes(%a: tensor<1x3xf32>, %b: tensor<2x?xf32>) -> tensor<?x?xf32> {
  %r = tensor.concat dim(0) %a, %b : (tensor<1x3xf32>, tensor<2x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// -----

// CHECK-LABEL: func.func @known_rank(
//  CHECK-SAME:   %[[T:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C2:.+]] = arith.constant 2 : index
//  CHECK-NEXT:   return %[[C2]]
func.func @known_rank(%t: tensor<?x?xf32>) -> index {
  %r = tensor.rank %t : tensor<?x?xf32>
  return %r : index
}

// -----

// CHECK-LABEL: func.func @dim_of_cast(
//  CHECK-SAME:   %[[T:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C3:.+]] = arith.constant 3 : index
//  CHECK-NEXT:   return %[[C3]]
func.func @dim_of_cast(%t: tensor<3xf32>) -> index {
  %c0 = arith.constant 0 : index
  %any = tensor.cast %t : tensor<3xf32> to tensor<*xf32>
  %r = tensor.dim %any, %c0 : tensor<*xf32>
  return %r : index
}

// -----

// CHECK-LABEL: func.func @dim_of_empty(
//  CHECK-SAME:   %[[N:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[N]]
func.func @dim_of_empty(%n: index) -> index {
  %c1 = arith.constant 1 : index
  %empty = tensor.empty(%n) : tensor<2x?xf32>
  %r = tensor.dim %empty, %c1 : tensor<2x?xf32>
  return %r : index
}

// -----

// CHECK-LABEL: func.func @dim_of_slice(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[N]]
func.func @dim_of_slice(%t: tensor<8xf32>, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %part = tensor.extract_slice %t[0] [%n] [1] : tensor<8xf32> to tensor<?xf32>
  %r = tensor.dim %part, %c0 : tensor<?xf32>
  return %r : index
}

// -----

// CHECK-LABEL: func.func @dim_of_updated_tensor(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[X:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C0:.+]] = arith.constant 0 : index
//  CHECK-NEXT:   %[[DIM:.+]] = tensor.dim %[[T]], %[[C0]] : tensor<?xf32>
//  CHECK-NEXT:   return %[[DIM]]
func.func @dim_of_updated_tensor(%t: tensor<?xf32>, %x: f32) -> index {
  %c0 = arith.constant 0 : index
  %updated = tensor.insert %x into %t[%c0] : tensor<?xf32>
  %r = tensor.dim %updated, %c0 : tensor<?xf32>
  return %r : index
}

// -----

// CHECK-LABEL: func.func @dim_of_reshape(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[SHAPE:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C1:.+]] = arith.constant 1 : index
//  CHECK-NEXT:   %[[EXTRACTED:.+]] = tensor.extract %[[SHAPE]][%[[C1]]] : tensor<2xi32>
//  CHECK-NEXT:   %[[INDEX:.+]] = arith.index_cast %[[EXTRACTED]] : i32 to index
//  CHECK-NEXT:   return %[[INDEX]]
func.func @dim_of_reshape(%t: tensor<?xf32>, %shape: tensor<2xi32>) -> index {
  %c1 = arith.constant 1 : index
  %grid = tensor.reshape %t(%shape) : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %r = tensor.dim %grid, %c1 : tensor<?x?xf32>
  return %r : index
}

// -----

// CHECK-LABEL: func.func @extract_of_splat(
//  CHECK-SAME:   %[[I:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C7_I32:.+]] = arith.constant 7 : i32
//  CHECK-NEXT:   return %[[C7_I32]]
func.func @extract_of_splat(%i: index) -> i32 {
  %all = arith.constant dense<7> : tensor<4xi32>
  %r = tensor.extract %all[%i] : tensor<4xi32>
  return %r : i32
}

// -----

// CHECK-LABEL: func.func @extract_of_dense(
//  CHECK-NEXT:   %[[C3_I32:.+]] = arith.constant 3 : i32
//  CHECK-NEXT:   return %[[C3_I32]]
func.func @extract_of_dense() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %grid = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %r = tensor.extract %grid[%c1, %c0] : tensor<2x2xi32>
  return %r : i32
}

// -----

// CHECK-LABEL: func.func @extract_of_sparse(
//  CHECK-NEXT:   %[[C6_I32:.+]] = arith.constant 6 : i32
//  CHECK-NEXT:   return %[[C6_I32]]
func.func @extract_of_sparse() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %grid = arith.constant sparse<[[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi32>
  %r = tensor.extract %grid[%c1, %c0] : tensor<2x2xi32>
  return %r : i32
}

// -----

// CHECK-LABEL: func.func @extract_of_elements(
//  CHECK-SAME:   %[[X:[^ ,:]+]]: {{.*}}%[[Y:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[Y]]
func.func @extract_of_elements(%x: f32, %y: f32) -> f32 {
  %c1 = arith.constant 1 : index
  %pair = tensor.from_elements %x, %y : tensor<2xf32>
  %r = tensor.extract %pair[%c1] : tensor<2xf32>
  return %r : f32
}

// -----

// CHECK-LABEL: func.func @extract_out_of_bounds_stays(
//  CHECK-SAME:   %[[X:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C4:.+]] = arith.constant 4 : index
//  CHECK-NEXT:   %[[FROM_ELEMENTS:.+]] = tensor.from_elements %[[X]] : tensor<1xf32>
//  CHECK-NEXT:   %[[EXTRACTED:.+]] = tensor.extract %[[FROM_ELEMENTS]][%[[C4]]] : tensor<1xf32>
//  CHECK-NEXT:   return %[[EXTRACTED]]
func.func @extract_out_of_bounds_stays(%x: f32) -> f32 {
  %c4 = arith.constant 4 : index
  %one = tensor.from_elements %x : tensor<1xf32>
  %r = tensor.extract %one[%c4] : tensor<1xf32>
  return %r : f32
}

// -----

// CHECK-LABEL: func.func @extract_of_insert(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[X:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[X]]
func.func @extract_of_insert(%t: tensor<4xf32>, %x: f32) -> f32 {
  %c1 = arith.constant 1 : index
  %updated = tensor.insert %x into %t[%c1] : tensor<4xf32>
  %r = tensor.extract %updated[%c1] : tensor<4xf32>
  return %r : f32
}

// -----

// CHECK-LABEL: func.func @extract_of_casts(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]:
//  CHECK-NEXT:   %[[EXTRACTED:.+]] = tensor.extract %[[T]][%[[I]]] : tensor<4xi32>
//  CHECK-NEXT:   %[[INDEX:.+]] = arith.index_cast %[[EXTRACTED]] : i32 to index
//  CHECK-NEXT:   return %[[INDEX]]
func.func @extract_of_casts(%t: tensor<4xi32>, %i: index) -> index {
  %wide = arith.index_cast %t : tensor<4xi32> to tensor<4xindex>
  %any = tensor.cast %wide : tensor<4xindex> to tensor<?xindex>
  %r = tensor.extract %any[%i] : tensor<?xindex>
  return %r : index
}

// -----

// CHECK-LABEL: func.func @extract_of_generate(
//  CHECK-SAME:   %[[AT:[^ ,:]+]]:
//  CHECK-NEXT:   %[[MULI:.+]] = arith.muli %[[AT]], %[[AT]] : index
//  CHECK-NEXT:   return %[[MULI]]
func.func @extract_of_generate(%at: index) -> index {
  %squares = tensor.generate {
  ^bb0(%i: index):
    %square = arith.muli %i, %i : index
    tensor.yield %square : index
  } : tensor<8xindex>
  %r = tensor.extract %squares[%at] : tensor<8xindex>
  return %r : index
}

// -----

// CHECK-LABEL: func.func @generate_reads_before_the_store(
//  CHECK-SAME:   %[[CELL:[^ ,:]+]]: {{.*}}%[[X:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C0:.+]] = arith.constant 0 : index
//  CHECK-NEXT:   %[[GENERATED:.+]] = tensor.generate  {
//  CHECK-NEXT:   ^bb0(%[[I:[^ ,:]+]]: index):
//  CHECK-NEXT:   %[[LOAD:.+]] = memref.load %[[CELL]][] : memref<f32>
//  CHECK-NEXT:   tensor.yield %[[LOAD]] : f32
//  CHECK-NEXT:   } : tensor<2xf32>
//  CHECK-NEXT:   memref.store %[[X]], %[[CELL]][] : memref<f32>
//  CHECK-NEXT:   %[[EXTRACTED:.+]] = tensor.extract %[[GENERATED]][%[[C0]]] : tensor<2xf32>
//  CHECK-NEXT:   return %[[EXTRACTED]]
func.func @generate_reads_before_the_store(%cell: memref<f32>, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %copies = tensor.generate {
  ^bb0(%i: index):
    %old = memref.load %cell[] : memref<f32>
    tensor.yield %old : f32
  } : tensor<2xf32>
  memref.store %x, %cell[] : memref<f32>
  %r = tensor.extract %copies[%c0] : tensor<2xf32>
  return %r : f32
}

// -----

// CHECK-LABEL: func.func @insert_into_same_splat(
//  CHECK-SAME:   %[[I:[^ ,:]+]]:
//  CHECK-NEXT:   %[[CST:.+]] = arith.constant dense<4> : tensor<2xindex>
//  CHECK-NEXT:   return %[[CST]]
func.func @insert_into_same_splat(%i: index) -> tensor<2xindex> {
  %c4 = arith.constant 4 : index
  %fours = arith.constant dense<4> : tensor<2xindex>
  %r = tensor.insert %c4 into %fours[%i] : tensor<2xindex>
  return %r : tensor<2xindex>
}

// -----

// CHECK-LABEL: func.func @insert_into_cast(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[X:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C0:.+]] = arith.constant 0 : index
//  CHECK-NEXT:   %[[INSERTED:.+]] = tensor.insert %[[X]] into %[[T]][%[[C0]]] : tensor<4xf32>
//  CHECK-NEXT:   %[[CAST:.+]] = tensor.cast %[[INSERTED]] : tensor<4xf32> to tensor<?xf32>
//  CHECK-NEXT:   return %[[CAST]]
func.func @insert_into_cast(%t: tensor<4xf32>, %x: f32) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %any = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %r = tensor.insert %x into %any[%c0] : tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @slice_of_splat(
//  CHECK-SAME:   %[[I:[^ ,:]+]]:
//  CHECK-NEXT:   %[[CST:.+]] = arith.constant dense<7> : tensor<2xi32>
//  CHECK-NEXT:   return %[[CST]]
func.func @slice_of_splat(%i: index) -> tensor<2xi32> {
  %all = arith.constant dense<7> : tensor<4xi32>
  %r = tensor.extract_slice %all[%i] [2] [1] : tensor<4xi32> to tensor<2xi32>
  return %r : tensor<2xi32>
}

// -----

// CHECK-LABEL: func.func @slices_of_everything(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[B:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[A]]
func.func @slices_of_everything(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %all = tensor.extract_slice %a[0] [4] [1] : tensor<4xf32> to tensor<4xf32>
  %r = tensor.insert_slice %all into %b[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func @slice_that_was_inserted(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[PART:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[PART]]
func.func @slice_that_was_inserted(%t: tensor<4xf32>, %part: tensor<2xf32>, %i: index) -> tensor<2xf32> {
  %updated = tensor.insert_slice %part into %t[%i] [2] [1] : tensor<2xf32> into tensor<4xf32>
  %r = tensor.extract_slice %updated[%i] [2] [1] : tensor<4xf32> to tensor<2xf32>
  return %r : tensor<2xf32>
}

// -----

// CHECK-LABEL: func.func @insert_over_insert(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[A:[^ ,:]+]]: {{.*}}%[[B:[^ ,:]+]]:
//  CHECK-NEXT:   %[[INSERTED_SLICE:.+]] = tensor.insert_slice %[[B]] into %[[T]][1] [2] [1] : tensor<2xf32> into tensor<4xf32>
//  CHECK-NEXT:   return %[[INSERTED_SLICE]]
func.func @insert_over_insert(%t: tensor<4xf32>, %a: tensor<2xf32>, %b: tensor<2xf32>) -> tensor<4xf32> {
  %first = tensor.insert_slice %a into %t[1] [2] [1] : tensor<2xf32> into tensor<4xf32>
  %r = tensor.insert_slice %b into %first[1] [2] [1] : tensor<2xf32> into tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func @slice_put_back(
//  CHECK-SAME:   %[[T:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[T]]
func.func @slice_put_back(%t: tensor<4xf32>) -> tensor<4xf32> {
  %part = tensor.extract_slice %t[1] [2] [1] : tensor<4xf32> to tensor<2xf32>
  %r = tensor.insert_slice %part into %t[1] [2] [1] : tensor<2xf32> into tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func @constants_keep_the_dropped_dimension(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]:
//  CHECK-NEXT:   %[[EXTRACTED_SLICE:.+]] = tensor.extract_slice %[[T]][0, 0, 0] [1, %[[N]], 1] [1, 1, 1] : tensor<4x4x4xf32> to tensor<1x?xf32>
//  CHECK-NEXT:   %[[CAST:.+]] = tensor.cast %[[EXTRACTED_SLICE]] : tensor<1x?xf32> to tensor<?x?xf32>
//  CHECK-NEXT:   return %[[CAST]]
func.func @constants_keep_the_dropped_dimension(%t: tensor<4x4x4xf32>, %n: index) -> tensor<?x?xf32> {
  %c1 = arith.constant 1 : index
  %r = tensor.extract_slice %t[0, 0, 0] [%c1, %n, 1] [1, 1, 1] : tensor<4x4x4xf32> to tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// -----

// CHECK-LABEL: func.func @slice_between_casts(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]:
//  CHECK-NEXT:   %[[EXTRACTED_SLICE:.+]] = tensor.extract_slice %[[T]][1] [2] [1] : tensor<8xf32> to tensor<2xf32>
//  CHECK-NEXT:   return %[[EXTRACTED_SLICE]]
func.func @slice_between_casts(%t: tensor<8xf32>, %n: index) -> tensor<2xf32> {
  %any = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %part = tensor.extract_slice %any[1] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  %r = tensor.cast %part : tensor<?xf32> to tensor<2xf32>
  return %r : tensor<2xf32>
}

// -----

// CHECK-LABEL: func.func @insert_with_constants(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[PART:[^ ,:]+]]:
//  CHECK-NEXT:   %[[CAST:.+]] = tensor.cast %[[PART]] : tensor<?xf32> to tensor<4xf32>
//  CHECK-NEXT:   %[[INSERTED_SLICE:.+]] = tensor.insert_slice %[[CAST]] into %[[T]][1] [4] [1] : tensor<4xf32> into tensor<8xf32>
//  CHECK-NEXT:   return %[[INSERTED_SLICE]]
func.func @insert_with_constants(%t: tensor<8xf32>, %part: tensor<?xf32>) -> tensor<8xf32> {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %r = tensor.insert_slice %part into %t[%c1] [%c4] [%c1] : tensor<?xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}

// -----

// CHECK-LABEL: func.func @insert_of_casts(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[PART:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]:
//  CHECK-NEXT:   %[[INSERTED_SLICE:.+]] = tensor.insert_slice %[[PART]] into %[[T]][0] [2] [1] : tensor<2xf32> into tensor<8xf32>
//  CHECK-NEXT:   %[[CAST:.+]] = tensor.cast %[[INSERTED_SLICE]] : tensor<8xf32> to tensor<?xf32>
//  CHECK-NEXT:   return %[[CAST]]
func.func @insert_of_casts(%t: tensor<8xf32>, %part: tensor<2xf32>, %n: index) -> tensor<?xf32> {
  %dest = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %source = tensor.cast %part : tensor<2xf32> to tensor<?xf32>
  %r = tensor.insert_slice %source into %dest[0] [%n] [1] : tensor<?xf32> into tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @reshape_of_constant(
//  CHECK-NEXT:   %[[CST:.+]] = arith.constant dense<{{\[\[}}1, 2], [3, 4]]> : tensor<2x2xi32>
//  CHECK-NEXT:   return %[[CST]]
func.func @reshape_of_constant() -> tensor<2x2xi32> {
  %flat = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}

// -----

// CHECK-LABEL: func.func @reshape_of_splat(
//  CHECK-SAME:   %[[X:[^ ,:]+]]:
//  CHECK-NEXT:   %[[SPLAT:.+]] = tensor.splat %[[X]] : tensor<4xf32>
//  CHECK-NEXT:   return %[[SPLAT]]
func.func @reshape_of_splat(%x: f32) -> tensor<4xf32> {
  %grid = tensor.splat %x : tensor<2x2xf32>
  %r = tensor.collapse_shape %grid [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func @reshape_undone(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[T]]
func.func @reshape_undone(%t: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %grid = tensor.expand_shape %t [[0, 1]] output_shape [%n, 2] : tensor<?xf32> into tensor<?x2xf32>
  %r = tensor.collapse_shape %grid [[0, 1]] : tensor<?x2xf32> into tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @two_dynamic_sizes_may_split_otherwise(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[M:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]:
//  CHECK-NEXT:   %[[COLLAPSED:.+]] = tensor.collapse_shape %[[T]] {{\[\[}}0, 1]] : tensor<?x?xf32> into tensor<?xf32>
//  CHECK-NEXT:   %[[EXPANDED:.+]] = tensor.expand_shape %[[COLLAPSED]] {{\[\[}}0, 1]] output_shape [%[[M]], %[[N]]] : tensor<?xf32> into tensor<?x?xf32>
//  CHECK-NEXT:   return %[[EXPANDED]]
func.func @two_dynamic_sizes_may_split_otherwise(%t: tensor<?x?xf32>, %m: index, %n: index) -> tensor<?x?xf32> {
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [%m, %n] : tensor<?xf32> into tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// -----

// CHECK-LABEL: func.func @expand_of_expand(
//  CHECK-SAME:   %[[T:[^ ,:]+]]:
//  CHECK-NEXT:   %[[EXPANDED:.+]] = tensor.expand_shape %[[T]] {{\[\[}}0, 1, 2]] output_shape [2, 2, 2] : tensor<8xf32> into tensor<2x2x2xf32>
//  CHECK-NEXT:   return %[[EXPANDED]]
func.func @expand_of_expand(%t: tensor<8xf32>) -> tensor<2x2x2xf32> {
  %grid = tensor.expand_shape %t [[0, 1]] output_shape [2, 4] : tensor<8xf32> into tensor<2x4xf32>
  %r = tensor.expand_shape %grid [[0], [1, 2]] output_shape [2, 2, 2] : tensor<2x4xf32> into tensor<2x2x2xf32>
  return %r : tensor<2x2x2xf32>
}

// -----

// CHECK-LABEL: func.func @collapse_of_expand(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C3:.+]] = arith.constant 3 : index
//  CHECK-NEXT:   %[[MULI:.+]] = arith.muli %[[N]], %[[C3]] : index
//  CHECK-NEXT:   %[[EXPANDED:.+]] = tensor.expand_shape %[[T]] {{\[\[}}0, 1]] output_shape [%[[MULI]], 2] : tensor<?xf32> into tensor<?x2xf32>
//  CHECK-NEXT:   return %[[EXPANDED]]
func.func @collapse_of_expand(%t: tensor<?xf32>, %n: index) -> tensor<?x2xf32> {
  %cube = tensor.expand_shape %t [[0, 1, 2]] output_shape [%n, 3, 2] : tensor<?xf32> into tensor<?x3x2xf32>
  %r = tensor.collapse_shape %cube [[0, 1], [2]] : tensor<?x3x2xf32> into tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}

// -----

// CHECK-LABEL: func.func @expand_of_collapse(
//  CHECK-SAME:   %[[T:[^ ,:]+]]:
//  CHECK-NEXT:   %[[COLLAPSED:.+]] = tensor.collapse_shape %[[T]] {{\[\[}}0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
//  CHECK-NEXT:   return %[[COLLAPSED]]
func.func @expand_of_collapse(%t: tensor<2x3x4xf32>) -> tensor<6x4xf32> {
  %flat = tensor.collapse_shape %t [[0, 1, 2]] : tensor<2x3x4xf32> into tensor<24xf32>
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [6, 4] : tensor<24xf32> into tensor<6x4xf32>
  return %r : tensor<6x4xf32>
}

// -----

// CHECK-LABEL: func.func @collapse_of_cast(
//  CHECK-SAME:   %[[T:[^ ,:]+]]:
//  CHECK-NEXT:   %[[COLLAPSED:.+]] = tensor.collapse_shape %[[T]] {{\[\[}}0, 1]] : tensor<2x3xf32> into tensor<6xf32>
//  CHECK-NEXT:   %[[CAST:.+]] = tensor.cast %[[COLLAPSED]] : tensor<6xf32> to tensor<?xf32>
//  CHECK-NEXT:   return %[[CAST]]
func.func @collapse_of_cast(%t: tensor<2x3xf32>) -> tensor<?xf32> {
  %any = tensor.cast %t : tensor<2x3xf32> to tensor<?x3xf32>
  %r = tensor.collapse_shape %any [[0, 1]] : tensor<?x3xf32> into tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @expand_of_cast(
//  CHECK-SAME:   %[[T:[^ ,:]+]]:
//  CHECK-NEXT:   %[[EXPANDED:.+]] = tensor.expand_shape %[[T]] {{\[\[}}0, 1]] output_shape [4, 2] : tensor<8xf32> into tensor<4x2xf32>
//  CHECK-NEXT:   %[[CAST:.+]] = tensor.cast %[[EXPANDED]] : tensor<4x2xf32> to tensor<?x2xf32>
//  CHECK-NEXT:   return %[[CAST]]
func.func @expand_of_cast(%t: tensor<8xf32>) -> tensor<?x2xf32> {
  %c4 = arith.constant 4 : index
  %any = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %r = tensor.expand_shape %any [[0, 1]] output_shape [%c4, 2] : tensor<?xf32> into tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}

// -----

// CHECK-LABEL: func.func @reshapes_to_own_shape(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[OTHER:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[T]]
func.func @reshapes_to_own_shape(%t: tensor<?x4xf32>, %other: tensor<1xindex>) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %rows = tensor.dim %t, %c0 : tensor<?x4xf32>
  %shape = tensor.from_elements %rows, %c4 : tensor<2xindex>
  %flat = tensor.reshape %t(%other) : (tensor<?x4xf32>, tensor<1xindex>) -> tensor<?xf32>
  %r = tensor.reshape %flat(%shape) : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}

// -----

// CHECK-LABEL: func.func @pad_to_own_type(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]: {{.*}}%[[X:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[T]]
func.func @pad_to_own_type(%t: tensor<4xf32>, %n: index, %x: f32) -> tensor<4xf32> {
  %r = tensor.pad %t low[%n] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func @pad_by_nothing(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[X:[^ ,:]+]]:
//  CHECK-NEXT:   %[[CAST:.+]] = tensor.cast %[[T]] : tensor<4xf32> to tensor<?xf32>
//  CHECK-NEXT:   return %[[CAST]]
func.func @pad_by_nothing(%t: tensor<4xf32>, %x: f32) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %r = tensor.pad %t low[%c0] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @nofold_keeps_a_pad(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[X:[^ ,:]+]]:
//  CHECK-NEXT:   %[[PADDED:.+]] = tensor.pad %[[T]] nofold low[0] high[0] {
//  CHECK-NEXT:   ^bb0(%[[I:[^ ,:]+]]: index):
//  CHECK-NEXT:   tensor.yield %[[X]] : f32
//  CHECK-NEXT:   } : tensor<4xf32> to tensor<4xf32>
//  CHECK-NEXT:   return %[[PADDED]]
func.func @nofold_keeps_a_pad(%t: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %r = tensor.pad %t nofold low[0] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func @pad_of_cast(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[X:[^ ,:]+]]:
//  CHECK-NEXT:   %[[PADDED:.+]] = tensor.pad %[[T]] low[1] high[2] {
//  CHECK-NEXT:   ^bb0(%[[I:[^ ,:]+]]: index):
//  CHECK-NEXT:   tensor.yield %[[X]] : f32
//  CHECK-NEXT:   } : tensor<4xf32> to tensor<7xf32>
//  CHECK-NEXT:   %[[CAST:.+]] = tensor.cast %[[PADDED]] : tensor<7xf32> to tensor<?xf32>
//  CHECK-NEXT:   return %[[CAST]]
func.func @pad_of_cast(%t: tensor<4xf32>, %x: f32) -> tensor<?xf32> {
  %any = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %r = tensor.pad %any low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @cast_of_pad(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[X:[^ ,:]+]]:
//  CHECK-NEXT:   %[[PADDED:.+]] = tensor.pad %[[T]] low[1] high[2] {
//  CHECK-NEXT:   ^bb0(%[[I:[^ ,:]+]]: index):
//  CHECK-NEXT:   tensor.yield %[[X]] : f32
//  CHECK-NEXT:   } : tensor<?xf32> to tensor<8xf32>
//  CHECK-NEXT:   return %[[PADDED]]
func.func @cast_of_pad(%t: tensor<?xf32>, %x: f32) -> tensor<8xf32> {
  %padded = tensor.pad %t low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %r = tensor.cast %padded : tensor<?xf32> to tensor<8xf32>
  return %r : tensor<8xf32>
}

// -----

// CHECK-LABEL: func.func @pad_by_constants(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[X:[^ ,:]+]]:
//  CHECK-NEXT:   %[[PADDED:.+]] = tensor.pad %[[T]] low[1] high[4] {
//  CHECK-NEXT:   ^bb0(%[[I:[^ ,:]+]]: index):
//  CHECK-NEXT:   tensor.yield %[[X]] : f32
//  CHECK-NEXT:   } : tensor<4xf32> to tensor<9xf32>
//  CHECK-NEXT:   %[[CAST:.+]] = tensor.cast %[[PADDED]] : tensor<9xf32> to tensor<?xf32>
//  CHECK-NEXT:   return %[[CAST]]
func.func @pad_by_constants(%t: tensor<4xf32>, %x: f32) -> tensor<?xf32> {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %r = tensor.pad %t low[%c1] high[%c4] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @pad_of_pad(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]: {{.*}}%[[X:[^ ,:]+]]:
//  CHECK-NEXT:   %[[APPLY:.+]] = affine.apply affine_map<()[s0] -> (s0 + 1)>()[%[[N]]]
//  CHECK-NEXT:   %[[PADDED:.+]] = tensor.pad %[[T]] low[%[[APPLY]]] high[5] {
//  CHECK-NEXT:   ^bb0(%[[I:[^ ,:]+]]: index):
//  CHECK-NEXT:   tensor.yield %[[X]] : f32
//  CHECK-NEXT:   } : tensor<4xf32> to tensor<?xf32>
//  CHECK-NEXT:   return %[[PADDED]]
func.func @pad_of_pad(%t: tensor<4xf32>, %n: index, %x: f32) -> tensor<?xf32> {
  %once = tensor.pad %t low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<7xf32>
  %r = tensor.pad %once low[%n] high[3] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<7xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @pads_of_different_dimensions(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]: {{.*}}%[[REST:[^ ,:]+]]:
//  CHECK-NEXT:   %[[CST:.+]] = arith.constant 0.000000e+00 : f32
//  CHECK-NEXT:   %[[EXTRACTED_SLICE:.+]] = tensor.extract_slice %[[T]][2, 3] [%[[N]], %[[N]]] [1, 1] : tensor<9x9xf32> to tensor<?x?xf32>
//  CHECK-NEXT:   %[[PADDED:.+]] = tensor.pad %[[EXTRACTED_SLICE]] low[0, 0] high[%[[REST]], %[[REST]]] {
//  CHECK-NEXT:   ^bb0(%[[I:[^ ,:]+]]: index, %[[I2:[^ ,:]+]]: index):
//  CHECK-NEXT:   tensor.yield %[[CST]] : f32
//  CHECK-NEXT:   } : tensor<?x?xf32> to tensor<4x4xf32>
//  CHECK-NEXT:   return %[[PADDED]]
func.func @pads_of_different_dimensions(%t: tensor<9x9xf32>, %n: index, %rest: index) -> tensor<4x4xf32> {
  %zero = arith.constant 0.0 : f32
  %rows = tensor.extract_slice %t[2, 0] [%n, 9] [1, 1] : tensor<9x9xf32> to tensor<?x9xf32>
  %tall = tensor.pad %rows low[0, 0] high[%rest, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<?x9xf32> to tensor<4x9xf32>
  %tile = tensor.extract_slice %tall[0, 3] [4, %n] [1, 1] : tensor<4x9xf32> to tensor<4x?xf32>
  %r = tensor.pad %tile low[0, 0] high[0, %rest] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<4x?xf32> to tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}

// -----

// CHECK-LABEL: func.func @element_of_complex_constant(
//  CHECK-NEXT:   %[[Z:.+]] = complex.constant [3.000000e+00 : f32, 4.000000e+00 : f32]
//  CHECK-NEXT:   return %[[Z]]
func.func @element_of_complex_constant() -> complex<f32> {
  %c1 = arith.constant 1 : index
  %t = arith.constant dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>
  %0 = tensor.extract %t[%c1] : tensor<2xcomplex<f32>>
  return %0 : complex<f32>
}
