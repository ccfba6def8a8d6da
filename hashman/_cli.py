"""The command line: which commands there are, and running the one that is named."""

from __future__ import annotations

import os
import sys
from importlib import import_module

import click

from hashman._errors import HashmanError
from hashman._features.options import CommandGroup
from hashman._util import console, cores, progress

# Each command, with the module that has it as NAME_command. It is loaded when it is called.
_COMMANDS = {
    "init": "hashman._features.init.cli",
    "check": "hashman._features.check.cli",
    "update": "hashman._features.check.cli",
    "generate": "hashman._features.generate.cli",
    "diff": "hashman._features.diff.cli",
    "explain": "hashman._features.explain.cli",
    "fix": "hashman._features.merge.cli",
    "ci": "hashman._features.ci.cli",
    "list": "hashman._features.check.cli",
    "hook": "hashman._features.hooks.cli",
    "merge-driver": "hashman._features.merge.cli",
}
_HELP_FLAGS = ["-h", "--help"]
_OLD_FLAGS = ("--compute-all", "--update", "--detect-changes")
_PROJECT_FLAGS = ("-C", "--project", "--configs", "--hashes", "--archs")


class _LazyGroup(CommandGroup):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _COMMANDS:
            module = import_module(_COMMANDS[cmd_name])
            self.add_command(getattr(module, f"{cmd_name.replace('-', '_')}_command"))
        return super().get_command(ctx, cmd_name)


@click.group(
    cls=_LazyGroup,
    context_settings={"help_option_names": _HELP_FLAGS},
    epilog="Old script flags also work: --compute-all, --update and --detect-changes.",
)
@click.version_option(package_name="hashman", message="%(package)s %(version)s")
def main() -> None:
    """Keep per-architecture YAML configs and their committed hashes in step.

    \b
    Examples:
      hashman init       start here: find the configs, and record their hashes
      hashman check      do the configs and their hashes agree?
      hashman update     record the configs after an edit
      hashman generate   or, if a script writes them: run it, and record them
    """


def _flag_of(argument: str) -> str:
    flag, _, _ = argument.partition("=")
    return flag


def _choose_command(args: list[str]) -> click.Command:
    if args[0] not in _COMMANDS and any(_flag_of(argument) in _OLD_FLAGS for argument in args):
        from hashman._features.check.legacy import legacy

        return legacy
    return main


def _usage_error(error: click.ClickException, args: list[str]) -> HashmanError:
    context = getattr(error, "ctx", None)
    remedy = f"See `{context.command_path if context else 'hashman'} --help`."
    if _flag_of(args[0]) in _PROJECT_FLAGS:
        remedy = f"Put {args[0]} after the command's name. {remedy}"
    return HashmanError(error.format_message(), remedy)


def _invoke(args: list[str]) -> int:
    try:
        code = _choose_command(args).main(
            args, "hashman", standalone_mode=False, help_option_names=_HELP_FLAGS
        )
    except SystemExit as error:
        if error.code == 1:  # click's help met a closed pipe; our commands return their codes
            return 0
        raise
    except OSError as error:  # the same on Windows, where click does not know a closed pipe
        if not console.is_closed_pipe(error) or {*_HELP_FLAGS, "--version"}.isdisjoint(args):
            raise
        console.write(b"")  # drops what is still buffered
        return 0
    except click.Abort as error:
        raise KeyboardInterrupt from error
    except click.ClickException as error:  # click would exit 1 for some, which here means drift
        raise _usage_error(error, args) from error
    return int(code or 0)


def run(args: list[str]) -> int:
    if not args:  # which is also how a shell asks for completions
        _invoke(["--help"])
        return 2
    # With this variable set, click would offer completions in place of running the command.
    os.environ.pop("_HASHMAN_COMPLETE", None)
    cores.allow_forking()
    if console.is_terminal(sys.stderr) and args[0] not in ("hook", "merge-driver"):
        progress.turn_on()
    return _invoke(args)
