"""Shell completion. Click completes a stand-in for the command, in which switches and passes are plain flags.

The stand-in has no callbacks and doesn't obey `--load`, so pressing Tab runs no file that the line names.
"""

import click
from click.shell_completion import shell_complete

from pyopt.passes import all_passes, pass_names
from pyopt.support.diagnostics import UsageError


def complete(command: click.Command, variable: str, instruction: str, takes_passes: bool) -> int:
    """Answers an instruction such as `bash_source` or `zsh_complete`, which came in the environment `variable`."""
    shell, _, request = instruction.partition("_")
    if shell not in ("bash", "zsh", "fish") or request not in ("source", "complete"):
        raise UsageError(f"{variable} is '{instruction}'; use bash_source, zsh_source or fish_source")
    parameters: list[click.Parameter] = [click.Argument(["files"], nargs=-1, type=click.Path())]
    parameters += [_stand_in(it) for it in command.params if isinstance(it, click.Option)]
    if takes_passes and request == "complete":
        parameters += [
            click.Option([f"--{it.name}", "passes"], is_flag=True, multiple=True, help=it.summary)
            for it in all_passes()
        ]
    stand_in = click.Command(command.name, {"ignore_unknown_options": True}, params=parameters)
    return shell_complete(stand_in, {}, command.name or "", variable, instruction)


def _stand_in(option: click.Option) -> click.Option:
    if option.is_flag or hasattr(option, "implied"):
        return click.Option(option.opts, is_flag=True, help=option.help)
    by_metavar = {"FILE": click.Path(), "DIR": click.Path(file_okay=False), "PASS": click.Choice(pass_names())}
    type = by_metavar.get(option.metavar or "", option.type)
    return click.Option(option.opts, type=type, multiple=option.multiple, help=option.help)
