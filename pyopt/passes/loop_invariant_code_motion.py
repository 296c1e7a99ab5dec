"""Moves ops that give the same result in every trip in front of their loop.

    scf.for %i = %lb to %ub step %s {
      %area = arith.muli %width, %height : index
      func.call @visit(%i, %area) : (index, index) -> ()
    }

becomes

    %area = arith.muli %width, %height : index
    scf.for %i = %lb to %ub step %s {
      func.call @visit(%i, %area) : (index, index) -> ()
    }

It works on the loops of scf and affine. A loop may never run, so an op moves only if it touches no memory, is
sure to end, and is defined for any operands: a division needs a harmless constant divisor, and an inner loop
a step of 1. Nothing moves out of a conditional, though a whole conditional may.
"""

from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.effects import constant_of, has_no_effects, integer_of
from pyopt.ir.elements import splat_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import ShapedType
from pyopt.ir.traits import Pure, Terminator
from pyopt.rewrite.passes import define_pass

_LOOPS = ("scf.for", "scf.forall", "scf.parallel", "scf.while", "affine.for", "affine.parallel")


@define_pass("LoopInvariantCodeMotion", local=True)
def run(root: Op) -> None:
    for loop in reversed(root.walk()[1:]):  # inner loops first, so that an op can leave a whole nest
        if loop.name in _LOOPS:
            for op in [op for region in loop.regions for op in region.entry]:
                if not op.has(Terminator) and _is_invariant(op, loop) and _can_run_early(op):
                    op.move_before(loop)


def _is_invariant(op: Op, loop: Op) -> bool:
    """A value from inside the loop that `op` can see is defined in the very block of `op`."""
    return all(operand.block.parent_op is not loop for nested in op.walk() for operand in nested.operands)


def _can_run_early(op: Op) -> bool:
    return has_no_effects(op) and all(map(_is_always_defined, op.walk()))


def _is_always_defined(op: Op) -> bool:
    """Whether the op, its regions aside, ends and has defined behaviour whatever its operands are."""
    match op.name:
        case "arith.divui" | "arith.ceildivui" | "arith.remui":
            return _constant_divisor(op.operands[1]) not in (None, 0)
        case "arith.divsi" | "arith.ceildivsi" | "arith.floordivsi" | "arith.remsi":
            return _constant_divisor(op.operands[1]) not in (None, 0, -1)
        case "tensor.dim" | "memref.dim":
            type, axis = op.operands[0].type, integer_of(op.operands[1])
            return isinstance(type, ShapedType) and axis in range(type.rank)
        case "scf.for":
            return integer_of(op.operands[2]) == 1
        case "affine.for":
            step = op.attributes.get("step")
            return isinstance(step, IntegerAttr) and step.value == 1
        case "scf.if" | "affine.if":
            return True
    return op.has(Pure) or op.dialect == "linalg"  # which has no effects on tensors


def _constant_divisor(value: Value) -> int | None:
    number = splat_of(constant_of(value))
    return number.value if isinstance(number, IntegerAttr) else None
