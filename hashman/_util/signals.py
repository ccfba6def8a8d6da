"""Holding back the signals that would end hashman in the middle of a change to the user's files."""

from __future__ import annotations

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

_ENDING = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")]


@dataclass
class HeldSignals:
    received: list[int] = field(default_factory=list)
    listener: Callable[[int], None] | None = None  # is told of each as it comes

    def note(self, number: int, frame: object) -> None:
        self.received.append(number)
        if self.listener:
            self.listener(number)

    def end_if_received(self) -> None:
        if self.received:
            raise SystemExit(128 + self.received[0])


@contextmanager
def holding_signals() -> Iterator[HeldSignals]:
    """Go on through Ctrl-C, `kill` and a terminal that closes."""
    held = HeldSignals()
    # A handler, because child processes would inherit SIG_IGN. What `nohup` ignores stays ignored.
    numbers = [number for number in _ENDING if signal.getsignal(number) != signal.SIG_IGN]
    handlers = {number: signal.signal(number, held.note) for number in numbers}
    try:
        yield held
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
