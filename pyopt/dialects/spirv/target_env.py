"""The target environment: which features and resources a module may count on."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any, Self

from pyopt.dialects.spirv.features import VERSIONS, capabilities, extensions, with_implied
from pyopt.dialects.spirv.records import RECORD_ATTRIBUTES, ResourceLimits
from pyopt.editions.names import spell_name
from pyopt.ir.attributes import ArrayAttr, Attribute, DictAttr, IntegerAttr
from pyopt.ir.elements import DenseAttr
from pyopt.ir.interned import Style
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import i32
from pyopt.support.diagnostics import did_you_mean
from pyopt.syntax.attributes.dialect_values import DialectAttr
from pyopt.syntax.attributes.enums import read_case
from pyopt.syntax.reading.parser import Parser

APIS = ("Metal", "OpenCL", "Vulkan", "WebGPU", "Unknown")
VENDORS = ("AMD", "Apple", "ARM", "Broadcom", "Imagination", "Intel", "NVIDIA", "Qualcomm", "SwiftShader", "Unknown")
DEVICE_TYPES = ("CPU", "DiscreteGPU", "IntegratedGPU", "Other", "Unknown")
_WORKGROUP_SIZE = "max_compute_workgroup_size"


class Vce(DialectAttr, name="spirv.vce"):
    """A version, capabilities and extensions: `<v1.3, [Shader], [SPV_KHR_8bit_storage]>`."""

    version: str
    capabilities: tuple[str, ...] = ()
    extensions: tuple[str, ...] = ()

    @classmethod
    def read(cls, parser: Parser) -> Self:
        def read_feature(noun: str, known: Collection[str]) -> str:
            start, word = parser.pos, parser.read_keyword(f"a name of {noun}")
            if word not in known:
                raise parser.error(f"unknown {noun}: {word}{did_you_mean(word, known)}", start)
            return word

        parser.expect("<")
        version = read_feature("version", VERSIONS)
        parser.expect(",")
        declared = parser.read_list("[", lambda: read_feature("capability", capabilities()))
        parser.expect(",")
        extended = parser.read_list("[", lambda: read_feature("extension", extensions()))
        parser.expect(">")
        return cls(version, tuple(declared), tuple(extended))

    def spell_body(self) -> str:
        return f"<{self.version}, [{', '.join(self.capabilities)}], [{', '.join(self.extensions)}]>"

    @cached_property
    def features(self) -> frozenset[str]:
        return with_implied(self.version, self.capabilities + self.extensions)


class TargetEnv(DialectAttr, name="spirv.target_env"):
    """`<#spirv.vce<...>, api=Vulkan, ARM:IntegratedGPU, #spirv.resource_limits<...>>`, less what is unknown."""

    vce: Vce
    written_limits: ResourceLimits | DictAttr = ResourceLimits()  # older text has a dictionary, which is kept
    api: str = "Unknown"
    vendor: str = "Unknown"
    device_type: str = "Unknown"
    device_id: int | None = None

    def settle(self) -> None:
        written = self.written_limits
        self.limits = _limits_from(written) if isinstance(written, DictAttr) else written

    @property
    def unknown_limits(self) -> list[str]:
        """The keys in older text that `limits` has no place for."""
        written = self.written_limits
        entries = written.entries if isinstance(written, DictAttr) else ()
        return [key for key, value in entries if _limit_from(key, value) is None]

    def allows(self, requirement: str) -> bool:
        return not self.vce.features.isdisjoint(requirement.split("|"))

    def lacks(self, requirements: Iterable[str]) -> str | None:
        """The first requirement that is not met, in words."""
        return next((needed.replace("|", " or ") for needed in requirements if not self.allows(needed)), None)

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        fields: dict[str, Any] = {"vce": parser.read_attribute_of(Vce, "a #spirv.vce")}
        parser.expect(",")
        if parser.accept("api"):
            parser.expect("=")
            fields["api"] = read_case(parser, APIS)
            parser.expect(",")
        if parser.peek_keyword():
            fields["vendor"] = read_case(parser, VENDORS)
            if parser.accept(":"):
                fields["device_type"] = read_case(parser, DEVICE_TYPES)
                fields["device_id"] = parser.read_integer() if parser.accept(":") else None
            parser.expect(",")
        start, limits = parser.pos, parser.read_attribute()
        if not isinstance(limits, ResourceLimits | DictAttr):
            raise parser.error(f"expected a #spirv.resource_limits, but got '{limits}'", start)
        parser.saw(RECORD_ATTRIBUTES, isinstance(limits, ResourceLimits), start)
        parser.expect(">")
        return cls(written_limits=limits, **fields)

    def spell_in(self, style: Style) -> str:
        parts = [self.vce.text]
        if self.api != "Unknown":
            parts.append(f"api={self.api}")
        if self.vendor != "Unknown":
            device = "" if self.device_id is None else f":{self.device_id}"
            parts.append(self.vendor + ("" if self.device_type == "Unknown" else f":{self.device_type}{device}"))
        limits = self.limits if style.edition.has(RECORD_ATTRIBUTES) else _dictionary_from(self.written_limits)
        return f"#{spell_name(self.full_name, style.edition)}<{', '.join(parts)}, {limits.text}>"


def _limits_from(dictionary: DictAttr) -> ResourceLimits:
    """The limits that still exist, of those that older text lists."""
    fields: dict[str, Any] = {key: _limit_from(key, value) for key, value in dictionary.entries}
    return ResourceLimits(**{key: limit for key, limit in fields.items() if limit is not None})


def _limit_from(key: str, value: Attribute) -> ArrayAttr | int | None:
    if key == _WORKGROUP_SIZE and isinstance(value, DenseAttr) and value.type is VectorType((3,), i32):
        return ArrayAttr(tuple(map(value.at, range(3))))
    is_number = key in ResourceLimits.__match_args__ and key not in ResourceLimits.kinds
    return value.value if is_number and isinstance(value, IntegerAttr) else None


def _dictionary_from(limits: ResourceLimits | DictAttr) -> DictAttr:
    if isinstance(limits, DictAttr):
        return limits
    entries: dict[str, Attribute] = {
        key: IntegerAttr(value, i32) for key, value in limits.stated().items() if isinstance(value, int)
    }
    sizes = [size.value for size in limits.max_compute_workgroup_size.items if isinstance(size, IntegerAttr)]
    if sizes and _WORKGROUP_SIZE in limits.stated():
        entries[_WORKGROUP_SIZE] = DenseAttr(VectorType((len(sizes),), i32), tuple(sizes))
    return DictAttr.of(entries)


def stated_target_env(op: Op) -> TargetEnv | None:
    """The environment on the op itself, under today's key or the older one, or among a gpu.module's targets."""
    found = op.attributes.get("spirv.target_env") or op.attributes.get("spv.target_env")
    targets = op.attributes.get("targets")
    stated = (found, *(targets.items if isinstance(targets, ArrayAttr) else ()))
    return next((it for it in stated if isinstance(it, TargetEnv)), None)


def target_env_of(op: Op, default: TargetEnv | None = None) -> TargetEnv:
    """The nearest environment on or around the op, or `default`, or else version 1.0 with Shader alone."""
    stated = filter(None, map(stated_target_env, (op, *op.ancestors())))
    return next(stated, default) or TargetEnv(Vce("v1.0", ("Shader",)))
