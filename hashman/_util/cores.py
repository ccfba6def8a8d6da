"""Hashing a large tree on several cores. A small tree costs a few `stat` calls here, and no import."""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from hashman._util.progress import track

TYPE_CHECKING = False
if TYPE_CHECKING:
    from concurrent.futures import Executor
    from typing import TypeVar

    T = TypeVar("T")

_SAMPLED_FILES = 32
_BYTES_PER_WORKER = 20 << 20  # less work does not pay for starting a pool
_BYTES_PER_OPEN = 4 << 10  # opening a file takes as long as hashing these
_LARGE_FILE = 256 << 10  # on smaller files, threads lose their gain in taking turns at the interpreter
_BATCHES_PER_WORKER = 16
_may_fork = False


def allow_forking() -> None:
    """Let small files be hashed by processes. The API does not: its caller's threads may hold locks."""
    global _may_fork
    _may_fork = sys.platform == "linux"  # Windows cannot fork, and macOS cannot safely


def _core_count() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _mean_size(paths: Sequence[str]) -> int:
    """An estimate from a sample. A missing file counts as empty."""
    sample = paths[:: len(paths) // _SAMPLED_FILES + 1]
    total = 0
    for path in sample:
        with suppress(OSError):
            total += os.stat(path).st_size
    return total // len(sample)


def _end_with_parent() -> None:
    """Make a worker leave Ctrl-C to its parent, and end if the parent is killed."""
    from multiprocessing import parent_process

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()


def _pool_for(paths: Sequence[str]) -> Executor | None:
    """The pool that pays for these files, if any."""
    if len(paths) < 2:
        return None
    size = _mean_size(paths)
    workers = min(_core_count(), len(paths), len(paths) * (size + _BYTES_PER_OPEN) // _BYTES_PER_WORKER)
    if workers < 2:
        return None
    if size >= _LARGE_FILE:
        from concurrent.futures import ThreadPoolExecutor

        return ThreadPoolExecutor(workers)
    if _may_fork:
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        return ProcessPoolExecutor(workers, get_context("fork"), initializer=_end_with_parent)
    return None


def _collect(paths: Sequence[str], results: Iterator[T]) -> list[T]:
    return [next(results) for _ in track(paths, "Hashing")]


def hash_files(hash_file: Callable[..., T], paths: Sequence[str], *arguments: Sequence[str]) -> list[T]:
    """The results of `map(hash_file, paths, *arguments)`."""
    # A sandbox may allow no pool, and a worker may be killed. A file's own error comes up again below.
    with suppress(OSError, RuntimeError):
        if pool := _pool_for(paths):
            batch = len(paths) // (_core_count() * _BATCHES_PER_WORKER) + 1
            try:
                return _collect(paths, pool.map(hash_file, paths, *arguments, chunksize=batch))
            finally:
                pool.shutdown(cancel_futures=True)
    return _collect(paths, map(hash_file, paths, *arguments))
