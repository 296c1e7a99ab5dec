// RUN: %python -c "import numpy; numpy.save('%t.three.npy', numpy.float32([1, 2, 3]))"
// RUN: %python -c "import numpy; numpy.save('%t.pickle.npy', numpy.array([None, None]))"
// RUN: cp %s %t.text.npy

// RUN: not pyopt-run %s 2>&1 | FileCheck %s --check-prefix=WHICH
// WHICH: choose a function with --function; the file defines: @byte, @pair, @wide
// RUN: not pyopt-run %s --function bytes 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: there is no function @bytes with a body{{.*}}@byte
// RUN: not pyopt-run %s --function byte --input 1 --device abacus 2>&1 | FileCheck %s --check-prefix=DEVICE
// DEVICE: there is no device 'abacus'; there are: {{.*}}interpreter

// RUN: not pyopt-run %s --function byte 2>&1 | FileCheck %s --check-prefix=FEW
// FEW: @byte takes 1 argument, but got 0; argument 0 ('i8') has none
// RUN: not pyopt-run %s --function byte --input 1 --input 2 2>&1 | FileCheck %s --check-prefix=MANY
// MANY: @byte takes 1 argument, but got 2
// RUN: not pyopt-run %s --function byte --input 1.5 2>&1 | FileCheck %s --check-prefix=NUMBER
// NUMBER: argument 0 is 'i8': '1.5' is neither a number of that type nor a .npy file
// RUN: not pyopt-run %s --function byte --input 256 2>&1 | FileCheck %s --check-prefix=RANGE
// RANGE: argument 0 is 'i8': 256 is out of range
func.func @byte(%x: i8) {
  return
}

// RUN: not pyopt-run %s --function pair --input 1 2>&1 | FileCheck %s --check-prefix=FILE
// FILE: argument 0 is 'tensor<2xf32>': it needs a .npy file, not '1'
// RUN: not pyopt-run %s --function pair --input %t.three.npy 2>&1 | FileCheck %s --check-prefix=SHAPE
// SHAPE: argument 0 is 'tensor<2xf32>': '{{.*}}three.npy' has the shape [3]
// RUN: not pyopt-run %s --function pair --input %t.missing.npy 2>&1 | FileCheck %s --check-prefix=UNREADABLE
// RUN: not pyopt-run %s --function pair --input %t.text.npy 2>&1 | FileCheck %s --check-prefix=UNREADABLE
// RUN: not pyopt-run %s --function pair --input %t.pickle.npy 2>&1 | FileCheck %s --check-prefix=UNREADABLE
// UNREADABLE: argument 0 is 'tensor<2xf32>': cannot read '{{.*}}.npy':
func.func @pair(%x: tensor<2xf32>) {
  return
}

// RUN: not pyopt-run %s --function wide --input 1 2>&1 | FileCheck %s --check-prefix=WIDE
// WIDE: argument 0 is 'i128': NumPy has no dtype for 'i128'
func.func @wide(%x: i128) {
  return
}
