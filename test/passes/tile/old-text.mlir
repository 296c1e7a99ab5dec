// RUN: pyopt %s --tile='sizes=4 promote=0 distribute=workgroups' | pyopt | FileCheck %s

// CHECK-LABEL: func @iota
//  CHECK-SAME:     pyopt.workgroup_count = [2, 1, 1]
//       CHECK:   %[[STAGED:.+]] = alloc() : memref<4xi32, 3>
//       CHECK:   scf.for %[[I:.+]] = %{{.+}} to %c8
//       CHECK:     linalg.copy(%[[PART:.+]], %[[STAGED]])
//       CHECK:     ^bb0(%[[LOCAL:.+]]: index,
//       CHECK:       %[[WHOLE:.+]] = affine.apply #{{.+}}(%[[LOCAL]], %[[I]])
//       CHECK:       index_cast %[[WHOLE]]
//       CHECK:     linalg.copy(%[[STAGED]], %[[PART]])
func @iota(%out: memref<8xi32>) {
  %unused = alloc() : memref<1xi32>
  linalg.indexed_generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%out : memref<8xi32>) {
  ^bb0(%i: index, %old: i32):
    %number = index_cast %i : index to i32
    linalg.yield %number : i32
  }
  return
}
