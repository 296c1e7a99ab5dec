"""Dialect conversion."""

from pyopt.conversions.llvm import conversion
from pyopt.conversions.llvm.types import LlvmTypes
from pyopt.dialects import transform
from pyopt.ir.operation import Op
from pyopt.rewrite.conversion import ConversionTarget
from pyopt.rewrite.conversion.driver import convert_with_root
from pyopt.rewrite.patterns import Pattern
from pyopt.scheduling.definitions import action, pattern_set, patterns_of
from pyopt.scheduling.failures import Definite, at_script, definite
from pyopt.support.diagnostics import CompileError


@action
def apply_conversion_patterns(op: transform.ApplyConversionPatterns, target: Op) -> None:
    assert op.converter
    patterns = [pattern for it in op.patterns.walk() for pattern in patterns_of(it).patterns]
    rules = ConversionTarget().legal(*op.legal_dialects, *op.legal_ops).illegal(*op.illegal_dialects, *op.illegal_ops)
    types = LlvmTypes.at(target, op.converter.index_bitwidth, op.converter.use_bare_ptr_call_conv)
    try:
        convert_with_root(target, rules, patterns, types, full=not op.partial_conversion)
    except CompileError as error:
        raise at_script(op, error, Definite) from None


@pattern_set
def dialect_to_llvm(op: transform.DialectToLlvm) -> list[Pattern]:
    if op.dialect_name not in (known := conversion.convertible_dialects()):
        raise definite(op, f"knows only these dialects: {', '.join(known)}")
    return conversion.patterns_of(op.dialect_name)


@pattern_set
def func_to_llvm(op: transform.FuncToLlvm) -> list[Pattern]:
    return conversion.patterns_of("func")


@pattern_set
def vector_to_llvm(op: transform.VectorToLlvm) -> list[Pattern]:
    return conversion.patterns_of("vector")
