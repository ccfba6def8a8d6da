import pytest

from support import COMPUTE, HASHES, OTHER

pytestmark = pytest.mark.no_settings


def test_the_old_flags(repo):
    repo.append(COMPUTE)
    repo.write(OTHER, "not: [yaml")
    assert COMPUTE in repo.hashman("--detect-changes", "configs").out
    repo.hashman("--update", "gfx300", "configs", HASHES)
    assert set(repo.findings()) == {COMPUTE}
    repo.write(HASHES, "broken")
    repo.hashman("--compute-all", "configs")
    repo.hashman("check")
    repo.hashman("--compute-all", "nowhere", code=1)
    repo.hashman("--update", "gfx999", "configs", code=1)
    assert "gfx100: new architecture" in repo.hashman("--detect-changes", "configs", "missing.json").out


def test_the_old_flags_default_file(repo):
    expected = repo.read(HASHES)
    repo.remove(HASHES)
    repo.remove(".git")
    repo.hashman("--compute-all", "configs")
    assert repo.read(f"src/utils/{HASHES}") == expected
