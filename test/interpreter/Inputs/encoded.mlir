// Functions for test_encodings.py, with each op that has an encoding and is not among its one-op programs.

func.func @constants() -> (i8, vector<2xf16>, index, i1, index, vector<2xi8>, vector<3xindex>) {
  %0 = arith.constant -3 : i8
  %1 = arith.constant dense<[-0.0, 0x7E01]> : vector<2xf16>
  %2 = index.constant -7
  %3 = index.bool.constant true
  %4 = index.sizeof
  %5 = ub.poison : vector<2xi8>
  %6 = vector.step : vector<3xindex>
  return %0, %1, %2, %3, %4, %5, %6 : i8, vector<2xf16>, index, i1, index, vector<2xi8>, vector<3xindex>
}

func.func @exotic_constants() -> (f8E4M3FN, f32) {
  %x = arith.constant 1.7 : f32
  %scale = arith.constant 4.0 : f8E8M0FNU
  %narrow = arith.scaling_truncf %x, %scale : f32, f8E8M0FNU to f8E4M3FN
  %wide = arith.scaling_extf %narrow, %scale : f8E4M3FN, f8E8M0FNU to f32
  return %narrow, %wide : f8E4M3FN, f32
}

func.func @neutral_operands(%x: f16) -> (f16, f16, f16, f16, f16) {
  %one = arith.constant 1.0 : f16
  %zero = arith.constant 0.0 : f16
  %minus = arith.constant -0.0 : f16
  %0 = arith.mulf %one, %x : f16
  %1 = arith.addf %minus, %x : f16
  %2 = arith.addf %x, %zero : f16
  %3 = arith.subf %x, %zero : f16
  %4 = arith.divf %one, %x : f16
  return %0, %1, %2, %3, %4 : f16, f16, f16, f16, f16
}

func.func @maps(%i: index, %j: index) -> (index, index, index) {
  %0 = affine.apply affine_map<(i, j) -> ((i * 3 - j) floordiv 4 + i mod 5 + j ceildiv 3)>(%i, %j)
  %1 = affine.min affine_map<(i)[j] -> (i * j, 7, i - 2)>(%i)[%j]
  %2 = affine.max affine_map<(i, j) -> (i * -2, j + 1)>(%i, %j)
  return %0, %1, %2 : index, index, index
}

func.func @map_with_a_divisor(%i: index, %j: index) -> index {
  %0 = affine.apply affine_map<(i)[j] -> (i ceildiv j + i mod j)>(%i)[%j]
  return %0 : index
}

func.func @digits(%i: index, %j: index, %n: index) -> (index, index, index, index, index, index) {
  %0:2 = affine.delinearize_index %i into (3) : index, index
  %1:2 = affine.delinearize_index %i into (2, %n) : index, index
  %2 = affine.linearize_index [%i, %j, %i] by (%n, 4) : index
  %3 = affine.linearize_index disjoint [%i, %j] by (3, %n) : index
  return %0#0, %0#1, %1#0, %1#1, %2, %3 : index, index, index, index, index, index
}

func.func @affine_control(%m: memref<4xi8>, %n: index, %x: i8) -> i8 {
  %sum = affine.for %i = max affine_map<()[n] -> (n, 0)>()[%n] to 4 step 2 iter_args(%acc = %x) -> i8 {
    affine.if affine_set<(i)[n] : (i - n >= 0, n - 1 == 0)>(%i)[%n] {
      affine.store %acc, %m[3] : memref<4xi8>
    }
    %element = affine.load %m[%i] : memref<4xi8>
    %next = arith.addi %acc, %element : i8
    affine.yield %next : i8
  }
  return %sum : i8
}

