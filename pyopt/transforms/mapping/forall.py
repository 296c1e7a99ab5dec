"""Gives the trips of `scf.forall` loops to the blocks and threads of a `gpu.launch`, as their `mapping` says."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects import arith, gpu, scf
from pyopt.dialects.affine import index_math
from pyopt.dialects.scf.trips import count_trips
from pyopt.ir.affine_expr import AffineExpr
from pyopt.ir.affine_map import affine_symbols
from pyopt.ir.builder import Builder
from pyopt.ir.effects import has_no_effects, integer_of
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.traits import Convergent
from pyopt.ir.types import index
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.attributes.enums import EnumAttr
from pyopt.transforms.mapping.accesses import Accesses, Share, loops_around
from pyopt.transforms.mapping.distribution import emit_guard
from pyopt.transforms.mapping.legality import check_grid, check_workgroup, is_repeatable

_LARGEST_GRID, _LARGEST_BLOCK, _MOST_THREADS = (2**31 - 1, 65535, 65535), (1024, 1024, 64), 1024
_WARPS_IN_GROUP = 4
_A, _B, _C = affine_symbols(3)


class _Mapping(NamedTuple):
    level: str  # "block", "warpgroup", "warp", "thread" or "lane"
    axes: list[int]  # of each dimension of the loop; 0 is x, or the fastest
    is_linear: bool  # the processors count as one row

    @staticmethod
    def of(loop: scf.Forall) -> "_Mapping":
        entries = [it for it in loop.mapping or () if isinstance(it, EnumAttr) and it.enum != "gpu.memory_space"]
        kinds = {(entry.enum, entry.word.startswith("linear")) for entry in entries}
        if len(kinds) != 1 or len(set(entries)) != len(loop.mapping or ()):
            raise loop.error("needs a mapping whose entries differ, are of one kind, and are all linear or all x, y, z")
        if loop.results:
            raise loop.error("works on tensors; bufferize it before it is mapped")
        ((name, is_linear),) = kinds
        axes = [int(entry.word[-1]) if is_linear else gpu.DIMENSIONS.index(entry.word) for entry in entries]
        return _Mapping(name.removeprefix("gpu."), axes, is_linear)

    def by_axis(self, counts: Sequence[StaticOrDynamic]) -> list[StaticOrDynamic]:
        """The trips along each axis, which are at least three."""
        along = dict(zip(self.axes, counts, strict=True))
        return [along.get(axis, 1) for axis in range(max(3, max(self.axes) + 1))]


def _level_of(op: Op) -> str | None:
    first = op.mapping[0] if isinstance(op, scf.Forall) and op.mapping else None
    return first.enum.removeprefix("gpu.") if isinstance(first, EnumAttr) else None


def map_to_blocks(root: Op, grid: Sequence[int] = ()) -> gpu.Launch:
    """Maps the one loop in `root` that is meant for blocks. It gets a launch of its own, unless `root` is one.

    The grid has a block for each trip, unless `grid` gives x, y and z. Each block has one thread so far.
    """
    loops = [loop for loop in root.walk(scf.Forall) if _level_of(loop) == "block"]
    if len(loops) != 1:
        raise root.error(f"must hold one scf.forall with a mapping to #gpu.block, but holds {len(loops)}")
    (loop,), launch = loops, root if isinstance(root, gpu.Launch) else None
    mapping = _Mapping.of(loop)
    if not launch and (loop.enclosing(gpu.Launch) or loop.enclosing(gpu.Func)):
        raise loop.error("is in a kernel already, so it can't get a launch of its own")
    counts = _static_trips(loop) if grid or launch or mapping.is_linear else None
    if counts is not None:
        along = [integer_of(count) or 0 for count in mapping.by_axis(counts)]
        grid = grid or (along if len(along) == 3 else [math.prod(along), 1, 1])
        _check_sizes(loop, grid, _LARGEST_GRID, "grid")
        _check_fits(loop, mapping, grid, 1)
    if launch:
        _check_unmapped(launch, launch.grid_size, grid, "blocks")
        check_grid(launch, [Share(loop)])
    rewriter = Rewriter(launch or loop)
    sizes: Sequence[StaticOrDynamic] = grid or mapping.by_axis(_emit_trips(rewriter, loop))
    _check_sizes(loop, [integer_of(size) or 1 for size in sizes], _LARGEST_GRID, "grid")
    if launch:
        launch.grid_x, launch.grid_y, launch.grid_z = map(rewriter.constant, grid)
    else:
        launch = _wrap_in_launch(rewriter, loop, sizes)
    rewriter.start_at(loop)
    ids = [rewriter.value(gpu.BlockId(dimension=axis)) for axis in gpu.DIMENSIONS]
    _dissolve(
        rewriter, loop, _emit_trip(rewriter, loop, mapping, ids, grid, 1) if grid else [ids[at] for at in mapping.axes]
    )
    return launch


def map_to_threads(launch: gpu.Launch, block: Sequence[int], *, warp_size: int = 32, barriers: bool = True) -> None:
    """Maps each loop in the launch that is meant for threads, warps, groups of warps or lanes. `block` is x, y and z.

    What writes memory beside those loops is left to the first thread. With `barriers`, all threads wait behind each
    loop, and wherever else one may need what another does.
    """
    _check_sizes(launch, block, _LARGEST_BLOCK, "block")
    if math.prod(block) > _MOST_THREADS or warp_size < 1:
        raise launch.error(f"can have at most {_MOST_THREADS} threads in a block, and needs a positive warp size")
    _check_unmapped(launch, launch.block_size, block, "threads")
    widths = {"warpgroup": _WARPS_IN_GROUP * warp_size, "warp": warp_size, "thread": 1, "lane": 1}
    loops = {loop: _Mapping.of(loop) for loop in launch.walk(scf.Forall) if _level_of(loop) in widths}
    for loop, mapping in loops.items():
        _check_fits(loop, mapping, [warp_size, 1, 1] if mapping.level == "lane" else block, widths[mapping.level])
        _check_nesting(loop, loops)
    outermost = [loop for loop in loops if not any(outer in loops for outer in loop.ancestors())]
    alone = _left_to_first(launch, outermost)
    accesses = check_workgroup(launch, [Share(op) for op in [*outermost, *alone]])
    rewriter = Rewriter(launch)
    launch.block_x, launch.block_y, launch.block_z = map(rewriter.constant, block)
    for op in accesses.shared if barriers else ():
        _surround_with_barriers(op, accesses)
    for op in alone:
        rewriter.start_at(op)
        _enter_first_of(rewriter, _emit_linear_id(rewriter, _emit_thread_ids(rewriter, block), block), None)
        rewriter.move(op)
    for loop, mapping in loops.items():
        rewriter.start_at(loop)
        ids, sizes, width = _emit_thread_ids(rewriter, block), block, widths[mapping.level]
        linear = _emit_linear_id(rewriter, ids, block) if mapping.level != "thread" else 0
        if mapping.level == "lane":
            ids, sizes = [index_math.apply(rewriter, _A % warp_size, [linear]), 0, 0], [warp_size, 1, 1]
        trip = _emit_trip(rewriter, loop, mapping, ids, sizes, width)
        if mapping.level == "lane" and loop in outermost:
            _enter_if_below(rewriter, [(linear, warp_size)])
        elif width > 1 and not any(op in loops or _needs_all_lanes(op) for op in loop.body.walk()):
            _enter_first_of(rewriter, linear, width)
        _dissolve(rewriter, loop, trip)


def _static_trips(loop: scf.Forall) -> list[int]:
    counts = list(map(count_trips, loop.lower, loop.upper, loop.step))
    if not all(counts):
        raise loop.error("needs a static, positive number of trips to be mapped here; tile by num_threads")
    return [count or 0 for count in counts]


def _check_sizes(op: Op, sizes: Sequence[int], limits: Sequence[int], noun: str) -> None:
    if len(sizes) != 3 or not all(0 < size <= limit for size, limit in zip(sizes, limits, strict=True)):
        raise op.error(f"can't have the {noun} {list(sizes)}: it takes three positive sizes, at most {list(limits)}")


def _check_unmapped(launch: gpu.Launch, stated: Sequence[Value], wanted: Sequence[int], noun: str) -> None:
    if list(map(integer_of, stated)) not in ([1, 1, 1], list(wanted)):
        raise launch.error(f"has several {noun} already, and other sizes would change what it does")


def _check_fits(loop: scf.Forall, mapping: _Mapping, sizes: Sequence[int], width: int) -> None:
    """A trip takes `width` neighbours along x."""
    needed = [integer_of(count) or 0 for count in mapping.by_axis(_static_trips(loop))]
    needed[0] *= width
    if mapping.is_linear:
        needed, sizes = [math.prod(needed)], [math.prod(sizes)]
    if any(count > size for count, size in zip(needed, sizes, strict=True)):
        raise loop.error(f"needs {needed} {'blocks' if mapping.level == 'block' else 'threads'}, but has {list(sizes)}")
    if sizes[0] % width and not mapping.is_linear:
        raise loop.error(f"needs a multiple of {width} threads along x, but has {sizes[0]}")


def _check_nesting(loop: scf.Forall, loops: dict[scf.Forall, _Mapping]) -> None:
    """The lanes of a warp can't wait for each other at a barrier, so their loop must be all that the warp does."""
    if not (outer := next((it for it in loops if it is not loop and it.contains(loop)), None)):
        return
    others = [op for op in outer.body.entry if op is not loop]
    if (loops[outer].level, loops[loop].level) != ("warp", "lane") or not all(map(has_no_effects, others)):
        error = loop.error("can't be mapped inside another such loop, unless it is for lanes and all that a warp does")
        raise error.note(outer.location, "the other loop")


