"""Teaches click the habits of LLVM's tools: one dash or two, `--flag=false`, and passes as ordered flags."""

import os
import sys
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import click

from pyopt.driver.settings import Request
from pyopt.driver.terminal.failures import exit_status
from pyopt.ir.plugins import load_file
from pyopt.passes import all_passes, find_pass, pass_names
from pyopt.rewrite.options import Option
from pyopt.rewrite.passes import defined_passes
from pyopt.rewrite.upstream_passes import explain_missing
from pyopt.support.diagnostics import UsageError, did_you_mean
from pyopt.support.processes import keep_exit_statuses

REQUESTS = "pyopt.requests"  # the key in `Context.meta` of the passes that were asked for


class Switch(click.Option):
    """An option whose value, if any, must follow an `=`. Alone, it means `implied`."""

    def __init__(self, *args: Any, implied: str = "true", **kwargs: Any) -> None:
        if implied == "true":
            kwargs = {"type": bool, "default": False} | kwargs
        super().__init__(*args, **kwargs)
        self.implied = implied

    def get_help_record(self, ctx: click.Context) -> tuple[str, str]:
        value = f"[={self.metavar}]" if self.metavar else "=false" if self.default is True else ""
        return self.opts[0] + value, self.help or ""


def load_option() -> click.Option:
    def load(context: click.Context, option: click.Parameter, paths: Sequence[str]) -> None:
        for path in paths:
            load_file(path)

    help = "Load a Python file that defines passes or ops."
    return click.Option(["--load"], metavar="FILE", multiple=True, callback=load, expose_value=False, help=help)


class LlvmCommand(click.Command):
    """Each such command takes `--load`. Plug-ins are loaded before any flag is looked up as a pass."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params.append(load_option())

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = {
            name.lstrip("-"): it for it in self.get_params(ctx) if isinstance(it, click.Option) for name in it.opts
        }
        requests: list[Request] = ctx.meta.setdefault(REQUESTS, [])
        plain: list[str] = []
        pass_flags: dict[str, str] = {}
        remaining = iter(args)
        for argument in remaining:
            name, equals, value = argument.removeprefix("-").removeprefix("-").partition("=")
            if argument == "--":
                plain += [argument, *remaining]
            elif argument == "-" or not argument.startswith("-"):
                plain.append(argument)
            elif name not in options:
                requests.append(Request(name, value))
                pass_flags[argument] = name
            elif options[name].is_flag:
                plain.append(max(options[name].opts, key=len))
            else:
                option = options[name]
                given = value if equals else option.implied if isinstance(option, Switch) else next(remaining, None)
                if given is None:
                    raise UsageError(f"option '{argument}' needs a value")
                if option.name == "pass_pipeline":
                    requests.append(Request(None, given))
                elif option.name == "load":
                    load_file(given)
                plain.append(f"{max(option.opts, key=len)}={given}")
        _check_pass_names(pass_flags, options)
        return super().parse_args(ctx, plain)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        write_passes(formatter)


def _check_pass_names(flags: Mapping[str, str], options: Collection[str]) -> None:
    for argument, name in flags.items():
        if not find_pass(name):
            if message := explain_missing(name):
                raise UsageError(message)
            hint = did_you_mean(name, [*options, *pass_names()], "--") or "; see --help"
            raise UsageError(f"unknown option or pass '{argument}'{hint}")
    for name, definition in defined_passes.items():
        if name in options:
            raise UsageError(f"the pass '{name}' of {definition.origin} has the name of an option")


def write_passes(formatter: click.HelpFormatter) -> None:
    rows = []
    for definition in all_passes():
        rows.append((f"--{definition.name}", definition.summary))
        for option in definition.options.values():
            default = f" [default: {text}]" if (text := Option.spell(option.default)) else ""
            rows.append((f"    {option.name}=<{option.metavar}>", option.help + default))
    with formatter.section("Passes"):
        formatter.write_dl(rows)


def run_command(command: click.Command, arguments: Sequence[str] | None = None) -> int:
    """Gives the exit status. Whatever goes wrong has been reported by then."""
    keep_exit_statuses()
    return exit_status(command.name or "", lambda: _invoke(command, sys.argv[1:] if arguments is None else arguments))


def _invoke(command: click.Command, arguments: Sequence[str]) -> int:
    variable = f"_{command.name}_COMPLETE".replace("-", "_").upper()
    try:
        if instruction := os.environ.get(variable):
            from pyopt.driver.flags.completion import complete

            return complete(command, variable, instruction, takes_passes=isinstance(command, LlvmCommand))
        with command.make_context(command.name, list(arguments)) as context:
            return int(command.invoke(context))
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        raise UsageError(error.format_message()) from None
