// RUN: pyopt --load %S/Inputs/toy.py %s --split-input-file --verify-diagnostics --verify-roundtrip | FileCheck %s

// CHECK: @every_kind_of_field(!toy.mixed<3, true, "a>\22b", f16, #toy.side<top>, <bottom>, [!toy.ratio, i8]>)
func.func private @every_kind_of_field(!toy.mixed<3, true, "a>\"b", f16, #toy.side<top>, #toy.side<bottom>, [!toy.ratio, i8]>)

// CHECK: @hoists_aliases(tensor<2x!toy.mixed<0, false, "", f32, #map, <top>, []>>)
func.func private @hoists_aliases(tensor<2x!toy.mixed<0, false, "", f32, affine_map<(i) -> (i + 1)>, <top>, []>>)

// CHECK-LABEL: func.func @in_ops
//       CHECK:   toy.part <top> %{{.*}} {note = #toy.side<bottom>} : !toy.ratio
func.func @in_ops(%x: !toy<ratio>) {
  %top = toy.part #toy.side<top> %x {note = #toy.side<bottom>} : !toy.ratio
  return
}

// -----

// expected-error @+1 {{the count is negative}}
func.func private @f(!toy.mixed<-1, true, "", f16, unit, <top>, []>)

// -----

// expected-error @+1 {{expected type attribute of FloatType, but got 'i8'}}
func.func private @f(!toy.mixed<1, true, "", i8, unit, <top>, []>)

// -----

// expected-error @+1 {{expected ','}}
func.func private @f(!toy.mixed<1>)

// -----

// expected-error @+1 {{expected one of top, bottom, but got}}
func.func private @f() attributes {side = #toy.side<left>}

// -----

// expected-error @+1 {{unknown type '!toy.ration'; did you mean '!toy.ratio'?}}
func.func private @f(!toy.ration)

// -----

func.func @f(%x: i32) {
  // expected-error @+1 {{must be Ratio, but got 'i32'}}
  %top = toy.part <top> %x : i32
  return
}
