"""A dialect conversion to LLVM, put together from sets of patterns."""

from pyopt.dialects.transform.base import InPlace, NamesKind, PatternSetOp
from pyopt.ir.fields import attribute, optional_attribute, region, variadic_region
from pyopt.ir.operation import Op
from pyopt.ir.traits import NoTerminator
from pyopt.ir.types import i64
from pyopt.syntax.attributes.constraints import BoolKind, IntegerKind, StringKind, UnitKind


class ConversionPatterns(PatternSetOp):
    """Stands only in `transform.apply_conversion_patterns`."""

    def verify_in_context(self) -> None:
        if not isinstance(self.parent_op, ApplyConversionPatterns):
            raise self.error("must stand in 'transform.apply_conversion_patterns'")


class DialectToLlvm(ConversionPatterns, name="transform.apply_conversion_patterns.dialect_to_llvm"):
    """The patterns of `--convert-to-llvm` for one dialect."""

    dialect_name = attribute(StringKind)
    syntax = "$dialect_name attr-dict"


class FuncToLlvm(ConversionPatterns, name="transform.apply_conversion_patterns.func.func_to_llvm"):
    """The patterns of `--convert-func-to-llvm`."""


class VectorToLlvm(ConversionPatterns, name="transform.apply_conversion_patterns.vector.vector_to_llvm"):
    """The patterns that `--convert-vector-to-llvm` ends with."""


class LlvmTypeConverter(Op, name="transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter"):
    """The types of the lowerings to LLVM."""

    index_bitwidth = optional_attribute(IntegerKind(i64, least=1), default=64)
    use_bare_ptr_call_conv = optional_attribute(BoolKind, default=False)
    syntax = "attr-dict"


class ApplyConversionPatterns(InPlace, name="transform.apply_conversion_patterns", traits=(NoTerminator,)):
    """Converts what is in each op. All that is left must be legal, unless it is a `partial_conversion`."""

    legal_ops = optional_attribute(NamesKind, default=())
    illegal_ops = optional_attribute(NamesKind, default=())
    legal_dialects = optional_attribute(NamesKind, default=())
    illegal_dialects = optional_attribute(NamesKind, default=())
    partial_conversion = optional_attribute(UnitKind, default=False)
    patterns = region("optional")
    converters = variadic_region("optional")
    syntax = "`to` $target $patterns (`with` `type_converter` $converters^)? attr-dict `:` type($target)"

    @property
    def converter(self) -> LlvmTypeConverter | None:
        found = [op for converter in self.converters for op in converter.walk()]
        return found[0] if len(found) == 1 and isinstance(found[0], LlvmTypeConverter) else None

    def verify_regions(self) -> None:
        if not all(isinstance(op, ConversionPatterns) for op in self.patterns.walk()) or not self.converter:
            raise self.error("needs sets of conversion patterns, and then `with type_converter` one type converter")
