"""Merging two commits without touching the index or the working tree. It takes git 2.38."""

from __future__ import annotations

import os
import shutil
import tempfile
from dataclasses import dataclass

from hashman._errors import HashmanError
from hashman._git.process import failure, fields, output_of, run_to_end
from hashman._git.repo import Repo

_IN_TRIAL = "_HASHMAN_TRIAL_MERGE"
_OF_THE_CHECKOUT = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_ATTR_SOURCE")


@dataclass(frozen=True)
class TrialMerge:
    tree: str  # conflicted files have markers in it
    conflicts: list[str]


def can_trial_merge(repo: Repo) -> bool:
    return repo.git_version() >= (2, 38)


def require_trial_merges(repo: Repo) -> None:
    if not can_trial_merge(repo):
        raise HashmanError("trying the merge takes git 2.38 or later", "Upgrade git.")


def is_within_trial() -> bool:
    """Whether a trial merge started this process, as its merge driver."""
    return _IN_TRIAL in os.environ


def trial_merge(repo: Repo, ours: str, theirs: str) -> TrialMerge:
    args = ["merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", "--allow-unrelated-histories"]
    # From 2.47 on, a merge obeys this setting and merge-tree does not.
    if (choice := repo.ask("config", "diff.algorithm")) and repo.git_version() >= (2, 47):
        args.append(f"-Xdiff-algorithm={choice}")
    result = repo.with_env({_IN_TRIAL: "1"}).attempt(*args, ours, theirs)
    if result.code not in (0, 1) or not result.stdout:
        raise failure(result.stderr)
    tree, *conflicts = fields(result.stdout)
    return TrialMerge(tree, conflicts)


def _config_files(repo: Repo) -> list[str]:
    origins = fields(repo.run("config", "-z", "--list", "--show-origin", "--name-only"))[::2]
    files = [origin.removeprefix("file:") for origin in dict.fromkeys(origins) if origin.startswith("file:")]
    return [os.path.realpath(os.path.join(repo.top, file)) for file in files]


def _bare_twin(repo: Repo, folder: str) -> Repo:
    """A bare repository that shares this one's objects. No option makes git ignore .git/info/attributes."""
    env = {name: value for name, value in repo.env.items() if name not in _OF_THE_CHECKOUT}
    object_format = repo.ask("rev-parse", "--show-object-format")
    init = ["init", "-q", "--bare", "--template=", f"--object-format={object_format}"]
    output_of(run_to_end(init, folder, env))
    if os.path.exists(shallow := repo.git_path("shallow")):
        shutil.copy(shallow, folder)
    twin = Repo(repo.top, folder, env | {"GIT_DIR": folder, "GIT_OBJECT_DIRECTORY": repo.git_path("objects")})
    # A partial clone's settings say where it gets the objects that it lacks, and with which credentials.
    # Some files count only for the clone's own git folder, so each is included by its name.
    for file in _config_files(repo):
        if file not in _config_files(twin):
            twin.run("config", "--add", "include.path", file)
    with open(os.path.join(folder, "config"), "a") as config:
        config.write(f'[core]\nbare = true\nattributesFile = "{os.devnull}"\n')
        config.write("[merge]\ndefault = text\nrenormalize = false\n[diff]\nalgorithm = histogram\n")
    return twin


def forge_merge(repo: Repo, target: str, head: str) -> TrialMerge:
    """What the merge button would make of `head`: no merge driver or attribute applies.

    The objects of the result are stored in `repo`.
    """
    require_trial_merges(repo)
    with tempfile.TemporaryDirectory(prefix="hashman-") as folder:
        twin = _bare_twin(repo, folder)
        try:
            return trial_merge(twin, target, head)
        finally:
            twin.close()
