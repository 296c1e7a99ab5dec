// RUN: pyopt %s --verify-roundtrip | FileCheck %s

// One op of each syntax.
// CHECK-LABEL: func.func @syntax
func.func @syntax(
  %arg0: i32, %arg1: f32, %arg2: vector<2xf32>, %arg3: i1, %arg4: !spirv.ptr<i32, Workgroup>,
  %arg5: !spirv.coopmatrix<8x8xi32, Subgroup, MatrixAcc>, %arg6: !spirv.coopmatrix<8x4xi8, Subgroup, MatrixA>,
  %arg7: !spirv.coopmatrix<4x8xi8, Subgroup, MatrixB>
) {
  // CHECK-NEXT: %cst-1_si32 = spirv.Constant -1 : si32
  %cst-1_si32 = spirv.Constant -1 : si32
  // CHECK-NEXT: %cst_vec_2xf32 = spirv.Constant dense<1.000000e+00> : vector<2xf32>
  %cst_vec_2xf32 = spirv.Constant dense<1.000000e+00> : vector<2xf32>
  // CHECK-NEXT: %cst = spirv.Constant [1 : i32, 2 : i32] : !spirv.array<2 x i32>
  %cst = spirv.Constant [1 : i32, 2 : i32] : !spirv.array<2 x i32>
  // CHECK-NEXT: spirv.Undef : !spirv.matrix<2 x vector<3xf32>>
  spirv.Undef : !spirv.matrix<2 x vector<3xf32>>
  // CHECK-NEXT: spirv.SMod %arg0, %arg0 : i32
  spirv.SMod %arg0, %arg0 : i32
  // CHECK-NEXT: spirv.FNegate %arg1 : f32
  spirv.FNegate %arg1 : f32
  // CHECK-NEXT: spirv.VectorTimesScalar %arg2, %arg1 : (vector<2xf32>, f32) -> vector<2xf32>
  spirv.VectorTimesScalar %arg2, %arg1 : (vector<2xf32>, f32) -> vector<2xf32>
  // CHECK-NEXT: spirv.IAddCarry %arg0, %arg0 : !spirv.struct<(i32, i32)>
  spirv.IAddCarry %arg0, %arg0 : !spirv.struct<(i32, i32)>
  // CHECK-NEXT: spirv.BitCount %arg0 : i32
  spirv.BitCount %arg0 : i32
  // CHECK-NEXT: spirv.ShiftRightArithmetic %arg0, %arg0 : i32, i32
  spirv.ShiftRightArithmetic %arg0, %arg0 : i32, i32
  // CHECK-NEXT: spirv.BitFieldInsert %arg0, %arg0, %arg0, %arg0 : i32, i32, i32
  spirv.BitFieldInsert %arg0, %arg0, %arg0, %arg0 : i32, i32, i32
  // CHECK-NEXT: spirv.BitFieldUExtract %arg0, %arg0, %arg0 : i32, i32, i32
  spirv.BitFieldUExtract %arg0, %arg0, %arg0 : i32, i32, i32
  // CHECK-NEXT: spirv.FUnordLessThan %arg2, %arg2 : vector<2xf32>
  spirv.FUnordLessThan %arg2, %arg2 : vector<2xf32>
  // CHECK-NEXT: spirv.LogicalNot %arg3 : i1
  spirv.LogicalNot %arg3 : i1
  // CHECK-NEXT: spirv.IsInf %arg1 : f32
  spirv.IsInf %arg1 : f32
  // CHECK-NEXT: spirv.Select %arg3, %arg2, %arg2 : i1, vector<2xf32>
  spirv.Select %arg3, %arg2, %arg2 : i1, vector<2xf32>
  // CHECK-NEXT: spirv.ConvertFToS %arg2 : vector<2xf32> to vector<2xi16>
  spirv.ConvertFToS %arg2 : vector<2xf32> to vector<2xi16>
  // CHECK-NEXT: spirv.UConvert %arg0 : i32 to i64
  spirv.UConvert %arg0 : i32 to i64
  // CHECK-NEXT: spirv.Bitcast %arg2 : vector<2xf32> to i64
  spirv.Bitcast %arg2 : vector<2xf32> to i64
  // CHECK-NEXT: spirv.CompositeConstruct %arg2, %arg1 : (vector<2xf32>, f32) -> vector<3xf32>
  spirv.CompositeConstruct %arg2, %arg1 : (vector<2xf32>, f32) -> vector<3xf32>
  // CHECK-NEXT: spirv.CompositeInsert %arg1, %arg2[1 : i32] : f32 into vector<2xf32>
  spirv.CompositeInsert %arg1, %arg2[1 : i32] : f32 into vector<2xf32>
  // CHECK-NEXT: spirv.VectorInsertDynamic %arg1, %arg2[%arg0] : vector<2xf32>, i32
  spirv.VectorInsertDynamic %arg1, %arg2[%arg0] : vector<2xf32>, i32
  // CHECK-NEXT: spirv.VectorShuffle [3 : i32, -1 : i32] %arg2, %arg2 : vector<2xf32>, vector<2xf32> -> vector<2xf32>
  spirv.VectorShuffle [3 : i32, -1 : i32] %arg2, %arg2 : vector<2xf32>, vector<2xf32> -> vector<2xf32>
  // CHECK-NEXT: spirv.SDotAccSat %arg0, %arg0, %arg0, <PackedVectorFormat4x8Bit> : i32 -> i32
  spirv.SDotAccSat %arg0, %arg0, %arg0, <PackedVectorFormat4x8Bit> : i32 -> i32
  // CHECK-NEXT: spirv.GL.Exp %arg1 : f32
  spirv.GL.Exp %arg1 : f32
  // CHECK-NEXT: spirv.GL.SClamp %arg0, %arg0, %arg0 : i32
  spirv.GL.SClamp %arg0, %arg0, %arg0 : i32
  // CHECK-NEXT: spirv.GL.FMix %arg1 : f32, %arg1 : f32, %arg1 : f32 -> f32
  spirv.GL.FMix %arg1 : f32, %arg1 : f32, %arg1 : f32 -> f32
  // CHECK-NEXT: spirv.GL.Ldexp %arg1 : f32, %arg0 : i32 -> f32
  spirv.GL.Ldexp %arg1 : f32, %arg0 : i32 -> f32
  // CHECK-NEXT: spirv.GL.Length %arg2 : vector<2xf32> -> f32
  spirv.GL.Length %arg2 : vector<2xf32> -> f32
  // CHECK-NEXT: spirv.GL.Distance %arg2, %arg2 : vector<2xf32>, vector<2xf32> -> f32
  spirv.GL.Distance %arg2, %arg2 : vector<2xf32>, vector<2xf32> -> f32
  // CHECK-NEXT: spirv.CL.atan2 %arg1, %arg1 : f32
  spirv.CL.atan2 %arg1, %arg1 : f32
  // CHECK-NEXT: spirv.PtrAccessChain %arg4[%arg0] : !spirv.ptr<i32, Workgroup>, i32 -> !spirv.ptr<i32, Workgroup>
  spirv.PtrAccessChain %arg4[%arg0] : !spirv.ptr<i32, Workgroup>, i32 -> !spirv.ptr<i32, Workgroup>
  // CHECK-NEXT: spirv.AtomicIIncrement <Workgroup> <None> %arg4 : !spirv.ptr<i32, Workgroup>
  spirv.AtomicIIncrement <Workgroup> <None> %arg4 : !spirv.ptr<i32, Workgroup>
  // CHECK-NEXT: spirv.AtomicUMax <Device> <Acquire> %arg4, %arg0 : !spirv.ptr<i32, Workgroup>
  spirv.AtomicUMax <Device> <Acquire> %arg4, %arg0 : !spirv.ptr<i32, Workgroup>
  // CHECK-NEXT: spirv.AtomicCompareExchange <Workgroup> <Release> <None> %arg4, %arg0, %arg0 : !spirv.ptr<i32, Workgroup>
  spirv.AtomicCompareExchange <Workgroup> <Release> <None> %arg4, %arg0, %arg0 : !spirv.ptr<i32, Workgroup>
  // CHECK-NEXT: spirv.MemoryBarrier <Device>, <Acquire|UniformMemory>
  spirv.MemoryBarrier <Device>, <Acquire|UniformMemory>
  // CHECK-NEXT: spirv.GroupNonUniformElect <Subgroup> : i1
  spirv.GroupNonUniformElect <Subgroup> : i1
  // CHECK-NEXT: spirv.GroupNonUniformShuffleXor <Subgroup> %arg1, %arg0 : f32, i32
  spirv.GroupNonUniformShuffleXor <Subgroup> %arg1, %arg0 : f32, i32
  // CHECK-NEXT: spirv.GroupNonUniformFAdd <Subgroup> <InclusiveScan> %arg1 : f32 -> f32
  spirv.GroupNonUniformFAdd <Subgroup> <InclusiveScan> %arg1 : f32 -> f32
  // CHECK-NEXT: spirv.KHR.CooperativeMatrixLoad %arg4, %arg0, <RowMajor>, <Aligned>, 16 : !spirv.ptr<i32, Workgroup>, i32 -> !spirv.coopmatrix<8x8xi32, Subgroup, MatrixA>
  spirv.KHR.CooperativeMatrixLoad %arg4, %arg0, <RowMajor>, <Aligned>, 16 : !spirv.ptr<i32, Workgroup>, i32 -> !spirv.coopmatrix<8x8xi32, Subgroup, MatrixA>
  // CHECK-NEXT: spirv.KHR.CooperativeMatrixStore %arg4, %arg5, %arg0, <ColumnMajor> : !spirv.ptr<i32, Workgroup>, !spirv.coopmatrix<8x8xi32, Subgroup, MatrixAcc>, i32
  spirv.KHR.CooperativeMatrixStore %arg4, %arg5, %arg0, <ColumnMajor> : !spirv.ptr<i32, Workgroup>, !spirv.coopmatrix<8x8xi32, Subgroup, MatrixAcc>, i32
  // CHECK-NEXT: spirv.KHR.CooperativeMatrixMulAdd %arg6, %arg7, %arg5, <ASigned|BSigned> : !spirv.coopmatrix<8x4xi8, Subgroup, MatrixA>, !spirv.coopmatrix<4x8xi8, Subgroup, MatrixB> -> !spirv.coopmatrix<8x8xi32, Subgroup, MatrixAcc>
  spirv.KHR.CooperativeMatrixMulAdd %arg6, %arg7, %arg5, <ASigned|BSigned> : !spirv.coopmatrix<8x4xi8, Subgroup, MatrixA>, !spirv.coopmatrix<4x8xi8, Subgroup, MatrixB> -> !spirv.coopmatrix<8x8xi32, Subgroup, MatrixAcc>
  // CHECK-NEXT: spirv.KHR.CooperativeMatrixLength : !spirv.coopmatrix<8x8xi32, Subgroup, MatrixAcc>
  spirv.KHR.CooperativeMatrixLength : !spirv.coopmatrix<8x8xi32, Subgroup, MatrixAcc>
  return
}
