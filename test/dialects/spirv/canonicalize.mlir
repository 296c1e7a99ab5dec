// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @decisive_operands
//  CHECK-SAME:   (%[[X:.+]]: i32)
//  CHECK-NEXT:   %[[ZERO:.+]] = spirv.Constant 0 : i32
//  CHECK-NEXT:   return %[[X]], %[[ZERO]], %[[ZERO]]
func.func @decisive_operands(%x: i32) -> (i32, i32, i32) {
  %zero = spirv.Constant 0 : i32
  %one = spirv.Constant 1 : i32
  %sum = spirv.IAdd %zero, %x : i32
  %product = spirv.IMul %x, %zero : i32
  %rest = spirv.UMod %x, %one : i32
  return %sum, %product, %rest : i32, i32, i32
}

// -----

// CHECK-LABEL: func.func @equal_operands
//  CHECK-SAME:   (%[[X:.+]]: i32)
//   CHECK-DAG:   %[[ZERO:.+]] = spirv.Constant 0 : i32
//   CHECK-DAG:   %[[TRUE:.+]] = spirv.Constant true
//       CHECK:   return %[[ZERO]], %[[TRUE]], %[[X]]
func.func @equal_operands(%x: i32) -> (i32, i1, i32) {
  %difference = spirv.ISub %x, %x : i32
  %at_most = spirv.SLessThanEqual %x, %x : i32
  %both = spirv.BitwiseAnd %x, %x : i32
  return %difference, %at_most, %both : i32, i1, i32
}

// -----

// CHECK-LABEL: func.func @signs_of_remainders
//   CHECK-DAG:   %[[MOD:.+]] = spirv.Constant dense<[2, -2]>
//   CHECK-DAG:   %[[REM:.+]] = spirv.Constant dense<[-1, 1]>
//   CHECK-DAG:   %[[DIV:.+]] = spirv.Constant dense<-2>
//       CHECK:   return %[[MOD]], %[[REM]], %[[DIV]]
func.func @signs_of_remainders() -> (vector<2xi32>, vector<2xi32>, vector<2xi32>) {
  %a = spirv.Constant dense<[-7, 7]> : vector<2xi32>
  %b = spirv.Constant dense<[3, -3]> : vector<2xi32>
  %mod = spirv.SMod %a, %b : vector<2xi32>
  %rem = spirv.SRem %a, %b : vector<2xi32>
  %div = spirv.SDiv %a, %b : vector<2xi32>
  return %mod, %rem, %div : vector<2xi32>, vector<2xi32>, vector<2xi32>
}

// -----

// CHECK-LABEL: func.func @undefined_results_stay
//       CHECK:   spirv.SDiv
//  CHECK-NEXT:   spirv.ShiftLeftLogical
func.func @undefined_results_stay() -> (i8, i8) {
  %least = spirv.Constant -128 : i8
  %minus_one = spirv.Constant -1 : i8
  %quotient = spirv.SDiv %least, %minus_one : i8
  %shifted = spirv.ShiftLeftLogical %least, %minus_one : i8, i8
  return %quotient, %shifted : i8, i8
}

// -----

// CHECK-LABEL: func.func @negations
//  CHECK-SAME:   (%[[X:.+]]: i32, %[[Y:.+]]: i32)
//  CHECK-NEXT:   %[[DIFFER:.+]] = spirv.INotEqual %[[X]], %[[Y]]
//  CHECK-NEXT:   return %[[X]], %[[DIFFER]]
func.func @negations(%x: i32, %y: i32) -> (i32, i1) {
  %negated = spirv.SNegate %x : i32
  %back = spirv.SNegate %negated : i32
  %equal = spirv.IEqual %x, %y : i32
  %differ = spirv.LogicalNot %equal : i1
  return %back, %differ : i32, i1
}

// -----

// CHECK-LABEL: func.func @select_and_bitcasts
//  CHECK-SAME:   (%[[X:.+]]: f32, %{{.+}}: f32)
//  CHECK-NEXT:   return %[[X]]
func.func @select_and_bitcasts(%x: f32, %y: f32) -> f32 {
  %false = spirv.Constant false
  %chosen = spirv.Select %false, %y, %x : i1, f32
  %bits = spirv.Bitcast %chosen : f32 to i32
  %back = spirv.Bitcast %bits : i32 to f32
  return %back : f32
}

// -----

// CHECK-LABEL: func.func @known_members
//  CHECK-SAME:   (%[[X:.+]]: f32, %[[Y:.+]]: f32)
//  CHECK-NEXT:   return %[[Y]], %[[X]]
func.func @known_members(%x: f32, %y: f32) -> (f32, f32) {
  %built = spirv.CompositeConstruct %x, %x : (f32, f32) -> vector<2xf32>
  %changed = spirv.CompositeInsert %y, %built[0 : i32] : f32 into vector<2xf32>
  %first = spirv.CompositeExtract %changed[0 : i32] : vector<2xf32>
  %second = spirv.CompositeExtract %changed[1 : i32] : vector<2xf32>
  return %first, %second : f32, f32
}

// -----

!rows = !spirv.ptr<!spirv.array<2 x vector<2xf32>>, Function>
!row = !spirv.ptr<vector<2xf32>, Function>

