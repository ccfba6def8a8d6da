"""`update` for all the projects of a run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from hashman._errors import HashmanError, UnknownNameError
from hashman._features.check.update import UpdateOptions, named_keys, update
from hashman._model import UpdateResult
from hashman._project.choose import several
from hashman._project.projects import ProjectList
from hashman._project.snapshot import Snapshot


@dataclass(frozen=True)
class Updated:
    snapshot: Snapshot
    result: UpdateResult


@dataclass
class Updates:
    done: list[Updated] = field(default_factory=list)
    refusals: list[HashmanError] = field(default_factory=list)

    @property
    def result(self) -> UpdateResult:
        """All the projects' results as one."""
        results = [each.result for each in self.done]
        return UpdateResult(
            changed=any(result.changed for result in results),
            changes=[change for result in results for change in result.changes],
            warnings=[warning for result in results for warning in result.warnings],
            hashes=results[0].hashes,
            files=sum(result.files for result in results),
            added_archs=sorted({arch for result in results for arch in result.added_archs}),
            removed_archs=sorted({arch for result in results for arch in result.removed_archs}),
            root=results[0].root,
            projects=[project for result in results for project in result.projects],
        )


def _knows(snapshot: Snapshot, name: str, options: UpdateOptions) -> bool:
    try:
        named_keys(snapshot, [name], options)
    except HashmanError:  # a project that cannot be read is in nobody's way who names another's files
        return False
    return True


def _names_by_project(listed: ProjectList, names: Sequence[str], options: UpdateOptions) -> list[list[str]]:
    """For each snapshot, the names that it knows. Raises for a name that none does."""
    known = [[name for name in names if _knows(each, name, options)] for each in listed.snapshots]
    for name in names:
        if not any(name in own for own in known):
            raise UnknownNameError(
                f'"{name}" is neither an architecture nor a covered file of any project that can be read',
                "Check the name, and see what `hashman check` says.",
            )
    return known


def update_all(listed: ProjectList, names: Sequence[str], options: UpdateOptions) -> Updates:
    """One project that is refused stops no other."""
    listed.require_any()
    if len(listed.meant) == 1:
        snapshot = listed.only()
        return Updates([Updated(snapshot, update(snapshot, names, options))])
    if options.records_generated:  # which vouches without proof
        error = several(listed.invocation, listed.meant)
        raise HashmanError(f"--force takes one project, and {error.cause}", error.remedy)
    listed.require_known_skips()
    listed.load_files()
    updates = Updates(refusals=[] if names else [broken.error for broken in listed.broken])
    for snapshot, own_names in zip(listed.snapshots, _names_by_project(listed, names, options), strict=True):
        try:
            if own_names or not names:
                updates.done.append(Updated(snapshot, update(snapshot, own_names, options)))
        except HashmanError as error:
            updates.refusals.append(error)
    return updates
