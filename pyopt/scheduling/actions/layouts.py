"""Padding and packing."""

from typing import cast

from pyopt.dialects import linalg, scf, tensor, transform
from pyopt.ir.effects import integer_of
from pyopt.ir.operation import Op
from pyopt.scheduling.definitions import Sizes, action
from pyopt.transforms.packing import lowering
from pyopt.transforms.packing import operands as packing
from pyopt.transforms.padding import hoisting
from pyopt.transforms.padding import operands as padding


@action
def pad(op: transform.Pad, target: linalg.Structured, multiples: Sizes) -> padding.Padded:
    numbers = [number for multiple in multiples if (number := integer_of(multiple)) is not None]
    if len(numbers) < len(multiples):
        raise op.error("needs each multiple to be a constant")
    loops = op.padding_dimensions or range(target.loop_count)
    return padding.pad(
        target,
        dict(zip(loops, numbers or [1] * len(loops), strict=True)),
        op.padding_values,
        nofold=[position for position, flag in enumerate(op.nofold_flags) if flag],
        copy_back=cast(padding.CopyBack, op.copy_back_op),
        dynamic=op.dynamic,
    )


@action
def pad_loops(op: transform.PadLoops, target: linalg.Structured, sizes: Sizes) -> tuple[Op, list[Op]]:
    return padding.pad_loops(target, sizes, op.padding_values, to_multiple=op.to_multiple)[:2]


@action
def hoist_pad(op: transform.HoistPad, target: tensor.Pad) -> Op:
    return hoisting.hoist_pad(target, op.num_loops, op.transpose)


@action
def build_packing_nest(op: transform.BuildPackingNest, target: tensor.Pad, loop: scf.For) -> Op:
    nest = hoisting.build_packing_nest(target, loop, op.transpose)
    return nest.packed.owner if isinstance(nest.packed.owner, scf.For) else nest.pad


@action
def pack(op: transform.Pack, target: linalg.Structured, sizes: Sizes) -> Op:
    return packing.pack(target, sizes)


@action
def pack_greedily(op: transform.PackGreedily, target: Op, sizes: Sizes) -> Op | None:
    return (
        packing.pack_greedily(target, sizes, op.order, op.multiples) if isinstance(target, linalg.Structured) else None
    )


@action
def pack_transpose(
    op: transform.PackTranspose, relayout: linalg.Pack | linalg.Unpack, target: linalg.Structured
) -> packing.Transposed:
    return packing.pack_transpose(relayout, target, op.outer_perm, op.inner_perm)


@action
def lower_pack(op: transform.LowerPack, target: linalg.Pack) -> lowering.LoweredPack:
    return lowering.lower_pack(target, as_insertion=op.as_insertion)


@action
def lower_unpack(op: transform.LowerUnpack, target: linalg.Unpack) -> lowering.LoweredUnpack:
    return lowering.lower_unpack(target, as_extraction=op.as_extraction)