// CHECK-LABEL: func.func @chain_of_chain
//  CHECK-SAME:   (%[[P:[^:]+]]: {{.*}}, %[[I:[^:]+]]: i32, %[[J:[^:]+]]: i32)
//  CHECK-NEXT:   spirv.AccessChain %[[P]][%[[I]], %[[J]]]
func.func @chain_of_chain(%p: !rows, %i: i32, %j: i32) -> !spirv.ptr<f32, Function> {
  %row = spirv.AccessChain %p[%i] : !rows, i32 -> !row
  %lane = spirv.AccessChain %row[%j] : !row, i32 -> !spirv.ptr<f32, Function>
  return %lane : !spirv.ptr<f32, Function>
}

// -----

// Only a mask that has all eight bits changes nothing.
// CHECK-LABEL: func.func @mask_of_extension
//       CHECK:   %[[WIDE:.+]] = spirv.UConvert
//       CHECK:   %[[MASKED:.+]] = spirv.BitwiseAnd %[[WIDE]], %cst127_i32
//       CHECK:   return %[[WIDE]], %[[MASKED]]
func.func @mask_of_extension(%byte: i8) -> (i32, i32) {
  %eight = spirv.Constant 255 : i32
  %seven = spirv.Constant 127 : i32
  %wide = spirv.UConvert %byte : i8 to i32
  %0 = spirv.BitwiseAnd %wide, %eight : i32
  %1 = spirv.BitwiseAnd %wide, %seven : i32
  return %0, %1 : i32, i32
}

// -----

// 4 divides 32, but 5 doesn't.
// CHECK-LABEL: func.func @remainder_of_remainder
//  CHECK-SAME:     %[[X:[a-z0-9]+]]
//       CHECK:   %[[INNER:.+]] = spirv.UMod %[[X]], %cst32_i32
//       CHECK:   spirv.UMod %[[X]], %cst4_i32
//       CHECK:   spirv.UMod %[[INNER]], %cst5_i32
func.func @remainder_of_remainder(%x: i32) -> (i32, i32) {
  %c32 = spirv.Constant 32 : i32
  %c4 = spirv.Constant 4 : i32
  %c5 = spirv.Constant 5 : i32
  %0 = spirv.UMod %x, %c32 : i32
  %1 = spirv.UMod %0, %c4 : i32
  %2 = spirv.UMod %0, %c5 : i32
  return %1, %2 : i32, i32
}

// -----

// CHECK-LABEL: func.func @high_halves
//       CHECK:   return %cst-1_i8, %cst2_i8, %cst1_i8, %cst0_i8
func.func @high_halves(%x: i8) -> (i8, i8, i8, i8) {
  %minus = spirv.Constant -2 : i8
  %three = spirv.Constant 3 : i8
  %zero = spirv.Constant 0 : i8
  %0 = spirv.SMulExtended %minus, %three : !spirv.struct<(i8, i8)>
  %1 = spirv.UMulExtended %minus, %three : !spirv.struct<(i8, i8)>
  %2 = spirv.IAddCarry %minus, %three : !spirv.struct<(i8, i8)>
  %3 = spirv.IAddCarry %x, %zero : !spirv.struct<(i8, i8)>
  %4 = spirv.CompositeExtract %0[1 : i32] : !spirv.struct<(i8, i8)>
  %5 = spirv.CompositeExtract %1[1 : i32] : !spirv.struct<(i8, i8)>
  %6 = spirv.CompositeExtract %2[1 : i32] : !spirv.struct<(i8, i8)>
  %7 = spirv.CompositeExtract %3[1 : i32] : !spirv.struct<(i8, i8)>
  return %4, %5, %6, %7 : i8, i8, i8, i8
}

// -----

// CHECK-LABEL: func.func @lane_of_a_member
//       CHECK:   return %cst6_i32
func.func @lane_of_a_member() -> i32 {
  %0 = spirv.Constant [dense<[3, 4]> : vector<2xi32>, dense<[5, 6]> : vector<2xi32>] : !spirv.array<2 x vector<2xi32>>
  %1 = spirv.CompositeExtract %0[1 : i32, 1 : i32] : !spirv.array<2 x vector<2xi32>>
  return %1 : i32
}

// -----

// The blocks stand in the other order than the branch names them.
// CHECK-LABEL: func.func @selection_of_stores
//  CHECK-SAME:     (%[[C:.+]]: i1, %[[X:.+]]: i32, %[[Y:.+]]: i32)
//       CHECK:   %[[CHOSEN:.+]] = spirv.Select %[[C]], %[[X]], %[[Y]]
//  CHECK-NEXT:   spirv.Store "Function" %{{.+}}, %[[CHOSEN]]
func.func @selection_of_stores(%c: i1, %x: i32, %y: i32) -> i32 {
  %place = spirv.Variable : !spirv.ptr<i32, Function>
  spirv.mlir.selection {
    spirv.BranchConditional %c, ^then, ^else
  ^else:
    spirv.Store "Function" %place, %y : i32
    spirv.Branch ^merge
  ^then:
    spirv.Store "Function" %place, %x : i32
    spirv.Branch ^merge
  ^merge:
    spirv.mlir.merge
  }
  %0 = spirv.Load "Function" %place : i32
  return %0 : i32
}
