"""The ops of arith."""

from pyopt.interpreter.encodings.arith import floats, integers  # noqa: F401 (they declare the encodings)
