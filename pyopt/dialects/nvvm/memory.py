"""Moving data into shared memory without waiting, and from there into the registers of a warp."""

from pyopt.dialects.llvm import LlvmOp, Pointer, StructType
from pyopt.dialects.nvvm.wmma import MmaLayout
from pyopt.ir.constraints import I32
from pyopt.ir.fields import attribute, operand, optional_operand, result
from pyopt.ir.types import i32
from pyopt.syntax.attributes.constraints import I32Kind, InstanceKind
from pyopt.syntax.attributes.enums import Enum
from pyopt.syntax.attributes.records import Record

MemorySpace = Enum("nvvm.memory_space", "generic global shared constant local tensor shared_cluster")
CacheModifier = Enum("nvvm.load_cache_modifier", "ca cg cs lu cv", bracketed=False)
MatrixElement = Enum("nvvm.ld_st_matrix_elt_type", "b16 b8 b8x16.b6x16_p32 b8x16.b4x16_p64")

_Global = Pointer.where("LLVM pointer in address space 1", lambda type: type.space == 1)
_Shared = Pointer.where("LLVM pointer in address space 3", lambda type: type.space == 3)


class CpAsync(LlvmOp, name="nvvm.cp.async.shared.global"):
    """Starts to copy 4, 8 or 16 bytes from global to shared memory. Those past `source_size` become zero."""

    target = operand(_Shared)
    source = operand(_Global)
    source_size = optional_operand(I32)
    size = attribute(I32Kind)
    modifier = attribute(CacheModifier)
    syntax = "$target `,` $source `,` $size `,` `cache` `=` $modifier (`,` $source_size^)? attr-dict `:` type(operands)"

    def verify(self) -> None:
        if (self.modifier, self.size) not in (("ca", 4), ("ca", 8), ("ca", 16), ("cg", 16)):
            raise self.error("copies 4, 8 or 16 bytes with the cache modifier ca, or 16 with cg")


class CpAsyncCommitGroup(LlvmOp, name="nvvm.cp.async.commit.group"):
    """Makes a group of the copies that were started since the last one."""

    syntax = "attr-dict"


class CpAsyncWaitGroup(LlvmOp, name="nvvm.cp.async.wait.group"):
    """Waits until at most a number of groups of copies are under way."""

    pending = attribute(I32Kind, "n")
    syntax = "$pending attr-dict"


class MatrixShape(Record, name="nvvm.ld_st_matrix_shape"):
    """The rows and columns of each matrix that is loaded."""

    m: int
    n: int


class LdMatrix(LlvmOp, name="nvvm.ldmatrix"):
    """Loads 1, 2 or 4 small matrices from shared memory, spread over the warp."""

    address = operand(_Shared)
    count = attribute(I32Kind, "num")
    layout = attribute(MmaLayout)
    shape = attribute(InstanceKind(MatrixShape, "#nvvm.ld_st_matrix_shape"))
    element = attribute(MatrixElement, "eltType")
    result = result()
    syntax = "$address attr-dict `:` functional-type(operands, results)"

    def verify(self) -> None:
        if (self.shape.m, self.shape.n) not in ((8, 8), (8, 16), (16, 16)):
            raise self.error("expected shape to be 8x8, 8x16 or 16x16")
        words = self.count * self.shape.m // 8
        if self.count < 1 or words not in (1, 2, 4):
            raise self.error(f"can't load {self.count} matrices of this shape")
        if self.result.type is not (expected := i32 if words == 1 else StructType((i32,) * words)):
            raise self.error(f"must give '{expected}', but gives '{self.result.type}'")
