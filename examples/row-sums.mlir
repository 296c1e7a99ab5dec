// Sums each row of a matrix in a block of 64 threads. Each subgroup adds up its lanes with shuffles, and the first
// thread adds up the subgroups. It asks the device how many lanes a subgroup has.

!partials = memref<64xf32, #gpu.address_space<workgroup>>

func.func @row_sums(%input: memref<?x?xf32>, %sums: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %c64 = arith.constant 64 : index
  %zero = arith.constant 0.0 : f32
  %rows = memref.dim %input, %c0 : memref<?x?xf32>
  gpu.launch blocks(%row, %by, %bz) in (%gx = %rows, %gy = %c1, %gz = %c1)
             threads(%thread, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1)
             workgroup(%partials : !partials) {
    %columns = memref.dim %input, %c1 : memref<?x?xf32>
    %own = scf.for %column = %thread to %columns step %c64 iter_args(%sum = %zero) -> f32 {
      %element = memref.load %input[%row, %column] : memref<?x?xf32>
      %more = arith.addf %sum, %element : f32
      scf.yield %more : f32
    }

    // Lanes that lie 1, 2, 4, ... apart exchange their sums, until each has that of the whole subgroup.
    %lanes = gpu.subgroup_size upper_bound 64 : index
    %width = arith.index_cast %lanes : index to i32
    %one = arith.constant 1 : i32
    %partial = scf.for %level = %c0 to %c6 step %c1 iter_args(%sum = %own) -> f32 {
      %shift = arith.index_cast %level : index to i32
      %distance = arith.shli %one, %shift : i32
      %has_partner = arith.cmpi ult, %distance, %width : i32
      %next = scf.if %has_partner -> f32 {
        %other, %valid = gpu.shuffle xor %sum, %distance, %width : f32
        %more = arith.addf %sum, %other : f32
        scf.yield %more : f32
      } else {
        scf.yield %sum : f32
      }
      scf.yield %next : f32
    }

    %lane = gpu.lane_id
    %is_first_lane = arith.cmpi eq, %lane, %c0 : index
    scf.if %is_first_lane {
      %subgroup = gpu.subgroup_id : index
      memref.store %partial, %partials[%subgroup] : !partials
    }
    gpu.barrier

    %is_first_thread = arith.cmpi eq, %thread, %c0 : index
    scf.if %is_first_thread {
      %subgroups = gpu.num_subgroups upper_bound 64 : index
      %total = scf.for %subgroup = %c0 to %subgroups step %c1 iter_args(%sum = %zero) -> f32 {
        %part = memref.load %partials[%subgroup] : !partials
        %more = arith.addf %sum, %part : f32
        scf.yield %more : f32
      }
      memref.store %total, %sums[%row] : memref<?xf32>
    }
    gpu.terminator
  }
  return
}
