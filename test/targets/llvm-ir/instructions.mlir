// RUN: pyopt-translate --mlir-to-llvmir %s > %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %if llvm-tools %{ llc-22 -mtriple=nvptx64-nvidia-cuda %t.ll -o %t.ptx %}

// CHECK: @"table" = internal addrspace(1) constant [2 x [2 x i16]] {{\[}}[2 x i16] [i16 1, i16 2], [2 x i16] [i16 3, i16 -4]], align 8
// CHECK: @"blank" = global [1000 x float] zeroinitializer
// CHECK: @"elsewhere" = external global i32
// CHECK: @"text" = private constant [3 x i8] c"a\22\00"
// CHECK: @"pointer" = global ptr @"elsewhere"
llvm.mlir.global internal constant @table(dense<[[1, 2], [3, -4]]> : tensor<2x2xi16>)
  {addr_space = 1 : i32, alignment = 8 : i64} : !llvm.array<2 x array<2 x i16>>
llvm.mlir.global @blank(dense<0.0> : tensor<1000xf32>) : !llvm.array<1000 x f32>
llvm.mlir.global @elsewhere() : i32
llvm.mlir.global private constant @text("a\22\00")
llvm.mlir.global @pointer() : !llvm.ptr {
  %address = llvm.mlir.addressof @elsewhere : !llvm.ptr
  llvm.return %address : !llvm.ptr
}

// CHECK-LABEL: define i64 @"integers"(
//  CHECK-SAME:   i32 %[[X:.+]])
//       CHECK:   %[[SUM:.+]] = add nsw nuw i32 %[[X]], -1
//       CHECK:   %[[HALF:.+]] = ashr exact i32 %[[SUM]], %[[X]]
//       CHECK:   %[[BITS:.+]] = or disjoint i32 %[[HALF]], %[[X]]
//       CHECK:   %[[ZEROS:.+]] = call i32 @llvm.ctlz.i32(i32 %[[BITS]], i1 false)
//       CHECK:   %[[LESS:.+]] = icmp ult i32 %[[ZEROS]], %[[X]]
//       CHECK:   %[[LEAST:.+]] = select i1 %[[LESS]], i32 %[[ZEROS]], i32 %[[X]]
//       CHECK:   %[[WIDE:.+]] = zext nneg i32 %[[LEAST]] to i64
//       CHECK:   ret i64 %[[WIDE]]
llvm.func @integers(%x: i32) -> i64 {
  %ones = llvm.mlir.constant(4294967295 : index) : i32
  %sum = llvm.add %x, %ones overflow<nsw, nuw> : i32
  %half = llvm.ashr exact %sum, %x : i32
  %bits = llvm.or disjoint %half, %x : i32
  %zeros = "llvm.intr.ctlz"(%bits) <{is_zero_poison = false}> : (i32) -> i32
  %less = llvm.icmp "ult" %zeros, %x : i32
  %least = llvm.select %less, %zeros, %x : i1, i32
  %wide = llvm.zext nneg %least : i32 to i64
  llvm.return %wide : i64
}

