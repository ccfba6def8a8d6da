"""Commits that look like the usual one, and must still get the full verdict."""

from committing import commit
from support import COMPUTE, HASHES, MEMORY, OTHER, md5


def recorded_edit(repo):
    repo.hook()
    repo.append(COMPUTE)
    repo.hashman("update", COMPUTE)


def test_a_second_edit_that_is_not_recorded(repo):
    recorded_edit(repo)
    repo.append(MEMORY)
    assert MEMORY in commit(repo, "-a", code=1)


def test_a_second_entry_that_is_spoilt(repo):
    recorded_edit(repo)
    repo.replace(HASHES, md5(repo.read(OTHER)), "0" * 32)
    assert OTHER in commit(repo, "-a", code=1)


def test_a_recorded_edit_of_a_file_that_another_config_links_to(repo):
    repo.link("configs/gfx300/linked.yaml", "../gfx200/compute.yaml")
    repo.commit(update=True)
    repo.hook()
    old = md5(repo.read(COMPUTE))
    repo.append(COMPUTE)
    data = (
        repo.read(HASHES)
        .decode()
        .replace(f'"compute.yaml": "{old}', f'"compute.yaml": "{md5(repo.read(COMPUTE))}')
    )
    repo.write(HASHES, data)
    assert "linked.yaml" in commit(repo, "-a", code=1)
