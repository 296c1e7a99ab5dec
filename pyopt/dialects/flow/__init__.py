"""IREE's dispatches, as of 2021."""

from pyopt.syntax.dialect_values import keep_as_written

keep_as_written("!flow.dispatch.input", "!flow.dispatch.output")
