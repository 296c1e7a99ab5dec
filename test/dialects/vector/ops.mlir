// RUN: pyopt %s --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @casts(
//  CHECK-SAME:     %[[X:[a-z0-9]+]]:{{.*}}%[[V:[a-z0-9]+]]:{{.*}}%[[M:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[BROADCAST:.+]] = vector.broadcast %[[X]] : f32 to vector<[4]xf32>
//  CHECK-NEXT:   %[[SHAPE_CAST:.+]] = vector.shape_cast %[[V]] : vector<2x4xf32> to vector<8xf32>
//  CHECK-NEXT:   %[[BITCAST:.+]] = vector.bitcast %[[V]] : vector<2x4xf32> to vector<2x8xf16>
//  CHECK-NEXT:   %[[TRANSPOSE:.+]] = vector.transpose %[[V]], [1, 0] : vector<2x4xf32> to vector<4x2xf32>
//  CHECK-NEXT:   %[[TYPE_CAST:.+]] = vector.type_cast %[[M]] : memref<2x4xf32> to memref<vector<2x4xf32>>
//  CHECK-NEXT:   return
func.func @casts(%x: f32, %v: vector<2x4xf32>, %m: memref<2x4xf32>) {
  %0 = vector.broadcast %x : f32 to vector<[4]xf32>
  %1 = vector.shape_cast %v : vector<2x4xf32> to vector<8xf32>
  %2 = vector.bitcast %v : vector<2x4xf32> to vector<2x8xf16>
  %3 = vector.transpose %v, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  %4 = vector.type_cast %m : memref<2x4xf32> to memref<vector<2x4xf32>>
  return
}

// CHECK-LABEL: func.func @positions(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:{{.*}}%[[S:[a-z0-9]+]]:{{.*}}%[[I:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[EXTRACT:.+]] = vector.extract %[[V]][%[[I]], 3] : f32 from vector<2x4xf32>
//  CHECK-NEXT:   %[[EXTRACT2:.+]] = vector.extract %[[V]][-1] : vector<4xf32> from vector<2x4xf32>
//  CHECK-NEXT:   %[[EXTRACT3:.+]] = vector.extract %[[S]][] : f32 from vector<f32>
//  CHECK-NEXT:   %[[INSERT:.+]] = vector.insert %[[EXTRACT]], %[[V]] [1, %[[I]]] : f32 into vector<2x4xf32>
//  CHECK-NEXT:   return
func.func @positions(%v: vector<2x4xf32>, %s: vector<f32>, %i: index) {
  %0 = vector.extract %v[%i, 3] : f32 from vector<2x4xf32>
  %1 = vector.extract %v[-1] : vector<4xf32> from vector<2x4xf32>
  %2 = vector.extract %s[] : f32 from vector<f32>
  %3 = vector.insert %0, %v [1, %i] : f32 into vector<2x4xf32>
  return
}

// CHECK-LABEL: func.func @lanes(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:{{.*}}%[[W:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[TO_ELEMENTS:.+]]:2 = vector.to_elements %[[V]] : vector<2xf32>
//  CHECK-NEXT:   %[[FROM_ELEMENTS:.+]] = vector.from_elements %[[TO_ELEMENTS]]#1, %[[TO_ELEMENTS]]#0 : vector<2x1xf32>
//  CHECK-NEXT:   %[[SHUFFLE:.+]] = vector.shuffle %[[V]], %[[W]] [4, -1, 0] : vector<2xf32>, vector<3xf32>
//  CHECK-NEXT:   %[[INTERLEAVE:.+]] = vector.interleave %[[V]], %[[V]] : vector<2xf32> -> vector<4xf32>
//  CHECK-NEXT:   %[[DEINTERLEAVE:.+]], %[[DEINTERLEAVE2:.+]] = vector.deinterleave %[[INTERLEAVE]] : vector<4xf32> -> vector<2xf32>
//  CHECK-NEXT:   %[[STEP:.+]] = vector.step : vector<4xindex>
//  CHECK-NEXT:   return
func.func @lanes(%v: vector<2xf32>, %w: vector<3xf32>) {
  %0:2 = vector.to_elements %v : vector<2xf32>
  %1 = vector.from_elements %0#1, %0#0 : vector<2x1xf32>
  %2 = vector.shuffle %v, %w [4, -1, 0] : vector<2xf32>, vector<3xf32>
  %3 = vector.interleave %v, %v : vector<2xf32> -> vector<4xf32>
  %4, %5 = vector.deinterleave %3 : vector<4xf32> -> vector<2xf32>
  %6 = vector.step : vector<4xindex>
  return
}

