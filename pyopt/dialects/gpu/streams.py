"""What the host asks of a device: memory, copies and waiting. Tokens order the requests that don't block."""

from collections.abc import Sequence

from pyopt.ir.constraints import I32, Index, RankedMemRef, exactly, instance_of
from pyopt.ir.effects import Effect
from pyopt.ir.fields import operand, optional_attribute, optional_result, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import UnrankedMemRefType, compatible_shapes
from pyopt.ir.types import Type
from pyopt.support.diagnostics import plural
from pyopt.syntax.attributes.constraints import UnitKind
from pyopt.syntax.attributes.dialect_values import DialectType
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader
from pyopt.syntax.reading.scopes import Use


class TokenType(DialectType, name="gpu.async.token"):
    """Stands for the completion of a request."""


Token = exactly(TokenType())
ASYNC = "custom<async>(type($token), $dependencies) "


class Request(Op):
    """Starts once its dependencies are done. With `async` it gives a token, its last result, and doesn't block."""

    dependencies = variadic_operand(Token)

    @property
    def token(self) -> Value | None:
        return self.results[-1] if self.result_types[-1:] == (TokenType(),) else None

    @staticmethod
    def read_async(reader: Reader) -> tuple[Type | None, list[Use]]:
        token = TokenType() if reader.accept("async") else None
        return token, reader.read_list("[", reader.read_use) if reader.peek("[") else []

    def write_async(self, printer: Printer) -> str:
        dependencies = [f"[{printer.names(self.dependencies)}]"] if self.dependencies else []
        return " ".join(["async"] * bool(self.token) + dependencies)


class Command(Request):
    """A request whose only result is its token."""

    token = optional_result(Token)


class Wait(Command, name="gpu.wait"):
    """Blocks the host until the dependencies are done, or with `async` joins them into one token."""

    syntax = ASYNC + "attr-dict"


class Alloc(Request, name="gpu.alloc"):
    """Allocates a buffer on the device. With `host_shared`, the host can reach it too."""

    dynamic_sizes = variadic_operand(Index)
    symbols = variadic_operand(Index)
    host_shared = optional_attribute(UnitKind, "hostShared", default=False)
    memref = result(RankedMemRef, "allocate")
    token = optional_result(Token)
    syntax = ASYNC + (
        "(` ` `host_shared` $host_shared^)? ` ` `(` $dynamic_sizes `)` (`` `[` $symbols^ `]`)? "
        "attr-dict `:` type($memref)"
    )

    def verify(self) -> None:
        from pyopt.dialects.memref import symbol_count  # most kernels need no more of that dialect

        type = self.memref.type
        for noun, operands, count in (
            ("dynamic size", self.dynamic_sizes, type.shape.count(None)),
            ("symbol", self.symbols, symbol_count(type)),
        ):
            if len(operands) != count:
                raise self.error(f"has {plural(len(operands), noun)}, but '{type}' needs {count}")

    def result_names(self) -> Sequence[str]:
        return ["memref", "asyncToken"] if self.token else ["memref"]


class Dealloc(Command, name="gpu.dealloc"):
    """Frees a buffer that `gpu.alloc` gave."""

    memref = operand(RankedMemRef, "free")
    syntax = ASYNC + "$memref attr-dict `:` type($memref)"


class Memcpy(Command, name="gpu.memcpy"):
    """Copies a buffer to, from or within the device."""

    target = operand(RankedMemRef, "write")
    source = operand(RankedMemRef, "read")
    syntax = ASYNC + "$target `,` $source `:` type($target) `,` type($source) attr-dict"

    def verify(self) -> None:
        if self.target.type.element is not self.source.type.element:
            raise self.error("arguments have incompatible element type")
        if not compatible_shapes(self.target.type.shape, self.source.type.shape):
            raise self.error("arguments have incompatible shape")


class Memset(Command, name="gpu.memset"):
    """Sets every element of a buffer on the device to one value."""

    target = operand(RankedMemRef, "write")
    value = operand()
    syntax = ASYNC + "$target `,` $value `:` type($target) `,` type($value) attr-dict"

    def verify(self) -> None:
        if self.value.type.scalar is not self.target.type.element:
            raise self.error("failed to verify that all of {dst, value} have same element type")


class _HostMapping(Op):
    memref = operand(instance_of(UnrankedMemRefType, "unranked memref"))
    syntax = "$memref attr-dict `:` type($memref)"


class HostRegister(_HostMapping, name="gpu.host_register"):
    """Lets the device reach a buffer of the host."""


class HostUnregister(_HostMapping, name="gpu.host_unregister"):
    """Undoes `gpu.host_register`."""


class SetDefaultDevice(Op, name="gpu.set_default_device"):
    """Chooses the device that later requests go to."""

    device = operand(I32)
    syntax = "attr-dict $device"

    def effects(self) -> Sequence[tuple[Effect, Value | None]]:
        return [("write", None)]
