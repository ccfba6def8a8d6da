"""Command lines for the user to paste. hashman itself runs none of them."""

from __future__ import annotations

import os
import shutil
import sys
from functools import cache

from hashman._git.find_repo import nearest_dot_git
from hashman._model import Step
from hashman._project.invocation import Invocation
from hashman._sources.base import Source
from hashman._util import shell
from hashman._util.files import find_program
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


def _path_before_git() -> str:
    """In a hook, the PATH of the shell that ran git. Empty if that is unknown.

    git puts its own folder in front of the PATH, and a hook manager puts its private venv in front of that.
    """
    folders = [os.path.normpath(folder) for folder in os.get_exec_path()]
    gits_own = os.path.normpath(os.environ.get("GIT_EXEC_PATH", ""))
    # With two, one git has run another, as for an alias. Then GIT_PREFIX is not the user's folder.
    if "GIT_EXEC_PATH" not in os.environ or folders.count(gits_own) != 1:
        return ""
    return os.pathsep.join(folders[folders.index(gits_own) + 1 :])


@cache
def _finds_this_version(path: str) -> bool:
    """Whether `hashman` on this PATH is the version that is running. Another may lack a flag or a setting."""
    from importlib.metadata import version  # these two are slow to import, and few runs get here
    from pathlib import Path

    try:
        found, script = find_program("hashman", {"PATH": path}), _own_script()
    except FileNotFoundError:
        return False
    if script and os.path.samefile(found, script):
        return True
    prefix = Path(found).resolve().parent.parent  # of another installation, such as pipx's venv
    return any(prefix.glob(f"lib/python*/*-packages/hashman-{version('hashman')}.dist-info"))


def _pasting_folder(invocation: Invocation) -> str | None:
    """The folder in which the reader will paste a command. None if the command needs full paths."""
    if invocation.audience != "hook":
        return invocation.readers_folder()
    top = nearest_dot_git(invocation.current_folder)
    if top and "GIT_PREFIX" in os.environ and _finds_this_version(_path_before_git()):
        return os.path.join(top, os.environ["GIT_PREFIX"])  # where the user ran git
    return None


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
    name, hashes = invocation.project, invocation.hashes
    if pick := invocation.pick:
        name, hashes = (pick.name, None) if pick.name else (None, pick.hashes)
    if name is not None:
        words += ["--project", name]
    if hashes is not None:
        words += ["--hashes", path_argument(invocation, hashes)]
    for pattern in invocation.archs:
        words += ["--archs", pattern]
    return words


def hashman_command(invocation: Invocation, name: str, *args: str) -> str:
    """A command that runs hashman on the same project."""
    folder = _pasting_folder(invocation)
    directory = relative(invocation.folder, folder) if folder else with_slashes(invocation.folder)
    start = ["hashman"] if folder and invocation.audience == "hook" else program(invocation.audience)
    return _spell(invocation, [*start, name, *project_flags(invocation, directory), *args])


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


def git_add_command(invocation: Invocation, written: str, *others: str) -> str:
    """A command that stages a file that hashman writes, and other paths with it."""
    # Writing through a link changes its target, so that is the file to stage.
    written = relative(os.path.realpath(invocation.absolute(written)), invocation.root)
    paths = [written, *others]
    folder = _pasting_folder(invocation)
    if folder is None or escapes(relative(folder, invocation.root)):
        root = relative(invocation.root, folder) if folder else with_slashes(invocation.root)
        words, shown = ["git", "-C", root], [path or "." for path in paths]
    else:
        words, shown = ["git"], [relative(invocation.absolute(path), folder) or "." for path in paths]
    if any(not set(path).isdisjoint("*?[\\") for path in shown):
        words.append("--literal-pathspecs")
    # git would take these for an option, or for a pathspec's magic.
    shown = [f"./{path}" if path.startswith(("-", ":")) else path for path in shown]
    return _spell(invocation, [*words, "add", *_needed_add_options(invocation, written), *shown])
