// RUN: pyopt %s --split-input-file --convert-index-to-llvm | FileCheck %s

// CHECK-LABEL: func.func @casts
//       CHECK:   %[[WIDE:.+]] = llvm.zext %{{.+}} : i8 to i64
//       CHECK:   %[[LEAST:.+]] = llvm.intr.umin(%[[WIDE]],
//       CHECK:   llvm.trunc %[[LEAST]] : i64 to i32
func.func @casts(%byte: i8, %limit: index) -> i32 {
  %wide = index.castu %byte : i8 to index
  %least = index.minu %wide, %limit
  %narrow = index.casts %least : index to i32
  return %narrow : i32
}

// -----

// The dividend is never negated, which the least number wouldn't survive.
// CHECK-LABEL: func.func @rounded_quotients
//       CHECK:   %[[UP:.+]] = llvm.sdiv
//       CHECK:   llvm.add %[[UP]]
//       CHECK:   %[[DOWN:.+]] = llvm.sdiv
//       CHECK:   llvm.add %[[DOWN]]
func.func @rounded_quotients(%a: index, %b: index) -> (index, index, index) {
  %up = index.ceildivs %a, %b
  %down = index.floordivs %a, %b
  %unsigned = index.ceildivu %a, %b
  return %up, %down, %unsigned : index, index, index
}
