"""What a compute kernel uses of SPIR-V. A result that the specification leaves undefined is poison."""

from pyopt.interpreter.dialects.spirv import (  # noqa: F401 (they declare the meanings)
    arithmetic,
    composites,
    control,
    dots,
    groups,
    matrices,
    memory,
    packing,
    products,
    votes,
)
