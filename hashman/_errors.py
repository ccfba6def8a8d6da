"""Expected failures. Anything else that reaches the top is a bug."""


class HashmanError(Exception):
    """hashman could not check, or refused to act. `cause` says why and `remedy` what to do."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause}\n{self.remedy}"


class NoProjectError(HashmanError):
    """There is no project here at all, as opposed to a broken or ambiguous one."""


class UnusableProjectError(HashmanError):
    """There is a project, but its settings are broken, or do not say where it is."""

    # Where it has its files, if that much is known.
    known_paths: list[str] | None = None


class SeveralProjectsError(UnusableProjectError):
    """There is no project in this folder, and more than one below it."""


class UnknownNameError(HashmanError):
    """An architecture or path that the user named is not part of the project."""


class ContentError(Exception):
    """What is wrong with some bytes, worded to follow a file's name: "is empty"."""