// CHECK-LABEL: func.func @slices(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:{{.*}}%[[ROW:[a-z0-9]+]]:{{.*}}%[[S:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[SLICE:.+]] = vector.extract_strided_slice %[[V]] {offsets = [1], sizes = [2], strides = [1]} : vector<4x8xf32> to vector<2x8xf32>
//  CHECK-NEXT:   %[[INSERT:.+]] = vector.insert_strided_slice %[[ROW]], %[[V]] {offsets = [3, 4], strides = [1]} : vector<4xf32> into vector<4x8xf32>
//  CHECK-NEXT:   %[[EXTRACT:.+]] = vector.scalable.extract %[[S]][4] : vector<4xf32> from vector<[8]xf32>
//  CHECK-NEXT:   %[[INSERT2:.+]] = vector.scalable.insert %[[ROW]], %[[S]][0] : vector<4xf32> into vector<[8]xf32>
//  CHECK-NEXT:   %[[VSCALE:.+]] = vector.vscale
//  CHECK-NEXT:   return
func.func @slices(%v: vector<4x8xf32>, %row: vector<4xf32>, %s: vector<[8]xf32>) {
  %0 = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<4x8xf32> to vector<2x8xf32>
  %1 = vector.insert_strided_slice %row, %v {offsets = [3, 4], strides = [1]} : vector<4xf32> into vector<4x8xf32>
  %2 = vector.scalable.extract %s[4] : vector<4xf32> from vector<[8]xf32>
  %3 = vector.scalable.insert %row, %s[0] : vector<4xf32> into vector<[8]xf32>
  %4 = vector.vscale
  return
}

// CHECK-LABEL: func.func @reductions(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:{{.*}}%[[W:[a-z0-9]+]]:{{.*}}%[[X:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[REDUCTION:.+]] = vector.reduction <add>, %[[V]] : vector<4xf32> into f32
//  CHECK-NEXT:   %[[REDUCTION2:.+]] = vector.reduction <maxnumf>, %[[V]], %[[X]] fastmath<nnan> : vector<4xf32> into f32
//  CHECK-NEXT:   %[[MULTI_REDUCTION:.+]] = vector.multi_reduction <mul>, %[[W]], %[[V]] [0] : vector<2x4xf32> to vector<4xf32>
//  CHECK-NEXT:   %[[SCAN:.+]], %[[SCAN2:.+]] = vector.scan <add>, %[[W]], %[[V]] {inclusive = true, reduction_dim = 0 : i64} : vector<2x4xf32>, vector<4xf32>
//  CHECK-NEXT:   return
func.func @reductions(%v: vector<4xf32>, %w: vector<2x4xf32>, %x: f32) {
  %0 = vector.reduction <add>, %v : vector<4xf32> into f32
  %1 = vector.reduction <maxnumf>, %v, %x fastmath<nnan> : vector<4xf32> into f32
  %2 = vector.multi_reduction <mul>, %w, %v [0] : vector<2x4xf32> to vector<4xf32>
  %3:2 = vector.scan <add>, %w, %v {inclusive = true, reduction_dim = 0} : vector<2x4xf32>, vector<4xf32>
  return
}

