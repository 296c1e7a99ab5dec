// RUN: pyopt %s --convert-math-to-llvm | FileCheck %s --check-prefix=LLVM
// RUN: pyopt %s --convert-math-to-libm | FileCheck %s --check-prefix=LIBM
// RUN: pyopt %s --convert-math-to-funcs=convert-ctlz --check-semantics | FileCheck %s --check-prefix=FUNCS

// LIBM: func.func private @erff(f32) -> f32 attributes {llvm.readnone}

// LLVM-LABEL: func.func @halves
//       LLVM:   llvm.intr.tanh(%arg0) : (vector<2xf16>) -> vector<2xf16>
//       LLVM:   math.erf
// LIBM-LABEL: func.func @halves
//       LIBM:   %[[LANE:.+]] = vector.extract %arg0[0]
//       LIBM:   %[[WIDE:.+]] = arith.extf %[[LANE]] : f16 to f32
//       LIBM:   %[[TANH:.+]] = call @tanhf(%[[WIDE]])
//       LIBM:   arith.truncf %[[TANH]] : f32 to f16
func.func @halves(%v: vector<2xf16>) -> vector<2xf16> {
  %0 = math.tanh %v : vector<2xf16>
  %1 = math.erf %0 : vector<2xf16>
  return %1 : vector<2xf16>
}

// The arith ops of an expansion are lowered, and the program's own are not.
// LLVM-LABEL: func.func @clamp
//       LLVM:   llvm.intr.minimum
//       LLVM:   llvm.intr.maximum
//       LLVM:   arith.minimumf
func.func @clamp(%x: f32, %low: f32, %high: f32) -> f32 {
  %0 = math.clampf %x to [%low, %high] : f32
  %1 = arith.minimumf %0, %x : f32
  return %1 : f32
}

// LLVM-LABEL: func.func @near_one
//       LLVM:   %[[LOG:.+]] = llvm.intr.log(
//  LLVM-NEXT:   llvm.select %{{.+}}, %{{.+}}, %[[LOG]]
//       LLVM:   %[[EXP:.+]] = llvm.intr.exp(%arg0)
//  LLVM-NEXT:   %[[ROUGH:.+]] = llvm.fsub %[[EXP]]
//  LLVM-NEXT:   return %{{.+}}, %[[ROUGH]]
func.func @near_one(%x: f32) -> (f32, f32) {
  %0 = math.log1p %x : f32
  %1 = math.expm1 %x fastmath<afn> : f32
  return %0, %1 : f32, f32
}

// LIBM-LABEL: func.func @reciprocal_root
//       LIBM:   %[[ROOT:.+]] = call @sqrt(%arg0)
//       LIBM:   arith.divf %{{.+}}, %[[ROOT]]
func.func @reciprocal_root(%x: f64) -> f64 {
  %0 = math.rsqrt %x : f64
  return %0 : f64
}

// LLVM-LABEL: func.func @classes
//       LLVM:   "llvm.intr.is.fpclass"(%arg0) <{bit = 264 : i32}>
//       LLVM:   "llvm.intr.is.fpclass"(%arg0) <{bit = 516 : i32}>
//       LLVM:   llvm.intr.sincos(%arg0)
func.func @classes(%x: f32) -> (i1, i1, f32) {
  %0 = math.isnormal %x : f32
  %1 = math.isinf %x : f32
  %sin, %cos = math.sincos %x : f32
  return %0, %1, %cos : i1, i1, f32
}

// Each function is added once.
//   FUNCS-LABEL: func.func @integers
// FUNCS-COUNT-3:   call @__mlir_math_ipowi_i8
//         FUNCS:   call @__mlir_math_ctlz_i8
//         FUNCS:   %[[N:.+]] = llvm.freeze %arg4
//         FUNCS:   call @__mlir_math_fpowi_f32_i4(%arg3, %[[N]])
//         FUNCS: func.func private @__mlir_math_ipowi_i8
//     FUNCS-NOT: func.func private @__mlir_math_ipowi_i8
func.func @integers(%v: vector<2xi8>, %a: i8, %b: i8, %x: f32, %n: i4) -> (vector<2xi8>, i8, i8, f32) {
  %0 = math.ipowi %v, %v : vector<2xi8>
  %1 = math.ipowi %a, %b : i8
  %2 = math.ctlz %a : i8
  %3 = math.fpowi %x, %n : f32, i4
  return %0, %1, %2, %3 : vector<2xi8>, i8, i8, f32
}
