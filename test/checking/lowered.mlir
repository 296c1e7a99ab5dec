// RUN: pyopt %s --convert-func-to-llvm --finalize-memref-to-llvm --convert-arith-to-llvm --reconcile-unrealized-casts \
// RUN:   --check-semantics=strict -o %t
// RUN: pyopt %s --equivalent-to %t | FileCheck %s
// RUN: not pyopt %s --load %S/Inputs/faulty.py --convert-to-llvm --drop-stores --check-semantics 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LOWERED
// RUN: not pyopt %s --load %S/Inputs/faulty.py --free-nothing --check-semantics 2>&1 | FileCheck %s --check-prefix=LEAK

// CHECK: @f: same on {{[0-9]+}} inputs
// CHECK: @_mlir_ciface_f: same on {{[0-9]+}} inputs

// A pass on LLVM is checked too, though the arguments are pointers by then.
// LOWERED: error: pass 'drop-stores' changed what @f computes
// LOWERED: note: argument 0 was

// LEAK: error: pass 'free-nothing' changed what @f computes
// LEAK: note: it leaks a buffer: nothing frees the result of a 'memref.alloc'
func.func @f(%m: memref<i1>, %x: i1) attributes {llvm.emit_c_interface} {
  %unused = memref.alloc() : memref<i1>
  memref.store %x, %m[] : memref<i1>
  return
}
