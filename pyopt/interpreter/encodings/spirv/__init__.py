"""The ops of SPIR-V on numbers and composites, its control flow, and plain loads and stores."""

from pyopt.interpreter.encodings.spirv import arithmetic, data  # noqa: F401 (they declare the encodings)
