"""The stand-in for a bound buffer."""

from pyopt.ir.attributes import Attribute
from pyopt.ir.fields import attribute, result
from pyopt.ir.interfaces.views import NamedBuffer
from pyopt.syntax.attributes.constraints import StringKind


class Placeholder(NamedBuffer, name="iree.placeholder"):
    """A value that a later pass provides, such as a bound buffer. It is never merged with another, nor removed."""

    purpose = attribute(StringKind)
    result = result()
    syntax = "`for` $purpose attr-dict `:` type($result)"

    @property
    def buffer_name(self) -> Attribute | None:
        return self.attributes.get("binding")
