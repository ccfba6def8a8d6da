"""Keep per-architecture YAML configs and their committed hashes in step.

The names in `__all__` are the Python API. Everything else is private, and may change.
"""

from hashman._api import check, update
from hashman._errors import HashmanError
from hashman._model import CheckResult, Finding, Notice, ProjectResult, UpdateResult

__all__ = [
    "CheckResult",
    "Finding",
    "HashmanError",
    "Notice",
    "ProjectResult",
    "UpdateResult",
    "check",
    "update",
]