def _left_to_first(launch: gpu.Launch, loops: Sequence[Op]) -> list[Op]:
    """The ops beside the loops that must run once, and not in every thread."""
    accesses, found = Accesses(launch, [Share(loop) for loop in loops]), dict[Op, None]()
    for access in accesses.beside:
        if not is_repeatable(access, accesses):
            around = [op for op in (access.op, *access.op.ancestors()) if launch.contains(op) and op is not launch]
            op = [access.op, *(op for op in around if not any(map(op.contains, loops)))][-1]
            if op.is_used or any(map(op.contains, loops)) or op.walk(gpu.Barrier):
                raise op.error("may write memory, so only one thread can run it, but all threads need it")
            found[op] = None
    return list(found)


def _is_in(op: Op, loops: Sequence[Op]) -> bool:
    return any(loop.contains(op) for loop in loops)


def _needs_all_lanes(op: Op) -> bool:
    return (op.has(Convergent) and not isinstance(op, gpu.Barrier)) or isinstance(op, gpu.LaneId)


def _surround_with_barriers(op: Op, accesses: Accesses) -> None:
    """One in front is needed if all threads may have read what the op writes."""
    order = {it: position for position, it in enumerate(accesses.function.walk())}
    earlier = [it for it in accesses.beside if order[it.op] < order[op] or _is_in(it.op, loops_around(op))]
    if any(accesses.conflict(mine, other) for mine in accesses.shared[op] for other in earlier):
        Rewriter(op).add(gpu.Barrier())
    Rewriter.after(op).add(gpu.Barrier())


