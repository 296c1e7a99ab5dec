"""The first WMMA ops had their variant in their name. Their successors have it in attributes."""

from typing import Any

from pyopt.dialects import nvvm
from pyopt.ir.operation import Op
from pyopt.rewrite.upgrading import upgrade


@upgrade
def load(op: nvvm.FixedLoad) -> Op:
    element = op.variant.element_of(op.frag)
    return nvvm.WmmaLoad(
        op.address, op.stride, layout="row", eltype=element, frag=op.frag, result=op.result.type, **_common(op)
    )


@upgrade
def store(op: nvvm.FixedStore) -> Op:
    return nvvm.WmmaStore(
        op.address, op.registers, op.stride, layout="row", eltype=op.variant.accumulator, **_common(op)
    )


@upgrade
def multiply(op: nvvm.FixedMma) -> Op:
    return nvvm.WmmaMma(
        op.registers,
        layout_a="row",
        layout_b="row",
        factor=op.variant.factor,
        accumulator=op.variant.accumulator,
        result=op.result.type,
        **_common(op),
    )


def _common(op: nvvm.FixedWmma) -> dict[str, Any]:
    return {"attributes": op.attributes, **op.variant.geometry._asdict()}
