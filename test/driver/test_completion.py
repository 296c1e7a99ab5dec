"""Shell completion: what the command answers, and what each shell makes of it."""

import pytest
from support.commands import environment_with_commands, pyopt, run_tool


def completions(*words):
    request = {"_PYOPT_COMPLETE": "bash_complete", "COMP_WORDS": " ".join(("pyopt", *words))}
    return pyopt(environment=request | {"COMP_CWORD": str(len(words))}, check=True).stdout.split()


def test_passes_options_and_values_complete():
    assert completions("in.mlir", "--cse", "--tile=sizes=2", "--cs") == ["plain,--cse"]
    assert completions("--keep") == ["plain,--keep-names"]
    assert completions("--mlir-print-ir-after", "canon") == ["plain,canonicalize"]


def test_a_file_follows_a_switch_and_no_plugin_is_run():
    assert completions("--load", "absent.py", "--keep-names", "in") == ["file,in"]


@pytest.mark.parametrize(
    ("shell", "script"),
    [
        (
            "bash",
            'eval "$(_PYOPT_COMPLETE=bash_source pyopt)"; COMP_WORDS=(pyopt --canon); COMP_CWORD=1; '
            '_pyopt_completion pyopt; echo "$COMPREPLY"',
        ),
        ("fish", "_PYOPT_COMPLETE=fish_source pyopt | source; complete --do-complete 'pyopt --canon'"),
        (
            "zsh",
            "compdef() { }; _describe() { echo $completions_with_descriptions }; words=(pyopt --canon); CURRENT=2; "
            'eval "$(_PYOPT_COMPLETE=zsh_source pyopt)"; _pyopt_completion',
        ),
    ],
)
def test_in_the_shell(tmp_path, shell, script):
    environment = environment_with_commands(tmp_path) | {"HOME": str(tmp_path)}
    assert run_tool(shell, "-c", script, env=environment).stdout.startswith("--canonicalize")
