// RUN: pyopt %s --split-input-file --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --split-input-file --mlir-print-op-generic | pyopt --split-input-file --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @creation(
//  CHECK-SAME:   %[[N:[^ ,:]+]]: {{.*}}%[[X:[^ ,:]+]]:
//  CHECK-NEXT:   %[[EMPTY:.+]] = tensor.empty(%[[N]]) : tensor<?x4xf32>
//  CHECK-NEXT:   %[[SPLAT:.+]] = tensor.splat %[[X]][%[[N]]] : tensor<?xf32>
//  CHECK-NEXT:   %[[FROM_ELEMENTS:.+]] = tensor.from_elements %[[X]], %[[X]] : tensor<1x2xf32>
//  CHECK-NEXT:   %[[GENERATED:.+]] = tensor.generate %[[N]] {
//  CHECK-NEXT:   ^bb0(%[[I:[^ ,:]+]]: index):
//  CHECK-NEXT:   tensor.yield %[[I]] : index
//  CHECK-NEXT:   } : tensor<?xindex>
//  CHECK-NEXT:   return
func.func @creation(%n: index, %x: f32) {
  %empty = tensor.empty(%n) : tensor<?x4xf32>
  %splat = tensor.splat %x[%n] : tensor<?xf32>
  %pair = tensor.from_elements %x, %x : tensor<1x2xf32>
  %iota = tensor.generate %n {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex>
  return
}

// -----

// CHECK-LABEL: func.func @elements(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]:
//  CHECK-NEXT:   %[[EXTRACTED:.+]] = tensor.extract %[[T]][%[[I]]] : tensor<4xf32>
//  CHECK-NEXT:   %[[INSERTED:.+]] = tensor.insert %[[EXTRACTED]] into %[[T]][%[[I]]] : tensor<4xf32>
//  CHECK-NEXT:   return %[[INSERTED]]
func.func @elements(%t: tensor<4xf32>, %i: index) -> tensor<4xf32> {
  %x = tensor.extract %t[%i] : tensor<4xf32>
  %updated = tensor.insert %x into %t[%i] : tensor<4xf32>
  return %updated : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func @shapes(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]:
//  CHECK-NEXT:   %[[DIM:.+]] = tensor.dim %[[T]], %[[I]] : tensor<*xf32>
//  CHECK-NEXT:   %[[RANK:.+]] = tensor.rank %[[T]] : tensor<*xf32>
//  CHECK-NEXT:   %[[CAST:.+]] = tensor.cast %[[T]] : tensor<*xf32> to tensor<4xf32>
//  CHECK-NEXT:   %[[BITCAST:.+]] = tensor.bitcast %[[CAST]] : tensor<4xf32> to tensor<4xui32>
//  CHECK-NEXT:   return
func.func @shapes(%t: tensor<*xf32>, %i: index) {
  %size = tensor.dim %t, %i : tensor<*xf32>
  %rank = tensor.rank %t : tensor<*xf32>
  %ranked = tensor.cast %t : tensor<*xf32> to tensor<4xf32>
  %bits = tensor.bitcast %ranked : tensor<4xf32> to tensor<4xui32>
  return
}

// -----

// CHECK-LABEL: func.func @slices(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]:
//  CHECK-NEXT:   %[[EXTRACTED_SLICE:.+]] = tensor.extract_slice %[[T]][1, 0] [1, %[[N]]] [1, 2] : tensor<4x?xf32> to tensor<?xf32>
//  CHECK-NEXT:   %[[INSERTED_SLICE:.+]] = tensor.insert_slice %[[EXTRACTED_SLICE]] into %[[T]][2, %[[N]]] [1, %[[N]]] [1, 1] : tensor<?xf32> into tensor<4x?xf32>
//  CHECK-NEXT:   return %[[INSERTED_SLICE]]
func.func @slices(%t: tensor<4x?xf32>, %n: index) -> tensor<4x?xf32> {
  %row = tensor.extract_slice %t[1, 0] [1, %n] [1, 2] : tensor<4x?xf32> to tensor<?xf32>
  %moved = tensor.insert_slice %row into %t[2, %n] [1, %n] [1, 1] : tensor<?xf32> into tensor<4x?xf32>
  return %moved : tensor<4x?xf32>
}

// -----

// CHECK-LABEL: func.func @parallel_insertion(
//  CHECK-SAME:   %[[ONE:[^ ,:]+]]: {{.*}}%[[T:[^ ,:]+]]:
//  CHECK-NEXT:   %[[FORALL:.+]] = scf.forall (%[[I:[^ ,:]+]]) in (4) shared_outs(%[[I2:[^ ,:]+]] = %[[T]]) -> (tensor<4xf32>) {
//  CHECK-NEXT:   scf.forall.in_parallel {
//  CHECK-NEXT:   tensor.parallel_insert_slice %[[ONE]] into %[[I2]][%[[I]]] [1] [1] : tensor<1xf32> into tensor<4xf32>
//  CHECK-NEXT:   }
//  CHECK-NEXT:   }
//  CHECK-NEXT:   return %[[FORALL]]
func.func @parallel_insertion(%one: tensor<1xf32>, %t: tensor<4xf32>) -> tensor<4xf32> {
  %filled = scf.forall (%i) in (4) shared_outs(%out = %t) -> (tensor<4xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %one into %out[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %filled : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func @reshapes(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[SHAPE:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]:
//  CHECK-NEXT:   %[[EXPANDED:.+]] = tensor.expand_shape %[[T]] {{\[\[}}0, 1]] output_shape [%[[N]], 2] : tensor<?xf32> into tensor<?x2xf32>
//  CHECK-NEXT:   %[[COLLAPSED:.+]] = tensor.collapse_shape %[[EXPANDED]] {{\[\[}}0, 1]] : tensor<?x2xf32> into tensor<?xf32>
//  CHECK-NEXT:   %[[RESHAPE:.+]] = tensor.reshape %[[COLLAPSED]](%[[SHAPE]]) : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
//  CHECK-NEXT:   return
func.func @reshapes(%t: tensor<?xf32>, %shape: tensor<2xindex>, %n: index) {
  %split = tensor.expand_shape %t [[0, 1]] output_shape [%n, 2] : tensor<?xf32> into tensor<?x2xf32>
  %flat = tensor.collapse_shape %split [[0, 1]] : tensor<?x2xf32> into tensor<?xf32>
  %any = tensor.reshape %flat(%shape) : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  return
}

// -----

// CHECK-LABEL: func.func @padding(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]: {{.*}}%[[X:[^ ,:]+]]:
//  CHECK-NEXT:   %[[PADDED:.+]] = tensor.pad %[[T]] nofold low[1] high[%[[N]]] {
//  CHECK-NEXT:   ^bb0(%[[I:[^ ,:]+]]: index):
//  CHECK-NEXT:   tensor.yield %[[X]] : f32
//  CHECK-NEXT:   } : tensor<4xf32> to tensor<?xf32>
//  CHECK-NEXT:   return
func.func @padding(%t: tensor<4xf32>, %n: index, %x: f32) {
  %padded = tensor.pad %t nofold low[1] high[%n] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<?xf32>
  return
}

// -----

// CHECK-LABEL: func.func @gathering(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[ROWS:[^ ,:]+]]:
//  CHECK-NEXT:   %[[GATHER:.+]] = tensor.gather %[[T]][%[[ROWS]]] gather_dims([0]) : (tensor<4x3xf32>, tensor<2x1xindex>) -> tensor<2x3xf32>
//  CHECK-NEXT:   %[[SCATTER:.+]] = tensor.scatter %[[GATHER]] into %[[T]][%[[ROWS]]] scatter_dims([0]) unique : (tensor<2x3xf32>, tensor<4x3xf32>, tensor<2x1xindex>) -> tensor<4x3xf32>
//  CHECK-NEXT:   %[[CONCAT:.+]] = tensor.concat dim(0) %[[GATHER]], %[[SCATTER]] : (tensor<2x3xf32>, tensor<4x3xf32>) -> tensor<6x3xf32>
//  CHECK-NEXT:   return
func.func @gathering(%t: tensor<4x3xf32>, %rows: tensor<2x1xindex>) {
  %picked = tensor.gather %t[%rows] gather_dims([0]) : (tensor<4x3xf32>, tensor<2x1xindex>) -> tensor<2x3xf32>
  %spread = tensor.scatter %picked into %t[%rows] scatter_dims([0]) unique : (tensor<2x3xf32>, tensor<4x3xf32>, tensor<2x1xindex>) -> tensor<4x3xf32>
  %joined = tensor.concat dim(0) %picked, %spread : (tensor<2x3xf32>, tensor<4x3xf32>) -> tensor<6x3xf32>
  return
}
