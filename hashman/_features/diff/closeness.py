"""How like each other whole architectures are, by the lines that their files share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from math import fsum
from typing import NamedTuple

from hashman._features.diff.versions import Archs, Version, line_hashes


class _Lines(NamedTuple):
    """The distinct lines of a file. Every pair of architectures is compared, and bits make that cheap."""

    total: int
    shared: int  # a bit for each line that some namesake has too


def _lines_by_arch(namesakes: dict[str, Version]) -> dict[str, _Lines]:
    hashes = {arch: line_hashes(version) for arch, version in namesakes.items()}
    times_seen: Counter[int] = Counter()
    for lines in hashes.values():
        times_seen.update(lines)
    shared = [line for line, times in times_seen.items() if times > 1]
    found = {}
    bit_of = {line: bit for bit, line in enumerate(shared)}
    for arch, lines in hashes.items():
        bits = bytearray(len(shared) // 8 + 1)
        for line in lines & bit_of.keys():
            byte, bit = divmod(bit_of[line], 8)
            bits[byte] |= 1 << bit
        found[arch] = _Lines(len(lines), int.from_bytes(bits, "little"))
    return found


class Closeness:
    """Compares the architectures in `newcomers` with any in `archs`, which has them too."""

    def __init__(self, archs: Archs, newcomers: Iterable[str]) -> None:
        self._archs = archs
        self._lines: dict[str, dict[str, _Lines]] = {arch: {} for arch in archs}  # then by file name
        for name in {name for arch in newcomers for name in archs[arch]}:
            namesakes = {arch: files[name] for arch, files in archs.items() if name in files}
            if len(namesakes) > 1:
                for arch, lines in _lines_by_arch(namesakes).items():
                    self._lines[arch][name] = lines

    def between(self, newcomer: str, other: str) -> float:
        """The mean, over the names that either has, of the fraction of lines that both have."""
        their_files = self._lines[other]
        fractions = []
        for name, mine in self._lines[newcomer].items():
            if theirs := their_files.get(name):
                common = (mine.shared & theirs.shared).bit_count()
                fractions.append(common / (mine.total + theirs.total - common or 1))
        name_count = len(self._archs[newcomer]) + len(self._archs[other]) - len(fractions)
        return fsum(fractions) / name_count
