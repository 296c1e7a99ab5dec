"""A function is followed from tensors to memrefs and down to LLVM. Each fault is an edit to what the passes made."""

import re

import pytest
from support.reading import read

import pyopt
from pyopt.checking import QUICK, compare_modules

EFFORT = QUICK._replace(trials=6)
BUFFERIZE = "one-shot-bufferize{bufferize-function-boundaries}"
CONTIGUOUS = "one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map}"
DEALLOCATE = "buffer-deallocation-pipeline,convert-bufferization-to-memref"
LOWER = "convert-scf-to-cf,expand-strided-metadata,lower-affine,convert-to-llvm,reconcile-unrealized-casts"
BARE = "convert-func-to-llvm{use-bare-ptr-memref-call-conv},finalize-memref-to-llvm,convert-arith-to-llvm"

UPDATE = """func.func private @f(%a: tensor<4xi32>, %b: tensor<4xi32>, %x: i32) -> (tensor<4xi32>, i32, tensor<4xi32>) {
  %c1 = arith.constant 1 : index
  %in_place = tensor.insert %x into %b[%c1] : tensor<4xi32>
  %copied = tensor.insert %x into %a[%c1] : tensor<4xi32>
  %old = tensor.extract %a[%c1] : tensor<4xi32>
  return %copied, %old, %in_place : tensor<4xi32>, i32, tensor<4xi32>
}"""
DYNAMIC = UPDATE.replace("<4x", "<?x")
TEMPORARY = """func.func @f(%a: tensor<4xi32>, %x: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %new = tensor.insert %x into %a[%c1] : tensor<4xi32>
  %old = tensor.extract %a[%c1] : tensor<4xi32>
  %i = arith.index_cast %x : i32 to index
  %j = arith.andi %i, %c1 : index
  %now = tensor.extract %new[%j] : tensor<4xi32>
  %sum = arith.addi %old, %now : i32
  return %sum : i32
}"""
EXTERNAL = """func.func private @g(tensor<?xi32>, i32) -> (tensor<?xi32>, i32)
func.func @f(%a: tensor<?xi32>, %x: i32) -> (tensor<?xi32>, i32) {
  %c1 = arith.constant 1 : index
  %b, %y = call @g(%a, %x) : (tensor<?xi32>, i32) -> (tensor<?xi32>, i32)
  %old = tensor.extract %a[%c1] : tensor<?xi32>
  %sum = arith.addi %old, %y : i32
  return %b, %sum : tensor<?xi32>, i32
}"""
UNRANKED = """func.func @f(%a: tensor<*xi32>, %x: i32) -> tensor<*xi32> {
  %c1 = arith.constant 1 : index
  %ranked = tensor.cast %a : tensor<*xi32> to tensor<?xi32>
  %new = tensor.insert %x into %ranked[%c1] : tensor<?xi32>
  %r = tensor.cast %new : tensor<?xi32> to tensor<*xi32>
  return %r : tensor<*xi32>
}"""
GLOBAL = """memref.global "private" @state : memref<4xi32> = dense<7>
func.func @f(%x: i32) {
  %c1 = arith.constant 1 : index
  %state = memref.get_global @state : memref<4xi32>
  memref.store %x, %state[%c1] : memref<4xi32>
  return
}"""
OUT_PARAMS = "buffer-results-to-out-params"
WRAPPERS = "func.func(llvm-request-c-wrappers)"
PIPELINES = {
    "memrefs": (DYNAMIC, BUFFERIZE),
    "out-parameters": (DYNAMIC, f"{CONTIGUOUS},{OUT_PARAMS}"),
    "a dropped result": (UPDATE, f"{BUFFERIZE},drop-equivalent-buffer-results"),
    "both": (UPDATE, f"{CONTIGUOUS},drop-equivalent-buffer-results,{OUT_PARAMS}{{hoist-static-allocs}}"),
    "ownership flags": (UPDATE, f"{BUFFERIZE},buffer-deallocation-pipeline{{private-function-dynamic-ownership}}"),
    "descriptors": (DYNAMIC, f"{BUFFERIZE},{DEALLOCATE},{LOWER}"),
    "lowered out-parameters": (UPDATE, f"{CONTIGUOUS},drop-equivalent-buffer-results,{OUT_PARAMS},{LOWER}"),
    "bare pointers": (UPDATE, f"{CONTIGUOUS},{BARE}"),
    "wrappers": (DYNAMIC, f"{BUFFERIZE},{WRAPPERS},{LOWER}"),
    "functions last": (DYNAMIC, f"{BUFFERIZE},finalize-memref-to-llvm,convert-arith-to-llvm,convert-func-to-llvm"),
    "a declaration": (EXTERNAL, f"{BUFFERIZE},{DEALLOCATE},{LOWER}"),
    "a declaration in C": (EXTERNAL, f"{BUFFERIZE},{WRAPPERS},{LOWER}"),
    "no rank": (UNRANKED, f"{BUFFERIZE},{WRAPPERS},{LOWER}"),
    "a global": (GLOBAL, LOWER),
}


