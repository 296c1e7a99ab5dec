// RUN: pyopt %s --split-input-file --convert-gpu-to-nvvm --verify-diagnostics | FileCheck %s

// CHECK-LABEL: llvm.func @whole_warp
//  CHECK-SAME:   (%[[X:.+]]: f32, %[[OFFSET:.+]]: i32)
//       CHECK:   %[[ALL:.+]] = llvm.mlir.constant(-1 : i32)
//  CHECK-NEXT:   %[[LAST:.+]] = llvm.mlir.constant(31 : i32)
//  CHECK-NEXT:   %[[R:.+]] = nvvm.shfl.sync down %[[ALL]], %[[X]], %[[OFFSET]], %[[LAST]] : f32 -> f32
//       CHECK:   llvm.return %[[R]]
gpu.module @m {
  func.func @whole_warp(%x: f32, %offset: i32) -> f32 {
    %width = arith.constant 32 : i32
    %r, %valid = gpu.shuffle down %x, %offset, %width : f32
    return %r : f32
  }
}

// -----

//   CHECK-LABEL: llvm.func @three_words
//         CHECK:   llvm.zext {{.*}} : i80 to i96
// CHECK-COUNT-3:   nvvm.shfl.sync idx {{.*}} : i32 -> i32
//     CHECK-NOT:   nvvm.shfl.sync
//         CHECK:   llvm.bitcast {{.*}} : i80 to vector<5xf16>
gpu.module @m {
  func.func @three_words(%x: vector<5xf16>, %lane: i32) -> vector<5xf16> {
    %width = arith.constant 32 : i32
    %r, %valid = gpu.shuffle idx %x, %lane, %width : vector<5xf16>
    return %r : vector<5xf16>
  }
}

// -----

gpu.module @m {
  func.func @wider_than_a_warp(%x: f32, %lane: i32) -> f32 {
    %width = arith.constant 64 : i32
    // expected-error @below {{failed to legalize operation 'gpu.shuffle'}}
    // expected-note @below {{its width of 64 must lie between 1 and 32}}
    %r, %valid = gpu.shuffle idx %x, %lane, %width : f32
    return %r : f32
  }
}
