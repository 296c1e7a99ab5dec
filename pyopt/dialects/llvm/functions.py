"""Functions, calls and returns."""

from collections.abc import Sequence
from typing import Any, Self

from pyopt.dialects._common.functions import FUNCTION_TYPE_KEY, FunctionOp, accept_body, read_signature
from pyopt.dialects.func import check_returned
from pyopt.dialects.llvm.arithmetic import FastMathOp
from pyopt.dialects.llvm.attributes import (
    OPERAND_BUNDLES,
    CallingConvention,
    Linkage,
    TailCall,
    UnnamedAddress,
    Visibility,
)
from pyopt.dialects.llvm.base import LlvmOp
from pyopt.dialects.llvm.branches import Br
from pyopt.dialects.llvm.metadata import (
    Aliasing,
    FramePointer,
    MemoryEffects,
    TargetFeatures,
    UnwindTable,
    VectorTypeHint,
    VscaleRange,
)
from pyopt.dialects.llvm.types import FuncType, LlvmValue, Pointer, VoidType, is_compatible
from pyopt.editions import Change
from pyopt.editions.history import ALWAYS
from pyopt.ir.attributes import DictAttr, IntegerAttr, StringAttr, SymbolRef, spell_symbol
from pyopt.ir.fields import attribute, optional_attribute, optional_operand, optional_result, variadic_operand
from pyopt.ir.graph import Block, types_of
from pyopt.ir.interfaces.calls import CallLike, InliningHost, ReturnLike
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbol, Symbols
from pyopt.ir.traits import IsolatedFromAbove, Pure, TargetFunction, Terminator
from pyopt.ir.types import FunctionType, Type, i32
from pyopt.syntax.attributes.constraints import (
    AnyKind,
    BoolKind,
    DictKind,
    FlatRefKind,
    I32ArrayKind,
    I32Kind,
    I64Kind,
    InstanceKind,
    ListKind,
    StringKind,
    SymbolNameKind,
    SymbolRefKind,
    TypeKind,
    UnitKind,
)
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

FUNCTION_CONVENTIONS = Change("2022-05-27", "calling conventions on LLVM functions")
CALL_CONVENTIONS = Change("2023-11-06", "calling conventions on llvm.call and llvm.invoke")
TAIL_CALLS = Change("2024-07-01", "tail call kinds on llvm.call")

_NOT_INLINED = {"noinline", "noduplicate", "presplitcoroutine", "returns_twice", "strictfp", "naked"}
_Effects = InstanceKind(MemoryEffects, "#llvm.memory_effects")


def spell_keywords(*words: str | None) -> str:
    """The words that stand before a symbol's name. Those that say nothing are left out."""
    return "".join([f" {word}" for word in words if word not in (None, "", "default", "none", "ccc")])


def accept_comdat(reader: Reader) -> SymbolRef | None:
    if not reader.accept("comdat"):
        return None
    reader.expect("(")
    selector = reader.read_attribute_of(SymbolRef, "the name of a comdat selector")
    reader.expect(")")
    return selector


def spell_comdat(selector: SymbolRef | None) -> str:
    return f" comdat({selector.text})" if selector else ""


def _accept_vscale_range(reader: Reader) -> VscaleRange | None:
    if not reader.accept("vscale_range"):
        return None
    if len(bounds := reader.read_list("(", lambda: IntegerAttr(reader.read_integer(), i32))) != 2:
        raise reader.error("expected the least and the greatest vscale", reader.op_pos)
    return VscaleRange(*bounds)


