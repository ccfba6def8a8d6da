"""Letting git write an index and objects without changing the repository."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from hashman._git.process import config_variables
from hashman._git.repo import Repo

# Without these, writing any index reaches into .git, or runs the user's hooks.
_SELF_CONTAINED = (
    ("core.splitIndex", "false"),
    ("index.sparse", "false"),
    ("core.safecrlf", "false"),
    ("core.hooksPath", os.devnull),
)


def open_scratch(repo: Repo) -> Repo:
    """The same repository, with a throwaway object folder and a throwaway index that starts empty."""
    folder = repo.cleanup.enter_context(tempfile.TemporaryDirectory(prefix="hashman-"))
    objects = os.path.join(folder, "objects")
    os.makedirs(os.path.join(objects, "info"))
    with open(os.path.join(objects, "info", "alternates"), "wb") as file:
        file.write(os.fsencode(repo.git_path("objects")) + b"\n")
    return repo.with_env({"GIT_INDEX_FILE": os.path.join(folder, "index"), "GIT_OBJECT_DIRECTORY": objects})


def write_index(scratch: Repo, *args: str, stdin: bytes = b"") -> bytes:
    """Run a command that writes a throwaway index."""
    settings = [word for key, value in _SELF_CONTAINED for word in ("-c", f"{key}={value}")]
    return scratch.run(*settings, *args, stdin=stdin)


@contextmanager
def own_index(repo: Repo) -> Iterator[Repo]:
    """The same repository and objects, with a throwaway index that starts empty."""
    with tempfile.TemporaryDirectory(prefix="hashman-") as folder:
        variables = config_variables(repo.env, _SELF_CONTAINED)
        yield repo.with_env(variables | {"GIT_INDEX_FILE": os.path.join(folder, "index")})


def commit_tree(scratch: Repo, tree: str, *parents: str) -> str:
    """A throwaway commit of a tree. It needs no identity."""
    nobody = {
        f"GIT_{role}_{part}": "hashman" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")
    }
    options = [f"-p{parent}" for parent in parents]
    return scratch.with_env(nobody).ask("commit-tree", "--no-gpg-sign", "-m", "-", *options, tree)
