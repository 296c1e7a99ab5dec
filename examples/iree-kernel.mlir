// A kernel in the form that iree-compile 3.14 prints. Each workgroup sums the rows of one strip of a matrix.
// The loop carries its sum as a vector<1x8xf16>, which it casts on every trip.
#layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer, "ReadOnly|Indirect">, #hal.pipeline.binding<storage_buffer, Indirect>], flags = Indirect>
func.func @column_sums_dispatch_0_reduction_12x32_f16() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c12 = arith.constant 12 : index
  %zero = arith.constant dense<0.0> : vector<1x8xf16>
  %matrix = hal.interface.binding.subspan layout(#layout) binding(0) alignment(64) offset(%c0) flags("ReadOnly|Indirect") : memref<12x32xf16, #hal.descriptor_type<storage_buffer>>
  %sums = hal.interface.binding.subspan layout(#layout) binding(1) alignment(64) offset(%c0) flags(Indirect) : memref<1x32xf16, #hal.descriptor_type<storage_buffer>>
  %workgroup_id_x = hal.interface.workgroup.id[0] upper_bound 4 : index
  %column = arith.muli %workgroup_id_x, %c8 : index
  %total = scf.for %row = %c0 to %c12 step %c1 iter_args(%sum = %zero) -> (vector<1x8xf16>) {
    %flat = vector.shape_cast %sum : vector<1x8xf16> to vector<8xf16>
    %part = vector.load %matrix[%row, %column] : memref<12x32xf16, #hal.descriptor_type<storage_buffer>>, vector<8xf16>
    %added = arith.addf %flat, %part : vector<8xf16>
    %next = vector.shape_cast %added : vector<8xf16> to vector<1x8xf16>
    scf.yield %next : vector<1x8xf16>
  }
  vector.transfer_write %total, %sums[%c0, %column] {in_bounds = [true, true]} : vector<1x8xf16>, memref<1x32xf16, #hal.descriptor_type<storage_buffer>>
  return
}
