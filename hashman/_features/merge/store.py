"""Making a plan's commits without a checkout. No hook runs, and no ref moves."""

from __future__ import annotations

from hashman._features.merge.plan import FixPlan
from hashman._git.repo import Repo


def store_commits(repo: Repo, plan: FixPlan) -> str:
    """Returns the new tip."""
    tip = plan.head
    for commit in plan.commits:
        parents = [f"-p{parent}" for parent in (tip, commit.merged) if parent]
        tip = repo.run("commit-tree", *parents, commit.tree, stdin=commit.message.encode()).decode().strip()
    return tip
