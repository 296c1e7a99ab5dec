"""Functions of any length, each made by repeating one step. Step `$k` makes `%v$next` of `%v$k`."""

import re
from string import Template
from typing import NamedTuple

_PRELUDE = """
!rows = tensor<?x8xf32>
!buffer = memref<64xf32>
!view = memref<?xf32, strided<[1], offset: ?>>
#same = affine_map<(i, j) -> (i, j)>
#elementwise = {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
"""
_CONSTANTS = """
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0.0 : f32
"""
_FUNCTION = """
func.func @long(%v0: $type, $parameters) -> $type {
  $constants $steps
  return %v$count : $type
}"""
_FROM_ZEROS = """
func.func @long() -> $type {
  %v0 = arith.constant dense<0.0> : $type
  $steps
  return %v$count : $type
}"""
_ONE_LOOP = """
func.func @long(%start: $type, $parameters) -> $type {
  $constants
  %end = scf.for %trip = %c0 to %c8 step %c1 iter_args(%v0 = %start) -> $type {
    $steps
    scf.yield %v$count : $type
  }
  return %end : $type
}"""
_KERNEL = """
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @long(%v0: $type, $parameters) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
      $constants $steps
      memref.store %v$count, %m[%c0] : !buffer
      gpu.return
    }
  }
}"""


class Program(NamedTuple):
    type: str
    step: str
    parameters: str = "%x: f32, %n: index, %c: i1, %m: !buffer {llvm.noalias}"
    frame: str = _FUNCTION
    outside: str = ""  # what each step adds to the module


def _layer(type: str, sizes: str = "") -> str:
    return f"""
      %e$k = tensor.empty({sizes}) : {type}
      %z$k = linalg.fill ins(%zero : f32) outs(%e$k : {type}) -> {type}
      %p$k = linalg.matmul ins(%v$k, %w : {type}, tensor<8x8xf32>) outs(%z$k : {type}) -> {type}
      %v$next = linalg.generic #elementwise ins(%p$k : {type}) outs(%e$k : {type}) {{
      ^bb0(%a: f32, %old: f32):
        %b = arith.maximumf %a, %zero : f32
        linalg.yield %b : f32
      }} -> {type}"""


