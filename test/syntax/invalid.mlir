// RUN: pyopt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

// expected-error @below {{integer constant out of range for type 'i8'}}
"test.op"() {a = 256 : i8} : () -> ()

// -----

// expected-error @below {{integer constant out of range for type 'ui8'}}
"test.op"() {a = -1 : ui8} : () -> ()

// -----

// expected-error @below {{add a trailing dot}}
"test.op"() {a = 1 : f32} : () -> ()

// -----

// expected-error @below {{floating point value not valid for type 'i32'}}
"test.op"() {a = 1.5 : i32} : () -> ()

// -----

// expected-error @below {{a hexadecimal float must fit its type}}
"test.op"() {a = 0x10000 : f16} : () -> ()

// -----

// expected-error @below {{the string has no closing}}
"test.op"() {a = "open} : () -> ()

// -----

// expected-error @below {{unknown escape in string literal}}
"test.op"() {a = "\q"} : () -> ()

// -----

// expected-error @below {{duplicate key 'a'}}
"test.op"() {a = 1, a = 2} : () -> ()

// -----

// expected-error @below {{undefined alias '#nowhere'}}
"test.op"() {a = #nowhere} : () -> ()

// -----

// expected-error @below {{unknown attribute '#arith.fastmat'; did you mean '#arith.fastmath'?}}
"test.op"() {a = #arith.fastmat<fast>} : () -> ()

// -----

// expected-error @below {{expected one of: none, nsw, nuw}}
"test.op"() {a = #arith.overflow<wrap>} : () -> ()

// -----

// expected-error @below {{unbalanced ']'}}
"test.op"() {a = #other.thing<(]>} : () -> ()

// -----

// expected-error @below {{the elements of a list differ in shape}}
"test.op"() {a = dense<[[1], [2, 3]]> : tensor<2x2xi8>} : () -> ()

// -----

// expected-error @below {{inferred shape of elements literal ([3]) does not match}}
"test.op"() {a = dense<[1, 2, 3]> : tensor<2xi8>} : () -> ()

// -----

// expected-error @below {{elements need a shaped type with a static shape}}
"test.op"() {a = dense<1> : tensor<?xi8>} : () -> ()

// -----

// expected-error @below {{the size of the hexadecimal data doesn't fit}}
"test.op"() {a = dense<"0x010203"> : tensor<2xi16>} : () -> ()

// -----

// expected-error @below {{a sparse index lies outside}}
"test.op"() {a = sparse<[[4]], [1]> : tensor<4xi8>} : () -> ()

// -----

// expected-error @below {{non-affine expression}}
"test.op"() {a = affine_map<(i, j) -> (i * j)>} : () -> ()

// -----

// expected-error @below {{use of undeclared identifier 'j'}}
"test.op"() {a = affine_map<(i) -> (j)>} : () -> ()

// -----

// expected-error @below {{vector types must have positive constant sizes}}
"test.op"() {a = vector<0xf32>} : () -> ()

// -----

// expected-error @below {{invalid memref element type}}
"test.op"() {a = memref<2xtensor<2xf32>>} : () -> ()

// -----

// expected-error @below {{expected the number of strides to match the rank}}
"test.op"() {a = memref<2xf32, strided<[1, 1]>>} : () -> ()

// -----

// expected-error @below {{integer bitwidth is limited}}
"test.op"() {a = i16777216} : () -> ()

// -----

#twice = 1
// expected-error @below {{redefinition of alias '#twice'}}
#twice = 2

// -----

// expected-error @below {{use of undeclared SSA value name '%nowhere'}}
"test.op"(%nowhere) : (i32) -> ()

// -----

// expected-note @below {{previously defined here}}
%x = arith.constant 1 : i32
// expected-error @below {{redefinition of SSA value '%x'}}
%x = arith.constant 1 : i32

// -----

// expected-note @below {{prior use here}}
%x = arith.constant 1 : i32
// expected-error @below {{expects different type than prior uses: 'i8' vs 'i32'}}
%y = arith.addi %x, %x : i8

// -----

%x = arith.constant 1 : i32
// expected-error @below {{reference to invalid result number in '%x#1'}}
%y = arith.addi %x, %x#1 : i32

// -----

// expected-error @below {{defines 1 result but was provided 2 to bind}}
%x:2 = arith.constant 1 : i32

// -----

%x = arith.constant 1 : i32
// expected-error @below {{expected ':'}}
%y = arith.addi %x, %x

// -----

// A misspelt dialect gets a suggestion.
// expected-error @below {{did you mean 'arith.addi'}}
%0 = arth.addi %a, %a : i32

// -----

// A dialect that may be a plug-in's gets none.
// expected-error @below {{--load a plug-in}}
%0 = poly.clamp %a : f32

// -----

// expected-error @below {{op 'arith.adi' is unknown}}
"arith.adi"() : () -> ()

// -----

// expected-error @below {{pyopt reads other dialects in generic form only}}
stablehlo.tanh

// -----

func.func @undefined_block() {
  // expected-error @below {{reference to an undefined block '^nowhere'}}
  cf.br ^nowhere
}

// -----

func.func @block_twice() {
^same:
  return
// expected-error @below {{redefinition of block '^same'}}
^same:
  return
}

// -----

// expected-error @below {{either all arguments have names, or none}}
func.func private @mixed(%a: i32, i32)

// -----

// expected-error @below {{integer value too large}}
"test.op"() {a = affine_map<(i) -> (i + 9223372036854775808)>} : () -> ()
