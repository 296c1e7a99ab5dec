// RUN: pyopt %s --split-input-file --convert-gpu-to-nvvm=exact=false | FileCheck %s
// RUN: pyopt %s --split-input-file --convert-gpu-to-nvvm | FileCheck %s --check-prefix=EXACT

// CHECK-LABEL: llvm.func @constant_of_singles(%arg0: f32)
// CHECK-COUNT-8: llvm.insertvalue %arg0
//  CHECK-NEXT:   llvm.return
gpu.module @m {
  gpu.func @constant_of_singles(%x: f32) -> !gpu.mma_matrix<16x16xf32, "COp"> {
    %c = gpu.subgroup_mma_constant_matrix %x : !gpu.mma_matrix<16x16xf32, "COp">
    gpu.return %c : !gpu.mma_matrix<16x16xf32, "COp">
  }
}

// -----

// CHECK-LABEL: llvm.func @constant_fills_each_byte(%arg0: i8)
// CHECK-COUNT-4: llvm.insertelement %arg0, {{.*}} : vector<4xi8>
//       CHECK:   %[[REGISTER:.+]] = llvm.bitcast %{{.+}} : vector<4xi8> to i32
// CHECK-COUNT-2: llvm.insertvalue %[[REGISTER]]
gpu.module @m {
  gpu.func @constant_fills_each_byte(%x: si8) -> !gpu.mma_matrix<16x16xsi8, "AOp"> {
    %a = gpu.subgroup_mma_constant_matrix %x : !gpu.mma_matrix<16x16xsi8, "AOp">
    gpu.return %a : !gpu.mma_matrix<16x16xsi8, "AOp">
  }
}

// -----

// CHECK-LABEL: llvm.func @floats
// CHECK-COUNT-2: llvm.fadd
// CHECK-COUNT-2: llvm.fsub
// CHECK-COUNT-2: llvm.fmul
// CHECK-COUNT-2: llvm.fdiv
// CHECK-COUNT-2: llvm.fneg
!C = !gpu.mma_matrix<8x8xf64, "COp">
gpu.module @m {
  gpu.func @floats(%a: !C, %b: !C) -> !C {
    %0 = gpu.subgroup_mma_elementwise addf %a, %b : (!C, !C) -> !C
    %1 = gpu.subgroup_mma_elementwise subf %0, %b : (!C, !C) -> !C
    %2 = gpu.subgroup_mma_elementwise mulf %1, %b : (!C, !C) -> !C
    %3 = gpu.subgroup_mma_elementwise divf %2, %b : (!C, !C) -> !C
    %4 = gpu.subgroup_mma_elementwise negatef %3 : (!C) -> !C
    gpu.return %4 : !C
  }
}

// -----

// CHECK-LABEL: llvm.func @integers
// CHECK-COUNT-8: llvm.add
// CHECK-COUNT-8: llvm.sub
// CHECK-COUNT-8: llvm.mul
// CHECK-COUNT-8: llvm.sdiv
// CHECK-COUNT-8: llvm.udiv
//       CHECK:   %[[ELEMENT:.+]] = llvm.extractvalue %{{.+}}[0]
//       CHECK:   %[[ZERO:.+]] = llvm.mlir.constant(0 : i32)
//       CHECK:   llvm.sub %[[ZERO]], %[[ELEMENT]]
!C = !gpu.mma_matrix<16x16xi32, "COp">
gpu.module @m {
  gpu.func @integers(%a: !C, %b: !C) -> !C {
    %0 = gpu.subgroup_mma_elementwise addi %a, %b : (!C, !C) -> !C
    %1 = gpu.subgroup_mma_elementwise subi %0, %b : (!C, !C) -> !C
    %2 = gpu.subgroup_mma_elementwise muli %1, %b : (!C, !C) -> !C
    %3 = gpu.subgroup_mma_elementwise divs %2, %b : (!C, !C) -> !C
    %4 = gpu.subgroup_mma_elementwise divu %3, %b : (!C, !C) -> !C
    %5 = gpu.subgroup_mma_elementwise negates %4 : (!C) -> !C
    gpu.return %5 : !C
  }
}

// -----

