"""The ops of the LLVM dialect on numbers, vectors and structs, its branches, and plain loads and stores."""

from pyopt.interpreter.encodings.llvm import arithmetic, data, memory  # noqa: F401 (they declare the encodings)