def after(text, pipeline, **options):
    module = pyopt.parse(text)
    module.run_passes(pipeline, **options)
    return module.text()


def verdicts(before, changed):
    return compare_modules(read(before), read(changed), effort=EFFORT)


@pytest.mark.parametrize(("text", "pipeline"), PIPELINES.values(), ids=PIPELINES)
def test_the_output_is_the_same_and_that_of_another_program_is_not(text, pipeline):
    assert {it.outcome for it in verdicts(text, after(text, pipeline)).values()} == {"same"}
    other = after(text.replace("constant 1 :", "constant 0 :"), pipeline)
    assert {it.outcome for it in verdicts(text, other).values()} == {"different"}


@pytest.mark.parametrize("name", ["both", "bare pointers", "functions last", "a declaration in C", "no rank"])
@pytest.mark.filterwarnings("error")  # a function that is not checked
def test_each_pass_is_checked(name, monkeypatch):
    monkeypatch.setattr("pyopt.driver.checking.THOROUGH", EFFORT._replace(trials=2))
    after(*PIPELINES[name], check_semantics=True)


def test_a_wrapper_is_checked_apart_from_its_function():
    lowered = after(DYNAMIC, f"{BUFFERIZE},{WRAPPERS},{LOWER}")
    head, _, tail = lowered.rpartition("llvm.load %arg2")
    found = verdicts(DYNAMIC, f"{head}llvm.load %arg1{tail}")
    assert (found["@f"].outcome, found["@_mlir_ciface_f"].outcome) == ("same", "different")


FREE = "memref.dealloc %alloc : memref<4xi32>"
LIFETIMES = {
    "use after free": ("memref.store", f"{FREE}\nmemref.store", "uses a buffer that was freed"),
    "double free": (FREE, f"{FREE}\n{FREE}", "frees a buffer that was freed"),
    "leak": (FREE, "", "leaks a buffer: nothing frees the result of a '(memref.alloc|llvm.call)'"),
    "freed argument": (FREE, f"{FREE}\nmemref.dealloc %arg0 : memref<4xi32>", "freed arguments was empty"),
    "freed stack": ("memref.alloc()", "memref.alloca()", "frees a buffer on the stack"),
}


@pytest.mark.parametrize("lowering", ["cse", LOWER])
@pytest.mark.parametrize(("right", "wrong", "reason"), LIFETIMES.values(), ids=LIFETIMES)
def test_a_wrong_lifetime_is_a_difference(right, wrong, reason, lowering):
    freed = after(TEMPORARY, f"{CONTIGUOUS},{DEALLOCATE}")
    assert right in freed
    verdict = verdicts(freed, after(freed.replace(right, wrong), lowering))["@f"]
    assert verdict.outcome == "different"
    assert re.search(reason, verdict.reasons[-1])


def test_a_result_must_outlive_the_call():
    changed = after(UPDATE, BUFFERIZE).replace("memref.alloc()", "memref.alloca()")
    assert "on the stack after the end of its scope" in verdicts(UPDATE, changed)["@f"].reasons[-1]


def test_an_argument_that_is_not_writable_stays_as_it_is():
    guarded = UPDATE.replace("%b: tensor<4xi32>", "%b: tensor<4xi32> {bufferization.writable = false}")
    assert verdicts(guarded, after(guarded, BUFFERIZE))["@f"].outcome == "same"
    assert "writes to a constant" in verdicts(guarded, after(UPDATE, BUFFERIZE))["@f"].reasons[-1]


