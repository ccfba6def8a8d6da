"""A base class for private records that is cheap to import.

A hook runs on every commit, and importing dataclasses takes 28 to 42 ms: more than the hook's hashing.
So modules on its path use Record, and import from typing for the type checker only.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import Self, dataclass_transform

    @dataclass_transform(kw_only_default=True)
    class Record:
        def replace(self, **changes: object) -> Self: ...

else:
    from types import SimpleNamespace

    class Record(SimpleNamespace):
        """Fields are declared as in a dataclass, and passed by keyword."""

        _names = _required = frozenset()

        def __init_subclass__(cls):
            cls._names = cls._names.union(cls.__annotations__)
            cls._required = frozenset(name for name in cls._names if not hasattr(cls, name))

        def __init__(self, **fields):
            if not self._required <= fields.keys() <= self._names:
                wrong = (self._required - fields.keys()) | (fields.keys() - self._names)
                raise TypeError(f"{type(self).__name__} has missing or unknown fields: {sorted(wrong)}")
            self.__dict__.update(fields)

        def replace(self, **changes):
            """A copy in which some fields have other values."""
            return type(self)(**vars(self) | changes)
