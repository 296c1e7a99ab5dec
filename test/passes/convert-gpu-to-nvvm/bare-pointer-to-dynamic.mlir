// RUN: pyopt %s --convert-gpu-to-nvvm=use-bare-ptr-memref-call-conv --verify-diagnostics

gpu.module @m {
  // expected-error @+2 {{failed to legalize operation 'gpu.func'}}
  // expected-note @+1 {{a bare pointer can't stand for 'memref<?xf32>': its sizes, strides and offset must be static}}
  gpu.func @dynamic_size(%m: memref<?xf32>) kernel {
    gpu.return
  }
}
