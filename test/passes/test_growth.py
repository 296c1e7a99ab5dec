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


def generic(result, inputs, output, type):
    """Adds its two inputs. The braces are for `each`."""
    maps = ", ".join(["affine_map<(i, j) -> (i, j)>"] * 3)
    return f"""{result} = linalg.generic {{{{indexing_maps = [{maps}], iterator_types = ["parallel", "parallel"]}}}}
        ins({inputs} : {type}, {type}) outs({output} : {type}) {{{{
      ^bb0(%x: f32, %y: f32, %old: f32):
        %sum = arith.addf %x, %y : f32
        linalg.yield %sum : f32
      }}}} -> {type}"""


def chain_of(count, type, *lines):
    return f"""func.func @f(%t0: {type}) -> {type} {{
      %c1 = arith.constant 1 : index
      {each(count // 8, chr(10).join(lines))}
      return %t{count // 8} : {type}
    }}"""


def chain_of_diamonds(count, type="tensor<2x6xf32>"):
    side = generic("%side{this}", "%t{this}, %t0", "%t{this}", type)
    return chain_of(count, type, side, generic("%t{next}", "%side{this}, %t{this}", "%t{this}", type))


def chain_through_reshapes(count, type="tensor<2x6xf32>", split="tensor<2x2x3xf32>"):
    return chain_of(
        count,
        type,
        generic("%sum{this}", "%t{this}, %t{this}", "%t0", type),
        f"%split{{this}} = tensor.expand_shape %sum{{this}} [[0], [1, 2]] output_shape [2, 2, 3] : {type} into {split}",
        f"%e{{this}} = tensor.empty() : {split}",
        f"%moved{{this}} = linalg.exp ins(%split{{this}} : {split}) outs(%e{{this}} : {split}) -> {split}",
        f"%t{{next}} = tensor.collapse_shape %moved{{this}} [[0], [1, 2]] : {split} into {type}",
    )


def chain_that_asks_for_sizes(count, type="tensor<1x?xf32>"):
    size = f"%n{{this}} = tensor.dim %t{{this}}, %c1 : {type}\n%e{{this}} = tensor.empty(%n{{this}}) : {type}"
    return chain_of(count, type, size, generic("%t{next}", "%t{this}, %t{this}", "%e{this}", type))


def straight(count, type, step, parameters="%x: f32, %n: index, %c: i1, %m: memref<64xf32>"):
    return f"""func.func @f(%v0: {type}, {parameters}) -> {type} {{
      %c0 = arith.constant 0 : index
      {each(count, step.replace("TYPE", type))}
      return %v{count} : {type}
    }}"""


def conditionals_with_one_condition(count):
    branches = "{{ %a = math.exp %v{this} : f32\nscf.yield %a : f32 }} else {{ scf.yield %v{this} : f32 }}"
    return straight(count // 2, "f32", f"%v{{next}} = scf.if %c -> f32 {branches}")


def chain_of_applications(count):
    step = (
        "%v{next} = affine.apply affine_map<(i) -> (i + 1)>(%v{this})\nmemref.store %x, %m[%v{next}] : memref<64xf32>"
    )
    return straight(count // 4, "index", step)


def chain_of_subviews(count):
    step = "%v{next} = memref.subview %v{this}[1] [%n] [1] : TYPE to TYPE\nmemref.store %x, %v{next}[%c0] : TYPE"
    return straight(count // 4, "memref<?xf32, strided<[1], offset: ?>>", step)


def sizes_of_all_versions(count):
    step = "%n{this} = tensor.dim %v{this}, %c0 : TYPE\n%v{next} = tensor.insert %x into %v{this}[%n{this}] : TYPE"
    return straight(count, "tensor<?xf32>", step)


def assertions(count):
    return straight(count // 2, "f32", 'cf.assert %c, "{this}"\n%v{next} = arith.negf %v{this} : f32', "%c: i1")


def inserts_into_a_constant(count):
    step = "%k{this} = arith.constant {next} : i32\n%v{next} = vector.insert %k{this}, %v{this}[{this}] : i32 into TYPE"
    type = f"vector<{8 * count}xi32>"
    return f"""func.func @f() -> {type} {{
      %v0 = arith.constant dense<0> : {type}
      {each(count, step.replace("TYPE", type))}
      return %v{count} : {type}
    }}"""


def accesses_in_one_loop(count):
    step = "%x{this} = memref.load %m[%i{this}] : memref<?xf32>\nmemref.store %x, %m[%i{this}] : memref<?xf32>"
    return f"""func.func @f(%m: memref<?xf32>, %x: f32) {{
      {each(count // 4 + 2, "%i{this} = arith.constant {this} : index")}
      scf.for %trip = %i0 to %i1 step %i1 {{
        {each(count // 4, step)}
      }}
      return
    }}"""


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
        (conditionals_with_one_condition, "canonicalize"),
        (chain_of_applications, "convert-linalg-to-loops"),
        (chain_of_subviews, "fold-memref-alias-ops"),
        (chain_of_subviews, "expand-strided-metadata"),
        (sizes_of_all_versions, "canonicalize"),
        (assertions, "convert-to-llvm"),
        (accesses_in_one_loop, "hoist-redundant-transfers"),
        (inserts_into_a_constant, "canonicalize"),
        (chain_of_diamonds, "linalg-fuse-elementwise-ops"),
        (chain_through_reshapes, "linalg-generalize-named-ops linalg-fuse-elementwise-ops"),
        (chain_that_asks_for_sizes, "linalg-fold-unit-extent-dims linalg-fuse-elementwise-ops"),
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


def test_a_long_chain_of_inserts_folds_to_the_right_constant():
    (constant,) = [op for op in after(inserts_into_a_constant(200), "canonicalize").walk() if op.results]
    assert constant.value.raw == (*range(1, 201), *[0] * 1400)


def test_a_long_run_of_conditionals_merges_in_order():
    (merged,) = [op for op in after(conditionals_with_one_condition(60), "canonicalize").walk() if op.name == "scf.if"]
    powers, function = merged.then.entry.ops[:-1], merged.parent_op
    assert [op.operands[0] for op in powers] == [function.body.arguments[0], *[op.result for op in powers[:-1]]]
    assert len(powers) == 30
    assert merged.then.entry.terminator.operands == powers[-1].results
    assert merged.otherwise.entry.terminator.operands == (function.body.arguments[0],)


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
