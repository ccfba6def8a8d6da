import pytest

from support import COMPUTE, GIT, OTHER


@pytest.fixture
def driven(repo):
    repo.hashman("merge-driver", "--install")
    return repo


@pytest.fixture(autouse=True)
def _needs_merge_tree():
    if GIT < (2, 38):
        pytest.skip("needs git 2.38")


@pytest.fixture
def topic(repo):
    """Both sides edit one config, and the branch forgets the hashes. Main has drift, and a new file."""
    repo.branch("topic")
    repo.replace(COMPUTE, "peak: 64", "peak: 128")
    repo.commit("Raise the peak")
    repo.switch("main")
    repo.replace(COMPUTE, "title: Compute", "title: Shaders")
    repo.commit(update=True)
    repo.append(OTHER)
    repo.write("docs/new.md", "New.\n")
    repo.commit()
    repo.switch("topic")
    return repo
