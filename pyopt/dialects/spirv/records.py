"""Attributes that are lists of named parameters: the ABI of entry points, and the limits of devices."""

import re
from typing import Self

from pyopt.dialects.spirv.enums import LinkageType, Scope, StorageClass
from pyopt.dialects.spirv.words import Words
from pyopt.editions import Change
from pyopt.editions.names import spell_name
from pyopt.ir.attributes import ArrayAttr, IntegerAttr
from pyopt.ir.elements import DenseAttr
from pyopt.ir.interned import Style
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import Type, i32
from pyopt.syntax.attributes.constraints import AnyTypeKind, BoolKind, I32ArrayKind, InstanceKind, StringKind
from pyopt.syntax.attributes.dialect_values import DialectAttr
from pyopt.syntax.attributes.records import Record
from pyopt.syntax.reading.parser import Parser

RECORD_ATTRIBUTES = Change("2022-06-09", "SPIR-V's limits and ABIs as attributes of their own")
WORKGROUP_SIZE_LISTS = Change("2022-11-30", "workgroup_size in place of local_size in an entry point's ABI")

_LOCAL_SIZE = re.compile(r"<\s*local_size\b")
_ArrayKind = InstanceKind(ArrayAttr, "array attribute")


class EntryPointAbi(Record, name="spirv.entry_point_abi"):
    """Marks a function as a kernel, under the key `spirv.entry_point_abi`."""

    workgroup_size: tuple[int, ...] | None = None
    subgroup_size: int | None = None
    target_width: int | None = None

    kinds = {"workgroup_size": I32ArrayKind}

    @classmethod
    def read(cls, parser: Parser) -> Self:
        if _LOCAL_SIZE.match(parser.text, parser.pos):
            parser.expect("<", "local_size", "=")
            parser.saw(WORKGROUP_SIZE_LISTS, False)
            start, sizes = parser.pos, parser.read_attribute_of(DenseAttr, "dense elements")
            if sizes.type.element is not i32 or (sizes.type.element_count or 0) > 3:
                raise parser.error("expected at most three sizes of type i32", start)
            parser.expect(">")
            return cls(tuple(sizes.expanded()))
        abi = super().read(parser)
        parser.saw(WORKGROUP_SIZE_LISTS if abi.stated() else RECORD_ATTRIBUTES, True)
        return abi

    def spell_in(self, style: Style) -> str:
        if (
            style.edition.has(WORKGROUP_SIZE_LISTS)
            or list(self.stated()) != ["workgroup_size"]
            or not self.workgroup_size
        ):
            return super().spell_in(style)
        entry = f"local_size = {DenseAttr(VectorType((len(self.workgroup_size),), i32), self.workgroup_size).text}"
        is_record = style.edition.has(RECORD_ATTRIBUTES)
        return f"#{spell_name(self.full_name, style.edition)}<{entry}>" if is_record else f"{{{entry}}}"


class ResourceLimits(Record, name="spirv.resource_limits"):
    """What a device offers. The defaults are the least that Vulkan allows."""

    max_compute_shared_memory_size: int = 16384
    max_compute_workgroup_invocations: int = 128
    max_compute_workgroup_size: ArrayAttr = ArrayAttr(tuple(IntegerAttr(size, i32) for size in (128, 128, 64)))
    subgroup_size: int = 32
    min_subgroup_size: int | None = None
    max_subgroup_size: int | None = None
    cooperative_matrix_properties_khr: ArrayAttr | None = None
    cooperative_matrix_properties_nv: ArrayAttr | None = None

    kinds = dict.fromkeys(
        ("max_compute_workgroup_size", "cooperative_matrix_properties_khr", "cooperative_matrix_properties_nv"),
        _ArrayKind,
    )


class _MatrixProperties(Record):
    """One shape of cooperative matrix product that a device has."""

    m_size: int
    n_size: int
    k_size: int
    a_type: Type
    b_type: Type
    c_type: Type
    result_type: Type

    kinds = dict.fromkeys(("a_type", "b_type", "c_type", "result_type"), AnyTypeKind)
    kinds |= {"acc_sat": BoolKind, "scope": Scope}


class MatrixPropertiesKhr(_MatrixProperties, name="spirv.coop_matrix_props_khr"):
    acc_sat: bool
    scope: str


class MatrixPropertiesNv(_MatrixProperties, name="spirv.coop_matrix_props_nv"):
    scope: str


class Linkage(Record, name="spirv.linkage_attributes"):
    """The name under which a function or variable is imported or exported."""

    linkage_name: str
    linkage_type: str

    kinds = {"linkage_name": StringKind, "linkage_type": LinkageType}


class InterfaceVarAbi(DialectAttr, name="spirv.interface_var_abi"):
    """Where a kernel's argument is bound: `<(set, binding)>`, and for a scalar its storage class."""

    descriptor_set: int
    binding: int
    storage_class: str | None = None

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<", "(")
        descriptor_set = parser.read_integer()
        parser.expect(",")
        binding = parser.read_integer()
        parser.expect(")")
        storage_class = StorageClass.read_value(parser) if parser.accept(",") else None
        parser.expect(">")
        return cls(descriptor_set, binding, storage_class)

    def spell_body(self) -> str:
        storage_class = f", {self.storage_class}" if self.storage_class else ""
        return f"<({self.descriptor_set}, {self.binding}){storage_class}>"


_LoadCaching = Words("load_cache_control", "Uncached Cached Streaming InvalidateAfterR ConstCached")
_StoreCaching = Words("store_cache_control", "Uncached WriteThrough WriteBack Streaming")


class LoadCacheControl(Record, name="spirv.cache_control_load_intel"):
    """How loads through a pointer use one level of cache."""

    cache_level: int
    load_cache_control: str

    kinds = {"load_cache_control": _LoadCaching.bare()}


class StoreCacheControl(Record, name="spirv.cache_control_store_intel"):
    """How stores through a pointer use one level of cache."""

    cache_level: int
    store_cache_control: str

    kinds = {"store_cache_control": _StoreCaching.bare()}
