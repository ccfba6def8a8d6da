import pytest

from support import COMPUTE, OTHER


@pytest.fixture
def mixed(repo):
    """OTHER is inherited, and COMPUTE is not."""
    repo.append(OTHER)
    repo.commit()
    repo.append(COMPUTE)
    return repo
