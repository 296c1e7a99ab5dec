"""Configures lit, which takes these parameters:

-Dfilecheck=FileCheck-22 makes LLVM's FileCheck the judge in place of the Python one.
-Dcheck-semantics adds --check-semantics=quick to every pyopt command.
-Doutput=FOLDER puts the tests' temporary files there, and not in build/lit.
"""

import importlib.util
import os
import shlex
import shutil
import subprocess
import sys

import lit.formats

root = os.path.dirname(os.path.abspath(__file__))
python = shlex.quote(sys.executable)
check = " --check-semantics=quick" if "check-semantics" in lit_config.params else ""

config.name = "pyopt"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = root
config.test_exec_root = lit_config.params.get("output", os.path.join(root, "build", "lit"))
config.environment["PYTHONPATH"] = root
config.environment["PYOPT_DEBUG"] = "1"
config.environment["PATH"] = os.path.dirname(sys.executable) + os.pathsep + config.environment["PATH"]
config.substitutions += [
    (r"(?<![\w/.-])FileCheck\b", lit_config.params.get("filecheck", "filecheck")),
    (r"(?<![\w/.-])pyopt(?![\w/.:-])", f"{python} -m pyopt{check}"),
    (r"(?<![\w/.-])pyopt-(?=[a-z]+(?![\w/.:-]))", f"{python} -m pyopt.cli."),
    ("%python", python),
]

if all(map(shutil.which, ["mlir-opt-22", "mlir-translate-22", "llc-22"])):
    config.available_features.add("llvm-tools")
config.available_features.update(filter(shutil.which, ["spirv-val", "ptxas"]))
config.available_features.update(filter(importlib.util.find_spec, ["llvmlite", "z3"]))
probe = [sys.executable, "-c", "from pyopt.targets.vulkan import VulkanDevice; VulkanDevice().close()"]
if subprocess.run(probe, capture_output=True, env=config.environment).returncode == 0:
    config.available_features.add("vulkan")
