"""Functions, calls and returns."""

from collections.abc import Sequence

from pyopt.dialects._common.functions import FunctionOp
from pyopt.ir.attributes import SymbolRef
from pyopt.ir.constraints import AnyFunction
from pyopt.ir.fields import attribute, operand, optional_attribute, result, variadic_operand, variadic_result
from pyopt.ir.graph import Block
from pyopt.ir.interfaces.calls import CallLike, InliningHost, ReturnLike
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols
from pyopt.ir.traits import ConstantLike, HasParent, Pure, Terminator
from pyopt.ir.types import FunctionType, Type
from pyopt.support.diagnostics import plural
from pyopt.syntax.attributes.constraints import DictKind, FlatRefKind, InstanceKind, ListKind, UnitKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader


class Func(FunctionOp, InliningHost, name="func.func"):
    """Defines a function or, without a body, declares one."""

    no_inline = optional_attribute(UnitKind, default=False)
    default_dialect = "func"

    def verify(self) -> None:
        super().verify()
        if self.is_public and not self.body.blocks:
            raise self.error("symbol declaration cannot have public visibility")


class Return(ReturnLike, name="func.return", traits=(Pure, Terminator, HasParent("func.func"))):
    """Leaves a function with its results."""

    values = variadic_operand()
    syntax = "attr-dict ($values^ `:` type($values))?"

    def verify_in_context(self) -> None:
        function = self.parent_op
        assert isinstance(function, Func)
        check_returned(self, function)

    def as_branch(self, target: Block) -> Op:
        from pyopt.dialects import cf  # which only inlining needs

        return cf.Br(self.values, target=target)


def check_returned(op: Op, function: FunctionLike) -> None:
    """The operands of `op` must be the function's results."""
    expected = function.signature.results
    if op.operand_types == expected:
        return
    if len(op.operands) != len(expected):
        raise op.error(
            f"has {plural(len(op.operands), 'operand')}, "
            f"but enclosing function (@{function.sym_name}) returns {len(expected)}"
        )
    for position, (found, type) in enumerate(zip(op.operand_types, expected, strict=True)):
        if found is not type:
            raise op.error(
                f"type of return operand {position} ('{found}') doesn't match function result type ('{type}')"
            )


def _function_named(user: Op, name: str, symbols: Symbols) -> Func:
    function = symbols.lookup(user, name)
    if not isinstance(function, Func):
        raise user.error(f"'{name}' does not reference a valid function")
    return function


def _check_call(op: Op, inputs: Sequence[Type], signature: FunctionType) -> None:
    called = FunctionType(tuple(inputs), op.result_types)
    if called is not signature:
        raise op.error(f"calls a function of type '{signature}' as '{called}'")


class Call(CallLike, name="func.call"):
    """Calls a function by name."""

    callee = attribute(FlatRefKind)
    arguments = variadic_operand()
    outputs = variadic_result()
    arg_attrs = optional_attribute(ListKind(DictKind))
    res_attrs = optional_attribute(ListKind(DictKind))
    no_inline = optional_attribute(UnitKind, default=False)
    syntax = "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, results)"

    def verify_symbol_uses(self, symbols: Symbols) -> None:
        _check_call(self, self.operand_types, _function_named(self, self.callee, symbols).function_type)

    def may_inline(self, callee: FunctionLike) -> bool:
        return isinstance(callee, Func) and not (self.no_inline or callee.no_inline)

    @property
    def called(self) -> str:
        return self.callee


class CallIndirect(CallLike, name="func.call_indirect"):
    """Calls a function that is given as a value."""

    callee = operand(AnyFunction)
    arguments = variadic_operand()
    outputs = variadic_result()
    arg_attrs = optional_attribute(ListKind(DictKind))
    res_attrs = optional_attribute(ListKind(DictKind))
    syntax = (
        "$callee `(` $arguments `)` attr-dict `:` custom<signature>(type($callee), type($arguments), type($outputs))"
    )

    @staticmethod
    def read_signature(reader: Reader) -> tuple[Type, Sequence[Type], Sequence[Type]]:
        signature = reader.read_function_type()
        return signature, signature.inputs, signature.results

    def write_signature(self, printer: Printer) -> str:
        return self.callee.type.text

    def verify(self) -> None:
        _check_call(self, self.operand_types[1:], self.callee.type)

    @property
    def called(self) -> None:
        return None


class Constant(Op, name="func.constant", traits=(Pure, ConstantLike)):
    """A function as a value."""

    value = attribute(InstanceKind(SymbolRef, "flat symbol reference attribute", lambda name: not name.nested))
    result = result(AnyFunction)
    syntax = "attr-dict $value `:` type($result)"

    def result_names(self) -> Sequence[str]:
        return ["f"]

    def verify_symbol_uses(self, symbols: Symbols) -> None:
        if _function_named(self, self.value.root, symbols).function_type is not self.result.type:
            raise self.error("reference to function with mismatched type")
