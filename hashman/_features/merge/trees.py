"""Making a tree that differs from another in one file."""

from __future__ import annotations

import os

from hashman._git.process import fields
from hashman._git.repo import Repo


def _with_blob(repo: Repo, tree: str, path: str, blob_id: str) -> str:
    name, _, rest = path.partition("/")
    rows = {}
    for row in fields(repo.run("ls-tree", "-z", "--full-tree", tree)):
        details, _, row_name = row.partition("\t")
        rows[row_name] = details
    mode, kind, object_id = rows[name].split()
    new_id = _with_blob(repo, object_id, rest, blob_id) if rest else blob_id
    rows[name] = f"{mode} {kind} {new_id}"
    listing = b"".join(os.fsencode(f"{details}\t{row_name}\0") for row_name, details in rows.items())
    # --missing, or a partial clone would fetch the other files.
    return repo.run("mktree", "-z", "--missing", stdin=listing).decode().strip()


def with_file_replaced(repo: Repo, tree: str, path: str, data: bytes) -> str:
    """The id of a tree in which an existing file has other bytes. `tree` may be a commit."""
    blob_id = repo.run("hash-object", "-w", "--no-filters", "--stdin", stdin=data).decode().strip()
    return _with_blob(repo, tree, path, blob_id)
