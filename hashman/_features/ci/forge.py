"""The forge's token, and its list of open pull requests. GitHub, Gitea and Forgejo answer alike."""

from __future__ import annotations

import base64
import json
import os
import re
import urllib.request
from dataclasses import dataclass, field
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import quote

from hashman._errors import HashmanError

TIMEOUT_SECONDS = 30
_PAGE_SIZE = 100  # a server may give fewer, so only an empty page ends the list
_MOST_PAGES = 1000
_MOST_PAGE_BYTES = 64 << 20
_TRY_AGAIN = "No pull request was looked at. Check the forge and GITHUB_API_URL, then run the job again."
_SET_TOKEN = (
    "Set HASHMAN_TOKEN, or the action's input `token`. "
    "The checkout's credentials serve only git, so a private repository needs one."
)
_CHECK_TOKEN = "Check that the token is valid, and may read this repository's pull requests."


@dataclass(frozen=True)
class Token:
    secret: str = field(repr=False)

    @property
    def basic_credentials(self) -> str:
        """For git's HTTP requests. GitHub wants this user name for an app's token; other forges take any."""
        return base64.b64encode(f"x-access-token:{self.secret}".encode()).decode()

    def hide_in(self, text: str) -> str:
        """A server's words, without the token that they may repeat."""
        return text.replace(self.basic_credentials, "***").replace(self.secret, "***")


def read_token() -> Token | None:
    secret = os.environ.get("HASHMAN_TOKEN", "").strip()
    if not secret:
        return None
    if not re.fullmatch("[!-~]+", secret):
        raise HashmanError(
            "HASHMAN_TOKEN holds a space, a line break or another character that no token has",
            "Set it, or the action's input `token`, to the token alone.",
        )
    return Token(secret)


@dataclass(frozen=True)
class PullRequest:
    number: int | None  # None for the job's own
    branch: str
    head: str | None  # the commit that the branch was at, if the service says
    target: str  # a branch's name
    is_from_fork: bool
    is_draft: bool = False


def _field(document: Any, kind: type, *keys: str) -> Any:
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    if not isinstance(document, kind):
        raise ValueError(f"a pull request has no {'.'.join(keys)}")
    return document


def _pull_request(document: Any) -> PullRequest:
    own_name = _field(document, str, "base", "repo", "full_name")
    source = _field(document, dict, "head").get("repo")  # null once a fork is deleted
    return PullRequest(
        number=_field(document, int, "number"),
        branch=_field(document, str, "head", "ref"),
        head=_field(document, str, "head", "sha"),
        target=_field(document, str, "base", "ref"),
        is_from_fork=not isinstance(source, dict) or source.get("full_name") != own_name,
        is_draft=document.get("draft") is True,
    )


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would send the token on to wherever a redirect points."""

    def redirect_request(self, *args: object, **kwargs: object) -> None:
        return None


def _explanation(error: HTTPError) -> str:
    """An error's status, and the message in its body if it has one."""
    status = f"{error.code} {error.reason}"
    try:
        with error:
            return f"{status}: {json.loads(error.read(1 << 16))['message']}"
    except (OSError, HTTPException, ValueError, LookupError, TypeError, RecursionError):
        return status


def _remedy(error: HTTPError, explanation: str, has_token: bool) -> str:
    is_used_up = "retry-after" in error.headers or error.headers.get("x-ratelimit-remaining") == "0"
    # GitHub's secondary limit may show in the message alone.
    if error.code == 429 or (error.code == 403 and (is_used_up or "rate limit" in explanation.lower())):
        return "That is the forge's rate limit. Run the job again later."
    if error.code in (401, 403, 404):  # a private repository is "not found" for whoever may not see it
        return _CHECK_TOKEN if has_token else _SET_TOKEN
    return _TRY_AGAIN


@dataclass(frozen=True)
class Forge:
    api_url: str
    repository: str  # OWNER/NAME
    token: Token | None

    def open_pull_requests(self) -> list[PullRequest]:
        """All of them. The pages are counted here, so no link of the server's is followed."""
        found: dict[int | None, PullRequest] = {}
        previous: list[PullRequest] = []
        for number in range(1, _MOST_PAGES + 1):
            page = self._page(number)
            if not page:
                return list(found.values())
            if page == previous:
                raise self._error("it gave the same page twice")
            found |= {pull.number: pull for pull in page}
            previous = page
        raise self._error(f"there are {_MOST_PAGES:,} pages or more")

    def _page(self, number: int) -> list[PullRequest]:
        # GitHub reads per_page, and Gitea reads limit.
        query = f"state=open&per_page={_PAGE_SIZE}&limit={_PAGE_SIZE}&page={number}"
        body = self._get(f"repos/{quote(self.repository)}/pulls?{query}")
        try:
            documents = json.loads(body)
            if not isinstance(documents, list):
                raise ValueError("it is not a list")
            return [_pull_request(document) for document in documents]
        except (ValueError, RecursionError) as error:
            raise self._error(f"its answer cannot be read: {error}") from None

    def _get(self, path: str) -> bytes:
        headers = {"Accept": "application/json", "User-Agent": "hashman"}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token.secret}"
        try:
            request = urllib.request.Request(f"{self.api_url}/{path}", headers=headers)
            with urllib.request.build_opener(_NoRedirects).open(request, timeout=TIMEOUT_SECONDS) as response:
                body: bytes = response.read(_MOST_PAGE_BYTES + 1)
        except HTTPError as error:
            said = _explanation(error)
            raise self._error(f"it answered {said}", _remedy(error, said, self.token is not None)) from None
        except URLError as error:
            raise self._error(str(error.reason)) from None
        except (OSError, HTTPException, ValueError) as error:
            raise self._error(str(error)) from None
        if len(body) > _MOST_PAGE_BYTES:
            raise self._error(f"a page is over {_MOST_PAGE_BYTES >> 20} MiB")
        return body

    def _error(self, reason: str, remedy: str = _TRY_AGAIN) -> HashmanError:
        cause = f"cannot list the open pull requests of {self.repository} at {self.api_url}: {reason}"
        return HashmanError(self.token.hide_in(cause) if self.token else cause, remedy)


def find_forge(token: Token | None) -> Forge:
    """The forge that the job's variables name. Gitea and Forgejo set GitHub's."""
    api_url = os.environ.get("GITHUB_API_URL", "").rstrip("/")
    repository = os.environ.get("GITHUB_REPOSITORY", "")
    if not api_url.startswith(("https://", "http://")) or not repository:
        raise HashmanError(
            "cannot list the open pull requests: the job does not say where its forge is",
            "Set GITHUB_API_URL to the API's http(s) address, and GITHUB_REPOSITORY to OWNER/NAME.",
        )
    return Forge(api_url, repository, token)
