from support import COMPUTE, MEMORY, OTHER, SOURCES, Repo


def test_each_source_sees_its_own_files(repo):
    new, ignored = "configs/gfx200/new.yaml", "configs/gfx200/ignored.yaml"
    repo.write(".gitignore", "ignored.yaml\n")
    repo.append(COMPUTE)
    repo.commit()
    repo.append(MEMORY)
    repo.git("add", MEMORY)
    repo.append(OTHER)
    repo.write(new, "a: 1\n")
    repo.write(ignored, "a: 2\n")
    assert set(repo.findings("--rev", "HEAD")) == {COMPUTE}
    assert set(repo.findings("--staged")) == {COMPUTE, MEMORY}
    assert set(repo.findings("--tracked")) == {COMPUTE, MEMORY, OTHER}
    assert set(repo.findings()) == {COMPUTE, MEMORY, OTHER, new}
    assert set(repo.findings("--no-git")) == {COMPUTE, MEMORY, OTHER, new, ignored}


def test_check_writes_nothing(repo, tmp_path):
    repo.git("config", "core.splitIndex", "true")
    repo.git("config", "core.autocrlf", "true")
    repo.hook("check", "post-index-change", program="touch .git/ran #")
    repo.append(COMPUTE, "a: 1\r\n")
    repo.write("configs/gfx200/twin.yaml", repo.read(OTHER))
    scratch = Repo(tmp_path / "tmp")
    scratch.path.mkdir()
    before = repo.files(with_git=True)
    for source in SOURCES:
        repo.report(*source, env={"TMPDIR": str(scratch.path)})
    assert repo.files(with_git=True) == before
    assert list(scratch.path.iterdir()) == []
