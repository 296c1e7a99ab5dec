// RUN: pyopt %s --split-input-file --verify-diagnostics --gpu-kernel-outlining

func.func @nested(%n: index) {
  gpu.launch blocks(%x, %y, %z) in (%a = %n, %b = %n, %c = %n) threads(%u, %v, %w) in (%d = %n, %e = %n, %f = %n) {
    // expected-error @below {{can't be outlined from inside another gpu.launch}}
    gpu.launch blocks(%0, %1, %2) in (%g = %n, %h = %n, %i = %n) threads(%3, %4, %5) in (%j = %n, %k = %n, %l = %n) {
      gpu.terminator
    }
    gpu.terminator
  }
  return
}

// -----

module attributes {gpu.container_module} {
  gpu.module @other { gpu.func @k() kernel { gpu.return } }
  func.func @other_module(%n: index) {
    gpu.launch blocks(%x, %y, %z) in (%a = %n, %b = %n, %c = %n) threads(%u, %v, %w) in (%d = %n, %e = %n, %f = %n) {
      // expected-error @below {{can't be reached from inside the kernel's module}}
      gpu.launch_func @other::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
      gpu.terminator
    }
    return
  }
}
