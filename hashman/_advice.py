"""The commands that mend a failed check, ready to paste."""

from __future__ import annotations

from hashman import _manifest
from hashman._errors import ContentError
from hashman._model import CheckResult
from hashman._paths import escapes
from hashman._snapshot import Snapshot, differing
from hashman._sources.stored import Commit
from hashman._staging import git_add
from hashman._text import quote, some

_FLAGS = {"tracked": ["--tracked"], "staged": ["--staged"]}
_MOST_PATHS = 200  # beyond this a shell may refuse the line, so architectures are named instead

Advice = list[tuple[str, str]]  # a label and a command, or a sentence and ""


def _unstaged(now: Snapshot) -> tuple[set[str], set[str]]:
    """The paths whose entries on disk are not the checked ones, and those of them that would be stale."""
    try:
        disk = _manifest.parse(now.disk_bytes() or b"")
    except ContentError:
        return set(), set()
    changed = differing(disk.entries, now.manifest.entries)
    return set(map(now.path, changed)), set(map(now.path, now.findings(changed, against=disk)))


def name_in_commit(now: Snapshot, failing: set[str]) -> Advice:
    """What `git commit PATH` needs besides: it takes only the files named, and each of them whole."""
    show = now.where.show
    advice = [(f"Then name {quote(show(now.project.hashes))} in the commit too, and every file above.", "")]
    if others := sorted(_unstaged(now)[1] - failing):
        advice.append(
            (f"It also records changes to {some(list(map(show, others)))}: name those as well.", "")
        )
    return advice


def advise(now: Snapshot, result: CheckResult, commit: str = "") -> Advice:
    """`commit` is the kind that a hook is running for: "plain", "all" (-a, -i, -p) or "paths"."""
    where, source, hashes = now.where, now.source, now.project.hashes
    failing = [finding for finding in result.findings if not finding.inherited]
    if not failing:
        return []
    advice: Advice = []
    flags = look = _FLAGS.get(source.name, [])
    if source.name == "disk" and where.bounded:
        flags = look = ["--no-git"]
    elif isinstance(source, Commit):
        flags, look = ["--staged"], ["--rev", source.label]
        advice.append((f"First switch to the branch that has {source.label}; afterwards, commit.", ""))
    elif commit in ("all", "paths"):
        # The index that the hook saw is gone by the time this is pasted.
        flags = look = ["--tracked"]

    # Naming the files leaves other people's drift to them. Staging the whole hashes file would
    # also stage entries that match only unstaged edits, so --staged rewrites them all.
    names = []
    if commit in ("all", "paths") or (source.name != "staged" and len(failing) < len(result.findings)):
        names = [where.argument(finding.path) for finding in failing]
        if len(names) > _MOST_PATHS:
            names = sorted({where.argument(now.rules.prefix + finding.arch) for finding in failing})
    update = where.command("update", *flags, *names)
    paths = {finding.path for finding in failing}
    changed, wrong = _unstaged(now) if source.name == "staged" else (set(), set())
    if not where.repo or escapes(hashes):
        advice.append(("Record them:", update))
    elif paths <= changed and not wrong:
        advice.append(("Stage the hashes:", git_add(where, hashes)))
    else:
        advice.append(("Record them:", f"{update} && {git_add(where, hashes)}"))
    if commit == "paths":
        advice += name_in_commit(now, paths)
    if where.repo:
        advice.append(("See what changed:", where.command("explain", *look)))
    return advice
