"""Gathers the names that `pyopt` offers. Import them from there: this package is private."""

from pyopt.api.module import Module, parse, parse_attribute, parse_file, parse_type, text_of
from pyopt.ir.attributes import Attribute, DictAttr, FloatAttr, IntegerAttr, StringAttr, UnitAttr
from pyopt.ir.builder import Builder
from pyopt.ir.crashes import Crash
from pyopt.ir.effects import number_of
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, ShapedType, TensorType, VectorType
from pyopt.ir.types import FloatType, FunctionType, IntegerType, Type, bf16, f16, f32, f64, i1, i8, i16, i32, i64, index
from pyopt.rewrite.greedy import apply_patterns
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.patterns import Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import CompileError, Error, UsageError

__all__ = [
    "Attribute", "Block", "Builder", "CompileError", "Crash", "DictAttr", "Error", "FloatAttr", "FloatType",
    "FunctionType", "IntegerAttr", "IntegerType", "MemRefType", "Module", "Op", "Refusal", "Region", "Rewriter",
    "ShapedType", "StringAttr", "TensorType", "Type", "UnitAttr", "UsageError", "Value", "VectorType", "apply_patterns",
    "bf16", "define_pass", "f16", "f32", "f64", "i1", "i8", "i16", "i32", "i64", "index", "number_of", "parse",
    "parse_attribute", "parse_file", "parse_type", "pattern", "text_of",
]  # fmt: skip