// No carry crosses from one byte of a register into the next.
// CHECK-LABEL: llvm.func @bytes_are_lanes
//       CHECK:   %[[LHS:.+]] = llvm.bitcast %{{.+}} : i32 to vector<4xi8>
//       CHECK:   %[[RHS:.+]] = llvm.bitcast %{{.+}} : i32 to vector<4xi8>
//       CHECK:   %[[SUM:.+]] = llvm.add %[[LHS]], %[[RHS]] : vector<4xi8>
//       CHECK:   llvm.bitcast %[[SUM]] : vector<4xi8> to i32
!A = !gpu.mma_matrix<16x16xui8, "AOp">
gpu.module @m {
  gpu.func @bytes_are_lanes(%a: !A, %b: !A) -> !A {
    %sum = gpu.subgroup_mma_elementwise addi %a, %b : (!A, !A) -> !A
    gpu.return %sum : !A
  }
}

// -----

// CHECK-LABEL: llvm.func @tf32_is_computed_as_f32
//       CHECK:   %[[FLOAT:.+]] = llvm.bitcast %{{.+}} : i32 to f32
//       CHECK:   %[[NEGATED:.+]] = llvm.fneg %[[FLOAT]]
//       CHECK:   llvm.bitcast %[[NEGATED]] : f32 to i32
!A = !gpu.mma_matrix<16x8xf32, "AOp">
gpu.module @m {
  gpu.func @tf32_is_computed_as_f32(%a: !A) -> !A {
    %negated = gpu.subgroup_mma_elementwise negatef %a : (!A) -> !A
    gpu.return %negated : !A
  }
}

// -----

// CHECK-LABEL: llvm.func @nan_wins
//  CHECK-SAME:     (%[[A:.+]]: f64, %[[B:.+]]: f64)
//       CHECK:   %[[LESS:.+]] = llvm.fcmp "olt" %[[A]], %[[B]]
//       CHECK:   %[[LESSER:.+]] = llvm.select %[[LESS]], %[[A]], %[[B]]
//       CHECK:   %[[UNORDERED:.+]] = llvm.fcmp "uno" %[[A]], %[[B]]
//       CHECK:   %[[NAN:.+]] = llvm.mlir.constant(0x7FF8000000000000 : f64)
//       CHECK:   %[[MIN:.+]] = llvm.select %[[UNORDERED]], %[[NAN]], %[[LESSER]]
//       CHECK:   llvm.fcmp "ogt" %[[MIN]], %[[B]]
// EXACT-LABEL: llvm.func @nan_wins
//  EXACT-NEXT:   %[[MIN:.+]] = llvm.intr.minimum(%arg0, %arg1)
//  EXACT-NEXT:   llvm.intr.maximum(%[[MIN]], %arg1)
!A = !gpu.mma_matrix<8x4xf64, "AOp">
gpu.module @m {
  gpu.func @nan_wins(%a: !A, %b: !A) -> !A {
    %min = gpu.subgroup_mma_elementwise minf %a, %b : (!A, !A) -> !A
    %max = gpu.subgroup_mma_elementwise maxf %min, %b : (!A, !A) -> !A
    gpu.return %max : !A
  }
}

// -----

// CHECK-LABEL: llvm.func @extension_keeps_the_order
//       CHECK:   %[[PAIR:.+]] = llvm.extractvalue %arg0[0]
//       CHECK:   %[[LOW:.+]] = llvm.extractelement %[[PAIR]]
//       CHECK:   %[[FIRST:.+]] = llvm.fpext %[[LOW]] : f16 to f32
//       CHECK:   llvm.insertvalue %[[FIRST]], %{{.+}}[0]
//       CHECK:   %[[ONE:.+]] = llvm.mlir.constant(1 : i32)
//       CHECK:   %[[HIGH:.+]] = llvm.extractelement %[[PAIR]][%[[ONE]] : i32]
//       CHECK:   %[[SECOND:.+]] = llvm.fpext %[[HIGH]]
//       CHECK:   llvm.insertvalue %[[SECOND]], %{{.+}}[1]
// CHECK-COUNT-6: llvm.fpext
gpu.module @m {
  gpu.func @extension_keeps_the_order(%c: !gpu.mma_matrix<16x16xf16, "COp">) -> !gpu.mma_matrix<16x16xf32, "COp"> {
    %wide = gpu.subgroup_mma_elementwise extf %c : (!gpu.mma_matrix<16x16xf16, "COp">) -> !gpu.mma_matrix<16x16xf32, "COp">
    gpu.return %wide : !gpu.mma_matrix<16x16xf32, "COp">
  }
}
