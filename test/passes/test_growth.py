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


def lines_run(text, name):
    lines = 0

    def count(frame, event, argument):
        nonlocal lines
        lines += event == "line"
        return count

    earlier = sys.gettrace()
    sys.settrace(count)
    try:
        after(text, name)
    finally:
        sys.settrace(earlier)
    return lines


@pytest.mark.parametrize(
    ("program", "name"),
    [
        (switch_with_unused_arguments, "canonicalize"),
        (loop_that_only_forwards, "canonicalize"),
        (loop_that_only_forwards, "convert-scf-to-cf"),
        (nested_modules, "symbol-dce"),
    ],
)
def test_work_grows_in_proportion(program, name):
    after(program(2), name)  # imports don't count
    assert lines_run(program(400), name) < 2.5 * lines_run(program(200), name)


@pytest.mark.parametrize(("count", "folds"), [(500, True), (600, False)])
def test_an_extract_looks_back_only_so_far(count, folds):
    inserts = each(count, "%v{next} = vector.insert %x, %v{this}[{next}] : f32 into vector<1000xf32>")
    text = f"""func.func @f(%x: f32, %v0: vector<1000xf32>) -> f32 {{
      {inserts}
      %first = vector.extract %v{count}[0] : f32 from vector<1000xf32>
      return %first : f32
    }}"""
    assert any(op.name == "vector.insert" for op in after(text, "canonicalize").walk()) != folds
