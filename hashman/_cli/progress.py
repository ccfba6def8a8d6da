"""A progress bar for long loops, on a terminal."""

from __future__ import annotations

import sys
import time
from collections.abc import Collection, Iterator
from typing import TypeVar

import click

T = TypeVar("T")
_PATIENCE = 1.0  # seconds of work before a bar appears


def watch(items: Collection[T], label: str) -> Iterator[T]:
    rest, deadline = iter(items), time.monotonic() + _PATIENCE
    for done, item in enumerate(rest, 1):
        yield item
        if time.monotonic() > deadline and done < len(items):
            with click.progressbar(rest, length=len(items), label=label, file=sys.stderr) as bar:
                bar.update(done)
                yield from bar
