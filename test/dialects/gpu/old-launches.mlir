// RUN: pyopt %s --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC
// RUN: pyopt %s | FileCheck %s

// Generic text of 2021 has fewer sizes of operands, and a terminator in the module.
//      CHECK: gpu.launch blocks
//      CHECK: gpu.launch_func @m::@k blocks in (%[[N:.+]], %[[N]], %[[N]]) threads in ({{.+}}) args(%[[I:.+]] : i32)
//      CHECK: gpu.shuffle %[[I]], %[[I]], %[[I]] xor : i32
//  CHECK-NOT: gpu.module_end
//    GENERIC: operand_segment_sizes = dense<[0, 1, 1, 1, 1, 1, 1, 1]> : vector<8xi32>
//    GENERIC: {mode = "xor"}
//    GENERIC: "gpu.module_end"()
"module"() ( {
  "func"() ( {
  ^bb0(%n: index, %i: i32):
    "gpu.launch"(%n, %n, %n, %n, %n, %n) ( {
    ^bb0(%0: index, %1: index, %2: index, %3: index, %4: index, %5: index,
         %6: index, %7: index, %8: index, %9: index, %10: index, %11: index):
      "gpu.terminator"() : () -> ()
    }) : (index, index, index, index, index, index) -> ()
    "gpu.launch_func"(%n, %n, %n, %n, %n, %n, %i) {kernel = @m::@k, operand_segment_sizes = dense<[0, 1, 1, 1, 1, 1, 1, 1]> : vector<8xi32>} : (index, index, index, index, index, index, i32) -> ()
    %other:2 = "gpu.shuffle"(%i, %i, %i) {mode = "xor"} : (i32, i32, i32) -> (i32, i1)
    "std.return"() : () -> ()
  }) {sym_name = "f", type = (index, i32) -> ()} : () -> ()
  "gpu.module"() ( {
    "gpu.func"() ( {
    ^bb0(%i: i32):
      "gpu.return"() : () -> ()
    }) {gpu.kernel, sym_name = "k", type = (i32) -> (), workgroup_attributions = 0 : i64} : () -> ()
    "gpu.module_end"() : () -> ()
  }) {sym_name = "m"} : () -> ()
}) {gpu.container_module} : () -> ()
