// RUN: pyopt %s --split-input-file --verify-diagnostics

llvm.func @unknown_variant(%p: !llvm.ptr, %n: i32) {
  // expected-error @+1 {{PTX has no 8x8x8 of f64}}
  %0 = nvvm.wmma.load %p, %n {eltype = #nvvm.mma_type<f64>, frag = #nvvm.mma_frag<a>, layout = #nvvm.mma_layout<row>, m = 8 : i32, n = 8 : i32, k = 8 : i32} : (!llvm.ptr) -> f64
  llvm.return
}

// -----

llvm.func @wrong_fragment(%p: !llvm.ptr, %n: i32) {
  // expected-error @+1 {{expected the result to be f64}}
  %0 = nvvm.wmma.load %p, %n {eltype = #nvvm.mma_type<f64>, frag = #nvvm.mma_frag<a>, layout = #nvvm.mma_layout<row>, m = 8 : i32, n = 8 : i32, k = 4 : i32} : (!llvm.ptr) -> f32
  llvm.return
}

// -----

llvm.func @local_memory(%p: !llvm.ptr<5>, %n: i32) {
  // expected-error @+1 {{expected a pointer in memory space 0, 1 or 3}}
  %0 = nvvm.wmma.load %p, %n {eltype = #nvvm.mma_type<f64>, frag = #nvvm.mma_frag<a>, layout = #nvvm.mma_layout<row>, m = 8 : i32, n = 8 : i32, k = 4 : i32} : (!llvm.ptr<5>) -> f64
  llvm.return
}

// -----

llvm.func @empty_range() {
  // expected-error @+1 {{invalid range attribute}}
  %0 = nvvm.read.ptx.sreg.tid.x range <i32, 4, 4> : i32
  llvm.return
}

// -----

llvm.func @ballot_of_one_bit(%mask: i32, %condition: i1) {
  // expected-error @below {{must give i32 for a ballot}}
  %0 = nvvm.vote.sync ballot %mask, %condition -> i1
  llvm.return
}

// -----

llvm.func @odd_copy(%shared: !llvm.ptr<3>, %global: !llvm.ptr<1>) {
  // expected-error @below {{copies 4, 8 or 16 bytes}}
  nvvm.cp.async.shared.global %shared, %global, 8, cache = cg : !llvm.ptr<3>, !llvm.ptr<1>
  llvm.return
}