PROGRAMS = {
    "arithmetic": Program(
        "f32",
        """%k$k = arith.constant $k.0 : f32
        %s$k = arith.addf %k$k, %k$k : f32
        %t$k = arith.mulf %v$k, %s$k : f32
        %u$k = arith.mulf %v$k, %s$k : f32
        %r$k = math.exp %u$k : f32
        %v$next = arith.subf %t$k, %r$k : f32""",
    ),
    "indices": Program(
        "index",
        """%a$k = affine.apply affine_map<(i) -> (i + 1)>(%v$k)
        %b$k = affine.min affine_map<(i) -> (i, 63)>(%a$k)
        memref.store %x, %m[%b$k] : !buffer
        %v$next = affine.apply affine_map<(i) -> (i + 2)>(%a$k)""",
    ),
    "loops": Program(
        "f32",
        """%v$next = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %v$k) -> f32 {
          %a = memref.load %m[%i] : !buffer
          %b = arith.mulf %x, %x : f32
          %d = arith.addf %a, %sum : f32
          memref.store %b, %m[%i] : !buffer
          scf.yield %d : f32
        }
        affine.for %i = 0 to 64 {
          affine.store %v$next, %m[%i] : !buffer
        }
        scf.parallel (%i) = (%c0) to (%n) step (%c1) {
          memref.store %x, %m[%i] : !buffer
        }""",
    ),
    "conditionals": Program(
        "!buffer",
        """%v$next = scf.if %c -> !buffer {
          %new = memref.alloc() : !buffer
          memref.copy %v$k, %new : !buffer to !buffer
          scf.yield %new : !buffer
        } else {
          scf.yield %v$k : !buffer
        }""",
    ),
    "allocations": Program(
        "!buffer",
        """%v$next = memref.alloc() : !buffer
        linalg.add ins(%v$k, %m : !buffer, !buffer) outs(%v$next : !buffer)""",
    ),
    "subviews": Program(
        "!view",
        """%v$next = memref.subview %v$k[1] [%n] [1] : !view to !view
        memref.store %x, %v$next[%c0] : !view""",
    ),
    "blocks": Program(
        "f32",
        """cf.assert %c, "step $k"
        %a$k = arith.addf %v$k, %x : f32
        %b$k = arith.cmpf olt, %a$k, %x : f32
        cf.cond_br %b$k, ^jump$k, ^join$k(%a$k : f32)
      ^jump$k:
        cf.br ^join$k(%v$k : f32)
      ^join$k(%w$k: f32):
        cf.br ^next$k(%w$k : f32)
      ^next$k(%v$next: f32):""",
    ),
    "jumps": Program(
        "f32",
        """cf.br ^next$k(%v$k : f32)
      ^next$k(%v$next: f32):""",
    ),
    "calls": Program(
        "f32",
        "%v$next = func.call @f$k(%v$k) : (f32) -> f32",
        outside="""func.func private @f$k(%a: f32) -> f32 {
          %b = arith.mulf %a, %a : f32
          return %b : f32
        }""",
    ),
    "static layers": Program("tensor<4x8xf32>", _layer("tensor<4x8xf32>"), "%w: tensor<8x8xf32>"),
    "dynamic layers": Program(
        "!rows", "%n$k = tensor.dim %v$k, %c0 : !rows" + _layer("!rows", "%n$k"), "%w: tensor<8x8xf32>"
    ),
    "tensor updates": Program(
        "tensor<?xf32>",
        """%i$k = arith.constant $k : index
        %old$k = tensor.extract %v$k[%n] : tensor<?xf32>
        %v$next = tensor.insert %old$k into %v$k[%i$k] : tensor<?xf32>""",
    ),
    "slices": Program(
        "!rows",
        """%n$k = tensor.dim %v$k, %c0 : !rows
        %slot$k = tensor.extract_slice %v$k[0, $lane] [%n$k, 1] [1, 1] : !rows to tensor<?x1xf32>
        %part$k = linalg.exp ins(%slot$k : tensor<?x1xf32>) outs(%slot$k : tensor<?x1xf32>) -> tensor<?x1xf32>
        %v$next = tensor.insert_slice %part$k into %v$k[0, $lane] [%n$k, 1] [1, 1] : tensor<?x1xf32> into !rows""",
        "%x: f32",
    ),
    "vector inserts": Program("vector<${count}xf32>", "%v$next = vector.insert %x, %v$k[$k] : f32 into $type"),
    "vector inserts into a constant": Program(
        "vector<${count}xf32>",
        """%k$k = arith.constant $k.0 : f32
        %v$next = vector.insert %k$k, %v$k[$k] : f32 into $type""",
        frame=_FROM_ZEROS,
    ),
    "vector lanes": Program(
        "vector<4xf32>",
        """%a$k = vector.extract %v$k[3] : f32 from $type
        %b$k = arith.addf %a$k, %x : f32
        %v$next = vector.insert %b$k, %v$k[0] : f32 into $type""",
    ),
    "transfers in one loop": Program(
        "vector<4xf32>",
        """%i$k = arith.constant ${k}0 : index
        %a$k = vector.transfer_read %big[%i$k], %zero {in_bounds = [true]} : memref<?xf32>, $type
        %v$next = arith.addf %a$k, %v$k : $type
        vector.transfer_write %v$next, %big[%i$k] {in_bounds = [true]} : $type, memref<?xf32>""",
        "%n: index, %big: memref<?xf32> {llvm.noalias}",
        _ONE_LOOP,
    ),
    "launches": Program(
        "f32",
        """%v$next = arith.addf %v$k, %x : f32
        gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
                   threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
          memref.store %v$next, %m[%bx] : !buffer
          gpu.terminator
        }""",
    ),
    "kernel": Program(
        "f32",
        """%i$k = gpu.thread_id x
        %a$k = memref.load %m[%i$k] : !buffer
        %b$k = arith.cmpf olt, %a$k, %v$k : f32
        scf.if %b$k {
          memref.store %v$k, %m[%i$k] : !buffer
        }
        %v$next = arith.addf %a$k, %v$k : f32""",
        "%m: !buffer",
        _KERNEL,
    ),
    "assertions in a kernel": Program(
        "f32",
        """%b$k = arith.cmpf olt, %zero, %v$k : f32
        cf.assert %b$k, "step $k"
        %v$next = arith.addf %v$k, %v$k : f32""",
        "%m: !buffer",
        _KERNEL,
    ),
}


def function_of(name: str, ops: int) -> str:
    """A module with about so many ops."""
    program = PROGRAMS[name]
    count = max(ops // len(re.findall(r"(?m)(?:^ *|= )[a-z]+\.\w", program.step + "\n" + program.outside)), 1)
    type = Template(program.type).substitute(count=count)

    def repeated(text: str) -> str:
        return "\n".join(Template(text).substitute(k=k, next=k + 1, lane=k % 8, type=type) for k in range(count))

    parts = {"parameters": program.parameters, "constants": _CONSTANTS, "steps": repeated(program.step)}
    return _PRELUDE + repeated(program.outside) + Template(program.frame).substitute(parts, type=type, count=count)
