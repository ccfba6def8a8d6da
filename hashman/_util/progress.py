"""A progress bar for long loops. The command line turns it on, so the loops know nothing of terminals."""

from __future__ import annotations

import sys
import time
from collections.abc import Collection, Iterator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    T = TypeVar("T")

_PATIENCE = 1.0  # seconds of work before a bar appears
_is_on = False


def turn_on() -> None:
    global _is_on
    _is_on = True


def _with_bar(items: Collection[T], label: str) -> Iterator[T]:
    import click  # the hooks load this module, and do without click

    rest, deadline = iter(items), time.monotonic() + _PATIENCE
    for done, item in enumerate(rest, 1):
        yield item
        if time.monotonic() > deadline and done < len(items):
            with click.progressbar(rest, length=len(items), label=label, file=sys.stderr) as bar:
                bar.update(done)
                yield from bar


def track(items: Collection[T], label: str) -> Iterator[T]:
    return _with_bar(items, label) if _is_on else iter(items)
