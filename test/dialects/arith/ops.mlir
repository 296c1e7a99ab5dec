// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC

// CHECK-LABEL: func.func @constant_names
//  CHECK-NEXT:   %c-3_i8 = arith.constant -3 : i8
//  CHECK-NEXT:   %c4 = arith.constant 4 : index
//  CHECK-NEXT:   %true = arith.constant true
//  CHECK-NEXT:   %cst = arith.constant dense<1.500000e+00> : vector<[4]xf16>
//  CHECK-NEXT:   %vscale = vector.vscale
//  CHECK-NEXT:   %c4_vscale = arith.muli %vscale, %c4 : index
func.func @constant_names() {
  %0 = arith.constant 253 : i8
  %1 = arith.constant 4 : index
  %2 = arith.constant 1 : i1
  %3 = arith.constant dense<1.5> : vector<[4]xf16>
  %4 = vector.vscale
  %5 = arith.muli %4, %1 : index
  return
}

// CHECK-LABEL: func.func @flags
//  CHECK-NEXT:   arith.addi %arg0, %arg0 overflow<nsw, nuw> : i32
//  CHECK-NEXT:   arith.shli %arg0, %arg0 : i32
//  CHECK-NEXT:   arith.divsi %arg0, %arg0 exact : i32
//  CHECK-NEXT:   arith.trunci %arg0 overflow<nuw> : i32 to i8
//  CHECK-NEXT:   arith.mulf %arg1, %arg1 fastmath<nnan,contract> : f32
//  CHECK-NEXT:   arith.truncf %arg1 downward fastmath<fast> : f32 to f16
//     GENERIC: "arith.shli"({{.+}}) <{overflowFlags = #arith.overflow<none>}>
//     GENERIC: "arith.divsi"({{.+}}) <{isExact}>
//     GENERIC: "arith.truncf"({{.+}}) <{fastmath = #arith.fastmath<fast>, roundingmode = 1 : i32}>
func.func @flags(%n: i32, %x: f32) {
  %0 = arith.addi %n, %n overflow<nuw, nsw> : i32
  %1 = arith.shli %n, %n overflow<none> : i32
  %2 = arith.divsi %n, %n exact : i32
  %3 = arith.trunci %n overflow<nuw> : i32 to i8
  %4 = arith.mulf %x, %x fastmath<contract, nnan> : f32
  %5 = arith.truncf %x downward fastmath<fast> : f32 to f16
  return
}

// CHECK-LABEL: func.func @two_results
//  CHECK-NEXT:   %sum, %overflow = arith.addui_extended %arg0, %arg0 : vector<4xi8>, vector<4xi1>
//  CHECK-NEXT:   %low, %high = arith.mulsi_extended %arg0, %sum : vector<4xi8>
//  CHECK-NEXT:   %low_0, %high_1 = arith.mului_extended %low, %high : vector<4xi8>
func.func @two_results(%v: vector<4xi8>) {
  %0:2 = arith.addui_extended %v, %v : vector<4xi8>, vector<4xi1>
  %1:2 = arith.mulsi_extended %v, %0#0 : vector<4xi8>
  %2:2 = arith.mului_extended %1#0, %1#1 : vector<4xi8>
  return
}

// CHECK-LABEL: func.func @casts
//  CHECK-NEXT:   %[[WIDE:.+]] = arith.scaling_extf %arg0, %arg1 : f4E2M1FN, f8E8M0FNU to f32
//  CHECK-NEXT:   arith.scaling_truncf %[[WIDE]], %arg1 toward_zero : f32, f8E8M0FNU to f4E2M1FN
//  CHECK-NEXT:   arith.index_cast %arg2 : memref<?xi32> to memref<?xindex>
//  CHECK-NEXT:   arith.bitcast %arg2 : memref<?xi32> to memref<?xf32>
func.func @casts(%x: f4E2M1FN, %scale: f8E8M0FNU, %buffer: memref<?xi32>) {
  %0 = arith.scaling_extf %x, %scale : f4E2M1FN, f8E8M0FNU to f32
  %1 = arith.scaling_truncf %0, %scale toward_zero : f32, f8E8M0FNU to f4E2M1FN
  %2 = arith.index_cast %buffer : memref<?xi32> to memref<?xindex>
  %3 = arith.bitcast %buffer : memref<?xi32> to memref<?xf32>
  return
}

// CHECK-LABEL: func.func @choices
//  CHECK-NEXT:   %[[MASK:.+]] = arith.cmpf ult, %arg1, %arg1 : tensor<?xf32>
//  CHECK-NEXT:   arith.select %[[MASK]], %arg1, %arg1 : tensor<?xi1>, tensor<?xf32>
//  CHECK-NEXT:   arith.select %arg0, %arg1, %arg1 : tensor<?xf32>
func.func @choices(%whole: i1, %t: tensor<?xf32>) {
  %mask = arith.cmpf ult, %t, %t : tensor<?xf32>
  %0 = arith.select %mask, %t, %t : tensor<?xi1>, tensor<?xf32>
  %1 = arith.select %whole, %t, %t : tensor<?xf32>
  return
}
