// RUN: pyopt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics --canonicalize | FileCheck %s

// CHECK: "util.func"() <{function_type = (!hal.buffer_view) -> (), sym_name = "f"}>
// CHECK:   "nvvm.not.ours"() {kind = #hal.access<Read>}
"util.func"() <{function_type = (!hal.buffer_view) -> (), sym_name = "f"}> ({
^bb0(%view: !hal.buffer_view):
  "nvvm.not.ours"() {kind = #hal.access<Read>} : () -> ()
  "util.return"() : () -> ()
}) : () -> ()

// -----

// In a dialect that pyopt has whole, an unknown name is a mistake.
// expected-error @+1 {{op 'arith.adi' is unknown}}
"arith.adi"() : () -> ()
