"""Runs the shell commands of each page in order. One that ends in `# fails` must fail, and all others must succeed."""

import re
import shutil
import subprocess
from functools import cache

import pytest
from support.commands import CHECKOUT, environment_with_commands, python
from support.pages import blocks, check_excerpt, pages_with

# Installing and exporting need a network, and test/run would start these tests again.
# .ci/check-install runs the README's example.
NOT_RUN = re.compile(r"(apt install|pip install|python3 -m venv|test/run|.* minilm/|python examples/from_pytorch)\b")
# No test is timed, so a benchmark only has to take its flags.
BENCHMARK = re.compile(r"python benchmarks/")
DEVICE = re.compile(r"--device \w+")
OPTIONAL_TOOLS = re.compile(r"(?<![\w-])(?:spirv-val|spirv-dis|ptxas|[\w-]+-22)(?![\w-])")
# For the commands that need a device or a package, Python that fails without it.
PROBES = {
    "--device vulkan": "from pyopt.targets.vulkan import VulkanDevice; VulkanDevice().close()",
    "--device cuda": "from pyopt.targets.cuda import CudaDevice; CudaDevice().close()",
    "--device cpu": "import llvmlite",
    "--mlir-to-ptx": "import llvmlite",
    "--prove": "import z3",
    "benchmarks/vulkan_": "import iree.compiler, iree.runtime",
}


@cache
def succeeds(probe):
    return python("-c", probe, cwd=CHECKOUT).returncode == 0


def lacking_for(command):
    needs = [words for words, probe in PROBES.items() if words in command and not succeeds(probe)]
    return needs + [tool for tool in OPTIONAL_TOOLS.findall(command) if not shutil.which(tool)]


def as_run(command):
    """The line that the test runs for a command of the docs, which is empty if it runs nothing."""
    lacking = lacking_for(command)
    if lacking and DEVICE.fullmatch(lacking[0]):  # the interpreter can still check the file and the inputs
        return DEVICE.sub("", command).replace("--benchmark", "").replace("--per-kernel", "")
    if lacking or NOT_RUN.match(command):
        return ""
    if BENCHMARK.match(command):
        return f"{command} --help"
    if command.endswith("# fails"):
        return f"if {command}\nthen exit 1; fi"
    return command


@pytest.mark.parametrize("page", pages_with("sh"), ids=lambda page: page.name)
def test_the_commands_of_a_page_succeed_and_print_what_it_shows(page, elsewhere, tmp_path_factory):
    (elsewhere / "benchmarks").symlink_to(CHECKOUT / "benchmarks")
    environment, lacking = environment_with_commands(tmp_path_factory.mktemp("bin")), []
    for _, code, shown in blocks(page, "sh"):
        commands = code.replace("\\\n", "").splitlines()
        shell = ["bash", "-e", "-o", "pipefail", "-c", "\n".join(map(as_run, commands))]
        run = subprocess.run(shell, cwd=elsewhere, env=environment, capture_output=True, text=True, timeout=300)
        assert run.returncode == 0, f"{code}\n{run.stdout[-2000:]}\n{run.stderr}"
        needs = [need for command in commands for need in lacking_for(command)]
        if shown and not needs:
            check_excerpt(shown, run.stdout + run.stderr)
        lacking += needs
    if lacking:
        pytest.skip(f"ran all but what needs {', '.join(dict.fromkeys(lacking))}")
