// RUN: pyopt %s --inline | FileCheck %s

module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.stack_alignment" = 64 : i32>} {
  llvm.func @first_byte(%p: !llvm.ptr {llvm.byval = i8, llvm.align = 16}) -> i8 attributes {
      memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = none, errnoMem = none,
                                            targetMem0 = none, targetMem1 = none>} {
    %0 = llvm.load %p : !llvm.ptr -> i8
    llvm.return %0 : i8
  }

  // The slot would need more alignment than the stack has by itself, so the argument is copied.
  // CHECK-LABEL: llvm.func @past_the_natural_alignment
  //       CHECK:   llvm.intr.memcpy
  llvm.func @past_the_natural_alignment(%count: i64) -> i8 {
    %slot = llvm.alloca %count x i8 {alignment = 4} : (i64) -> !llvm.ptr
    %0 = llvm.call @first_byte(%slot) : (!llvm.ptr) -> i8
    llvm.return %0 : i8
  }

  // CHECK-LABEL: llvm.func @aligned_already
  //   CHECK-NOT:   llvm.intr.memcpy
  //       CHECK:   llvm.load
  llvm.func @aligned_already(%count: i64) -> i8 {
    %slot = llvm.alloca %count x i8 {alignment = 32} : (i64) -> !llvm.ptr
    %0 = llvm.call @first_byte(%slot) : (!llvm.ptr) -> i8
    llvm.return %0 : i8
  }
}
