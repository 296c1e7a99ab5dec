// RUN: pyopt %s --linalg-to-spirv-pipeline -o %t.mlir

// A module goes by the name of its gpu.module, and the binary opens with the magic number.
// RUN: pyopt-translate --serialize-spirv %t.mlir --module f_1 -o %t.spv
// RUN: %python -c "import sys; data = open(sys.argv[1], 'rb').read(); assert data[:4].hex() == '03022307' and b'f_1' in data and b'f_0' not in data" %t.spv

// A failure leaves the output file as it was.
// RUN: cp %t.spv %t.kept
// RUN: not pyopt-translate --serialize-spirv %t.mlir -o %t.spv 2>&1 | FileCheck %s --check-prefix=SEVERAL
// RUN: cmp %t.spv %t.kept
// SEVERAL: error: a binary holds one module, so choose with --module among: f_0, f_1

// RUN: not pyopt-translate --serialize-spirv %t.mlir --module other 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: there is no spirv.module 'other'

// RUN: not pyopt-translate --serialize-spirv %s 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: error: the input has no spirv.module

// RUN: not pyopt-translate %s 2>&1 | FileCheck %s --check-prefix=FORM
// FORM: error: say what to write

// RUN: echo 'spirv.module Logical GLSL450 {}' | not pyopt-translate --serialize-spirv 2>&1 | FileCheck %s --check-prefix=VCE
// VCE: <stdin>:1:1: error: 'spirv.module' op states no version and capabilities; --spirv-update-vce adds them

// RUN: %python -c "import os, subprocess, sys; subprocess.run(sys.argv[1:], stdout=os.openpty()[1])" \
// RUN:   pyopt-translate --serialize-spirv %t.mlir --module f_0 2>&1 | FileCheck %s --check-prefix=TERMINAL
// TERMINAL: error: a SPIR-V binary would garble the terminal

func.func @f(%x: f32, %a: memref<4xf32>, %b: memref<4xf32>) {
  linalg.fill ins(%x : f32) outs(%a : memref<4xf32>)
  linalg.copy ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
  return
}
