// RUN: pyopt %s --split-input-file --convert-gpu-to-nvvm | FileCheck %s

// CHECK-LABEL: llvm.func @flags_carry_over
//       CHECK:   %[[SEVEN:.+]] = llvm.mlir.constant(7 : index) : i64
//       CHECK:   %[[SUM:.+]] = llvm.add %arg0, %[[SEVEN]] overflow<nsw> : i64
//       CHECK:   %[[QUOTIENT:.+]] = llvm.sdiv exact %[[SUM]], %arg0
//       CHECK:   %[[LESS:.+]] = llvm.icmp "ult" %[[QUOTIENT]], %arg0
//       CHECK:   %[[PRODUCT:.+]] = llvm.fmul %arg1, %arg1 {fastmathFlags = #llvm.fastmath<nnan, reassoc>}
//       CHECK:   %[[CHOSEN:.+]] = llvm.select %[[LESS]], %[[PRODUCT]], %arg1
//       CHECK:   llvm.fcmp "ogt" %[[CHOSEN]], %arg1
gpu.module @m {
  gpu.func @flags_carry_over(%i: index, %x: f32) -> i1 {
    %c7 = arith.constant 7 : index
    %sum = arith.addi %i, %c7 overflow<nsw> : index
    %quotient = arith.divsi %sum, %i exact : index
    %less = arith.cmpi ult, %quotient, %i : index
    %product = arith.mulf %x, %x fastmath<reassoc,nnan> : f32
    %chosen = arith.select %less, %product, %x : f32
    %greater = arith.cmpf ogt, %chosen, %x : f32
    gpu.return %greater : i1
  }
}

// -----

// CHECK-LABEL: llvm.func @casts
//       CHECK:   llvm.sext %arg0 : i32 to i64
//       CHECK:   llvm.zext %arg0 : i32 to i64
//       CHECK:   llvm.trunc %arg1 : i64 to i16
//       CHECK:   %[[FLOAT:.+]] = llvm.bitcast %arg0 : i32 to f32
//       CHECK:   llvm.fptrunc %[[FLOAT]] : f32 to f16
//       CHECK:   llvm.insertvalue %arg1, %{{.+}}[3]
gpu.module @m {
  gpu.func @casts(%n: i32, %i: index) -> (index, index, i16, i64, f16) {
    %0 = arith.index_cast %n : i32 to index
    %1 = arith.index_castui %n : i32 to index
    %2 = arith.index_cast %i : index to i16
    %3 = arith.index_cast %i : index to i64
    %float = arith.bitcast %n : i32 to f32
    %4 = arith.truncf %float : f32 to f16
    gpu.return %0, %1, %2, %3, %4 : index, index, i16, i64, f16
  }
}

// -----

// CHECK-LABEL: llvm.func @floor_division
//       CHECK:   %[[QUOTIENT:.+]] = llvm.sdiv %arg0, %arg1
//       CHECK:   %[[PRODUCT:.+]] = llvm.mul %[[QUOTIENT]], %arg1
//       CHECK:   %[[INEXACT:.+]] = llvm.icmp "ne" %arg0, %[[PRODUCT]]
//       CHECK:   %[[OFF:.+]] = llvm.and %[[INEXACT]]
//       CHECK:   %[[LESS:.+]] = llvm.add %[[QUOTIENT]]
//       CHECK:   llvm.select %[[OFF]], %[[LESS]], %[[QUOTIENT]]
gpu.module @m {
  gpu.func @floor_division(%a: i32, %b: i32) -> i32 {
    %quotient = arith.floordivsi %a, %b : i32
    gpu.return %quotient : i32
  }
}

// -----

// CHECK-LABEL: llvm.func @extended
//       CHECK:   "llvm.intr.uadd.with.overflow"(%arg0, %arg1)
// CHECK-COUNT-2: llvm.sext {{.*}} : i32 to i64
//       CHECK:   %[[PRODUCT:.+]] = llvm.mul
//       CHECK:   %[[HIGH:.+]] = llvm.lshr %[[PRODUCT]]
//       CHECK:   llvm.trunc %[[HIGH]] : i64 to i32
gpu.module @m {
  gpu.func @extended(%a: i32, %b: i32) -> (i1, i32) {
    %sum, %carry = arith.addui_extended %a, %b : i32, i1
    %low, %high = arith.mulsi_extended %a, %b : i32
    gpu.return %carry, %high : i1, i32
  }
}

// -----

