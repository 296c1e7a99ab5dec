"""What a `gpu.module` is compiled for."""

from typing import Self

from pyopt.ir.attributes import ArrayAttr, DictAttr
from pyopt.syntax.attributes.constraints import BoolKind, DictKind, InstanceKind, StringKind
from pyopt.syntax.attributes.records import Record
from pyopt.syntax.reading.parser import Parser


class Target(Record, name="nvvm.target"):
    """A chip, and how to compile for it. `O` is the level of optimization."""

    O: int = 2  # noqa: E741 (the name in the text)
    triple: str = "nvptx64-nvidia-cuda"
    chip: str = "sm_50"
    features: str = ""
    flags: DictAttr | None = None
    link: ArrayAttr | None = None
    verifyTarget: bool = True

    kinds = dict.fromkeys(("triple", "chip", "features"), StringKind)
    kinds |= {"flags": DictKind, "link": InstanceKind(ArrayAttr, "array attribute"), "verifyTarget": BoolKind}

    def settle(self) -> None:
        if not 0 <= self.O <= 3:
            raise ValueError("the optimization level must be a number between 0 and 3")
        if not (self.triple and self.chip):
            raise ValueError("the target triple and chip cannot be empty")

    @classmethod
    def read(cls, parser: Parser) -> Self:
        return super().read(parser) if parser.peek("<") else cls()

    def spell_body(self) -> str:
        return super().spell_body() if self.stated() else ""
