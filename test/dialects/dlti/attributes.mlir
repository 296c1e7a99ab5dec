// RUN: pyopt %s --split-input-file --verify-diagnostics --convert-index-to-llvm | FileCheck %s

// CHECK: #dlti.dl_spec<index = 32 : i32, "dlti.endianness" = "little">
// CHECK: llvm.mlir.constant(32 : i32)
module attributes {dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<index, 32 : i32>, "dlti.endianness" = "little">} {
  func.func @the_layout_gives_the_width() -> index {
    %bits = index.sizeof
    return %bits : index
  }
}

// -----

// CHECK: #dlti.target_system_spec<"CPU" = #dlti.target_device_spec<"cores" = 4 : i64>>
module attributes {dlti.target_system_spec = #dlti.target_system_spec<"CPU" = #dlti.target_device_spec<"cores" = 4>>} {}

// -----

// expected-error @+1 {{repeated DLTI key}}
module attributes {dlti.map = #dlti.map<"a" = 1, "a" = 2>} {}
