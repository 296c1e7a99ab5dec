"""Upgrades types and attributes, wherever they are nested. This comes last, since patterns need the old ones."""

from functools import cache
from typing import Any

from pyopt.dialects import linalg, llvm, spirv
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import FALSE, TRUE, UNIT, ArrayAttr, Attribute, DenseArrayAttr, DictAttr
from pyopt.ir.elements import DenseAttr
from pyopt.ir.interned import Spelled
from pyopt.ir.operation import Op
from pyopt.support.diagnostics import Diagnostic, report

_NV_MATRICES = "CooperativeMatrixNV"  # MLIR 22 has neither this capability nor an op that needs it


class _NoCounterpartError(Exception):
    pass


def upgrade_types_and_attributes(op: Op) -> None:
    arguments = [argument for region in op.regions for block in region.blocks for argument in block.arguments]
    _warn_of_losses(op)
    try:
        op.attributes = _upgraded(op.attributes)
        for value in (*op.results, *arguments):
            value.type = _upgraded(value.type)
    except _NoCounterpartError as error:
        raise op.error(f"uses {error}, which has no counterpart in MLIR 22") from None


def _warn_of_losses(op: Op) -> None:
    for _, value in op.attributes.entries:
        if lost := _losses(value):
            message = f"upgrading '{op.written_name}' drops what has no counterpart in MLIR 22: {', '.join(lost)}"
            report(Diagnostic("warning", op.location, message))


def _losses(value: Attribute) -> list[str]:
    match value:
        case spirv.Vce() if _NV_MATRICES in value.capabilities:
            return [f"the capability '{_NV_MATRICES}'"]
        case spirv.TargetEnv():
            return [*_losses(value.vce), *[f"the limit '{name}'" for name in value.unknown_limits]]
        case DictAttr(entries):
            return [loss for _, entry in entries for loss in _losses(entry)]
        case ArrayAttr(items):
            return [loss for item in items for loss in _losses(item)]
    return []


@cache
def _upgraded(value: Spelled) -> Any:
    match value:
        case AffineMap() | DenseAttr() | DenseArrayAttr():
            return value
        case linalg.RangeType():
            raise _NoCounterpartError(f"the type '{value}'")
        case llvm.PointerType(space):
            return llvm.PointerType(space)
        case spirv.Vce():
            return value.replace(capabilities=tuple(name for name in value.capabilities if name != _NV_MATRICES))
        case spirv.TargetEnv():
            return value.replace(vce=_upgraded(value.vce), written_limits=value.limits)
        case DictAttr(entries):
            upgraded = [_upgraded_entry(key, _upgraded(entry)) for key, entry in entries]
            return DictAttr.of({key: entry for key, entry in upgraded if entry})
    names: tuple[str, ...] = value.__match_args__
    return value.replace(**{name: _upgraded_field(getattr(value, name)) for name in names})


def _upgraded_field(field: object) -> object:
    if type(field) is tuple:
        return tuple(map(_upgraded_field, field))
    return _upgraded(field) if isinstance(field, Spelled) else field


def _upgraded_entry(key: str, value: Attribute) -> tuple[str, Attribute | None]:
    if key.startswith("spv."):
        key = "spirv." + key.removeprefix("spv.")
    if key == "spirv.entry_point_abi" and isinstance(value, DictAttr):
        size = value.get("local_size")
        if not (isinstance(size, DenseAttr) and size.type.shape == (3,)):
            raise _NoCounterpartError("an entry point's ABI without three numbers in 'local_size'")
        return key, spirv.EntryPointAbi(workgroup_size=size.expanded())
    if key == "llvm.noalias" and value in (TRUE, FALSE):
        return key, UNIT if value is TRUE else None
    return key, value
