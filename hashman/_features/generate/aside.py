"""Setting the configs aside while the generator runs, and putting them back."""

from __future__ import annotations

import filecmp
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hashman._errors import HashmanError
from hashman._features.generate.on_disk import look_at_disk
from hashman._git.repo import Repo
from hashman._project.snapshot import Snapshot
from hashman._sources.links import links_on_the_way
from hashman._util.digests import hasher

_EXECUTABLE = stat.S_IXUSR | stat.S_IXGRP | stat.S_IXOTH


class PutBackError(HashmanError):
    pass


def _in_git_folder(snapshot: Snapshot, repo: Repo, purpose: str) -> Path:
    name = hasher("md5", os.fsencode(snapshot.project.hashes)).hexdigest()
    return Path(repo.git_dir, f"hashman-{purpose}-{name}")


def _new_folder(snapshot: Snapshot) -> Path:
    """Within the git folder, a file mostly moves without being copied."""
    if snapshot.invocation.repo is None:
        return Path(tempfile.mkdtemp(prefix="hashman-aside-"))
    folder = _in_git_folder(snapshot, snapshot.invocation.repo, "aside")
    shutil.rmtree(folder, ignore_errors=True)  # what a killed run left there is in git too
    folder.mkdir()
    return folder


@contextmanager
def only_run(snapshot: Snapshot) -> Iterator[None]:
    """Refuse a second run for this project, which would take the first one's work for the configs."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    invocation, project = snapshot.invocation, snapshot.project
    if invocation.repo:
        lock = _in_git_folder(snapshot, invocation.repo, "lock")
        lock.touch()
    else:
        lock = Path(invocation.absolute(project.settings_file or ""))
    with lock.open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise HashmanError(
                "another `hashman generate` is running for this project", "Wait for it, then run this again."
            ) from None
        except OSError:  # some network file systems cannot lock
            pass
        yield


def _clear(path: Path) -> None:
    """Make room for a file."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
    path.parent.mkdir(parents=True, exist_ok=True)


class Aside:
    """The configs and the hashes file, as they were before the run."""

    def __init__(self, before: Snapshot) -> None:
        self._before = before
        self._was_on_disk = look_at_disk(before)
        linked = [file.path for file in before.configs.values() if file.path != file.real_path]
        links = {link for path in linked for link in links_on_the_way(before.source, path)}
        self._link_targets = {
            link: os.readlink(self._at(link)) for link in links if self._at(link).is_symlink()
        }
        self._hashes = self._at(before.hashes_on_disk).resolve()
        self._hashes_existed = self._hashes.exists()
        self.folder = _new_folder(before)
        self._originals: dict[Path, Path] = {}  # by where they belong

    def _at(self, path: str) -> Path:
        return Path(self._before.invocation.absolute(path))

    def original(self, real_path: str) -> Path | None:
        return self._originals.get(self._at(real_path))

    def _save(self, place: Path, stays: bool) -> None:
        original = self.folder / f"{len(self._originals)}-{place.name[-50:]}"
        if stays:
            shutil.copy2(place, original)
        else:
            shutil.move(place, original)
        self._originals[place] = original

    def take(self) -> None:
        """Only files go. A kept config stays, and is copied."""
        before = self._before
        inputs = {file.real_path for file in before.inputs.values()}  # a config may be a link to one
        kept = {file.real_path for file in before.kept.values()}
        if self._hashes_existed:
            self._save(self._hashes, stays=True)
        for path in sorted({file.real_path for file in before.configs.values()} - inputs):
            self._save(self._at(path), stays=path in kept)

    def _put_back(self, place: Path) -> None:
        original = self._originals[place]
        _clear(place)
        shutil.move(original, place)
        del self._originals[place]

    def put_back_hashes(self) -> None:
        """The generator may have called hashman."""
        if not self._hashes_existed:
            self._hashes.unlink(missing_ok=True)
        elif original := self._originals.get(self._hashes):
            if not self._hashes.is_file() or not filecmp.cmp(original, self._hashes, shallow=False):
                _clear(self._hashes)
            elif original.stat().st_mtime_ns == self._hashes.stat().st_mtime_ns:
                return
            shutil.copy2(original, self._hashes)

    def _remove_new_configs(self) -> None:
        layout, now = self._before.layout, look_at_disk(self._before)
        for path in now.files - self._was_on_disk.files:
            if layout.config_key(path) or (self._at(path).is_dir() and layout.reaches_configs(path)):
                self._at(path).unlink(missing_ok=True)  # two paths may lead to one file
        for folder in sorted(now.folders - self._was_on_disk.folders, reverse=True):
            if layout.reaches_configs(folder):
                with suppress(OSError):  # it holds other files
                    self._at(folder).rmdir()

    def put_back(self) -> None:
        """Leave the configs, their links and folders, and the hashes file as they were."""
        for link, target in self._link_targets.items():
            if not self._at(link).is_symlink() or os.readlink(self._at(link)) != target:
                _clear(self._at(link))
                self._at(link).symlink_to(target)
        for place in self._originals.keys() - {self._hashes}:
            self._put_back(place)
        for folder in filter(self._before.layout.reaches_configs, self._was_on_disk.folders):
            self._at(folder).mkdir(parents=True, exist_ok=True)
        self.put_back_hashes()
        self._remove_new_configs()

    def missing_configs(self) -> list[str]:
        """Those that were there, and that the generator has not made again."""
        return [file.path for file in self._before.configs.values() if not self._at(file.path).is_file()]

    def drop_links_to_missing(self) -> None:
        """A link goes with its config. The file that it led to stays, unless that is a missing config too."""
        configs = self._before.configs.values()
        plain_files = {file.real_path for file in configs if file.path not in self._link_targets}
        for link in set(self.missing_configs()) & self._link_targets.keys():
            self._at(link).unlink(missing_ok=True)
        for path in {file.real_path for file in configs} - plain_files:
            if self.original(path) and not self._at(path).exists():
                self._put_back(self._at(path))

    def carry_over_modes_and_times(self) -> None:
        """An executable config stays so. One that came out the same keeps its time, which builds go by."""
        for place, original in self._originals.items():
            if not place.is_file():
                continue
            old, new = original.stat(), place.stat()
            if old.st_mode & stat.S_IXUSR and not new.st_mode & stat.S_IXUSR:
                place.chmod(stat.S_IMODE(new.st_mode) | (old.st_mode & _EXECUTABLE))
            if place != self._hashes and filecmp.cmp(original, place, shallow=False):
                os.utime(place, ns=(old.st_atime_ns, old.st_mtime_ns))


@contextmanager
def configs_aside(before: Snapshot) -> Iterator[Aside]:
    """Any exception puts all back. If that fails too, the folder of the originals stays."""
    aside = Aside(before)
    try:
        aside.take()
        yield aside
    except BaseException:
        try:
            aside.put_back()
        except OSError as error:
            raise PutBackError(
                f"cannot put the configs back: {error.filename}: {error.strerror}",
                f"Mend that. The configs that are not back yet are in {aside.folder}",
            ) from error
        shutil.rmtree(aside.folder)
        raise
    shutil.rmtree(aside.folder)
