"""Ops that find payload ops, or fail unless an op is of some kind."""

from pyopt.dialects.transform.base import SIGNATURE, NamesKind, Query
from pyopt.dialects.transform.types import OpHandle, Parameter
from pyopt.ir.fields import attribute, operand, optional_attribute, result
from pyopt.ir.traits import SameType
from pyopt.ir.types import i32
from pyopt.syntax.attributes.constraints import AnyTypeKind, DictKind, ListKind
from pyopt.syntax.attributes.enums import IntegerEnum


class Match(Query, name="transform.structured.match"):
    """The ops in `target`, inner ones first, that meet all the conditions given."""

    target = operand(OpHandle)
    ops = optional_attribute(NamesKind)
    interface = optional_attribute(IntegerEnum("LinalgOp TilingInterface LoopLikeInterface", i32))
    op_attrs = optional_attribute(DictKind)
    filter_result_type = optional_attribute(AnyTypeKind)
    filter_operand_types = optional_attribute(ListKind(AnyTypeKind))
    result = result(OpHandle)
    syntax = (
        "(`ops` `{` $ops^ `}`)? (`interface` `{` $interface^ `}`)? (`attributes` $op_attrs^)?"
        " (`filter_result_type` `=` $filter_result_type^)? (`filter_operand_types` `=` $filter_operand_types^)?"
        " `in` $target" + SIGNATURE
    )


class MatchOperationName(Query, name="transform.match.operation_name"):
    """Fails unless the op has one of the names."""

    target = operand(OpHandle)
    op_names = attribute(NamesKind)
    syntax = "$target $op_names attr-dict `:` type($target)"


class MatchOperationEmpty(Query, name="transform.match.operation_empty"):
    """Fails unless the handle is empty."""

    target = operand(OpHandle)
    syntax = "$target attr-dict `:` type($target)"


class MatchParamCmpI(Query, name="transform.match.param.cmpi", traits=(SameType,)):
    """Fails unless each integer compares with its reference as the predicate says."""

    param = operand(Parameter)
    reference = operand(Parameter)
    predicate = attribute(IntegerEnum("eq ne lt le gt ge", i32))
    syntax = "$predicate $param `,` $reference attr-dict `:` type($param)"
