// RUN: pyopt-translate --mlir-to-llvmir %s > %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %if llvm-tools %{ llc-22 -mtriple=x86_64 %t.ll -o %t.s %}

// CHECK-NOT: target triple

// CHECK: @"pairs" = constant [2 x { float, float }] [{ float, float } { float 0x3FF0000000000000, float 0x4000000000000000 },
llvm.mlir.global constant @pairs(dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>) : !llvm.array<2 x struct<(f32, f32)>>

// CHECK: @"weights" = constant [2 x i16] [i16 1, i16 -1]
llvm.mlir.global constant @weights(dense_resource<weights> : tensor<2xi16>) : !llvm.array<2 x i16>

// A large array is written as its bytes.
// CHECK: @"ones" = global [16384 x i8] c"\00\00\80\3f\00\00\80\3f{{.*}}", align 8
llvm.mlir.global @ones(dense<1.0> : tensor<64x64xf32>) : !llvm.array<64 x array<64 x f32>>

// CHECK: @"table" = global { ptr, i32 } { ptr getelementptr (i16, ptr @"weights", i32 1), i32 zeroinitializer }
llvm.mlir.global @table() : !llvm.struct<(ptr, i32)> {
  %zero = llvm.mlir.zero : !llvm.struct<(ptr, i32)>
  %weights = llvm.mlir.addressof @weights : !llvm.ptr
  %second = llvm.getelementptr %weights[1] : (!llvm.ptr) -> !llvm.ptr, i16
  %0 = llvm.insertvalue %second, %zero[0] : !llvm.struct<(ptr, i32)>
  llvm.return %0 : !llvm.struct<(ptr, i32)>
}

// CHECK: declare void @"take"(i8 signext, ptr byval(i64))
llvm.func @take(i8 {llvm.signext}, !llvm.ptr {llvm.byval = i64})

// CHECK-LABEL: define void @"memory"
//       CHECK:   call ptr @llvm.stacksave.p0()
//       CHECK:   call void @llvm.memcpy.p0.p0.i64(ptr %{{.+}}, ptr %{{.+}}, i64 %{{.+}}, i1 false)
//       CHECK:   call void @llvm.assume(i1 -1) [ "align"(ptr %{{.+}}, i64 %{{.+}}) ]
//       CHECK:   cmpxchg ptr %{{.+}}, i64 %{{.+}}, i64 %{{.+}} acq_rel monotonic
//       CHECK:   call void @"take"(i8 signext %{{.+}}, ptr byval(i64) %{{.+}})
llvm.func @memory(%p: !llvm.ptr, %q: !llvm.ptr, %n: i64, %byte: i8) {
  %top = llvm.intr.stacksave : !llvm.ptr
  "llvm.intr.memcpy"(%p, %q, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  "llvm.intr.memset"(%p, %byte, %n) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  "llvm.intr.prefetch"(%p) <{cache = 1 : i32, hint = 3 : i32, rw = 0 : i32}> : (!llvm.ptr) -> ()
  %true = llvm.mlir.constant(true) : i1
  llvm.intr.assume %true ["align"(%p, %n : !llvm.ptr, i64)] : i1
  %pair = llvm.cmpxchg %p, %n, %n acq_rel monotonic : !llvm.ptr, i64
  llvm.call @take(%byte, %p) : (i8, !llvm.ptr) -> ()
  llvm.intr.stackrestore %top : !llvm.ptr
  llvm.return
}

// CHECK-LABEL: define fp128 @"numbers"
//       CHECK:   call float @llvm.powi.f32.i32(
//       CHECK:   call { float, float } @llvm.sincos.f32(
//       CHECK:   call i1 @llvm.is.fpclass.f32(float %{{.+}}, i32 3)
//       CHECK:   call { i32, i1 } @llvm.uadd.with.overflow.i32(
//       CHECK:   ret fp128 0xL00000000000000003FFF000000000000
llvm.func @numbers(%x: f32, %n: i32) -> f128 {
  %0 = llvm.intr.powi(%x, %n) : (f32, i32) -> f32
  %1 = llvm.intr.sincos(%x) : (f32) -> !llvm.struct<(f32, f32)>
  %2 = "llvm.intr.is.fpclass"(%x) <{bit = 3 : i32}> : (f32) -> i1
  %3 = "llvm.intr.uadd.with.overflow"(%n, %n) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %one = llvm.mlir.constant(1.0 : f128) : f128
  llvm.return %one : f128
}

{-# dialect_resources: { builtin: { weights: "0x020000000100FFFF" } } #-}
