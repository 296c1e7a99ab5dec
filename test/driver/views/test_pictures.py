"""The pictures of the report say who writes each element, as a full run of the whole grid would."""

import numpy as np
import pytest
from support.reports import SHUFFLED, STORE, data_of, launching, pictures_of, write_report

from pyopt.driver.views.pictures import drawing, recording

MATMUL = """func.func @matmul(%a: memref<37x8xf32>, %b: memref<8x45xf32>, %c: memref<37x45xf32>) {
  linalg.matmul ins(%a, %b : memref<37x8xf32>, memref<8x45xf32>) outs(%c : memref<37x45xf32>)
  return
}"""
COLUMNS = np.tile(np.arange(64), (2, 1))


@pytest.fixture
def draw(tmp_path):
    return lambda *arguments: pictures_of(write_report(tmp_path, *arguments))


@pytest.fixture
def hurried(monkeypatch):
    """Makes every grid a large one."""
    monkeypatch.setattr(recording, "_STEPS_FOR_SAMPLE", 100)
    monkeypatch.setattr(recording, "_STEPS_FOR_LAUNCH", 200)


def test_the_whole_grid_is_run(draw):
    (picture,) = draw(launching(STORE), "--gpu-kernel-outlining", "--convert-gpu-to-nvvm")
    assert (sorted(picture["ran"]), picture["notes"]) == (list(range(16)), [])
    assert (picture["workgroups"] == np.where(COLUMNS < 32, COLUMNS // 2, -1)).all()
    assert (picture["writers"][:, :32] == COLUMNS[:, :32] % 2 + [[0], [2]]).all()


@pytest.mark.parametrize("promote", ["false", "true"])
def test_shortcuts_give_what_a_full_run_does_up_to_the_edges(draw, monkeypatch, promote):
    flag = f"--linalg-to-kernels-pipeline=workgroup-tile=4,8 invocation-tile=2,4 promote={promote}"
    with monkeypatch.context() as patch:
        patch.setattr(recording, "_STEPS_FOR_SAMPLE", 100)
        (quick,) = draw(MATMUL, flag)
    monkeypatch.setattr(drawing, "thin_out", lambda root: None)
    monkeypatch.setattr(drawing, "blank_inputs", drawing.made_up_inputs)
    monkeypatch.setattr(recording, "_STEPS_FOR_SAMPLE", 10**9)
    (full,) = draw(MATMUL, flag)
    assert (quick["isExtended"], quick["notes"], full["isExtended"]) == (True, [], False)
    assert (full["workgroups"] >= 0).all()
    assert (quick["workgroups"] == full["workgroups"]).all()
    assert (quick["writers"] == full["writers"]).all()


@pytest.mark.parametrize("shape", [(3, 7, 11), (1, 50, 9), (17, 2, 37)])
def test_the_pattern_of_ids_that_are_flattened_and_taken_apart(draw, hurried, shape):
    planes, rows, columns = shape
    type, threads = f"memref<{planes}x{rows}x{columns}xf32>", planes * rows * columns
    body = f"""%id = affine.apply affine_map<(b, x, y) -> (b * 4 + y * 2 + x)>(%bx, %tx, %ty)
        affine.if affine_set<(i) : ({threads - 1} - i >= 0)>(%id) {{
          %at:3 = affine.delinearize_index %id into ({planes}, {columns}, {rows}) : index, index, index
          memref.store %x, %out[%at#0, %at#2, %at#1] : {type}
        }}"""
    (picture,) = draw(launching(body, -(-threads // 4), f"%out: {type}, %x: f32"))
    ids = np.arange(threads).reshape(planes, columns, rows).swapaxes(1, 2)
    assert picture["isExtended"]
    assert (picture["workgroups"] * 4 + picture["writers"] == ids).all()


def test_without_a_pattern_only_what_was_run_is_drawn(draw, hurried):
    (picture,) = draw(launching(SHUFFLED, blocks=32))
    assert not picture["isExtended"]
    assert (picture["workgroups"] == np.where(np.isin(true := COLUMNS * 5 % 64 // 2, picture["ran"]), true, -1)).all()
    assert -1 in picture["workgroups"]


def test_writes_that_depend_on_the_data(draw):
    body = f"""%old = memref.load %out[%ty, %column] : memref<2x64xf32>
        %is_less = arith.cmpf olt, %old, %x : f32
        scf.if %is_less {{ {STORE} }}"""
    (picture,) = draw(launching(body, blocks=32))
    assert "assumes made-up inputs" in picture["notes"][0]
    assert 0 < (picture["workgroups"] >= 0).sum() < 128


def test_an_address_that_passes_through_workgroup_memory(draw):
    shared = "memref<2x2xindex, #gpu.address_space<workgroup>>"
    body = f"""%places = memref.alloc() : {shared}
        memref.store %column, %places[%ty, %tx] : {shared}
        gpu.barrier
        %other = arith.subi %one, %tx : index
        %place = memref.load %places[%ty, %other] : {shared}
        memref.store %x, %out[%ty, %place] : memref<2x64xf32>"""
    (picture,) = draw(launching(body, blocks=32))
    assert (picture["writers"][0] == 1 - COLUMNS[0] % 2).all()


def test_assumed_sizes_are_told(draw):
    (picture,) = draw("""func.func @kernel(%out: memref<?xf32>, %x: f32) {
      %id = gpu.global_id x
      memref.store %x, %out[%id] : memref<?xf32>
      return
    }""")
    assumed = (
        "there are 20x1x1 workgroups, and that a workgroup has 2x1x1 invocations, and that argument 0 has 40 elements"
    )
    assert assumed in picture["notes"][0].replace("\N{MULTIPLICATION SIGN}", "x")
    assert (picture["workgroups"] == np.arange(40) // 2).all()


def test_each_launch_has_its_picture(draw):
    pictures = draw(
        """func.func @f(%a: tensor<?x64xf32>, %b: tensor<64x64xf32>, %c: tensor<?x64xf32>) -> tensor<?x64xf32> {
      %0 = linalg.matmul ins(%a, %b : tensor<?x64xf32>, tensor<64x64xf32>)
          outs(%c : tensor<?x64xf32>) -> tensor<?x64xf32>
      %1 = linalg.matmul ins(%0, %b : tensor<?x64xf32>, tensor<64x64xf32>)
          outs(%c : tensor<?x64xf32>) -> tensor<?x64xf32>
      return %1 : tensor<?x64xf32>
    }""",
        "--linalg-to-kernels-pipeline",
    )
    assert [picture["title"] for picture in pictures] == ["func.func @f: a temporary buffer", "func.func @f: result 0"]
    assert all((picture["workgroups"] >= 0).all() and picture["shape"] == [40, 64] for picture in pictures)
    assert "made-up" not in str(pictures[0]["notes"])


@pytest.mark.parametrize(
    "body",
    [STORE.replace("%column", "%tx"), f"%read = memref.load %out[%ty, %one] : memref<2x64xf32>\n{STORE}"],
)
def test_a_race_is_told_beside_the_picture(draw, body):
    (picture,) = draw(launching(body))
    assert "data race" in picture["notes"][-1]
    assert picture["workgroups"][0, 0] == 0


def test_why_there_is_no_picture(tmp_path, draw):
    assert "No step has a GPU kernel" in data_of(write_report(tmp_path, "module {}"))["steps"][0]["kernels"]["note"]
    assert "'x.op' op has no meaning yet" in draw(launching(f'"x.op"() : () -> ()\n{STORE}'))[0]["notes"][-1]
    assert "No grid of several invocations stored" in draw(launching(""))[0]["notes"][0]
