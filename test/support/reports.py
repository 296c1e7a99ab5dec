"""Writes the page of `--report`, and reads its data."""

import base64
import json
import os
import re
import zlib

import numpy as np

from pyopt.cli.opt import pyopt
from pyopt.driver.flags.command import run_command


def write_report(folder, text, *flags, status=0):
    (source := folder / "<u>in.mlir").write_text(text)
    path = folder / "report.html"
    arguments = [str(source), "--allow-unregistered-dialect", f"--report={path}", "-o", os.devnull, *flags]
    assert run_command(pyopt, arguments) == status
    return path


def data_of(path):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', path.read_text())[1])


def pictures_of(path):
    """With arrays of the workgroup of each element, and of its invocation or warp. Both are -1 for none."""
    pictures = data_of(path)["steps"][0]["kernels"]["pictures"]
    for picture in pictures:
        if "shape" in picture:
            for key in ("workgroups", "writers"):
                differences = np.frombuffer(zlib.decompress(base64.b64decode(picture[key])), "<i4")
                picture[key] = np.cumsum(differences).reshape(picture["shape"])
            picture["writers"] = np.array([*(rank for _, rank in picture["cast"]), -1])[picture["writers"]]
    return pictures


def launching(body, blocks=16, arguments="%out: memref<2x64xf32>, %x: f32"):
    """A function that runs `body` in a row of blocks of 2x2 threads. `%column` counts threads along that row."""
    return f"""func.func @fill({arguments}) {{
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %blocks = arith.constant {blocks} : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %two, %sy = %two, %sz = %one) {{
    %base = arith.muli %bx, %two : index
    %column = arith.addi %base, %tx : index
    {body}
    gpu.terminator
  }}
  return
}}"""


STORE = "memref.store %x, %out[%ty, %column] : memref<2x64xf32>"
# The workgroups write in an order that no shift of a tile gives.
SHUFFLED = """%shuffled = affine.apply affine_map<(i) -> (i * 13 mod 64)>(%column)
    memref.store %x, %out[%ty, %shuffled] : memref<2x64xf32>"""
