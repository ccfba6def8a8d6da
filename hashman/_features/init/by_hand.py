"""Refusals that show the settings for generated files, because `init` finds only YAML."""

from __future__ import annotations

from hashman._errors import HashmanError

_SETTINGS = (
    'paths = ["generated/**"]',
    'inputs = ["generate.py", "templates/**"]',
    'generate = "python generate.py"',
)


class NotFoundError(HashmanError):
    """`init` did not find the configs, which may be of another type than YAML."""

    def __init__(self, cause: str, remedy: str) -> None:
        by_hand = "For generated files of any type, put three settings like these in hashman.toml,"
        super().__init__(
            cause, remedy, (by_hand, "and run `hashman generate`:", *(f"  {each}" for each in _SETTINGS))
        )


def no_yaml_in(folder: str) -> NotFoundError:
    return NotFoundError(
        f"{folder} is missing, or holds no YAML file that git would store",
        "Correct the path, or leave it out.",
    )
