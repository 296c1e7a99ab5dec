// RUN: pyopt %s --verify-roundtrip --canonicalize --cse | FileCheck %s

// Early 2021 text keeps visibility in the dictionary, and bound buffers survive clean-up unmerged.
//      CHECK: hal.executable @scale attributes {sym_visibility = "private"} {
// CHECK-NEXT:   hal.interface @io {
// CHECK-NEXT:     hal.interface.binding @data, set=0, binding=1, type="StorageBuffer", access="Read|Write"
// CHECK-NEXT:   }
// CHECK-NEXT:   hal.executable.target @gpu, filter="vulkan*" {
// CHECK-NEXT:     hal.executable.entry_point @scale attributes {ordinal = 0 : i32, signature = (!flow.dispatch.input<?xf32>) -> ()} {
// CHECK-NEXT:     ^bb0(%[[X:.+]]: index, %[[Y:.+]]: index, %[[Z:.+]]: index):
// CHECK-NEXT:       hal.return %[[X]], %[[Y]], %[[Z]] : index, index, index
//      CHECK:     module {
// CHECK-NEXT:       func @scale() -> (index, i32) {
// CHECK-NEXT:         %[[C0:.+]] = constant 0 : index
// CHECK-NEXT:         iree.placeholder for "buffer" {binding = @io::@data} : memref<?xf32>
// CHECK-NEXT:         hal.interface.binding.subspan @io::@data[%[[C0]], %[[C0]]] : memref<?xf32>
// CHECK-NEXT:         hal.interface.binding.subspan @io::@data[%[[C0]], %[[C0]]] : memref<?xf32>
// CHECK-NEXT:         %workgroup_id_y = hal.interface.workgroup.id[1] : index
// CHECK-NEXT:         hal.interface.load.constant offset = 2 : i32
hal.executable @scale attributes {sym_visibility = "private"} {
  hal.interface @io {
    hal.interface.binding @data, set=0, binding=1, type="StorageBuffer", access="Read|Write"
  }
  hal.executable.target @gpu, filter="vulkan*" {
    hal.executable.entry_point @scale attributes {ordinal = 0 : i32, signature = (!flow.dispatch.input<?xf32>) -> ()} {
    ^bb0(%x: index, %y: index, %z: index):
      hal.return %x, %y, %z : index, index, index
    }
    module {
      func @scale() -> (index, i32) {
        %c0 = constant 0 : index
        %a = iree.placeholder for "buffer" {binding = @io::@data} : memref<?xf32>
        %b = hal.interface.binding.subspan @io::@data[%c0, %c0] : memref<?xf32>
        %c = hal.interface.binding.subspan @io::@data[%c0, %c0] : memref<?xf32>
        %id = hal.interface.workgroup.id[1] : index
        %push = hal.interface.load.constant offset = 2 : i32
        return %id, %push : index, i32
      }
    }
  }
}
