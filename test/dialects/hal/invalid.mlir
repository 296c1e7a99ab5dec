// RUN: pyopt %s --split-input-file --verify-diagnostics

// expected-error @below {{expects parent op 'hal.executable'}}
hal.executable.target @alone, filter="vulkan*" {}

// -----

hal.executable @short_workload {
  hal.executable.target @gpu, filter="vulkan*" {
    // expected-error @below {{expects its region to take three index arguments}}
    hal.executable.entry_point @main {
    ^bb0(%x: index):
      hal.return %x, %x, %x : index, index, index
    }
  }
}

// -----

hal.executable @short_count {
  hal.executable.target @gpu, filter="vulkan*" {
    // expected-error @below {{hal.return of three indices}}
    hal.executable.entry_point @main {
    ^bb0(%x: index, %y: index, %z: index):
      hal.return %x : index
    }
  }
}

// -----

// expected-error @below {{expects dimension 0, 1 or 2, but got 3}}
%id = hal.interface.workgroup.id[3] : index
