// RUN: pyopt %s --lower-affine --canonicalize --check-semantics=strict | FileCheck %s
// RUN: pyopt %s --canonicalize --check-semantics=strict | FileCheck %s
// RUN: pyopt %s --lower-affine --convert-arith-to-llvm --canonicalize --check-semantics=strict -o /dev/null

// CHECK-LABEL: func.func @constant
//  CHECK-NEXT:   %[[QUOTIENT:.+]] = arith.constant -2305843009213693952 : index
//  CHECK-NEXT:   return %[[QUOTIENT]], %[[QUOTIENT]]
func.func @constant() -> (index, index) {
  %least = arith.constant -9223372036854775808 : index
  %four = arith.constant 4 : index
  %by_map = affine.apply affine_map<(d0) -> (d0 ceildiv 4)>(%least)
  %by_op = arith.ceildivsi %least, %four : index
  return %by_map, %by_op : index, index
}

func.func @variable(%x: index) -> (index, index, index) {
  %three = arith.constant 3 : index
  %by_map = affine.apply affine_map<(d0) -> (d0 ceildiv 3)>(%x)
  %by_symbol = affine.apply affine_map<(d0)[s0] -> (d0 ceildiv s0)>(%x)[%three]
  %by_op = arith.ceildivsi %x, %three : index
  return %by_map, %by_symbol, %by_op : index, index, index
}