class Func(FunctionOp, InliningHost, name="llvm.func", traits=(TargetFunction,)):
    """Defines a function or, without a body, declares one."""

    function_type = attribute(TypeKind(FuncType, "LLVM function type"), was=(FUNCTION_TYPE_KEY, "type"))  # type: ignore[assignment]
    linkage = attribute(Linkage, default="external", since=ALWAYS)
    convention = attribute(CallingConvention, "CConv", default="ccc", since=FUNCTION_CONVENTIONS)
    visibility = attribute(Visibility, "visibility_", default="default")
    unnamed_addr = attribute(UnnamedAddress, default="none")
    dso_local = optional_attribute(UnitKind, default=False)
    convergent = optional_attribute(UnitKind, default=False)
    no_inline = optional_attribute(UnitKind, default=False)
    always_inline = optional_attribute(UnitKind, default=False)
    no_unwind = optional_attribute(UnitKind, default=False)
    will_return = optional_attribute(UnitKind, default=False)
    inline_hint = optional_attribute(UnitKind, default=False)
    optimize_none = optional_attribute(UnitKind, default=False)
    no_infs_fp_math = optional_attribute(BoolKind)
    no_nans_fp_math = optional_attribute(BoolKind)
    no_signed_zeros_fp_math = optional_attribute(BoolKind)
    section = optional_attribute(StringKind)
    target_cpu = optional_attribute(StringKind)
    tune_cpu = optional_attribute(StringKind)
    denormal_fp_math = optional_attribute(StringKind)
    denormal_fp_math_f32 = optional_attribute(StringKind)
    fp_contract = optional_attribute(StringKind)
    alignment = optional_attribute(I64Kind)
    function_entry_count = optional_attribute(I64Kind)
    work_group_size_hint = optional_attribute(I32ArrayKind)
    reqd_work_group_size = optional_attribute(I32ArrayKind)
    intel_reqd_sub_group_size = optional_attribute(I32Kind)
    personality = optional_attribute(FlatRefKind)
    frame_pointer = optional_attribute(FramePointer)
    uwtable_kind = optional_attribute(UnwindTable)
    memory_effects = optional_attribute(_Effects)
    target_features = optional_attribute(InstanceKind(TargetFeatures, "#llvm.target_features"))
    vec_type_hint = optional_attribute(InstanceKind(VectorTypeHint, "#llvm.vec_type_hint"))
    vscale_range = optional_attribute(InstanceKind(VscaleRange, "#llvm.vscale_range"))
    comdat = optional_attribute(SymbolRefKind)
    passthrough = optional_attribute(ListKind(AnyKind))

    @property
    def llvm_type(self) -> FuncType:
        type: object = self.function_type
        assert isinstance(type, FuncType)
        return type

    @property
    def signature(self) -> FunctionType:
        return FunctionType(self.llvm_type.inputs, self.llvm_type.results)

    @property
    def needs_own_frame(self) -> bool:
        """Whether its body only works, or must only run, as a function of its own."""
        passed = {item.value for item in self.passthrough or () if isinstance(item, StringAttr)}
        takes_callers_stack = any("llvm.inalloca" in attributes for attributes in self.arg_attrs or ())
        is_special = bool(self.personality or passed & _NOT_INLINED or "garbageCollector" in self.attributes)
        return is_special or takes_callers_stack or self.llvm_type.is_variadic

    def verify(self) -> None:
        super().verify()
        if self.no_inline and self.always_inline:
            raise self.error("no_inline and always_inline attributes are incompatible")
        if self.linkage == "common":
            raise self.error("functions cannot have 'common' linkage")
        if not self.body.blocks and self.linkage not in ("external", "extern_weak"):
            raise self.error("external functions must have 'external' or 'extern_weak' linkage")

    def verify_regions(self) -> None:
        if not is_compatible(self.llvm_type):
            raise self.error(f"'{self.signature}' has a type that LLVM lacks")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        keywords: dict[str, Any] = {
            "linkage": reader.accept_one_of(*Linkage.cases),
            "visibility": reader.accept_one_of("hidden", "protected"),
            "unnamed_addr": reader.accept_one_of("local_unnamed_addr", "unnamed_addr"),
            "convention": reader.accept_one_of(*CallingConvention.cases),
        }
        name, start = reader.read_symbol_name(), reader.pos
        signature = read_signature(reader, allow_variadic=True)
        inputs, results = signature.type.inputs, signature.type.results
        if len(results) > 1 or not all(map(LlvmValue.accepts, inputs)):
            raise reader.error("expected arguments of LLVM types, and at most one result", start)
        return cls(
            sym_name=name,
            function_type=FuncType(results[0] if results else VoidType(), inputs, signature.is_variadic),
            vscale_range=_accept_vscale_range(reader),
            comdat=accept_comdat(reader),
            attributes=reader.accept_attributes(keyword=True),
            body=accept_body(reader, signature.arguments),
            **keywords | signature.attribute_fields,
        )

    def write(self, printer: Printer) -> str:
        linkage = None if self.linkage == "external" else self.linkage
        keywords = spell_keywords(linkage, self.visibility, self.unnamed_addr, self.convention)
        head = f"{keywords} {spell_symbol(self.sym_name)}{self.write_signature(printer, self.llvm_type.is_variadic)}"
        if bounds := self.vscale_range:
            head += f" vscale_range({bounds.minRange.value}, {bounds.maxRange.value})"
        head += spell_comdat(self.comdat)
        shown = "sym_name function_type arg_attrs res_attrs linkage CConv visibility_ unnamed_addr vscale_range comdat"
        return head + printer.attributes(self, shown.split(), keyword=True) + self.write_body(printer)


class Indirection(LlvmOp, traits=(Symbol, IsolatedFromAbove)):
    """A symbol that stands for an address which something else defines."""

    sym_name = attribute(SymbolNameKind)
    linkage = attribute(Linkage.bare())
    dso_local = optional_attribute(UnitKind, default=False)
    visibility = attribute(Visibility, "visibility_", default="default")
    unnamed_addr = attribute(UnnamedAddress, default="none")

    def verify(self) -> None:
        if self.linkage in ("appending", "common", "extern_weak"):
            raise self.error(f"can't have '{self.linkage}' linkage")


class Return(LlvmOp, ReturnLike, name="llvm.return", traits=(Pure, Terminator)):
    """Leaves a function, or gives a global its first value."""

    value = optional_operand(LlvmValue)
    syntax = "attr-dict ($value^ `:` type($value))?"

    def verify_in_context(self) -> None:
        if function := self.enclosing(Func):
            check_returned(self, function)

    def as_branch(self, target: Block) -> Op:
        return Br(self.operands, target=target)