def test_a_tensor_may_have_any_layout_that_its_memref_allows():
    dynamic = "memref<4xi32, strided<[?], offset: ?>>"
    before = "func.func @f(%a: tensor<4xi32>) -> tensor<4xi32> { return %a : tensor<4xi32> }"
    changed = f"""func.func @f(%a: {dynamic}) -> memref<4xi32> {{
      %r = memref.cast %a : {dynamic} to memref<4xi32>
      return %r : memref<4xi32>
    }}"""
    assert verdicts(before, changed)["@f"].outcome == "different"


def test_a_pass_that_deallocates_must_free_all():
    bufferized = after(TEMPORARY, BUFFERIZE)
    changed = read(bufferized)
    assert verdicts(TEMPORARY, bufferized)["@f"].outcome == "same"
    verdict = compare_modules(read(bufferized), changed, effort=EFFORT, deallocated=changed)["@f"]
    assert "leaks a buffer" in verdict.reasons[-1]


def test_a_buffer_that_is_lent_to_a_tensor_may_be_overwritten():
    text = """func.func @f(%m: memref<4xi32>, %n: memref<4xi32>, %x: i32) -> i32 {
      %c1 = arith.constant 1 : index
      %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32>
      %u = tensor.insert %x into %t[%c1] : tensor<4xi32>
      %c2 = arith.constant 2 : index
      memref.store %x, %n[%c2] : memref<4xi32>
      %r = tensor.extract %u[%c2] : tensor<4xi32>
      return %r : i32
    }"""
    assert verdicts(text, after(text, "one-shot-bufferize"))["@f"].outcome == "same"


def test_an_address_is_no_result_to_compare():
    text = """func.func @f() -> index {
      %m = memref.alloc() {alignment = 64} : memref<4xi32>
      %n = memref.alloc() {alignment = 64} : memref<4xi32>
      %r = memref.extract_aligned_pointer_as_index %n : memref<4xi32> -> index
      return %r : index
    }"""
    assert verdicts(text, after(text, LOWER))["@f"].outcome == "same"


def test_a_copy_within_a_buffer_may_not_overlap():
    before = """func.func @f(%a: tensor<3xi32>) -> tensor<3xi32> {
      %part = tensor.extract_slice %a[0] [2] [1] : tensor<3xi32> to tensor<2xi32>
      %r = tensor.insert_slice %part into %a[1] [2] [1] : tensor<2xi32> into tensor<3xi32>
      return %r : tensor<3xi32>
    }"""
    in_place = """func.func @f(%a: memref<3xi32>) -> memref<3xi32> {
      %from = memref.subview %a[0] [2] [1] : memref<3xi32> to memref<2xi32, strided<[1]>>
      %to = memref.subview %a[1] [2] [1] : memref<3xi32> to memref<2xi32, strided<[1], offset: 1>>
      memref.copy %from, %to : memref<2xi32, strided<[1]>> to memref<2xi32, strided<[1], offset: 1>>
      return %a : memref<3xi32>
    }"""
    assert "copies between places that overlap" in verdicts(before, in_place)["@f"].reasons[-1]
    assert verdicts(before, after(before, BUFFERIZE))["@f"].outcome == "same"


ODD_LOWERINGS = {
    "a bitcast of a memref": """func.func @f(%m: memref<2xi32>, %i: index) -> f32 {
      %floats = arith.bitcast %m : memref<2xi32> to memref<2xf32>
      %r = memref.load %floats[%i] : memref<2xf32>
      return %r : f32
    }""",
    "a root that rounds twice": "func.func @f(%x: vector<64xf32>) -> vector<64xf32> {"
    "%r = math.rsqrt %x : vector<64xf32> return %r : vector<64xf32> }",
}


@pytest.mark.parametrize("text", ODD_LOWERINGS.values(), ids=ODD_LOWERINGS)
def test_a_lowering_is_no_false_alarm(text):
    assert verdicts(text, after(text, LOWER))["@f"].outcome == "same"
