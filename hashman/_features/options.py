"""The options that several commands share. Their values arrive in one `SharedOptions`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

import click

from hashman._errors import HashmanError
from hashman._project.invocation import Flags, Invocation, open_invocation
from hashman._project.open_source import DEFAULT_SOURCE, SOURCES, open_commit
from hashman._project.projects import ProjectList, list_projects
from hashman._project.snapshot import Snapshot
from hashman._sources.base import Source
from hashman._util.text import suggestion

Command = TypeVar("Command", bound=Callable[..., object])

# Paths that shell completion knows as such, but that need not exist on disk.
FOLDER = click.Path(file_okay=False, readable=False)
PATH = click.Path(readable=False)


class CommandGroup(click.Group):
    """Lists its commands in the order given, and offers the nearest to a mistyped one."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands and not ctx.resilient_parsing:
            names = self.list_commands(ctx)
            raise HashmanError(
                f'there is no command "{cmd_name}"',
                f"{suggestion(cmd_name, names)}The commands are {', '.join(names)}.",
            )
        return self.commands.get(cmd_name)


@dataclass
class SharedOptions:
    directory: str | None = None
    configs: str | None = None
    hashes: str | None = None
    archs: tuple[str, ...] = ()
    project: str | None = None
    sources: tuple[str, ...] = ()  # the names of those that were chosen
    rev: str | None = None

    @property
    def flags(self) -> Flags:
        return Flags(
            directory=self.directory,
            configs=self.configs,
            hashes=self.hashes,
            archs=self.archs,
            project=self.project,
            no_git=any(not SOURCES[name].uses_git for name in self.sources),
        )


pass_shared = click.make_pass_decorator(SharedOptions, ensure=True)


def _store(context: click.Context, option: click.Parameter, value: object) -> None:
    setattr(context.ensure_object(SharedOptions), str(option.name), value)


def _shared_option(
    *names: str, metavar: str, help: str, type: click.Path | None = None, multiple: bool = False
) -> Callable[[Command], Command]:
    return click.option(
        *names, metavar=metavar, help=help, type=type, multiple=multiple, expose_value=False, callback=_store
    )


def _source_option(name: str, help: str) -> Callable[[Command], Command]:
    def choose(context: click.Context, option: click.Parameter, is_given: bool) -> None:
        if is_given:
            context.ensure_object(SharedOptions).sources += (name,)

    return click.option(f"--{name}", is_flag=True, help=help, expose_value=False, callback=choose)


def _apply(command: Command, *options: Callable[[Command], Command]) -> Command:
    for option in reversed(options):
        command = option(command)
    return command


def project_options(command: Command) -> Command:
    return _apply(
        command,
        _shared_option("-C", "directory", type=FOLDER, metavar="DIR", help="Start in DIR."),
        _shared_option("--project", metavar="NAME", help="Only the project of the table [project.NAME]."),
        _shared_option("--configs", type=FOLDER, metavar="DIR", help="The folder of the architectures."),
        _shared_option("--hashes", type=PATH, metavar="FILE", help="The hashes file."),
        _shared_option("--archs", multiple=True, metavar="GLOB", help="The names of the architectures."),
    )


def source_options(command: Command) -> Command:
    return _apply(
        command,
        _source_option("tracked", "Use what `git commit -a` would store."),
        _source_option("staged", "Use what `git commit` would store."),
        _source_option("no-git", "Use the disk as it is."),
    )


def rev_option(command: Command) -> Command:
    return _apply(command, _shared_option("--rev", metavar="REV", help="Use what that commit holds."))


def format_option(*names: str) -> Callable[[Command], Command]:
    choice = click.Choice(names, case_sensitive=False)
    return click.option("--format", "format_name", type=choice, default=names[0], help="How to report.")


def open_source(shared: SharedOptions, invocation: Invocation) -> Source:
    chosen = [f"--{name}" for name in shared.sources]
    if shared.rev is not None:
        chosen.append("--rev")
    if len(chosen) > 1:
        raise click.UsageError(f"{' and '.join(chosen)} exclude each other")
    if shared.rev is not None:
        return open_commit(invocation, shared.rev)
    return SOURCES[shared.sources[0] if shared.sources else DEFAULT_SOURCE].open(invocation)


@contextmanager
def open_projects(shared: SharedOptions) -> Iterator[ProjectList]:
    with open_invocation(shared.flags) as invocation:
        listed = list_projects(invocation, open_source(shared, invocation))
        listed.require_any()
        yield listed


@contextmanager
def open_snapshot(shared: SharedOptions) -> Iterator[Snapshot]:
    """For a command that takes one project."""
    with open_projects(shared) as listed:
        yield listed.only()
