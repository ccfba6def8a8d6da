"""`fix --generate`: running the generators in the working tree, and committing their work."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from hashman._errors import HashmanError
from hashman._features.generate.generate import Generated, GenerateOptions, generating
from hashman._features.generate.on_disk import reopened
from hashman._features.generate.stage import own_paths, stage
from hashman._features.merge.commits import with_tree
from hashman._features.merge.move_branch import Branch, require_unmoved, take_commit
from hashman._features.merge.plan import FixPlan
from hashman._features.merge.settle import project_at
from hashman._git.history import uncommitted_paths
from hashman._git.repo import Repo
from hashman._git.scratch import own_index
from hashman._model import Key
from hashman._project.invocation import Invocation
from hashman._project.snapshot import Snapshot
from hashman._project.view import ProjectView, view_of
from hashman._util.text import some
from hashman._verdict.drift import differing_keys, find_drift
from hashman._verdict.timeline import Timeline


@dataclass(frozen=True)
class Regenerated:
    project: ProjectView
    generated: Generated
    overwritten: dict[str, list[str]]  # by the commit that still has them: configs that were edited by hand


def require_clean_projects(invocation: Invocation, plan: FixPlan) -> None:
    """The generator reads the working tree, and all that it reads must be in the commit."""
    if not plan.to_generate:
        return
    uncommitted = uncommitted_paths(invocation.need_repo("fix"))
    dirty: set[str] = set()
    for snapshot in (timeline.snapshot for timeline in plan.to_generate):
        own = own_paths(snapshot) | {snapshot.project.settings_file}
        dirty.update(path for path in uncommitted if path in own or _is_covered(snapshot, path))
    if dirty:
        raise HashmanError(
            f"the generator's files have uncommitted changes: {some(sorted(map(invocation.show, dirty)))}",
            "Nothing was changed. Commit, stash or discard that work, then run this again.",
        )


def _is_covered(snapshot: Snapshot, path: str) -> bool:
    """A new dot file is left to `generate`, which knows it from litter."""
    return snapshot.layout.key(path) is not None and not snapshot.layout.is_dot_input(path)


def _edited_by_hand(side: Snapshot, base: Snapshot | None) -> set[Key]:
    """The configs in a commit that no run of a generator has recorded."""
    edited = set(find_drift(side))
    if base and not side.project.is_generated:
        edited |= differing_keys(base.configs, side.configs)
    return edited & (side.configs.keys() - side.kept)


def _overwritten(plan: FixPlan, timeline: Timeline, after: Snapshot) -> dict[str, list[str]]:
    overwritten = {}
    for commit in [plan.head, plan.target] if plan.merges else [plan.head]:
        with suppress(HashmanError):  # a side whose hashes file cannot be read
            if side := project_at(timeline, commit):
                edited = _edited_by_hand(side, project_at(timeline, plan.base))
                lost = edited & differing_keys(side.configs, after.configs)
                overwritten[commit] = sorted(map(side.path, lost))
    return {commit: paths for commit, paths in overwritten.items() if paths}


def _tree_with_project(repo: Repo, commit: str, snapshot: Snapshot) -> str:
    """A commit's tree, with a project's files as the working tree has them."""
    with own_index(repo) as scratch:
        scratch.run("read-tree", commit)
        stage(reopened(snapshot), scratch)
        return scratch.ask("write-tree", "--missing-ok")


def regenerate(
    plan: FixPlan, timeline: Timeline, branch: Branch, model: str, options: GenerateOptions
) -> tuple[Branch, Regenerated]:
    """Run one project's generator, and move the branch to a commit with the result.

    That commit has the parents and the message of `model`, which the plan ended with.
    """
    invocation = timeline.snapshot.invocation
    repo = invocation.need_repo("fix")
    with generating(reopened(timeline.snapshot), options) as generated:
        done = Regenerated(view_of(generated.after), generated, _overwritten(plan, timeline, generated.after))
        tree = _tree_with_project(repo, branch.tip, generated.after)
        is_unchanged = tree == repo.ask("rev-parse", f"{branch.tip}^{{tree}}")
        new_tip = branch.tip if is_unchanged else with_tree(repo, model, tree)
        require_unmoved(repo, branch)
    if not is_unchanged:
        take_commit(repo, branch, new_tip)
    return Branch(branch.name, new_tip), done
