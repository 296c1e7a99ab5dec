// RUN: pyopt %s --split-input-file --iree-codegen-convert-to-gpu --verify-diagnostics

func.func @unmarked_matmul(%m: memref<4x4xf32>) {
  // expected-error @below {{failed to legalize operation 'linalg.matmul': only copy, fill and generic ops are mapped untiled}}
  linalg.matmul ins(%m, %m : memref<4x4xf32>, memref<4x4xf32>) outs(%m : memref<4x4xf32>)
  return
}

// -----

func.func @copy_with_another_marker(%m: memref<4xf32>) {
  // expected-error @below {{a copy may be marked only}}
  linalg.copy {__internal_linalg_transform__ = "vectorize"} ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
  return
}

// -----

func.func @tensors(%x: f32, %t: tensor<4xf32>) {
  // expected-error @below {{it works on tensors}}
  %filled = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @two_dispatches(%x: f32, %m: memref<4xf32>) {
  // expected-note @below {{give this op a function of its own}}
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  // expected-error @below {{can't share a function with an unmarked op}}
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  return
}

// -----

func.func @dispatch_and_tile(%x: f32, %m: memref<4xf32>) {
  // expected-error @below {{can't share a function with an unmarked op}}
  linalg.fill {__internal_linalg_transform__ = "workgroup"} ins(%x : f32) outs(%m : memref<4xf32>)
  // expected-note @below {{give this op a function of its own}}
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  return
}

// -----

// expected-error @below {{unhandled dispatch function with multiple blocks}}
func.func @two_blocks() {
  cf.br ^exit
^exit:
  return
}

// -----

// expected-error @below {{the sizes of its linalg op don't follow from its arguments}}
func.func @size_from_memory(%x: f32, %cell: memref<index>, %all: memref<64xf32>) {
  %n = memref.load %cell[] : memref<index>
  %m = memref.subview %all[0] [%n] [1] : memref<64xf32> to memref<?xf32, strided<[1]>>
  linalg.fill ins(%x : f32) outs(%m : memref<?xf32, strided<[1]>>)
  return
}

// -----

// expected-error @below {{needs three positive numbers as its workgroup size}}
func.func @bad_workgroup_size(%x: f32, %m: memref<4xf32>) attributes {known_block_size = array<i32: 0, 1, 1>} {
  linalg.fill {__internal_linalg_transform__ = "workgroup"} ins(%x : f32) outs(%m : memref<4xf32>)
  return
}

// -----

func.func @other_writes(%x: f32, %m: memref<4xf32>, %flag: memref<f32>) {
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  // expected-error @below {{every invocation of the grid would repeat it; move it to the function that launches}}
  memref.store %x, %flag[] : memref<f32>
  return
}

// -----

hal.executable @no_entry_point {
  hal.executable.variant @gpu, target = "vulkan" {
    builtin.module {
      // expected-error @below {{has no hal.executable.entry_point named @main}}
      func.func @main(%x: f32, %m: memref<4xf32>) {
        linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
        return
      }
    }
  }
}

// -----

hal.executable @count_exists {
  hal.executable.variant @gpu, target = "vulkan" {
    // expected-error @below {{already has a workgroup count}}
    hal.executable.entry_point @main {
    ^bb0(%x: index, %y: index, %z: index):
      hal.return %x, %y, %z : index, index, index
    }
    builtin.module {
      func.func @main(%x: f32, %m: memref<4xf32>) {
        linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
        return
      }
    }
  }
}

// -----

hal.executable @dynamic {
  hal.executable.variant @gpu, target = "vulkan" {
    hal.executable.entry_point @main
    builtin.module {
      func.func @main(%x: f32, %m: memref<?xf32>) {
        // expected-error @below {{failed to find static loop bounds}}
        linalg.fill ins(%x : f32) outs(%m : memref<?xf32>)
        return
      }
    }
  }
}
