"""Command lines for the user to paste. hashman itself runs none of them."""

from __future__ import annotations

import glob
import os
import shutil
import sys

from hashman._model import Step
from hashman._project.invocation import Invocation
from hashman._sources.base import Source
from hashman._util import shell
from hashman._util.paths import escapes, relative, with_slashes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hashman._project.invocation import Audience


def _own_script() -> str | None:
    """The `hashman` script of the installation that is running."""
    started = os.path.abspath(sys.argv[0])
    name, _ = os.path.splitext(os.path.basename(started))
    script = started if name == "hashman" else os.path.join(os.path.dirname(sys.executable), "hashman")
    # On Windows, pip's launcher takes ".exe" off its own name.
    return next(filter(os.path.isfile, [script, script + ".exe"]), None)


def _is_on_path(script: str) -> bool:
    found = shutil.which("hashman")
    # On Windows `which` looks in the current folder too. PowerShell and Git Bash do not.
    return found is not None and os.path.isabs(found) and os.path.samefile(found, script)


def program(audience: Audience) -> list[str]:
    """How this audience can start the hashman that is running."""
    if audience == "ci":
        return ["hashman"]
    script = _own_script()
    if script is None:
        return [with_slashes(sys.executable), "-m", "hashman"]
    if audience == "user" and _is_on_path(script):
        return ["hashman"]
    return [with_slashes(script)]


def _spell(invocation: Invocation, words: list[str]) -> str:
    return shell.spell_for_any_machine(words) if invocation.audience == "ci" else shell.spell(words)


def as_steps(invocation: Invocation, label: str, commands: list[str]) -> list[Step]:
    """Advice to run commands in turn. No way to join them suits both cmd and Windows PowerShell 5."""
    first, *rest = commands
    if shell.ON_WINDOWS and invocation.audience != "ci":
        return [Step(label=label, command=first), *(Step(label="Then:", command=each) for each in rest)]
    steps = [Step(label=label, command=shell.chain(commands))]
    if rest and invocation.audience == "ci":  # still one line, because an annotation shows only one
        steps.append(Step(label="In Windows PowerShell 5, which has no &&, run those commands one by one."))
    return steps


def as_phrase(invocation: Invocation, commands: list[str]) -> str:
    """The end of a sentence that says to run commands in turn."""
    if shell.ON_WINDOWS or invocation.audience == "ci":
        return "   and then: ".join(commands)
    return shell.chain(commands)


def path_argument(invocation: Invocation, path: str) -> str:
    """A path as hashman's commands take it: from the starting folder."""
    word = relative(invocation.absolute(path), invocation.folder) or "."
    return "./" + word if word.startswith("-") else word


def project_flags(invocation: Invocation, directory: str) -> list[str]:
    """The flags that lead to the same project, where `directory` is the way to the starting folder."""
    words = ["-C", directory] if directory else []
    if invocation.configs is not None:
        words += ["--configs", path_argument(invocation, invocation.configs)]
    if invocation.hashes is not None:
        words += ["--hashes", path_argument(invocation, invocation.hashes)]
    for pattern in invocation.archs:
        words += ["--archs", pattern]
    return words


def hashman_command(invocation: Invocation, name: str, *args: str) -> str:
    """A command that runs hashman on the same project."""
    if invocation.audience == "hook":
        directory = with_slashes(invocation.folder)
    else:
        directory = relative(invocation.folder, invocation.readers_folder())
    words = [*program(invocation.audience), name, *project_flags(invocation, directory), *args]
    return _spell(invocation, words)


def update_command(invocation: Invocation, source: Source, *args: str) -> str:
    return hashman_command(invocation, "update", *source.update_args(), *args)


def _needed_add_options(invocation: Invocation, path: str) -> list[str]:
    """The options without which `git add` would refuse this path."""
    repo = invocation.need_repo("staging")
    if repo.bare:
        return []
    options = []
    if repo.attempt("--no-literal-pathspecs", "check-ignore", "-q", "--no-index", f"./{path}").code == 0:
        options.append("-f")
    if repo.ask("config", "--bool", "core.sparseCheckout") == "true" and repo.git_version() >= (2, 34):
        options.append("--sparse")
    return options


def _git_add(invocation: Invocation, paths: list[str], options: list[str], are_patterns: bool = False) -> str:
    if invocation.audience == "hook":
        words, shown = ["git", "-C", with_slashes(invocation.root)], [path or "." for path in paths]
    elif escapes(relative(invocation.readers_folder(), invocation.root)):
        words, shown = ["git", "-C", invocation.show("")], [path or "." for path in paths]
    else:
        words, shown = ["git"], [invocation.show(path) for path in paths]
    if not are_patterns and any(not set(path).isdisjoint("*?[\\") for path in shown):
        words.append("--literal-pathspecs")
    # git would take these for an option, or for a pathspec's magic.
    shown = [f"./{path}" if path.startswith(("-", ":")) else path for path in shown]
    return _spell(invocation, [*words, "add", *options, *shown])


def _behind_links(invocation: Invocation, written: str) -> str:
    """Writing through a link changes its target, so that is the file to stage."""
    return relative(os.path.realpath(invocation.absolute(written)), invocation.root)


def git_add_command(invocation: Invocation, written: str, *others: str) -> str:
    """A command that stages a file that hashman writes, and other paths with it."""
    written = _behind_links(invocation, written)
    return _git_add(invocation, [written, *others], _needed_add_options(invocation, written))


def git_add_matching(invocation: Invocation, written: str, patterns: list[str]) -> list[str]:
    """Commands that stage a file that hashman writes, and all that some of git's pathspecs match."""
    written = _behind_links(invocation, written)
    options = _needed_add_options(invocation, written)
    if "-f" not in options:
        return [_git_add(invocation, [*patterns, glob.escape(written)], options, are_patterns=True)]
    options.remove("-f")  # it would stage every ignored file that matches
    return [_git_add(invocation, patterns, options, are_patterns=True), git_add_command(invocation, written)]