func.func @counted_loops(%lower: i3, %upper: i3, %step: i3) -> (i3, i3) {
  %0 = scf.for %i = %lower to %upper step %step iter_args(%acc = %step) -> i3 : i3 {
    %next = arith.subi %i, %acc : i3
    scf.yield %next : i3
  }
  %1 = scf.for unsigned %i = %lower to %upper step %step iter_args(%acc = %step) -> i3 : i3 {
    %next = arith.subi %i, %acc : i3
    scf.yield %next : i3
  }
  return %0, %1 : i3, i3
}

func.func @regions(%x: i3, %c: i1, %i: index) -> (i3, i3) {
  %one = arith.constant 1 : i3
  %last = scf.while (%now = %x) : (i3) -> i3 {
    %is_large = arith.cmpi ugt, %now, %one : i3
    scf.condition(%is_large) %now : i3
  } do {
  ^bb0(%now: i3):
    %half = arith.shrui %now, %one : i3
    scf.yield %half : i3
  }
  %picked = scf.index_switch %i -> i3
  case 1 {
    %0 = scf.if %c -> i3 {
      %quotient = arith.divui %one, %x : i3
      scf.yield %quotient : i3
    } else {
      scf.yield %x : i3
    }
    scf.yield %0 : i3
  }
  default {
    %0 = scf.execute_region -> i3 {
      %1 = func.call @cycle(%x) : (i3) -> i3
      scf.yield %1 : i3
    }
    scf.yield %0 : i3
  }
  return %last, %picked : i3, i3
}

func.func @cycle(%x: i3) -> i3 {
  %zero = arith.constant 0 : i3
  %one = arith.constant 1 : i3
  cf.br ^loop(%x, %zero : i3, i3)
^loop(%rest: i3, %count: i3):
  %more = arith.addi %count, %one : i3
  %half = arith.shrui %rest, %one : i3
  %is_done = arith.cmpi eq, %half, %zero : i3
  cf.cond_br %is_done, ^done, ^loop(%half, %more : i3, i3)
^done:
  return %more : i3
}

func.func @switch(%x: i2, %c: i1) -> i2 {
  cf.switch %x : i2, [default: ^checked, 1: ^never, -2: ^done(%x : i2)]
^never:
  ub.unreachable
^checked:
  cf.assert %c, "holds"
  %one = arith.constant 1 : i2
  cf.br ^done(%one : i2)
^done(%result: i2):
  return %result : i2
}

func.func @casts(%i: index, %x: f32, %c: i1) -> (i8, f16, i8) {
  %0 = builtin.unrealized_conversion_cast %i : index to i8
  %1 = builtin.unrealized_conversion_cast %x : f32 to f16
  %2 = builtin.unrealized_conversion_cast %c : i1 to i8
  return %0, %1, %2 : i8, f16, i8
}

func.func @buffers(%a: memref<4xi8>, %b: memref<4xi8>, %i: index, %x: i8, %c: i1) -> (i8, i8) {
  %own = memref.alloc() : memref<4xi8>
  memref.copy %a, %own : memref<4xi8> to memref<4xi8>
  memref.store %x, %b[%i] : memref<4xi8>
  scf.if %c {
    memref.dealloc %own : memref<4xi8>
  }
  %0 = memref.load %a[%i] : memref<4xi8>
  %1 = memref.load %own[%i] : memref<4xi8>
  return %0, %1 : i8, i8
}

func.func @views(%m: memref<3x4xi16>, %i: index, %j: index) -> (i16, index) {
  %any = memref.cast %m : memref<3x4xi16> to memref<?x?xi16>
  %size = memref.dim %any, %j : memref<?x?xi16>
  %row = memref.subview %m[%i, 1] [1, 2] [1, 2] : memref<3x4xi16> to memref<2xi16, strided<[2], offset: ?>>
  %element = memref.load %row[%j] : memref<2xi16, strided<[2], offset: ?>>
  return %element, %size : i16, index
}

