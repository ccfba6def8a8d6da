import pytest

from ci_jobs import add_pull_requests, leave_own_job


@pytest.fixture(autouse=True)
def _in_no_job(monkeypatch):
    leave_own_job(monkeypatch)


@pytest.fixture
def forge(repo):
    return add_pull_requests(repo)
