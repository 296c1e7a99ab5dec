// RUN: pyopt %s --loop-invariant-code-motion | FileCheck %s

// Each of these is undefined on some input, and the loop may not run.
// CHECK-LABEL: func.func @may_be_undefined
//  CHECK-NEXT:   affine.for
func.func @may_be_undefined(%t: tensor<?xf32>, %m: memref<?xf32>, %i: index, %x: i32, %n: index) {
  affine.for %trip = 0 to %n {
    %0 = tensor.extract %t[%i] : tensor<?xf32>
    %1 = tensor.extract_slice %t[%i] [2] [1] : tensor<?xf32> to tensor<2xf32>
    %2 = tensor.cast %t : tensor<?xf32> to tensor<4xf32>
    %3 = memref.cast %m : memref<?xf32> to memref<4xf32>
    %4 = memref.subview %m[0] [2] [1] : memref<?xf32> to memref<2xf32, strided<[1]>>
    %5 = tensor.empty(%i) : tensor<?xf32>
    %6 = affine.apply affine_map<()[s0, s1] -> (s0 floordiv s1)>()[%n, %i]
    %7:2 = affine.delinearize_index %n into (%i) : index, index
    %8 = math.ipowi %x, %x : i32
    %9 = spirv.SDiv %x, %x : i32
    %10 = linalg.exp ins(%t : tensor<?xf32>) outs(%t : tensor<?xf32>) -> tensor<?xf32>
    %11 = tensor.expand_shape %t [[0, 1]] output_shape [%i, 2] : tensor<?xf32> into tensor<?x2xf32>
  }
  return
}

// CHECK-LABEL: func.func @known_to_be_defined
//       CHECK:   affine.for
//  CHECK-NEXT:   }
func.func @known_to_be_defined(%t: tensor<4xf32>, %m: memref<4xf32>, %n: index) {
  affine.for %trip = 0 to %n {
    %c3 = arith.constant 3 : index
    %0 = tensor.extract %t[%c3] : tensor<4xf32>
    %1 = tensor.extract_slice %t[1] [2] [1] : tensor<4xf32> to tensor<2xf32>
    %2 = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
    %3 = memref.cast %m : memref<4xf32> to memref<?xf32, strided<[?], offset: ?>>
    %4 = affine.apply affine_map<()[s0] -> (s0 floordiv 4)>()[%n]
    %5 = linalg.exp ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  }
  return
}

// The sum may be poison, on which a branch is undefined.
// CHECK-LABEL: func.func @condition_may_be_poison
//       CHECK:   arith.cmpi
//  CHECK-NEXT:   affine.for
//  CHECK-NEXT:     scf.if
func.func @condition_may_be_poison(%x: i32, %n: index) {
  affine.for %trip = 0 to %n {
    %sum = arith.addi %x, %x overflow<nsw> : i32
    %grew = arith.cmpi sgt, %sum, %x : i32
    scf.if %grew {
    }
  }
  return
}

// Lanes that skip the loop must not take part.
// CHECK-LABEL: func.func @subgroup_op
//  CHECK-NEXT:   affine.for
func.func @subgroup_op(%x: i32, %n: index) {
  affine.for %trip = 0 to %n {
    %other, %valid = gpu.shuffle xor %x, %x, %x : i32
  }
  return
}

// Only the first read is sure to stay inside the tensor.
// CHECK-LABEL: func.func @transfers
//  CHECK-NEXT:   arith.constant
//  CHECK-NEXT:   vector.transfer_read {{.*}} vector<2xf32>
//  CHECK-NEXT:   affine.for
//  CHECK-NEXT:     vector.transfer_read {{.*}} vector<3xf32>
func.func @transfers(%t: tensor<4xf32>, %x: f32, %n: index) {
  %c2 = arith.constant 2 : index
  affine.for %trip = 0 to %n {
    %fits = vector.transfer_read %t[%c2], %x {in_bounds = [true]} : tensor<4xf32>, vector<2xf32>
    %overruns = vector.transfer_read %t[%c2], %x {in_bounds = [true]} : tensor<4xf32>, vector<3xf32>
  }
  return
}
