// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @neither_is_an_index(%x: i32) {
  // expected-error @+1 {{cast incompatible}}
  %0 = index.casts %x : i32 to i64
  return
}
