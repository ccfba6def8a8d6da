import pytest

from support import OTHER, SETTINGS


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


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.matrix
def test_the_base_never_borrows_newer_settings(repo, linked):
    name = "real.toml" if linked else "hashman.toml"
    repo.write(name, SETTINGS)
    if linked:
        repo.remove("hashman.toml")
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