func.func @overlapping_copy(%m: memref<4xi8>, %i: index, %j: index) -> i8 {
  %from = memref.subview %m[%i] [2] [1] : memref<4xi8> to memref<2xi8, strided<[1], offset: ?>>
  %to = memref.subview %m[%j] [2] [1] : memref<4xi8> to memref<2xi8, strided<[1], offset: ?>>
  memref.copy %from, %to : memref<2xi8, strided<[1], offset: ?>> to memref<2xi8, strided<[1], offset: ?>>
  %0 = memref.load %m[%j] : memref<4xi8>
  return %0 : i8
}

func.func @tensors(%t: tensor<2x2xi8>, %i: index, %x: i8) -> (i8, tensor<4xi8>, tensor<1x4xi8>, index) {
  %element = tensor.extract %t[%i, %i] : tensor<2x2xi8>
  %row = tensor.extract_slice %t[%i, 0] [1, 2] [1, 1] : tensor<2x2xi8> to tensor<2xi8>
  %empty = tensor.empty() : tensor<2x2xi8>
  %column = tensor.insert_slice %row into %empty[0, %i] [2, 1] [1, 1] : tensor<2xi8> into tensor<2x2xi8>
  %flat = tensor.collapse_shape %column [[0, 1]] : tensor<2x2xi8> into tensor<4xi8>
  %changed = tensor.insert %x into %flat[%i] : tensor<4xi8>
  %pair = tensor.from_elements %x, %element : tensor<2xi8>
  %splat = tensor.splat %x : tensor<2xi8>
  %joined = tensor.concat dim(0) %pair, %splat : (tensor<2xi8>, tensor<2xi8>) -> tensor<4xi8>
  %wide = tensor.expand_shape %joined [[0, 1]] output_shape [1, 4] : tensor<4xi8> into tensor<1x4xi8>
  %any = tensor.cast %wide : tensor<1x4xi8> to tensor<?x?xi8>
  %size = tensor.dim %any, %i : tensor<?x?xi8>
  return %element, %changed, %wide, %size : i8, tensor<4xi8>, tensor<1x4xi8>, index
}

func.func @structured(%a: tensor<2x2xi8>, %x: tensor<2xf16>, %i: index) -> (tensor<2x2xi8>, tensor<2xindex>, tensor<2xi16>) {
  %product = linalg.matmul ins(%a, %a : tensor<2x2xi8>, tensor<2x2xi8>) outs(%a : tensor<2x2xi8>) -> tensor<2x2xi8>
  %steps = tensor.generate {
  ^bb0(%at: index):
    %0 = arith.subi %i, %at : index
    tensor.yield %0 : index
  } : tensor<2xindex>
  %sums = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%steps : tensor<2xindex>) {
  ^bb0(%old: index):
    %at = linalg.index 0 : index
    %0 = arith.muli %old, %at : index
    linalg.yield %0 : index
  } -> tensor<2xindex>
  %bits = tensor.bitcast %x : tensor<2xf16> to tensor<2xi16>
  return %product, %sums, %bits : tensor<2x2xi8>, tensor<2xindex>, tensor<2xi16>
}

func.func @moves(%v: vector<2x2xi8>, %x: i8) -> (vector<4xi8>, vector<3xi8>, vector<2x2xi8>, vector<1xi16>, i8) {
  %transposed = vector.transpose %v, [1, 0] : vector<2x2xi8> to vector<2x2xi8>
  %flat = vector.shape_cast %transposed : vector<2x2xi8> to vector<4xi8>
  %even, %odd = vector.deinterleave %flat : vector<4xi8> -> vector<2xi8>
  %same = vector.broadcast %x : i8 to vector<2xi8>
  %mixed = vector.interleave %odd, %same : vector<2xi8> -> vector<4xi8>
  %picked = vector.shuffle %even, %odd [3, -1, 0] : vector<2xi8>, vector<2xi8>
  %middle = vector.extract_strided_slice %mixed {offsets = [1], sizes = [2], strides = [1]} : vector<4xi8> to vector<2xi8>
  %placed = vector.insert_strided_slice %middle, %v {offsets = [1, 0], strides = [1]} : vector<2xi8> into vector<2x2xi8>
  %lanes:2 = vector.to_elements %middle : vector<2xi8>
  %swapped = vector.from_elements %lanes#1, %lanes#0 : vector<2xi8>
  %joined = vector.bitcast %swapped : vector<2xi8> to vector<1xi16>
  return %mixed, %picked, %placed, %joined, %lanes#0 : vector<4xi8>, vector<3xi8>, vector<2x2xi8>, vector<1xi16>, i8
}

