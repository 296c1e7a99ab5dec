// RUN: pyopt %s --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @into_and_out_of_buffers(
//  CHECK-SAME:     %[[N:.+]]: index)
//  CHECK-NEXT:   %[[T:.+]] = hal.interface.load.tensor @io::@in, offset = %[[N]] : tensor<?xf32>
//  CHECK-NEXT:   %[[VIEW:.+]] = hal.tensor.cast %[[T]] : tensor<?xf32>{%[[N]]} -> !hal.buffer_view
//  CHECK-NEXT:   %[[BACK:.+]] = hal.tensor.cast %[[VIEW]] : !hal.buffer_view -> tensor<?xf32>{%[[N]]}
//  CHECK-NEXT:   hal.interface.store.tensor %[[BACK]], @io::@out, offset = %[[N]] : tensor<?xf32>
func @into_and_out_of_buffers(%n: index) {
  %t = hal.interface.load.tensor @io::@in, offset = %n : tensor<?xf32>
  %view = hal.tensor.cast %t : tensor<?xf32>{%n} -> !hal.buffer_view
  %back = hal.tensor.cast %view : !hal.buffer_view -> tensor<?xf32>{%n}
  hal.interface.store.tensor %back, @io::@out, offset = %n : tensor<?xf32>
  return
}

// -----

func @cast_without_sizes(%view: !hal.buffer_view) {
  // expected-error @+1 {{expected 1 dynamic size for its result, but got 0}}
  %t = hal.tensor.cast %view : !hal.buffer_view -> tensor<?xf32>
  return
}
