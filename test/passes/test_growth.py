"""Twice the input takes about twice the work. Work is counted in lines of Python run, which no other load affects."""

import sys

import pytest
from support.transforming import after


def each(count, template, separator="\n"):
    return separator.join(template.format(this=at, next=at + 1) for at in range(count))


def switch_with_unused_arguments(count):
    cases = each(count, "{this}: ^case{this}(%x : i32)", ", ")
    blocks = each(count, "^case{this}(%a{this}: i32):\n%c{this} = arith.constant {this} : i32\nreturn %c{this} : i32")
    return f"""func.func @f(%x: i32) -> i32 {{
      cf.switch %x : i32, [default: ^case0(%x : i32), {cases}]
      {blocks}
    }}"""


def loop_that_only_forwards(count):
    types = each(count, "i32", ", ")
    return f"""func.func @f(%x: i32, %n: index, %end: index) -> ({types}) {{
      %r:{count} = scf.for %i = %n to %end step %n iter_args({each(count, "%a{this} = %x", ", ")}) -> ({types}) {{
        scf.yield {each(count, "%a{this}", ", ")} : {types}
      }}
      return {each(count, "%r#{this}", ", ")} : {types}
    }}"""


def nested_modules(count):
    return "module {\n" * count + "}\n" * count


def elements_that_fold(count):
    steps = each(count, "%c{this} = arith.constant {this} : i32\n%e{this} = arith.muli %c{this}, %c{this} : i32")
    return f"""func.func @f() -> tensor<{count}xi32> {{
      {steps}
      %all = tensor.from_elements {each(count, "%e{this}", ", ")} : tensor<{count}xi32>
      return %all : tensor<{count}xi32>
    }}"""


def loads_of_globals(count):
    step = """%g{this} = memref.get_global @g{this} : memref<i32>
      %x{this} = affine.load %g{this}[] : memref<i32>
      %v{next} = arith.divui %v{this}, %x{this} : i32"""
    return f"""{each(count, "memref.global constant @g{this} : memref<i32> = dense<{next}>")}
    func.func @f(%v0: i32) -> i32 {{
      {each(count, step)}
      return %v{count} : i32
    }}"""


KERNEL = """gpu.func @k{this}(%x: i32) workgroup(%m: memref<8xi32, #gpu.address_space<workgroup>>) kernel
    attributes {{known_block_size = array<i32: 8, 1, 1>}} {{
  %i = gpu.thread_id x
  memref.store %x, %m[%i] : memref<8xi32, #gpu.address_space<workgroup>>
  gpu.return
}}"""


def kernels_in_one_module(count):
    return f"gpu.module @m {{\n{each(count, KERNEL)}\n}}"


def modules_of_one_kernel(count):
    return each(count, "gpu.module @m{this} {{\n" + KERNEL + "\n}}")


def lines_run(text, passes):
    lines = 0

    def count(frame, event, argument):
        nonlocal lines
        lines += event == "line"
        return count

    earlier = sys.gettrace()
    sys.settrace(count)
    try:
        after(text, *passes.split())
    finally:
        sys.settrace(earlier)
    return lines


@pytest.mark.parametrize(
    ("program", "passes"),
    [
        (switch_with_unused_arguments, "canonicalize"),
        (loop_that_only_forwards, "canonicalize"),
        (loop_that_only_forwards, "convert-scf-to-cf"),
        (nested_modules, "symbol-dce"),
        (elements_that_fold, "fold-memref-alias-ops"),
        (loads_of_globals, "canonicalize"),
        (kernels_in_one_module, "convert-gpu-to-nvvm"),
        (kernels_in_one_module, "convert-gpu-to-spirv spirv-lower-abi-attrs"),
        (modules_of_one_kernel, "convert-gpu-to-spirv"),
    ],
)
def test_work_grows_in_proportion(program, passes):
    after(program(2), *passes.split())  # imports don't count
    assert lines_run(program(400), passes) < 2.5 * lines_run(program(200), passes)


@pytest.mark.parametrize(("count", "folds"), [(500, True), (600, False)])
def test_an_extract_looks_back_only_so_far(count, folds):
    inserts = each(count, "%v{next} = vector.insert %x, %v{this}[{next}] : f32 into vector<1000xf32>")
    text = f"""func.func @f(%x: f32, %v0: vector<1000xf32>) -> f32 {{
      {inserts}
      %first = vector.extract %v{count}[0] : f32 from vector<1000xf32>
      return %first : f32
    }}"""
    assert any(op.name == "vector.insert" for op in after(text, "canonicalize").walk()) != folds


def test_a_dim_looks_through_many_updates_in_one_rewrite():
    step = """%t{next} = tensor.insert %i into %t{this}[%i] : tensor<?xindex>
      %d{this} = tensor.dim %t{next}, %zero : tensor<?xindex>"""
    text = f"""func.func @f(%i: index, %t0: tensor<?xindex>) -> ({each(40, "index", ", ")}) {{
      %zero = arith.constant 0 : index
      {each(40, step)}
      return {each(40, "%d{this}", ", ")} : {each(40, "index", ", ")}
    }}"""
    module = after(text, "canonicalize max-iterations=1 max-num-rewrites=120")
    assert len({op.operands[0] for op in module.walk() if op.name == "tensor.dim"}) == 1
