"""The token that `ci --fix` is given, and keeping it out of what is printed."""

from __future__ import annotations

import base64
import os
import re
from dataclasses import dataclass, field

from hashman._errors import HashmanError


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
