"""Where a hook manager can get the hashman that is running."""

from __future__ import annotations

import json
import os
from contextlib import closing, suppress
from dataclasses import dataclass
from importlib import metadata
from urllib.parse import urlsplit

from hashman._errors import HashmanError
from hashman._git.find_repo import find_repo
from hashman._git.history import require_commit
from hashman._util.paths import with_slashes


@dataclass(frozen=True)
class HookOrigin:
    repo: str
    rev: str
    is_local: bool = False  # whether only this machine has it


def _folder_of(file_url: str) -> str:
    from urllib.request import url2pathname  # slow to import, and `hashman --help` loads this module

    url = urlsplit(file_url)
    server = "" if url.netloc in ("", "localhost") else f"//{url.netloc}"
    return server + with_slashes(url2pathname(url.path))


def own_origin() -> HookOrigin:
    """The git URL or checkout that pip installed from, or else placeholders."""
    with suppress(metadata.PackageNotFoundError, HashmanError, OSError):
        record = json.loads(metadata.distribution("hashman").read_text("direct_url.json") or "{}")
        if "vcs_info" in record:
            return HookOrigin(
                record["url"], record["vcs_info"]["commit_id"], record["url"].startswith("file:")
            )
        if "dir_info" in record:
            folder = _folder_of(record["url"])
            if os.path.exists(os.path.join(folder, ".git")) and (repo := find_repo(folder)):
                with closing(repo):
                    return HookOrigin(folder, require_commit(repo, "HEAD"), is_local=True)
    return HookOrigin("<the git URL or path of hashman>", "<a commit or tag of it>")
