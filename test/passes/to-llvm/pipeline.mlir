// RUN: pyopt %s --lower-to-llvm-pipeline -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: pyopt-run %s --function main | FileCheck %s --check-prefix=PRINTS
// RUN: pyopt-run %t.mlir --function main | FileCheck %s --check-prefix=PRINTS
// RUN: %if llvmlite %{ pyopt-run %t.mlir --function main --device cpu | FileCheck %s --check-prefix=PRINTS %}

// CHECK-LABEL: llvm.func @frees_its_tensors
//       CHECK:   llvm.call @malloc
//       CHECK:   llvm.call @free
//       CHECK:   llvm.return
func.func @frees_its_tensors(%x: f32, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %all = tensor.splat %x[%n] : tensor<?xf32>
  %twice = arith.addf %all, %all : tensor<?xf32>
  %first = tensor.extract %twice[%c0] : tensor<?xf32>
  return %first : f32
}

// A copy of the view would hide the caller's stores from the owner of the buffer.
!Odd = memref<2xi32, strided<[2], offset: 1>>
// CHECK-LABEL: llvm.func @returns_a_view
//   CHECK-NOT:   llvm.call
//       CHECK:   llvm.return
func.func @returns_a_view(%m: memref<4xi32>) -> !Odd {
  %odd = memref.subview %m[1] [2] [2] : memref<4xi32> to !Odd
  return %odd : !Odd
}

func.func @masked_and_strided(%odd: !Odd, %count: index) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %mask = vector.create_mask %count : vector<4xi1>
  %lanes = arith.constant dense<[5, 6, 7, 8]> : vector<4xi32>
  %others = arith.constant dense<-1> : vector<4xi32>
  vector.maskedstore %odd[%c0], %mask, %lanes : !Odd, vector<4xi1>, vector<4xi32>
  %0 = vector.maskedload %odd[%c0], %mask, %others : !Odd, vector<4xi1>, vector<4xi32> into vector<4xi32>
  return %0 : vector<4xi32>
}

func.func @dynamic_rows(%v: vector<3x2xi32>, %i: index, %j: index) -> vector<3x2xi32> {
  %lane = vector.extract %v[%i, %j] : i32 from vector<3x2xi32>
  %0 = vector.insert %lane, %v[%j, 0] : i32 into vector<3x2xi32>
  return %0 : vector<3x2xi32>
}

func.func @scaled(%bits: i4, %scale: f32) -> f32 {
  %narrow = arith.bitcast %bits : i4 to f4E2M1FN
  %0 = arith.scaling_extf %narrow, %scale : f4E2M1FN, f32 to f32
  return %0 : f32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %x = arith.constant 2.5 : f32

  // PRINTS: {{^}}5{{$}}
  %twice = call @frees_its_tensors(%x, %c2) : (f32, index) -> f32
  vector.print %twice : f32

  // PRINTS-NEXT: ( 5, 6, -1, -1 )
  // PRINTS-NEXT: ( 0, 5, 0, 6 )
  %m = memref.alloc() : memref<4xi32>
  %zero = arith.constant 0 : i32
  linalg.fill ins(%zero : i32) outs(%m : memref<4xi32>)
  %odd = call @returns_a_view(%m) : (memref<4xi32>) -> !Odd
  %loaded = call @masked_and_strided(%odd, %c2) : (!Odd, index) -> vector<4xi32>
  vector.print %loaded : vector<4xi32>
  %all = vector.transfer_read %m[%c0], %zero : memref<4xi32>, vector<4xi32>
  vector.print %all : vector<4xi32>
  memref.dealloc %m : memref<4xi32>

  // PRINTS-NEXT: ( ( 1, 2 ), ( 6, 4 ), ( 5, 6 ) )
  %matrix = arith.constant dense<[[1, 2], [3, 4], [5, 6]]> : vector<3x2xi32>
  %moved = call @dynamic_rows(%matrix, %c2, %c1) : (vector<3x2xi32>, index, index) -> vector<3x2xi32>
  vector.print %moved : vector<3x2xi32>

  // PRINTS-NEXT: {{^}}12{{$}}
  %six = arith.constant 7 : i4
  %scaled = call @scaled(%six, %x) : (i4, f32) -> f32
  vector.print %scaled : f32
  return
}
