"""Dialect conversion: rewrites ops, and the types of their values, until a target takes them.

A pass says what is legal (`ConversionTarget`), what types become (`TypeConverter`), and how each op is
rewritten (ordinary patterns, which get a `ConversionRewriter`).
"""

from pyopt.rewrite.conversion.casts import reconcile_casts
from pyopt.rewrite.conversion.driver import apply_full_conversion, apply_partial_conversion
from pyopt.rewrite.conversion.refusals import Refused
from pyopt.rewrite.conversion.rewriter import ConversionRewriter
from pyopt.rewrite.conversion.target import ConversionTarget
from pyopt.rewrite.conversion.types import TypeConverter

__all__ = [
    "ConversionRewriter",
    "ConversionTarget",
    "Refused",
    "TypeConverter",
    "apply_full_conversion",
    "apply_partial_conversion",
    "reconcile_casts",
]
