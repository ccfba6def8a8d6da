import pytest

from support import GIT


@pytest.fixture
def driven(repo):
    repo.hashman("merge-driver", "--install")
    return repo


@pytest.fixture(autouse=True)
def _needs_merge_tree():
    if GIT < (2, 38):
        pytest.skip("needs git 2.38")
