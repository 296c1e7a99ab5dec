// RUN: not pyopt %s --convert-vector-reduction-to-spirv-dot-prod=exact=false --check-semantics 2>&1 \
// RUN:   | FileCheck %s
// RUN: pyopt %s --convert-vector-reduction-to-spirv-dot-prod --check-semantics=strict \
// RUN:   | FileCheck %s --check-prefix=EXACT

// The accumulator saturates where the original wraps.
//      CHECK: error: pass 'convert-vector-reduction-to-spirv-dot-prod' changed what @dot computes
//      CHECK: note: inputs: argument 0 = 4[{{.+}}]; argument 1 = 4[{{.+}}]; argument 2 = {{-?[0-9]+}}
// CHECK-NEXT: note: result 0 was {{-?[0-9]+}}, and now is {{-2147483648|2147483647}}
//      EXACT: spirv.SDot %
func.func @dot(%a: vector<4xi8>, %b: vector<4xi8>, %acc: i32) -> i32 {
  %x = arith.extsi %a : vector<4xi8> to vector<4xi32>
  %y = arith.extsi %b : vector<4xi8> to vector<4xi32>
  %products = arith.muli %x, %y : vector<4xi32>
  %sum = vector.reduction <add>, %products, %acc : vector<4xi32> into i32
  return %sum : i32
}