// Constants keep their bits, and so does the payload of a NaN.
// CHECK-LABEL: define void @"floats"(
//       CHECK:   fadd nnan half %{{.+}}, 0xH3C00
//       CHECK:   fsub bfloat %{{.+}}, 0xR3F80
//       CHECK:   fmul float %{{.+}}, 0x3FB99999A0000000
//       CHECK:   fcmp true float %{{.+}}, 0xFFF0000020000000
//       CHECK:   call <2 x double> @llvm.maximum.v2f64(<2 x double> %{{.+}}, <2 x double> <double 0x8000000000000000, double 0x8000000000000000>)
//       CHECK:   %[[INTEGER:.+]] = fptoui float %{{.+}} to i32
//       CHECK:   trunc i32 %[[INTEGER]] to i1
llvm.func @floats(%half: f16, %brain: bf16, %single: f32, %doubles: vector<2xf64>) {
  %one = llvm.mlir.constant(1.0 : f16) : f16
  %0 = llvm.fadd %half, %one {fastmathFlags = #llvm.fastmath<nnan>} : f16
  %brain_one = llvm.mlir.constant(1.0 : bf16) : bf16
  %1 = llvm.fsub %brain, %brain_one : bf16
  %tenth = llvm.mlir.constant(0.1 : f32) : f32
  %2 = llvm.fmul %single, %tenth : f32
  %nan = llvm.mlir.constant(0xFF800001 : f32) : f32
  %3 = llvm.fcmp "_true" %single, %nan : f32
  %zeros = llvm.mlir.constant(dense<-0.0> : vector<2xf64>) : vector<2xf64>
  %4 = llvm.intr.maximum(%doubles, %zeros) : (vector<2xf64>, vector<2xf64>) -> vector<2xf64>
  %5 = llvm.fptoui %single : f32 to i1
  llvm.return
}

// CHECK-LABEL: define void @"memory"(
//  CHECK-SAME:   ptr addrspace(1) noalias %[[BASE:[^,]+]], i64 %[[I:.+]])
//       CHECK:   %[[SLOT:.+]] = alloca { i32, <2 x i32> }, i64 1, align 16
//       CHECK:   %[[AT:.+]] = getelementptr inbounds [4 x i32], ptr addrspace(1) %[[BASE]], i32 1, i64 %[[I]]
//       CHECK:   %[[OLD:.+]] = load volatile i32, ptr addrspace(1) %[[AT]], align 4
//       CHECK:   atomicrmw xor ptr addrspace(1) %[[AT]], i32 %[[OLD]] syncscope("block") monotonic
//       CHECK:   %[[LANES:.+]] = insertelement <2 x i32> poison, i32 %[[OLD]], i64 1
//       CHECK:   %[[MIXED:.+]] = shufflevector <2 x i32> %[[LANES]], <2 x i32> %[[LANES]], <2 x i32> <i32 3, i32 poison>
//       CHECK:   %[[PAIR:.+]] = insertvalue { i32, <2 x i32> } zeroinitializer, <2 x i32> %[[MIXED]], 1
//       CHECK:   store { i32, <2 x i32> } %[[PAIR]], ptr %[[SLOT]]
llvm.func @memory(%base: !llvm.ptr<1> {llvm.noalias}, %i: i64) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %slot = llvm.alloca %one x !llvm.struct<(i32, vector<2xi32>)> {alignment = 16 : i64} : (i64) -> !llvm.ptr
  %at = llvm.getelementptr inbounds %base[1, %i] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, !llvm.array<4 x i32>
  %old = llvm.load volatile %at {alignment = 4 : i64} : !llvm.ptr<1> -> i32
  %0 = llvm.atomicrmw _xor %at, %old syncscope("block") monotonic : !llvm.ptr<1>, i32
  %blank = llvm.mlir.poison : vector<2xi32>
  %lanes = llvm.insertelement %old, %blank[%one : i64] : vector<2xi32>
  %mixed = llvm.shufflevector %lanes, %lanes [3, -1] : vector<2xi32>
  %zero = llvm.mlir.zero : !llvm.struct<(i32, vector<2xi32>)>
  %pair = llvm.insertvalue %mixed, %zero[1] : !llvm.struct<(i32, vector<2xi32>)>
  llvm.store %pair, %slot : !llvm.struct<(i32, vector<2xi32>)>, !llvm.ptr
  llvm.return
}

// Two edges to one block pass different values, so the second takes a detour.
// CHECK-LABEL: define i32 @"branches"(
//  CHECK-SAME:   i1 %[[FLAG:[^,]+]], i32 %[[X:[^,]+]], i32 %[[Y:.+]])
//       CHECK:   br i1 %[[FLAG]], label %bb1, label %bb0.1
//  CHECK-NEXT: bb0.1:
//  CHECK-NEXT:   br label %bb1
//  CHECK-NEXT: bb1:
//  CHECK-NEXT:   %[[PICKED:.+]] = phi i32 [ %[[X]], %bb0 ], [ %[[Y]], %bb0.1 ]
//  CHECK-NEXT:   switch i32 %[[PICKED]], label %bb2 [ i32 7, label %bb3 ]
//       CHECK:   phi i32 [ %[[PICKED]], %bb1 ]
//       CHECK:   unreachable
llvm.func @branches(%flag: i1, %x: i32, %y: i32) -> i32 {
  llvm.cond_br %flag, ^join(%x : i32), ^join(%y : i32)
^join(%picked: i32):
  llvm.switch %picked : i32, ^done(%picked : i32) [7: ^never]
^done(%result: i32):
  llvm.return %result : i32
^never:
  llvm.unreachable
}

// CHECK-LABEL: declare i32 @"print"(ptr, ...)
// CHECK-LABEL: define void @"calls"(
//       CHECK:   call i32 (ptr, ...) @"print"(ptr @"text", i32 %[[X:.+]])
//       CHECK:   call i64 @"integers"(i32 %[[X]])
llvm.func @print(!llvm.ptr, ...) -> i32
llvm.func @calls(%x: i32) {
  %text = llvm.mlir.addressof @text : !llvm.ptr
  %0 = llvm.call @print(%text, %x) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  %callee = llvm.mlir.addressof @integers : !llvm.ptr
  %1 = llvm.call %callee(%x) : !llvm.ptr, (i32) -> i64
  llvm.return
}

// CHECK: declare i32 @llvm.ctlz.i32(i32, i1)
