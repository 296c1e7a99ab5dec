"""IREE's dispatches, as of 2021."""

from pyopt.editions import Change
from pyopt.syntax.dialect_values import keep_as_written

DISPATCH_TENSORS = Change("2021-03-12", "one type for the tensors of a dispatch")

keep_as_written("!flow.dispatch.input", "!flow.dispatch.output", until=DISPATCH_TENSORS)
