"""Expected failures. Anything else that reaches the top is a bug."""


class HashmanError(Exception):
    """hashman could not check, or refused to act. `cause` says why and `remedy` what to do."""

    def __init__(self, cause: str, remedy: str, choices: tuple[str, ...] = ()) -> None:
        super().__init__(cause, remedy)
        self.choices = choices  # further remedies, a line each
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return "\n".join([self.cause, self.remedy, *self.choices])


class SeveralErrors(HashmanError):
    """One refusal with several reasons, so that the user can mend them all before the next run."""

    def __init__(self, errors: list[HashmanError]) -> None:
        causes, remedies = (each.cause for each in errors), (each.remedy for each in errors)
        super().__init__("; ".join(causes), " ".join(remedies))
        self.errors: list[HashmanError] = [reason for error in errors for reason in reasons_of(error)]


def raise_all(errors: list[HashmanError]) -> None:
    if errors:
        raise errors[0] if len(errors) == 1 else SeveralErrors(errors)


def reasons_of(error: HashmanError) -> list[HashmanError]:
    return error.errors if isinstance(error, SeveralErrors) else [error]


class NoProjectError(HashmanError):
    """There is no project here at all, as opposed to a broken or ambiguous one."""


class SeveralElsewhereError(NoProjectError):
    """There is no project at or below the starting folder, and more than one in other places."""


class UnusableProjectError(HashmanError):
    """There is a project, but its settings are broken, or do not say where it is."""


class UnknownNameError(HashmanError):
    """An architecture or path that the user named is not part of the project."""


class ContentError(Exception):
    """What is wrong with some bytes, worded to follow a file's name: "is empty"."""
