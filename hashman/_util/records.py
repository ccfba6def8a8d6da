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
        """Fields are declared as in a dataclass, and passed by keyword. mypy checks them."""

        def replace(self, **changes):
            """A copy in which some fields have other values."""
            if unknown := [name for name in changes if not hasattr(self, name)]:  # mypy cannot see these
                raise TypeError(f"{type(self).__name__} has no field {unknown[0]}")
            return type(self)(**vars(self) | changes)
