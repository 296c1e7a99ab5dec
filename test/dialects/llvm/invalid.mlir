// RUN: pyopt %s --split-input-file --verify-diagnostics

llvm.func @constant_of_another_type() {
  // expected-error @+1 {{doesn't fit the type 'f64'}}
  %0 = llvm.mlir.constant(1.0 : f32) : f64
  llvm.return
}

// -----

llvm.func @extension_that_narrows(%n: i32) {
  // expected-error @+1 {{smaller or equal to the integer width of the input type}}
  %0 = llvm.sext %n : i32 to i16
  llvm.return
}

// -----

llvm.func @bitcast_across_spaces(%p: !llvm.ptr) {
  // expected-error @+1 {{use 'llvm.addrspacecast' instead}}
  %0 = llvm.bitcast %p : !llvm.ptr to !llvm.ptr<3>
  llvm.return
}

// -----

llvm.func @bitcast_to_an_integer(%p: !llvm.ptr) {
  // expected-error @+1 {{can only cast pointers from and to pointers}}
  %0 = llvm.bitcast %p : !llvm.ptr to i64
  llvm.return
}

// -----

llvm.func @member_out_of_bounds(%s: !llvm.struct<(i32)>) {
  // expected-error @+1 {{position out of bounds: 1}}
  %0 = llvm.extractvalue %s[1] : !llvm.struct<(i32)>
  llvm.return
}

// -----

llvm.func @position_too_deep(%s: !llvm.struct<(i32)>, %n: i32) {
  // expected-error @+1 {{expected a struct or an array, but got 'i32'}}
  %0 = llvm.insertvalue %n, %s[0, 0] : !llvm.struct<(i32)>
  llvm.return
}

// -----

llvm.func @member_chosen_at_run_time(%p: !llvm.ptr, %n: i32) {
  // expected-error @+1 {{must be a constant within its bounds}}
  %0 = llvm.getelementptr %p[0, %n] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32)>
  llvm.return
}

// -----

llvm.func @load_without_a_type(%p: !llvm.ptr) {
  // expected-error @+1 {{since the pointer is opaque}}
  %0 = llvm.load %p : !llvm.ptr
  llvm.return
}

// -----

llvm.func @atomic_load_without_alignment(%p: !llvm.ptr) {
  // expected-error @+1 {{expected alignment for atomic access}}
  %0 = llvm.load %p atomic acquire : !llvm.ptr -> f32
  llvm.return
}

// -----

llvm.func @float_update_of_an_integer(%p: !llvm.ptr, %n: i32) {
  // expected-error @+1 {{'fadd' needs floating-point}}
  %0 = llvm.atomicrmw fadd %p, %n acq_rel : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @call_with_other_types(%n: i32) {
  // expected-error @+1 {{calls a function of type '(i32) -> ()' as '() -> ()'}}
  llvm.call @call_with_other_types() : () -> ()
  llvm.return
}

// -----

llvm.func @address_of_nothing() {
  // expected-error @+1 {{must reference a global}}
  %0 = llvm.mlir.addressof @missing : !llvm.ptr
  llvm.return
}

// -----

// expected-error @+1 {{must have 'external' or 'extern_weak' linkage}}
llvm.func internal @declared_only()

// -----

// expected-error @+1 {{expected arguments of LLVM types}}
llvm.func @takes_an_index(index)

// -----

// expected-error @+1 {{length equal to that of the string}}
llvm.mlir.global internal @short_string("abc") : !llvm.array<2 x i8>

// -----

// expected-error @+1 {{not a power of 2}}
llvm.mlir.global internal @odd_alignment() {alignment = 3} : i32

// -----

llvm.func @weak_fence() {
  // expected-error @below {{can be given only acquire, release, acq_rel, and seq_cst orderings}}
  llvm.fence monotonic
  llvm.return
}

// -----

llvm.func @releasing_failure(%p: !llvm.ptr, %n: i32) {
  // expected-error @below {{failure ordering cannot be 'release' or 'acq_rel'}}
  %0 = llvm.cmpxchg %p, %n, %n acq_rel release : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @no_intrinsic() {
  // expected-error @below {{must start with 'llvm.'}}
  llvm.call_intrinsic "trap"() : () -> ()
  llvm.return
}

// -----

llvm.func @untagged_block() {
  // expected-error @below {{expects an existing block label}}
  %0 = llvm.blockaddress <function = @untagged_block, tag = <id = 1>> : !llvm.ptr
  llvm.return
}

// -----

llvm.func @no_personality() {
  // expected-error @below {{needs to be in a function with a personality}}
  %0 = llvm.landingpad cleanup : i32
  llvm.return
}

// -----

llvm.func @too_few_pointers(%pointers: vector<2x!llvm.ptr>, %mask: vector<4xi1>) {
  // expected-error @below {{expected its pointers to be 'vector<4x!llvm.ptr>'}}
  %0 = llvm.intr.masked.gather %pointers, %mask {alignment = 4 : i32} : (vector<2x!llvm.ptr>, vector<4xi1>) -> vector<4xf32>
  llvm.return
}
