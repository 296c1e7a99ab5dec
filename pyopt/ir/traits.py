"""Properties that many ops share. A trait may check an op, and may imply some of its types."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pyopt.ir import registry
from pyopt.ir.fields import ValueField
from pyopt.ir.shaped import ShapedType, TensorType, UnrankedTensorType, VectorType, compatible_shapes
from pyopt.ir.types import Type
from pyopt.support.memo import memoized

if TYPE_CHECKING:
    from pyopt.ir.declaration import Declaration
    from pyopt.ir.graph import Block
    from pyopt.ir.operation import Op
    from pyopt.support.source import Location


class Trait:
    """The hooks run just before the op's own hooks of the same names."""

    def __init__(self, summary: str) -> None:
        self.summary = summary

    def verify(self, op: Op) -> None:
        pass

    def verify_in_context(self, op: Op) -> None:
        pass

    def verify_regions(self, op: Op) -> None:
        pass


Pure = Trait("has no effects and may run on any input")
NoEffects = Trait("has no effects, but is undefined on some inputs")
RecursiveEffects = Trait("has the effects of the ops in its regions, and no others")
Convergent = Trait("depends on which other invocations run it too, so it must stay under the same conditions")
UsesGrid = Trait("launches a grid of invocations, or tells where in one it runs")
TargetFunction = Trait("is a function in a target's own language, which has pointers in place of memrefs")
DependsOnParent = Trait("its result depends on the op directly around it")
TiedToFunction = Trait("it would be invalid, or mean something else, if its function were inlined")
StackAllocation = Trait("what it allocates lasts until the enclosing allocation scope ends")
NeedsAffineScope = Trait("which values it may take depends on the affine scope around it")
Commutative = Trait("the order of its operands doesn't matter")
ConstantLike = Trait("its result is its field `value`")
IsolatedFromAbove = Trait("its regions use no values from outside")
NoTerminator = Trait("its one block needs no terminator")
GraphRegions = Trait("values in its regions may be used before they are defined")
Terminator = Trait("ends a block")
SymbolTable = Trait("the symbols directly inside it have unique names")
AffineScope = Trait("values defined directly inside it are affine symbols")
AllocationScope = Trait("stack allocations inside it end with it")
HeapAllocation = Trait("its result is a new buffer, which `memref.dealloc` frees")
SegmentedOperands = Trait("an attribute holds the number of operands in each field")


class _Elementwise(Trait):
    def verify(self, op: Op) -> None:
        containers = (VectorType, TensorType, UnrankedTensorType)
        operands = [type for type in op.operand_types if isinstance(type, containers)]
        results = [type for type in op.result_types if isinstance(type, containers)]
        if results and not operands:
            raise op.error("if a result is non-scalar, then at least one operand must be non-scalar")
        if operands and len(results) != len(op.results):
            raise op.error("if an operand is non-scalar, then all results must be non-scalar")
        if not all(same_container(type, operands[0]) for type in operands + results):
            raise op.error("all non-scalar operands/results must have the same shape and base type")


def same_container(first: Type, second: Type) -> bool:
    """Whether two vectors, or two tensors, can have the same shape."""
    if isinstance(first, VectorType) and isinstance(second, VectorType):
        return (first.shape, first.scalable) == (second.shape, second.scalable)
    if isinstance(first, VectorType) or isinstance(second, VectorType):
        return False
    if isinstance(first, ShapedType) and isinstance(second, ShapedType):
        return compatible_shapes(first.shape, second.shape)
    return True


Elementwise = _Elementwise("works on each element of vectors and tensors alone")


class HasParent(Trait):
    def __init__(self, *names: str) -> None:
        super().__init__(f"stands directly in {' or '.join(names)}")
        self.names = names

    def verify_in_context(self, op: Op) -> None:
        parent = op.parent_op
        if not parent or not (parent.name in self.names or registry.may_be_lacking(parent, op.dialect)):
            expected = f"to be one of '{', '.join(self.names)}'" if self.names[1:] else f"'{self.names[0]}'"
            raise op.error(f"expects parent op {expected}")


class ImplicitTerminator(Trait):
    """Each region ends in this op, which the custom form may leave out."""

    def __init__(self, name: str) -> None:
        super().__init__(f"its regions end with {name}")
        self.name = name

    def ensure(self, block: Block, location: Location) -> None:
        if not (block.last and Terminator in block.last.traits):
            block.insert(registry.op_class(self.name).create(location=location))

    def verify_regions(self, op: Op) -> None:
        for region in op.regions:
            if region.blocks and (found := region.blocks[0].terminator.name) != self.name:
                raise op.error(f"expects regions to end with '{self.name}', found '{found}'")


class TypeRule(Trait):
    """Relates the types of fields. The verifier checks it; readers and builders infer with it."""

    def infer(self, declaration: Declaration, types: dict[str, Sequence[Type]], counts: Mapping[str, int]) -> None:
        """Adds the types that follow from those in `types`, or raises `ValueError`."""
        raise NotImplementedError


def _value_field(declaration: Declaration, name: str) -> ValueField:
    field = declaration.fields[name]
    assert isinstance(field, ValueField), f"{name} is no operand or result"
    return field


class SameTypes(TypeRule):
    """The named fields have one type. With no names, all operands and results have."""

    def __init__(self, *names: str) -> None:
        listed = f"all of {{{', '.join(names)}}} have same type"
        super().__init__(listed if names else "all operands and results have the same type")
        self.names = names

    @memoized
    def _fields(self, declaration: Declaration) -> list[ValueField]:
        return [_value_field(declaration, name) for name in self.names] or declaration.operands + declaration.results

    def infer(self, declaration: Declaration, types: dict[str, Sequence[Type]], counts: Mapping[str, int]) -> None:
        fields = self._fields(declaration)
        for known in fields:
            if found := types.get(known.name):
                for field in fields:
                    types.setdefault(field.name, [found[0]] * counts.get(field.name, field.arity == "one"))
                return

    def verify(self, op: Op) -> None:
        fields = self._fields(op.declaration)
        if len({value.type for field in fields for value in op.declaration.values(op, field)}) > 1:
            raise op.error(f"failed to verify that {self.summary}")


SameType = SameTypes()


class Derived(TypeRule):
    """The type of `target` is a function of the type of `source`, which may raise `ValueError`."""

    def __init__(self, target: str, source: str, derive: Callable[[Any], Type], summary: str) -> None:
        super().__init__(summary)
        self.target, self.source, self.derive = target, source, derive

    def infer(self, declaration: Declaration, types: dict[str, Sequence[Type]], counts: Mapping[str, int]) -> None:
        if self.target in types or not (found := types.get(self.source)):
            return
        constraint = _value_field(declaration, self.source).constraint
        if not constraint.accepts(found[0]):
            raise ValueError(f"'{self.source}' must be {constraint.summary}, but got '{found[0]}'")
        count = counts.get(self.target, declaration.fields[self.target].arity == "one")
        types[self.target] = [self.derive(found[0])] * count

    def verify(self, op: Op) -> None:
        declaration = op.declaration
        for source in declaration.values(op, _value_field(declaration, self.source))[:1]:
            for target in declaration.values(op, _value_field(declaration, self.target)):
                try:
                    expected = self.derive(source.type)
                except ValueError as reason:
                    raise op.error(str(reason)) from None
                if target.type is not expected:
                    raise op.error(f"failed to verify that {self.summary}")


def element_of(target: str, source: str) -> Derived:
    return Derived(target, source, lambda type: type.scalar, f"'{target}' has the element type of '{source}'")
