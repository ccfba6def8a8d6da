"""The `git add` command that stages a file. It is for the user to run: hashman never does."""

from __future__ import annotations

import os

from hashman._history import git_version
from hashman._paths import relative
from hashman._text import quote
from hashman._where import Where


def git_add(where: Where, path: str) -> str:
    repo = where.need_repo("staging")
    path = relative(os.path.realpath(where.full(path)), where.root)  # a link itself does not change
    words, shown = ["git"], where.show(path)
    if where.reader == "hook" or not os.path.join(os.getcwd(), "").startswith(os.path.join(where.root, "")):
        words, shown = ["git", "-C", where.root if where.reader == "hook" else where.show("")], path
    if shown.startswith(":") or not set(shown).isdisjoint("*?[\\"):
        words.append("--literal-pathspecs")
    words.append("add")
    if not repo.bare:
        if not repo.attempt("--no-literal-pathspecs", "check-ignore", "-q", "--no-index", f"./{path}")[0]:
            words.append("-f")
        if repo.ask("config", "--bool", "core.sparseCheckout") == "true" and git_version(repo) >= (2, 34):
            words.append("--sparse")
    return " ".join(map(quote, [*words, *["--"] * shown.startswith("-"), shown]))
