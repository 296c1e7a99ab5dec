"""An affine map together with its operands, and the two ways in which ops spell that pair."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pyopt.ir.affine_expr import AffineDim, AffineExpr, AffineSymbol, AffineVariable
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import index
from pyopt.support.diagnostics import plural
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.affine_reader import ExpressionReader
from pyopt.syntax.reading.reader import Reader


class BoundMap(NamedTuple):
    """`operands` has a value for each dimension of `map`, and then for each symbol."""

    map: AffineMap
    operands: tuple[Value[Any], ...] = ()

    @staticmethod
    def of(
        results: Sequence[AffineExpr | int], dims: Sequence[Value] = (), symbols: Sequence[Value] = ()
    ) -> "BoundMap":
        return BoundMap(AffineMap.of(len(dims), len(symbols), results), (*dims, *symbols))

    @property
    def dims(self) -> tuple[Value, ...]:
        return self.operands[: self.map.dims]

    @property
    def symbols(self) -> tuple[Value, ...]:
        return self.operands[self.map.dims :]

    @property
    def constant(self) -> int | None:
        """The only result, if that is a number."""
        return self.map.results[0].constant if len(self.map.results) == 1 else None

    def operand(self, variable: AffineVariable) -> Value:
        return self.operands[self.map.dims + variable.position if variable.is_symbolic else variable.position]

    def with_results(self, results: Sequence[AffineExpr]) -> "BoundMap":
        return BoundMap(self.map.replace(results=tuple(results)), self.operands)

    def spell_inline(self, printer: Printer) -> list[str]:
        """Each result with the operands' names in it: `%i + symbol(%n)`."""

        def name(variable: AffineVariable) -> str:
            text = printer.name(self.operand(variable))
            return f"symbol({text})" if variable.is_symbolic else text

        return [result.spell(name) for result in self.map.results]


def concatenate(parts: Sequence[BoundMap], share_operands: bool = True) -> BoundMap:
    """One map with the results of all. With `share_operands`, a value is at most one dimension and one symbol."""
    dims: list[Value] = []
    symbols: list[Value] = []

    def place(value: Value, operands: list[Value]) -> int:
        if share_operands and value in operands:
            return operands.index(value)
        operands.append(value)
        return len(operands) - 1

    results: list[AffineExpr] = []
    for part in parts:
        inputs: list[AffineExpr] = [AffineDim(place(value, dims)) for value in part.dims]
        results += part.map.substitute(inputs + [AffineSymbol(place(value, symbols)) for value in part.symbols])
    return BoundMap.of(results, dims, symbols)


def check_operand_count(op: Op, operands: Sequence[Value], inputs: int, what: str = "map") -> None:
    if len(operands) != inputs:
        raise op.error(f"has {plural(len(operands), 'operand')} for the {plural(inputs, 'input')} of its {what}")


def read_operand_lists(reader: Reader, dims: int | None) -> tuple[Value, ...]:
    """`(%i, %j)[%n]`. If `dims` is given, the first list must have that length."""
    dim_uses = reader.read_list("(", reader.read_use)
    symbol_uses = reader.read_list("[", reader.read_use) if reader.peek("[") else []
    if dims is not None and len(dim_uses) != dims:
        raise reader.error(f"expected {plural(dims, 'dimension operand')}, but found {len(dim_uses)}", reader.op_pos)
    return tuple(reader.resolve_all(dim_uses + symbol_uses, index))


def spell_operand_lists(printer: Printer, operands: Sequence[Value], dims: int) -> str:
    symbols = f"[{printer.names(operands[dims:])}]" if operands[dims:] else ""
    return f"({printer.names(operands[:dims])}){symbols}"


class InlineReader:
    """Reads expressions such as `%i + symbol(%n)`, and numbers the values in them as they turn up."""

    def __init__(self, reader: Reader) -> None:
        reader.depends_on_names()
        self.reader = reader
        self.read = ExpressionReader(reader, self._read_variable).read
        self._dims: dict[Value, AffineExpr] = {}
        self._symbols: dict[Value, AffineExpr] = {}

    def bind(self, results: Sequence[AffineExpr]) -> BoundMap:
        return BoundMap.of(results, list(self._dims), list(self._symbols))

    def _read_variable(self) -> AffineExpr:
        reader = self.reader
        if as_symbol := reader.accept("symbol"):
            reader.expect("(")
        value = reader.resolve(reader.read_use(), index)
        if as_symbol:
            reader.expect(")")
        if known := self._dims.get(value) or self._symbols.get(value):  # its first use decides what a value is
            return known
        if as_symbol:
            return self._symbols.setdefault(value, AffineSymbol(len(self._symbols)))
        return self._dims.setdefault(value, AffineDim(len(self._dims)))