func.func @positions(%v: vector<2x2xi8>, %i: index, %j: index, %x: i8) -> (vector<2x2xi8>, vector<2x2xi8>, i8) {
  %row = vector.extract %v[%i] : vector<2xi8> from vector<2x2xi8>
  %0 = vector.insert %row, %v[%j] : vector<2xi8> into vector<2x2xi8>
  %1 = vector.insert %x, %v[1, %j] : i8 into vector<2x2xi8>
  %2 = vector.extract %v[%i, %j] : i8 from vector<2x2xi8>
  return %0, %1, %2 : vector<2x2xi8>, vector<2x2xi8>, i8
}

func.func @reductions(%v: vector<2xf16>, %w: vector<2x2xi8>, %a: vector<2xi8>, %i: index) -> (f16, f16, vector<2xi8>, vector<2x2xi8>) {
  %mask = vector.create_mask %i : vector<2xi1>
  %sum = vector.mask %mask { vector.reduction <add>, %v : vector<2xf16> into f16 } : vector<2xi1> -> f16
  %most = vector.reduction <maxnumf>, %v, %sum fastmath<ninf> : vector<2xf16> into f16
  %corner = vector.constant_mask [1, 2] : vector<2x2xi1>
  %least = vector.mask %corner {
    vector.multi_reduction <minui>, %w, %a [0] : vector<2x2xi8> to vector<2xi8>
  } : vector<2x2xi1> -> vector<2xi8>
  %scan:2 = vector.scan <add>, %w, %a {inclusive = false, reduction_dim = 1 : i64} : vector<2x2xi8>, vector<2xi8>
  return %sum, %most, %least, %scan#0 : f16, f16, vector<2xi8>, vector<2x2xi8>
}