def _wrap_in_launch(rewriter: Rewriter, loop: scf.Forall, grid: Sequence[StaticOrDynamic]) -> gpu.Launch:
    """A grid without blocks is an error on a device, so a dynamic one is launched only if it has some."""
    if 0 in grid:
        raise loop.error("has no trips, so there is nothing to launch")
    sizes = list(map(rewriter.index, [*grid, 1, 1, 1]))
    if dynamic := [size for size in grid if isinstance(size, Value)]:
        zero = rewriter.constant(0)
        then = emit_guard(rewriter, [rewriter.value(arith.CmpI(size, zero, predicate="sgt")) for size in dynamic])
        rewriter.move_to(then, then.terminator)
    body = Block([index] * 2 * len(sizes), loop.location)
    body.insert(gpu.Terminator())
    launch = rewriter.add(gpu.Launch((), *sizes, workgroup_count=0, body=Region(body)))
    rewriter.move_to(body, body.terminator).move(loop)
    return launch


def _emit_trips(builder: Builder, loop: scf.Forall) -> list[StaticOrDynamic]:
    limits = zip(loop.lower, loop.upper, loop.step, strict=True)
    counts = [index_math.apply(builder, (_B - _A).ceildiv(_C), each) for each in limits]
    return [max(count, 0) if isinstance(count, int) else count for count in counts]


