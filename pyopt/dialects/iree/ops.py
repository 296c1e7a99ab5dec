"""The stand-in for a bound buffer."""

from pyopt.ir.fields import attribute, result
from pyopt.ir.operation import Op
from pyopt.syntax.attributes.constraints import StringKind


class Placeholder(Op, name="iree.placeholder"):
    """A value that a later pass provides, such as a bound buffer. It is never merged with another, nor removed."""

    purpose = attribute(StringKind)
    result = result()
    syntax = "`for` $purpose attr-dict `:` type($result)"
