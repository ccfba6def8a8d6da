"""Storing uncommitted configs in git before the generator runs, and saying how to get them back."""

from __future__ import annotations

import os
import stat
from collections.abc import Collection, Iterator

from hashman._features.generate.on_disk import blob_ids_on_disk
from hashman._git.repo import Repo
from hashman._git.scratch import own_index
from hashman._model import Key
from hashman._project.hashes_file import HashesFile
from hashman._project.snapshot import Snapshot
from hashman._sources.base import FILE, Source
from hashman._sources.commit import Commit
from hashman._sources.index import Index
from hashman._util import console, shell
from hashman._util.paths import with_slashes
from hashman._util.text import count, document, some


def unrecorded_configs(snapshot: Snapshot, recorded: list[HashesFile]) -> set[Key]:
    """The configs whose content no version of the hashes file records. Those in `keep` are no such loss."""
    unrecorded = snapshot.configs.keys() - snapshot.kept
    for hashes in recorded:
        actual = snapshot.digests_of(snapshot.configs, hashes.algorithm)
        unrecorded = {key for key in unrecorded if actual[key] != hashes.entries.get(key)}
    return unrecorded


def _differing(source: Source, paths: Collection[str], other: Source | None) -> set[str]:
    """Those of these files that `source` has, and that the other source has otherwise or not at all."""
    files = {path for path in paths if source.kind(path) == FILE}
    if other is None:
        return files
    return {path for path in files if not other.kind(path) or other.blob_id(path) != source.blob_id(path)}


def _way_back(snapshot: Snapshot, repo: Repo, blob_ids: dict[str, str]) -> str:
    """A command that writes these blobs at these paths. It stores them as a tree for that."""
    rows = []
    for path, blob_id in blob_ids.items():
        is_executable = os.stat(os.path.join(repo.top, path)).st_mode & stat.S_IXUSR
        rows.append(os.fsencode(f"{'100755' if is_executable else '100644'} {blob_id}\t{path}\0"))
    with own_index(repo) as scratch:
        scratch.run("update-index", "-z", "--index-info", stdin=b"".join(rows))
        tree = scratch.ask("write-tree")
    # Not a relative path: the generator may remove the current folder.
    git = ["git"] if snapshot.invocation.show("") == "." else ["git", "-C", with_slashes(repo.top)]
    return shell.spell([*git, "restore", "--overlay", "--source", tree[:12], "."])


def _stored_lines(snapshot: Snapshot, repo: Repo, unrecorded: set[str]) -> Iterator[str]:
    """What is staged counts as uncommitted, because it is soon staged over."""
    paths = {file.real_path for file in snapshot.configs.values()}
    head = snapshot.source.head()
    index, commit = Index(repo), Commit(repo, head) if head else None
    for source in filter(None, (index, commit)):
        source.load(*snapshot.roots)

    def way_back_from_disk(stored: set[str]) -> str:
        return _way_back(snapshot, repo, blob_ids_on_disk(repo, sorted(stored), "-w", "--no-filters"))

    uncommitted = _differing(snapshot.source, paths, commit)
    if edited := uncommitted & unrecorded:
        shown = some(sorted(map(snapshot.invocation.show, edited)))
        yield f"warning: the generator may overwrite unrecorded work in {shown}"
        yield f"To get it back:  {way_back_from_disk(edited)}"
    if others := uncommitted - unrecorded:  # `update --force` may have recorded a hand edit
        yield f"Saved {count(len(others), 'uncommitted config')}. To go back:  {way_back_from_disk(others)}"
    if staged := _differing(index, paths, commit) & _differing(index, paths, snapshot.source):
        way_back = _way_back(snapshot, repo, {path: str(index.blob_id(path)) for path in staged})
        yield f"Saved another, staged version of {count(len(staged), 'config')}. To go back:  {way_back}"


def shown_configs(snapshot: Snapshot, keys: Collection[Key]) -> str:
    return some(sorted(snapshot.invocation.show(snapshot.path(key)) for key in keys))


def store_uncommitted(snapshot: Snapshot, unrecorded: set[Key]) -> None:
    """It speaks before the run, so that not even `kill -9` can lose the way back."""
    repo = snapshot.invocation.repo
    if repo is None:
        if unrecorded:
            shown = shown_configs(snapshot, unrecorded)
            said = f"warning: these are not as recorded, and outside a repository no copy is kept: {shown}"
            console.write_to_stderr(document([said]))
        return
    paths = {snapshot.configs[key].real_path for key in unrecorded}
    console.write_to_stderr(document(_stored_lines(snapshot, repo, paths)))
