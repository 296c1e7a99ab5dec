"""Bytecode holds all that text does, and mlir-opt and pyopt read each other's.

The files `Inputs/NAME-N.mlirbc` are what `mlir-opt-22 NAME.mlir --emit-bytecode --emit-bytecode-version=N` writes.
`newer-6.mlirbc` is from today's `iree-opt`.
"""

import random
import re
import tracemalloc
from pathlib import Path

import pytest
from support.commands import run_tool
from support.reading import lit_chunks, valid_module

import pyopt
from pyopt.dialects.llvm import dwarf
from pyopt.driver.bytecode import to_bytecode
from pyopt.syntax.printing.printer import PrintOptions

INPUTS = Path(__file__).with_name("Inputs")
VERSIONS = range(7)


def sample(name):
    return pyopt.parse((INPUTS / f"{name}.mlir").read_text(), name=f"{name}.mlir")


def in_full(module):
    return module.text(generic=True, debug_info=True)


def read_back(module, **options):
    return pyopt.parse(module.bytecode(**options), allow_unregistered=True)


def mlir_opt(data, *flags, tool="mlir-opt-22"):
    return run_tool(tool, "--allow-unregistered-dialect", *flags, input=data, text=False).stdout


def without_bare_properties(text):
    """mlir-opt leaves the properties that are no attributes out of the versions before 5."""
    return text.replace(" disjoint", "").replace(" overflow<nsw>", "")


@pytest.mark.parametrize("name", ["builtin", "debug-info", "newer"])
def test_reads_what_mlir_opt_wrote(name):
    assert in_full(pyopt.parse_file(INPUTS / f"{name}-6.mlirbc")) == in_full(sample(name))


def test_reads_the_first_version():
    assert str(pyopt.parse_file(INPUTS / "builtin-0.mlirbc")) == without_bare_properties(str(sample("builtin")))


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("name", ["builtin", "debug-info"])
def test_each_version_reads_back(name, version):
    assert in_full(read_back(sample(name), version=version)) == in_full(sample(name))


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("name", ["builtin", "debug-info"])
def test_exchanges_each_version_with_mlir_opt(name, version):
    text = sample(name).text(debug_info=True)
    text = text if version >= 5 else without_bare_properties(text)
    module = pyopt.parse(text, name="<stdin>")
    theirs = mlir_opt(text.encode(), "--emit-bytecode", f"--emit-bytecode-version={version}")
    assert in_full(pyopt.parse(theirs)) == in_full(module)
    shown = mlir_opt(module.bytecode(version=version), "--mlir-print-debuginfo")
    assert in_full(pyopt.parse(shown, name="<stdin>")) == in_full(module)


@pytest.mark.parametrize("tool", ["mlir-opt-16", "mlir-opt-19", "iree-opt"])
def test_reads_other_releases(tool):
    text = """
        func.func @f(%m: memref<?xf32>, %i: index) -> f32 {
          %x = memref.load %m[%i] : memref<?xf32>
          %y = arith.addf %x, %x fastmath<nnan> : f32
          %z = call @f(%m, %i) : (memref<?xf32>, index) -> f32
          return %y : f32
        }"""
    assert str(pyopt.parse(mlir_opt(text.encode(), "--emit-bytecode", tool=tool))) == str(pyopt.parse(text))


def test_iree_reads_its_edition():
    module = pyopt.parse(
        "func.func private @f(%x: i32) {\n llvm.add %x, %x overflow<nuw> : i32\n return }", edition="iree"
    )
    assert mlir_opt(module.bytecode(), tool="iree-opt").decode().strip() == str(module).strip()


def test_dwarf_constants_have_llvms_numbers():
    forms = {
        "DW_TAG_": '#llvm.di_basic_type<tag = {}, name = "n">',
        "DW_ATE_": '#llvm.di_basic_type<name = "n", encoding = {}>',
        "DW_CC_": "#llvm.di_subroutine_type<callingConvention = {}>",
        "DW_OP_": "#llvm.di_expression<[{}]>",
        "DW_LANG_": '#llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = {}, file = <"a" in "b">, '
        "isOptimized = true, emissionKind = Full>",
    }
    attributes = [forms[prefix].format(name) for (prefix, _), name in dwarf.NAMES.items()]
    module = pyopt.parse(f"module attributes {{a.all = [{', '.join(attributes)}]}} {{}}")
    shown = mlir_opt(module.bytecode(), "--mlir-print-local-scope").decode()
    assert re.findall(r"DW_\w+", shown) == list(dwarf.NAMES.values())


@pytest.mark.filterwarnings("ignore")
def test_the_lit_inputs_read_back():
    modules = filter(None, map(valid_module, random.Random(0).sample(lit_chunks(), 300)))
    current = [module for module in modules if module._edition.until >= pyopt.Module()._edition.until]
    assert len(current) > 100
    for module in current:
        copy = read_back(module)
        copy._edition = module._edition
        assert in_full(copy) == in_full(module)


def test_older_text_is_written_upgraded():
    module = pyopt.parse("func @f(%x: f32) -> f32 {\n %y = addf %x, %x : f32\n return %y : f32\n}")
    assert "arith.addf" in str(read_back(module))
    assert "arith" not in str(module)


UNREGISTERED = """
"a.graph"() ({
  %0 = "a.b"(%1, %0) <{p = #a.attr<dense_resource<blob>>}> {q = !a.type<1>} : (i1, i8) -> i8
  "tosa.any"() <{p = 1}> {q = 2} : () -> ()
  %1 = "plain"() <"not a dictionary"> : () -> i1
}, {}) : () -> ()
{-#
  dialect_resources: {builtin: {blob: "0x4000000001"}},
  external_resources: {tool: {flag: true, word: "w", "a b": "0x0800000001020304", odd: "0x03000000"}}
#-}"""


def test_unregistered_ops_and_foreign_resources_read_back():
    module = pyopt.parse(UNREGISTERED, allow_unregistered=True)
    assert in_full(read_back(module)) == in_full(module)


def test_properties_reach_a_tool_that_has_the_op():
    text = '%0 = "shape.const_size"() <{value = 3 : index}> : () -> !shape.size'
    assert b"shape.const_size 3" in mlir_opt(pyopt.parse(text, allow_unregistered=True).bytecode())


def test_a_shared_distinct_stays_one_but_warns_of_other_tools():
    module = pyopt.parse("""
        #domain = #llvm.alias_scope_domain<id = distinct[0]<>>
        module attributes {a.first = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>,
                           a.second = #llvm.alias_scope<id = distinct[2]<>, domain = #domain>} {}""")
    with pytest.warns(UserWarning, match="share one 'distinct'"):
        assert in_full(read_back(module)) == in_full(module)


def test_weights_are_not_copied():
    weights = random.Random(0).randbytes(1 << 20)
    data = pyopt.parse(f"""
        %0 = arith.constant dense<"0x{weights.hex()}"> : tensor<{len(weights)}xi8>
        %1 = arith.constant dense_resource<w> : tensor<{len(weights)}xi8>
        {{-# dialect_resources: {{builtin: {{w: "0x40000000{weights.hex()}"}}}} #-}}""").bytecode()
    tracemalloc.start()
    parts = to_bytecode(pyopt.parse(data).op, PrintOptions())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert b"".join(parts) == data
    assert data.rindex(weights) % 64 == 0
    assert peak < len(weights) // 4