func.func @products(%v: vector<2xf16>, %w: vector<2x2xi8>, %a: vector<2xi16>, %x: f16) -> (vector<2xf16>, vector<2xf16>, vector<2xi16>) {
  %0 = vector.fma %v, %v, %v : vector<2xf16>
  %1 = vector.outerproduct %v, %x, %v : vector<2xf16>, f16
  %2 = vector.contract {
    indexing_maps = [affine_map<(i, k) -> (k, i)>, affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
    iterator_types = ["parallel", "reduction"]
  } %w, %w, %a : vector<2x2xi8>, vector<2x2xi8> into vector<2xi16>
  return %0, %1, %2 : vector<2xf16>, vector<2xf16>, vector<2xi16>
}

func.func @transfers(%m: memref<2x3xi8>, %t: tensor<3xi8>, %i: index, %pad: i8, %mask: vector<2xi1>) -> (vector<2x2xi8>, tensor<3xi8>) {
  %c0 = arith.constant 0 : index
  %row = vector.transfer_read %t[%i], %pad, %mask : tensor<3xi8>, vector<2xi8>
  vector.transfer_write %row, %m[%c0, %i] : vector<2xi8>, memref<2x3xi8>
  %block = vector.transfer_read %m[%i, %c0], %pad {permutation_map = affine_map<(i, j) -> (j, i)>}
    : memref<2x3xi8>, vector<2x2xi8>
  %written = vector.transfer_write %row, %t[%c0], %mask {in_bounds = [true]} : vector<2xi8>, tensor<3xi8>
  return %block, %written : vector<2x2xi8>, tensor<3xi8>
}

func.func @accesses(%m: memref<4xi8>, %i: index, %v: vector<2xi8>, %mask: vector<2xi1>, %at: vector<2xi2>) -> (vector<4xi8>, vector<2xi8>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %0 = vector.maskedload %m[%i], %mask, %v : memref<4xi8>, vector<2xi1>, vector<2xi8> into vector<2xi8>
  %1 = vector.expandload %m[%i], %mask, %v : memref<4xi8>, vector<2xi1>, vector<2xi8> into vector<2xi8>
  %2 = vector.gather %m[%c2][%at], %mask, %v : memref<4xi8>, vector<2xi2>, vector<2xi1>, vector<2xi8> into vector<2xi8>
  vector.store %0, %m[%c0] : memref<4xi8>, vector<2xi8>
  vector.compressstore %m[%c2], %mask, %1 : memref<4xi8>, vector<2xi1>, vector<2xi8>
  vector.maskedstore %m[%i], %mask, %2 : memref<4xi8>, vector<2xi1>, vector<2xi8>
  vector.scatter %m[%c2][%at], %mask, %v : memref<4xi8>, vector<2xi2>, vector<2xi1>, vector<2xi8>
  %all = vector.load %m[%c0] : memref<4xi8>, vector<4xi8>
  return %all, %2 : vector<4xi8>, vector<2xi8>
}

llvm.func @llvm_moves(%v: vector<2xi8>, %i: i8, %c: i1) -> !llvm.struct<(vector<4xi8>, i8, i16)> {
  %zero = llvm.mlir.zero : !llvm.struct<(vector<4xi8>, i8, i16)>
  %steps = llvm.intr.stepvector : vector<2xi8>
  %lane = llvm.extractelement %v[%i : i8] : vector<2xi8>
  %changed = llvm.insertelement %i, %steps[%i : i8] : vector<2xi8>
  %picked = llvm.select %c, %v, %changed : i1, vector<2xi8>
  %shuffled = llvm.shufflevector %picked, %v [1, 2] : vector<2xi8>
  %long = "llvm.intr.vector.interleave2"(%shuffled, %picked) : (vector<2xi8>, vector<2xi8>) -> vector<4xi8>
  %turned = llvm.intr.matrix.transpose %long {rows = 2 : i32, columns = 2 : i32} : vector<4xi8> into vector<4xi8>
  %halves = "llvm.intr.vector.deinterleave2"(%turned) : (vector<4xi8>) -> !llvm.struct<(vector<2xi8>, vector<2xi8>)>
  %half = llvm.extractvalue %halves[1] : !llvm.struct<(vector<2xi8>, vector<2xi8>)>
  %bits = llvm.bitcast %half : vector<2xi8> to i16
  %likely = llvm.intr.expect %lane, %i : i8
  %0 = llvm.insertvalue %turned, %zero[0] : !llvm.struct<(vector<4xi8>, i8, i16)>
  %1 = llvm.insertvalue %likely, %0[1] : !llvm.struct<(vector<4xi8>, i8, i16)>
  %2 = llvm.insertvalue %bits, %1[2] : !llvm.struct<(vector<4xi8>, i8, i16)>
  llvm.return %2 : !llvm.struct<(vector<4xi8>, i8, i16)>
}

llvm.func @llvm_control(%c: i1, %d: i1, %x: i8) -> i8 {
  llvm.cond_br %c, ^called, ^other
^called:
  %0 = llvm.call @llvm_three() : () -> i8
  llvm.br ^done(%0 : i8)
^other:
  llvm.switch %x : i8, ^assumed [1: ^never]
^assumed:
  llvm.intr.assume %d : i1
  llvm.br ^done(%x : i8)
^never:
  llvm.unreachable
^done(%result: i8):
  llvm.return %result : i8
}

llvm.func @llvm_three() -> i8 {
  %0 = llvm.mlir.constant(3 : i8) : i8
  %1 = llvm.freeze %0 : i8
  llvm.return %1 : i8
}

func.func @llvm_memory(%m: memref<4xi16>, %at: index, %v: vector<2xi16>, %mask: vector<2xi1>) -> (i32, vector<2xi16>, vector<2xi16>) {
  %i = builtin.unrealized_conversion_cast %at : index to i64
  %descriptor = builtin.unrealized_conversion_cast %m : memref<4xi16> to !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %base = llvm.extractvalue %descriptor[1] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %place = llvm.getelementptr %base[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i16
  %0 = llvm.intr.masked.load %place, %mask, %v {alignment = 2 : i32} : (!llvm.ptr, vector<2xi1>, vector<2xi16>) -> vector<2xi16>
  llvm.store %v, %base : vector<2xi16>, !llvm.ptr
  "llvm.intr.masked.compressstore"(%0, %base, %mask) : (vector<2xi16>, !llvm.ptr, vector<2xi1>) -> ()
  llvm.intr.masked.store %v, %place, %mask {alignment = 2 : i32} : vector<2xi16>, vector<2xi1> into !llvm.ptr
  %1 = "llvm.intr.masked.expandload"(%base, %mask, %v) : (!llvm.ptr, vector<2xi1>, vector<2xi16>) -> vector<2xi16>
  %word = llvm.load %base : !llvm.ptr -> i32
  return %word, %0, %1 : i32, vector<2xi16>, vector<2xi16>
}

func.func @spirv_moves(%v: vector<2xi8>, %i: i8, %c: i1) -> (vector<3xi8>, i16, vector<2xi8>) {
  %three = spirv.Constant 3 : i8
  %nothing = spirv.Undef : vector<2xi8>
  %lane = spirv.VectorExtractDynamic %v[%i] : vector<2xi8>, i8
  %changed = spirv.VectorInsertDynamic %three, %v[%i] : vector<2xi8>, i8
  %first = spirv.CompositeExtract %changed[0 : i32] : vector<2xi8>
  %half = spirv.CompositeInsert %first, %nothing[1 : i32] : i8 into vector<2xi8>
  %built = spirv.CompositeConstruct %lane, %first : (i8, i8) -> vector<2xi8>
  %shuffled = spirv.VectorShuffle [3 : i32, 0 : i32, 2 : i32] %built, %half : vector<2xi8>, vector<2xi8> -> vector<3xi8>
  %picked = spirv.Select %c, %v, %changed : i1, vector<2xi8>
  %bits = spirv.Bitcast %picked : vector<2xi8> to i16
  return %shuffled, %bits, %picked : vector<3xi8>, i16, vector<2xi8>
}

spirv.module Logical GLSL450 {
  spirv.func @spirv_control(%c: i1, %d: i1, %x: i8) -> i8 "None" {
    %variable = spirv.Variable : !spirv.ptr<vector<2xi8>, Function>
    %place = spirv.AccessChain %variable[%x] : !spirv.ptr<vector<2xi8>, Function>, i8 -> !spirv.ptr<i8, Function>
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^stores, ^other
    ^stores:
      spirv.Store "Function" %place, %x : i8
      spirv.Branch ^merge
    ^other:
      spirv.BranchConditional %d, ^leaves, ^merge
    ^leaves:
      %0 = spirv.FunctionCall @spirv_callee(%c, %x) : (i1, i8) -> i8
      spirv.ReturnValue %0 : i8
    ^merge:
      spirv.mlir.merge
    }
    %found = spirv.Load "Function" %place : i8
    spirv.ReturnValue %found : i8
  }

  spirv.func @spirv_callee(%c: i1, %x: i8) -> i8 "None" {
    spirv.BranchConditional %c, ^never, ^done
  ^never:
    spirv.Unreachable
  ^done:
    %0 = spirv.Not %x : i8
    spirv.ReturnValue %0 : i8
  }
}
