"""Runs the shell commands of each page in order, in a folder that has a copy of the examples."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from functools import cache

import pytest
from support.commands import CHECKOUT, python
from support.pages import PAGES, blocks

# These install the project, or run its tests and benchmarks.
NOT_RUN = re.compile(
    r"(sudo|apt|apt-get|git|cd|source|\.|pip|pipx|uv|lit|pytest|test/run|\.ci/\S+|\.venv/\S+)(\s|$)"
    r"|python3? (-m (venv|pip|tools)|benchmarks/|tools/)"
)
OPTIONAL_TOOLS = re.compile(r"(?<![\w-])(?:spirv-val|spirv-dis|ptxas|[\w-]+-22)(?![\w-])")
# For the flags that need a device or an extra, Python that fails without it.
PROBES = {
    "--device vulkan": "from pyopt.targets.vulkan import VulkanDevice; VulkanDevice().close()",
    "--device cuda": "from pyopt.targets.cuda import CudaDevice; CudaDevice().close()",
    "--mlir-to-llvmir": "import llvmlite",
    "--mlir-to-ptx": "import llvmlite",
}


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """Has this checkout's commands on the path, whether or not it is installed."""
    folder = tmp_path_factory.mktemp("bin")
    scripts = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["scripts"]
    arguments = {
        name: ["-c", "from {} import {} as main; main()".format(*it.split(":"))] for name, it in scripts.items()
    }
    for name, listed in (arguments | {"python": []}).items():
        (folder / name).write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, *listed])} "$@"\n')
        (folder / name).chmod(0o755)
    return os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": str(CHECKOUT)}


@cache
def succeeds(probe):
    return python("-c", probe, cwd=CHECKOUT).returncode == 0


def lacking_for(command):
    flags = [
        flag for flag, probe in PROBES.items() if re.search(rf"pyopt-\S+ [^|]*{flag}", command) and not succeeds(probe)
    ]
    return flags + [tool for tool in OPTIONAL_TOOLS.findall(command) if not shutil.which(tool)]


def check_excerpt(shown, printed):
    """Each line that a page shows is part of a printed one, in order. `...` stands for anything."""
    lines = iter(printed.splitlines())
    for wanted in shown.splitlines():
        pattern = re.compile(".*".join(re.escape(part.strip()) for part in wanted.split("...")))
        assert any(map(pattern.search, lines)), f"the output lacks the line: {wanted}\n{printed}"


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name)
def test_the_commands_of_a_page_succeed_and_print_what_it_shows(page, environment, tmp_path):
    shutil.copytree(CHECKOUT / "examples", tmp_path / "examples")
    lacking = []
    for code, shown in blocks(page, "sh"):
        commands = code.replace("\\\n", "").splitlines()
        lacking += [need for command in commands for need in lacking_for(command)]
        chosen = [command for command in commands if not (NOT_RUN.match(command) or lacking_for(command))]
        shell = ["bash", "-e", "-o", "pipefail", "-c", "\n".join(chosen)]
        run = subprocess.run(shell, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300)
        assert run.returncode == 0, f"{code}\n{run.stdout[-2000:]}\n{run.stderr}"
        if shown and chosen == commands:
            check_excerpt(shown, run.stdout + run.stderr)
    if lacking:
        pytest.skip(f"ran all commands but those with {', '.join(dict.fromkeys(lacking))}")