def _emit_thread_ids(builder: Builder, block: Sequence[int]) -> list[StaticOrDynamic]:
    pairs = zip(gpu.DIMENSIONS, block, strict=True)
    return [builder.value(gpu.ThreadId(dimension=axis)) if size > 1 else 0 for axis, size in pairs]


def _emit_linear_id(builder: Builder, ids: Sequence[StaticOrDynamic], sizes: Sequence[int]) -> StaticOrDynamic:
    return index_math.apply(builder, _A + _B * sizes[0] + _C * (sizes[0] * sizes[1]), ids)


def _emit_trip(
    rewriter: Rewriter,
    loop: scf.Forall,
    mapping: _Mapping,
    ids: Sequence[StaticOrDynamic],
    sizes: Sequence[int],
    width: int,
) -> list[StaticOrDynamic]:
    """The trip of this processor in each dimension. The rewriter moves to where only those get that have one."""
    counts = [integer_of(count) or 0 for count in mapping.by_axis(_static_trips(loop))]
    if mapping.is_linear:
        linear, formulas = _emit_linear_id(rewriter, ids, sizes), list[AffineExpr]()
        rest = _A // width
        for axis in reversed(range(max(mapping.axes) + 1)):
            formulas.insert(0, rest // math.prod(counts[:axis]))
            rest %= math.prod(counts[:axis])
        trips = [index_math.apply(rewriter, formula, [linear]) for formula in formulas]
        limits = [(linear, math.prod(counts) * width, math.prod(sizes))]
    else:
        trips = [index_math.apply(rewriter, _A // width, ids[:1]), *ids[1:]]
        limits = list(zip(ids, [counts[0] * width, *counts[1:]], sizes, strict=True))
    _enter_if_below(rewriter, [(id, needed) for id, needed, size in limits if needed < size])
    return [trips[axis] for axis in mapping.axes]


def _enter_if_below(rewriter: Rewriter, limits: Sequence[tuple[StaticOrDynamic, int]]) -> None:
    if tests := [arith.CmpI(rewriter.index(id), rewriter.constant(end), predicate="ult") for id, end in limits]:
        then = emit_guard(rewriter, map(rewriter.value, tests))
        rewriter.move_to(then, then.terminator)


def _enter_first_of(rewriter: Rewriter, linear: StaticOrDynamic, width: int | None) -> None:
    """Moves to where only the first thread gets of each `width`, or of the block."""
    _enter_if_below(rewriter, [(index_math.apply(rewriter, _A % width, [linear]) if width else linear, 1)])


def _dissolve(rewriter: Rewriter, loop: scf.Forall, trip: Sequence[StaticOrDynamic]) -> None:
    limits = zip(trip, loop.step, loop.lower, strict=True)
    counters = [rewriter.index(index_math.apply(rewriter, _A * _B + _C, each, compose=False)) for each in limits]
    rewriter.inline_body(loop.body.entry, counters)
    rewriter.erase(loop)
