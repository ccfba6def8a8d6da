"""Finding the repository that holds a folder, and the index of a commit in progress."""

from __future__ import annotations

import os

from hashman._git.process import GitFailedError, GitMissingError, config_variables, failure, run_to_end
from hashman._git.repo import Repo

# Hooks inherit some of these, and each would change what a path means to git.
_DROPPED = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
)
_ADDED = {"GIT_LITERAL_PATHSPECS": "1", "GIT_OPTIONAL_LOCKS": "0", "LANGUAGE": "C"}


def _ceilings() -> set[str]:
    """The folders that git does not go up into when it looks for a repository."""
    ceilings = set()
    follows_links = True
    for entry in os.environ.get("GIT_CEILING_DIRECTORIES", "").split(os.pathsep):
        if not entry:
            follows_links = False  # in the entries after an empty one
        elif os.path.isabs(entry):
            ceilings.add(
                os.path.normcase(os.path.realpath(entry) if follows_links else os.path.normpath(entry))
            )
    return ceilings


def nearest_dot_git(folder: str) -> str | None:
    """The nearest folder that has a `.git`, found without asking git."""
    ceilings = _ceilings()
    while True:
        dot_git = os.path.join(folder, ".git")
        if os.path.isfile(dot_git) or os.path.isdir(os.path.join(dot_git, "objects")):
            return folder
        folder, name = os.path.split(folder)
        if not name or os.path.normcase(folder) in ceilings:
            return None


def _without_replace_refs() -> dict[str, str]:
    """The variables that turn replace refs off. They are not pushed, so they must not sway a verdict."""
    # In some versions of git, the user's core.useReplaceRefs beats GIT_NO_REPLACE_OBJECTS.
    return {"GIT_NO_REPLACE_OBJECTS": "1"} | config_variables(os.environ, [("core.useReplaceRefs", "false")])


def _ask_git(folder: str, variables: dict[str, str]) -> Repo | None:
    """The repository that git finds from a folder, given these variables."""
    env = {name: value for name, value in os.environ.items() if name not in _DROPPED} | _ADDED
    env |= _without_replace_refs()
    args = ["rev-parse", "--is-inside-work-tree", "--absolute-git-dir", "--show-cdup"]
    try:
        result = run_to_end(args, folder, env | variables)
    except GitMissingError:
        if nearest_dot_git(folder):
            raise
        return None
    if result.code:
        # A refusal (safe.directory, a damaged .git) must never pass for "no repository".
        if b"not a git repository" in result.stderr and not nearest_dot_git(folder):
            return None
        raise failure(result.stderr)
    in_work_tree, _, rest = os.fsdecode(result.stdout).removesuffix("\n").partition("\n")
    if in_work_tree != "true":
        git_dir, _, _ = rest.partition("\n")
        git_dir = os.path.realpath(git_dir)
        return Repo(git_dir, git_dir, env | {"GIT_DIR": git_dir})
    git_dir, _, way_up = rest.rpartition("\n")
    git_dir = os.path.realpath(git_dir)
    top = os.path.normpath(os.path.join(folder, way_up))
    return Repo(top, git_dir, env | {"GIT_DIR": git_dir, "GIT_WORK_TREE": top})


def _contains(top: str, folder: str) -> bool:
    return os.path.join(folder, "").startswith(os.path.join(top, ""))


def _repo_of(folder: str, inherited: dict[str, str]) -> Repo | None:
    """The folder's own repository, unless an inherited GIT_DIR names another that holds the folder."""
    # GIT_DIR alone makes git take any folder for the top, so the folder itself is asked first.
    own = _ask_git(folder, {})
    if "GIT_DIR" not in inherited or (own and own.git_dir == inherited["GIT_DIR"]):
        return own
    named = _ask_git(inherited.get("GIT_WORK_TREE", os.getcwd()), inherited)
    if named is None or not (named.bare or _contains(named.top, folder)):
        return own
    is_nested = own is not None and own.top != named.top and _contains(named.top, own.top)
    return own if is_nested else named


def _owns_index(repo: Repo, index: str, inherited: dict[str, str]) -> bool:
    """Whether a hook's index is this repository's. After -C into a submodule, it is not."""
    if os.path.dirname(index) == repo.git_dir:
        return True
    hooked = _ask_git(os.getcwd(), inherited)
    return hooked is not None and hooked.git_dir == repo.git_dir


def find_job_repo(folder: str, workspace: str) -> Repo | None:
    """As `find_repo`, but a repository in a CI job's workspace is opened whoever owns it.

    git before 2.38 takes safe.directory from the system and global files alone, which outlive a run.
    But git checks the owner only of a repository that it has to search for, so this names it.
    """
    try:
        return find_repo(folder)
    except GitFailedError as error:
        top = nearest_dot_git(folder)
        if "safe.directory" not in error.cause or not top or not _contains(os.path.realpath(workspace), top):
            raise
        return _ask_git(top, {"GIT_DIR": os.path.join(top, ".git"), "GIT_WORK_TREE": top})


def find_repo(folder: str) -> Repo | None:
    """The repository that holds a folder. During a commit, its index is that commit's."""
    names = ("GIT_DIR", "GIT_WORK_TREE")
    inherited = {name: os.path.realpath(os.environ[name]) for name in names if os.environ.get(name)}
    repo = _repo_of(folder, inherited)
    if repo and os.environ.get("GIT_INDEX_FILE"):
        index = os.path.realpath(os.path.join(repo.top, os.environ["GIT_INDEX_FILE"]))
        if _owns_index(repo, index, inherited):
            return Repo(repo.top, repo.git_dir, {**repo.env, "GIT_INDEX_FILE": index})
    return repo
