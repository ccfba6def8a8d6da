import pytest

from support import HASHES, OTHER, SETTINGS


def test_a_shallow_clone_inherits_nothing(repo):
    repo.append(OTHER)
    repo.commit()
    repo.branch("topic")
    repo.commit()
    clone = repo.clone("shallow", "--depth=1", "--no-single-branch")
    assert "git fetch --unshallow" in clone.hashman("check", "--base", "origin/main", code=1).out
    clone.git("fetch", "--unshallow")
    clone.hashman("check", "--base", "origin/main")
    assert 'no commit "origin/nope"' in clone.refused("check", "--base", "origin/nope")


def test_a_base_that_cannot_be_checked_gives_nothing(repo):
    good = repo.read(HASHES)
    repo.append(OTHER)
    repo.write(HASHES, "broken")
    repo.commit()
    repo.write(HASHES, good)
    repo.commit()
    assert "cannot be checked" in repo.hashman("check", "--base", "HEAD~1", code=1).out


def test_the_base_is_checked_with_its_own_settings(repo):
    repo.write("configs/gfx200/a.yml", "a: 1\n")
    repo.commit()
    repo.write("hashman.toml", SETTINGS + 'files = ["*.yaml", "*.yml"]\n')
    repo.commit()
    assert repo.findings("--base", "HEAD~1") == {"configs/gfx200/a.yml": "added"}


@pytest.mark.parametrize("linked", [False, True])
def test_the_base_never_borrows_newer_settings(repo, linked):
    name = "real.toml" if linked else "hashman.toml"
    repo.write(name, SETTINGS)
    if linked:
        repo.link("hashman.toml", name)
    repo.write("configs/gfx200/a.yml", "a: 1\n")
    repo.commit()
    repo.commit()
    repo.hook()
    repo.append(name, 'files = ["*.yaml", "*.yml"]\n')
    assert repo.findings("--staged", "--base", "HEAD~1") == {}
    assert repo.findings("--tracked", "--base", "HEAD~1") == {"configs/gfx200/a.yml": "added"}
    repo.git("commit", "--allow-empty", "-m", "Not with the settings")
    repo.git("commit", "-am", "With them", code=1)
