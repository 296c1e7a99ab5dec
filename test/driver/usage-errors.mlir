// RUN: not pyopt %s --canonicalise 2>&1 | FileCheck %s --check-prefix=FLAG
// FLAG: error: unknown option or pass '--canonicalise'; did you mean '--canonicalize'?

// RUN: not pyopt %s --canonicalize=top-dwn=false 2>&1 | FileCheck %s --check-prefix=OPTION
// OPTION: error: pass 'canonicalize' has no option 'top-dwn'; did you mean 'top-down'?

// RUN: not pyopt %s --canonicalize=max-iterations=many 2>&1 | FileCheck %s --check-prefix=VALUE
// VALUE: error: option 'max-iterations' of pass 'canonicalize' takes <int>, but got 'many'

// RUN: not pyopt %s -p 'builtin.module(csee)' 2>&1 | FileCheck %s --check-prefix=PASS
// PASS: error: there is no pass 'csee'; did you mean 'cse'?

// RUN: not pyopt %s -p 'builtin.module(cse' 2>&1 | FileCheck %s --check-prefix=OPEN
// OPEN: error: the pass pipeline ends before its brackets are closed

// RUN: not pyopt %s -p 'builtin.module(cse)' --canonicalize 2>&1 | FileCheck %s --check-prefix=MIXED
// MIXED: error: --pass-pipeline can't be mixed with pass flags

// RUN: not pyopt %s -p 'func.func(cse)' 2>&1 | FileCheck %s --check-prefix=OUTER
// OUTER: error: the pass pipeline must start with the op that it runs on: 'builtin.module(...)'

// RUN: not pyopt %s -p 'builtin.module(scf.for(cse))' 2>&1 | FileCheck %s --check-prefix=ISOLATED
// ISOLATED: error: passes can't be anchored on 'scf.for'

// RUN: not pyopt %s -p 'builtin.module(canonicalize(top-down))' 2>&1 | FileCheck %s --check-prefix=BRACES
// BRACES: error: the options of pass 'canonicalize' go in braces

// RUN: pyopt %s -p 'builtin.module(func.fun(cse))' -o %t 2>&1 | FileCheck %s --check-prefix=INNER
// INNER: warning: the pass pipeline names an unknown op 'func.fun'; did you mean 'func.func'?

// RUN: not pyopt %s %s 2>&1 | FileCheck %s --check-prefix=TWO
// TWO: error: Got unexpected extra argument

// RUN: not pyopt %s -o 2>&1 | FileCheck %s --check-prefix=BARE
// BARE: error: option '-o' needs a value

// RUN: not pyopt %t.absent 2>&1 | FileCheck %s --check-prefix=ABSENT
// ABSENT: error: cannot open input file '{{.*}}.absent': No such file or directory

// RUN: not pyopt %s -o %t.absent/out.mlir 2>&1 | FileCheck %s --check-prefix=FOLDER
// FOLDER: error: cannot write '{{.*}}out.mlir': No such file or directory

func.func private @f()

// A pass of mlir-opt that is missing here is no misspelling.
// RUN: not pyopt %s --sparsifier 2>&1 | FileCheck %s --check-prefix=LACKING
// RUN: not pyopt %s --pass-pipeline='builtin.module(sparsifier)' 2>&1 | FileCheck %s --check-prefix=LACKING
// LACKING: error: 'sparsifier' is a pass of mlir-opt that pyopt doesn't have

// RUN: not pyopt %s --std-bufferize 2>&1 | FileCheck %s --check-prefix=RETIRED
// RETIRED: error: 'std-bufferize' is a pass of earlier releases of mlir-opt