// Each function of libdevice is declared once.
//       CHECK: llvm.func @__nv_expf(f32) -> f32
//  CHECK-NEXT: llvm.func @__nv_fast_expf(f32) -> f32
//  CHECK-NEXT: llvm.func @__nv_fmod(f64, f64) -> f64
//  CHECK-NEXT: llvm.func @library
//       CHECK:   %[[WIDE:.+]] = llvm.fpext %arg0 : f16 to f32
//       CHECK:   %[[POWER:.+]] = llvm.call @__nv_expf(%[[WIDE]])
//       CHECK:   llvm.fptrunc %[[POWER]] : f32 to f16
// CHECK-COUNT-2: llvm.call @__nv_fast_expf
//       CHECK:   llvm.call @__nv_fmod(%arg2, %arg2)
gpu.module @m {
  gpu.func @library(%half: f16, %pair: vector<2xf32>, %double: f64) -> (f16, vector<2xf32>, f64) {
    %0 = math.exp %half : f16
    %1 = math.exp %pair fastmath<afn> : vector<2xf32>
    %2 = arith.remf %double, %double : f64
    gpu.return %0, %1, %2 : f16, vector<2xf32>, f64
  }
}

// -----

// CHECK-LABEL: llvm.func @intrinsics
//       CHECK:   %[[SINE:.+]] = llvm.call @__nv_sinf(%arg0)
//       CHECK:   %[[COSINE:.+]] = llvm.call @__nv_cosf(%arg0)
//       CHECK:   %[[FUSED:.+]] = llvm.intr.fma(%arg0, %[[SINE]], %[[COSINE]])
//       CHECK:   %[[CAPPED:.+]] = llvm.intr.minimum(%[[FUSED]], %[[COSINE]])
//       CHECK:   %[[CLAMPED:.+]] = llvm.intr.maximum(%[[CAPPED]], %[[SINE]])
//       CHECK:   %[[MAGNITUDE:.+]] = llvm.intr.fabs(%[[CLAMPED]])
//       CHECK:   %[[INFINITY:.+]] = llvm.mlir.constant(0x7F800000 : f32)
//       CHECK:   llvm.fcmp "one" %[[MAGNITUDE]], %[[INFINITY]]
//       CHECK:   %[[ABS:.+]] = "llvm.intr.abs"(%arg1) <{is_int_min_poison = false}>
//       CHECK:   "llvm.intr.ctlz"(%[[ABS]]) <{is_zero_poison = false}>
gpu.module @m {
  gpu.func @intrinsics(%x: f32, %n: i32) -> (i1, i32) {
    %sine, %cosine = math.sincos %x : f32
    %fused = math.fma %x, %sine, %cosine : f32
    %clamped = math.clampf %fused to [%sine, %cosine] : f32
    %finite = math.isfinite %clamped : f32
    %abs = math.absi %n : i32
    %zeros = math.ctlz %abs : i32
    gpu.return %finite, %zeros : i1, i32
  }
}

// -----

// CHECK-LABEL: llvm.func @lanes
//  CHECK-SAME:     (%[[X:.+]]: f32, %[[V:.+]]: vector<4xf32>, %[[I:.+]]: i64)
//       CHECK:   %[[FIRST:.+]] = llvm.insertelement %[[X]]
//       CHECK:   %[[SPLAT:.+]] = llvm.shufflevector %[[FIRST]], %{{.+}} [0, 0, 0, 0]
//       CHECK:   %[[FUSED:.+]] = llvm.intr.fmuladd(%[[SPLAT]], %[[V]], %[[V]])
//       CHECK:   %[[TWO:.+]] = llvm.mlir.constant(2 : i64)
//       CHECK:   %[[LANE:.+]] = llvm.extractelement %[[FUSED]][%[[TWO]] : i64]
//       CHECK:   %[[CHANGED:.+]] = llvm.insertelement %[[LANE]], %[[V]][%[[I]] : i64]
//       CHECK:   %[[PAIR:.+]] = llvm.shufflevector %[[CHANGED]], %[[V]] [0, 7]
//       CHECK:   %[[LOW:.+]] = llvm.extractelement %[[PAIR]]
//       CHECK:   llvm.insertelement %[[LOW]], {{.*}} : vector<3xf32>
gpu.module @m {
  gpu.func @lanes(%x: f32, %v: vector<4xf32>, %i: index) -> vector<3xf32> {
    %splat = vector.broadcast %x : f32 to vector<4xf32>
    %fused = vector.fma %splat, %v, %v : vector<4xf32>
    %lane = vector.extract %fused[2] : f32 from vector<4xf32>
    %changed = vector.insert %lane, %v[%i] : f32 into vector<4xf32>
    %pair = vector.shuffle %changed, %v [0, 7] : vector<4xf32>, vector<4xf32>
    %lanes:2 = vector.to_elements %pair : vector<2xf32>
    %triple = vector.from_elements %lanes#0, %x, %lanes#1 : vector<3xf32>
    gpu.return %triple : vector<3xf32>
  }
}