class Call(FastMathOp, Aliasing, CallLike, name="llvm.call"):
    """Calls a function by name, or else the one that its first operand points to."""

    arguments = variadic_operand(LlvmValue)
    bundle_operands = variadic_operand(LlvmValue)
    callee = optional_attribute(FlatRefKind)
    var_callee_type = optional_attribute(TypeKind(FuncType, "LLVM function type"))
    convention = attribute(CallingConvention, "CConv", default="ccc", since=CALL_CONVENTIONS)
    tail_call = attribute(TailCall, "TailCallKind", default="none", since=TAIL_CALLS)
    op_bundle_sizes = attribute(I32ArrayKind, default=(), since=OPERAND_BUNDLES)
    convergent = optional_attribute(UnitKind, default=False)
    no_unwind = optional_attribute(UnitKind, default=False)
    will_return = optional_attribute(UnitKind, default=False)
    no_inline = optional_attribute(UnitKind, default=False)
    always_inline = optional_attribute(UnitKind, default=False)
    inline_hint = optional_attribute(UnitKind, default=False)
    memory_effects = optional_attribute(_Effects)
    arg_attrs = optional_attribute(ListKind(DictKind))
    res_attrs = optional_attribute(ListKind(DictKind))
    output = optional_result(LlvmValue)
    newer_operands = {OPERAND_BUNDLES: ("bundle_operands",)}

    def verify(self) -> None:
        if self.bundle_operands:
            raise self.error("has operand bundles, which pyopt doesn't support")
        if self.callee is None and not (self.arguments and Pointer.accepts(self.arguments[0].type)):
            raise self.error("needs a callee, or a pointer as its first operand")

    def verify_symbol_uses(self, symbols: Symbols) -> None:
        if self.callee is None:
            return
        function = symbols.lookup(self, self.callee)
        if isinstance(function, Indirection):
            return
        if not isinstance(function, Func):
            raise self.error(f"'{self.callee}' does not reference a valid LLVM function")
        type = function.llvm_type
        inputs = self.operand_types[: len(type.inputs)] if type.is_variadic else self.operand_types
        if (called := FunctionType(inputs, self.result_types)) is not function.signature:
            raise self.error(f"calls a function of type '{function.signature}' as '{called}'")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        convention, tail_call = reader.accept_one_of(*CallingConvention.cases), reader.accept_one_of(*TailCall.cases)
        callee = reader.read_symbol_name() if reader.peek("@") else None
        uses = [reader.read_use()] if callee is None else []
        uses += reader.read_list("(", reader.read_use)
        variadic_type = None
        if reader.accept("vararg"):
            reader.expect("(")
            variadic_type = reader.read_type_of(FuncType, "an LLVM function type")
            reader.expect(")")
        attributes = reader.accept_attributes()
        reader.expect(":")
        pointer = []
        if callee is None:
            pointer = [reader.read_type()]
            reader.expect(",")
        start, written = reader.pos, read_signature(reader)
        signature = written.type
        if len(signature.results) > 1:
            raise reader.error("expected function with 0 or 1 result", start)
        return cls(
            reader.resolve_all(uses, [*pointer, *signature.inputs]),
            callee=callee,
            var_callee_type=variadic_type,
            convention=convention,
            tail_call=tail_call,
            output=signature.results[0] if signature.results else None,
            attributes=attributes,
            **written.attribute_fields,
        )

    def write(self, printer: Printer) -> str:
        if self.callee is None:
            pointer, *arguments = self.operands
            target, pointer_type = printer.name(pointer), f"{pointer.type.text}, "
        else:
            target, pointer_type, arguments = spell_symbol(self.callee), "", list(self.operands)
        text = f"{spell_keywords(self.convention, self.tail_call)} {target}({printer.names(arguments)})"
        if self.var_callee_type:
            text += f" vararg({self.var_callee_type.text})"
        shown = ("callee", "var_callee_type", "CConv", "TailCallKind", "arg_attrs", "res_attrs")
        inputs = _spell_attributed(types_of(arguments), self.arg_attrs)
        is_bare = self.output and not self.res_attrs
        results = self.result.type.text if is_bare else _spell_attributed(self.result_types, self.res_attrs)
        return f"{text}{printer.attributes(self, shown)} : {pointer_type}{inputs} -> {results}"

    def may_inline(self, callee: FunctionLike) -> bool:
        """The linker may replace a weak function by one that does something else."""
        if not isinstance(callee, Func) or callee.needs_own_frame or callee.linkage in ("weak", "linkonce"):
            return False
        caller = self.enclosing(FunctionLike)
        for key in ("target_cpu", "target_features"):
            if key in callee.attributes and not (caller and caller.attributes.get(key) is callee.attributes.get(key)):
                return False
        return not (self.no_inline or callee.no_inline or callee.optimize_none)

    @property
    def called(self) -> str | None:
        return self.callee


def _spell_attributed(types: Sequence[Type], dicts: Sequence[DictAttr] | None) -> str:
    suffixes = {at: f" {attributes.text}" for at, attributes in enumerate(dicts or ()) if attributes.entries}
    return f"({', '.join([type.text + suffixes.get(at, '') for at, type in enumerate(types)])})"
