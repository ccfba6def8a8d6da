"""`hook check` and `hook update`.

These run on every commit, and start-up is most of their time. So the usual commit is passed before the
code for a full verdict is imported.
"""

from __future__ import annotations

import os
from contextlib import suppress

from hashman._errors import HashmanError
from hashman._git.in_progress import StagedChanges, commit_kind
from hashman._project.invocation import Invocation
from hashman._project.open_source import open_staged, open_tracked


def check(invocation: Invocation) -> int:
    repo = invocation.need_repo("a hook")
    if commit_kind(repo) is None:  # as under `pre-commit run --all-files`
        from hashman._features.hooks.commit_verdict import check_tracked

        return check_tracked(invocation)
    # git reads the index while the rest is imported.
    staged_changes = StagedChanges(repo)
    invocation = invocation.replace(staged_changes=staged_changes)
    index = open_staged(invocation)
    index.begin_listing()
    from hashman._project.projects import list_projects
    from hashman._verdict.commit_shortcut import plainly_passes

    with suppress(HashmanError):  # the full verdict decides who is to blame for it
        if plainly_passes(index, list_projects(invocation, index), staged_changes):
            return 0
    from hashman._features.hooks.commit_verdict import check_staged

    return check_staged(invocation, index)


def update(invocation: Invocation, validate: bool = True) -> int:
    from hashman._features.hooks.commit_verdict import record_failures

    # pre-commit has set unstaged edits aside, so the disk is the commit plus what formatters wrote.
    repo = invocation.need_repo("a hook")
    from_disk = "PRE_COMMIT" in os.environ or commit_kind(repo) is None
    if commit_kind(repo):
        invocation = invocation.replace(staged_changes=StagedChanges(repo))
    source = open_tracked(invocation) if from_disk else open_staged(invocation)
    if record_failures(invocation, source, validate):
        return 1
    return check(invocation)  # the hashes on the disk are right, but they may not be staged yet
