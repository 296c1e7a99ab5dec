"""The lowering to the llvm dialect, for any target.

A module or package that is named after a dialect lists the `PATTERNS` for its ops. The others are shared:

    conversion    runs patterns, and finds those of a dialect
    types         what types become
    building      short sequences of LLVM ops
    elementwise   ops on n-D vectors, which are arrays of 1-D vectors
    descriptors   memrefs at run time
    symbols       new globals, and calls of library functions
"""
