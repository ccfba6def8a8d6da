import json
import threading

import pytest
from forge.small_server import Answer, pages_of, pull_document, serving

from hashman._errors import HashmanError
from hashman._features.ci import forge
from hashman._features.ci.forge import Forge, Token, find_forge, read_token

TOKEN = Token("s3cret-token")


def listed(server):
    return Forge(server.url, "owner/project", TOKEN).open_pull_requests()


def refusal(server):
    with pytest.raises(HashmanError, match="cannot list the open pull requests") as caught:
        listed(server)
    assert TOKEN.secret not in str(caught.value)
    return str(caught.value)


def test_pages_shorter_than_was_asked_for():
    with serving(pages_of([pull_document(number) for number in (5, 4, 3, 2, 1)])) as server:
        assert [pull.number for pull in listed(server)] == [5, 4, 3, 2, 1]
    assert {request.authorization for request in server.requests} == {f"Bearer {TOKEN.secret}"}


def test_forks_and_deleted_forks():
    sources = ["owner/project", "outsider/project", None]
    documents = [pull_document(number, source=source) for number, source in enumerate(sources)]
    with serving(pages_of(documents)) as server:
        assert [pull.is_from_fork for pull in listed(server)] == [False, True, True]


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (
            Answer(401, json.dumps({"message": f"bad token {TOKEN.secret}"})),
            "401 Unauthorized: bad token ***",
        ),
        (Answer(500, "<html>"), "answered 500"),
        (Answer(403, "[" * 60_000), "Check that the token is valid"),
        (Answer(403, json.dumps({"message": "Over a secondary rate limit."})), "again later"),
        (Answer(200, "[" * 60_000), "cannot be read"),
        (Answer(403, "", {"Retry-After": "60"}), "rate limit"),
        (Answer(403, "", {"X-RateLimit-Remaining": "0"}), "rate limit"),
        (Answer(429, ""), "rate limit"),
        (Answer(200, "<html>"), "cannot be read"),
        (Answer(200, ""), "cannot be read"),
        (Answer(200, "{}"), "not a list"),
        (Answer(200, '[{"number": 1}]'), "a pull request has no"),
        (Answer(200, json.dumps([pull_document(1)])), "same page twice"),
    ],
)
def test_a_bad_second_page_is_not_the_end_of_the_list(answer, said):
    first = pages_of([pull_document(1)])
    with serving(lambda request: first(request) if request.page == 1 else answer) as server:
        assert said in refusal(server)


def test_without_a_token_a_private_repository_is_not_found():
    with serving(lambda request: Answer(404, "")) as server, pytest.raises(HashmanError, match="private"):
        Forge(server.url, "owner/project", None).open_pull_requests()


def test_no_redirect_or_link_is_followed():
    with serving(pages_of([])) as other:
        with serving(lambda request: Answer(302, "", {"Location": other.url})) as server:
            assert "answered 302" in refusal(server)
        with serving(pages_of([pull_document(1)], {"Link": f'<{other.url}>; rel="next"'})) as server:
            assert len(listed(server)) == 1
    assert other.requests == []


def test_a_forge_that_does_not_answer(monkeypatch):
    monkeypatch.setattr(forge, "TIMEOUT_SECONDS", 0.1)
    over = threading.Event()
    with serving(lambda request: over.wait(30) and None) as server:
        assert "timed out" in refusal(server)
        over.set()


@pytest.mark.parametrize("address", ["", "forge/api"])
def test_there_is_no_default_host(monkeypatch, address):
    monkeypatch.setenv("GITHUB_API_URL", address)
    monkeypatch.setenv("GITHUB_REPOSITORY", "owner/project")
    with pytest.raises(HashmanError, match="GITHUB_API_URL"):
        find_forge(TOKEN)


def test_reading_the_token(monkeypatch):
    monkeypatch.setenv("HASHMAN_TOKEN", f"{TOKEN.secret}\n")
    assert read_token() == TOKEN and TOKEN.secret not in repr(TOKEN)
    monkeypatch.setenv("HASHMAN_TOKEN", f"{TOKEN.secret}\nmore")
    with pytest.raises(HashmanError) as caught:
        read_token()
    assert TOKEN.secret not in str(caught.value)