// CHECK-LABEL: func.func @products(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:{{.*}}%[[ACC:[a-z0-9]+]]:{{.*}}%[[X:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[FMA:.+]] = vector.fma %[[V]], %[[V]], %[[V]] : vector<4xf32>
//  CHECK-NEXT:   %[[OUTERPRODUCT:.+]] = vector.outerproduct %[[V]], %[[X]] : vector<4xf32>, f32
//  CHECK-NEXT:   %[[OUTERPRODUCT2:.+]] = vector.outerproduct %[[V]], %[[V]], %[[ACC]] {kind = #vector.kind<add>} : vector<4xf32>, vector<4xf32>
//  CHECK-NEXT:   %[[CONTRACT:.+]] = vector.contract {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<add>} %[[V]], %[[V]], %[[X]] : vector<4xf32>, vector<4xf32> into f32
//  CHECK-NEXT:   return
func.func @products(%v: vector<4xf32>, %acc: vector<4x4xf32>, %x: f32) {
  %0 = vector.fma %v, %v, %v : vector<4xf32>
  %1 = vector.outerproduct %v, %x : vector<4xf32>, f32
  %2 = vector.outerproduct %v, %v, %acc : vector<4xf32>, vector<4xf32>
  %3 = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
                        iterator_types = ["reduction"]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// CHECK-LABEL: func.func @memory(
//  CHECK-SAME:     %[[M:[a-z0-9]+]]:{{.*}}%[[I:[a-z0-9]+]]:{{.*}}%[[K:[a-z0-9]+]]:{{.*}}%[[O:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[LOAD:.+]] = vector.load %[[M]][%[[I]]] {alignment = 16 : i64, nontemporal = true} : memref<?xf32>, vector<4xf32>
//  CHECK-NEXT:   vector.store %[[LOAD]], %[[M]][%[[I]]] : memref<?xf32>, vector<4xf32>
//  CHECK-NEXT:   %[[MASKEDLOAD:.+]] = vector.maskedload %[[M]][%[[I]]], %[[K]], %[[LOAD]] : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
//  CHECK-NEXT:   vector.maskedstore %[[M]][%[[I]]], %[[K]], %[[LOAD]] : memref<?xf32>, vector<4xi1>, vector<4xf32>
//  CHECK-NEXT:   %[[EXPANDLOAD:.+]] = vector.expandload %[[M]][%[[I]]], %[[K]], %[[LOAD]] : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
//  CHECK-NEXT:   vector.compressstore %[[M]][%[[I]]], %[[K]], %[[LOAD]] : memref<?xf32>, vector<4xi1>, vector<4xf32>
//  CHECK-NEXT:   %[[GATHER:.+]] = vector.gather %[[M]][%[[I]]] [%[[O]]], %[[K]], %[[LOAD]] : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
//  CHECK-NEXT:   vector.scatter %[[M]][%[[I]]] [%[[O]]], %[[K]], %[[LOAD]] : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
//  CHECK-NEXT:   return
func.func @memory(%m: memref<?xf32>, %i: index, %k: vector<4xi1>, %o: vector<4xi32>) {
  %v = vector.load %m[%i] {alignment = 16, nontemporal = true} : memref<?xf32>, vector<4xf32>
  vector.store %v, %m[%i] : memref<?xf32>, vector<4xf32>
  %0 = vector.maskedload %m[%i], %k, %v : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %m[%i], %k, %v : memref<?xf32>, vector<4xi1>, vector<4xf32>
  %1 = vector.expandload %m[%i], %k, %v : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.compressstore %m[%i], %k, %v : memref<?xf32>, vector<4xi1>, vector<4xf32>
  %2 = vector.gather %m[%i] [%o], %k, %v : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %m[%i] [%o], %k, %v : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  return
}

// Default attributes are left out, and a mask has its dimensions in the order of memory.
// CHECK-LABEL: func.func @transfers(
//  CHECK-SAME:     %[[M:[a-z0-9]+]]:{{.*}}%[[T:[a-z0-9]+]]:{{.*}}%[[I:[a-z0-9]+]]:{{.*}}%[[X:[a-z0-9]+]]:{{.*}}%[[K:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[READ:.+]] = vector.transfer_read %[[M]][%[[I]], %[[I]]], %[[X]] : memref<?x?xf32>, vector<4xf32>
//  CHECK-NEXT:   %[[READ2:.+]] = vector.transfer_read %[[T]][%[[I]], %[[I]]], %[[X]], %[[K]] {permutation_map = affine_map<(d0, d1) -> (d1, d0)>} : tensor<?x?xf32>, vector<2x4xf32>
//  CHECK-NEXT:   vector.transfer_write %[[READ]], %[[M]][%[[I]], %[[I]]] {in_bounds = [true]} : vector<4xf32>, memref<?x?xf32>
//  CHECK-NEXT:   %[[WRITE:.+]] = vector.transfer_write %[[READ2]], %[[T]][%[[I]], %[[I]]] : vector<2x4xf32>, tensor<?x?xf32>
//  CHECK-NEXT:   return
func.func @transfers(%m: memref<?x?xf32>, %t: tensor<?x?xf32>, %i: index, %x: f32, %k: vector<4x2xi1>) {
  %0 = vector.transfer_read %m[%i, %i], %x {in_bounds = [false]} : memref<?x?xf32>, vector<4xf32>
  %1 = vector.transfer_read %t[%i, %i], %x, %k {permutation_map = affine_map<(i, j) -> (j, i)>} : tensor<?x?xf32>, vector<2x4xf32>
  vector.transfer_write %0, %m[%i, %i] {in_bounds = [true]} : vector<4xf32>, memref<?x?xf32>
  %2 = vector.transfer_write %1, %t[%i, %i] : vector<2x4xf32>, tensor<?x?xf32>
  return
}

// CHECK-LABEL: func.func @masks(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:{{.*}}%[[M:[a-z0-9]+]]:{{.*}}%[[I:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[MASK:.+]] = vector.constant_mask [2, 3] : vector<4x4xi1>
//  CHECK-NEXT:   %[[MASK2:.+]] = vector.create_mask %[[I]] : vector<4xi1>
//  CHECK-NEXT:   %[[MASK3:.+]] = vector.mask %[[MASK2]] { vector.reduction <add>, %[[V]] : vector<4xf32> into f32 } : vector<4xi1> -> f32
//  CHECK-NEXT:   %[[MASK4:.+]] = vector.mask %[[MASK2]], %[[V]] { vector.transfer_read %[[M]][%[[I]]], %[[MASK3]] : memref<?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
//  CHECK-NEXT:   vector.mask %[[MASK2]] { vector.transfer_write %[[MASK4]], %[[M]][%[[I]]] : vector<4xf32>, memref<?xf32> } : vector<4xi1>
//  CHECK-NEXT:   vector.mask %[[MASK2]] { vector.yield } : vector<4xi1>
//  CHECK-NEXT:   return
func.func @masks(%v: vector<4xf32>, %m: memref<?xf32>, %i: index) {
  %0 = vector.constant_mask [2, 3] : vector<4x4xi1>
  %k = vector.create_mask %i : vector<4xi1>
  %1 = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %2 = vector.mask %k, %v { vector.transfer_read %m[%i], %1 : memref<?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.mask %k { vector.transfer_write %2, %m[%i] : vector<4xf32>, memref<?xf32> } : vector<4xi1>
  vector.mask %k { } : vector<4xi1>
  return
}

// CHECK-LABEL: func.func @printing(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   vector.print %[[V]] : vector<4xf32>
//  CHECK-NEXT:   vector.print punctuation <comma>
//  CHECK-NEXT:   vector.print str "done"
//  CHECK-NEXT:   return
func.func @printing(%v: vector<4xf32>) {
  vector.print %v : vector<4xf32>
  vector.print punctuation <comma>
  vector.print str "done"
  return
}
