import sys

import pytest

from support import COMPUTE, HASHES, NO_HASHMAN, ROOT

pytestmark = pytest.mark.install


@pytest.mark.parametrize("how", ["wheel", "git"])
def test_installed_outside_the_checkout(repo, source, tmp_path, how):
    repo.run(sys.executable, "-m", "venv", tmp_path / "a venv")
    pip, hashman = (tmp_path / "a venv/bin" / name for name in ("pip", "hashman"))
    target = f"git+{source.path.as_uri()}"
    if how == "wheel":
        repo.run(pip, "wheel", "--no-deps", "-w", tmp_path / "dist", source.path)
        (target,) = (tmp_path / "dist").iterdir()
    repo.run(pip, "install", target)
    assert list(tmp_path.glob("a venv/lib/*/site-packages/hashman/py.typed"))
    repo.run(hashman, "check", cwd="configs")
    repo.hook(program=f"'{hashman}'")
    repo.append(COMPUTE)
    assert str(hashman) in repo.paste(
        repo.git("commit", "-am", "change", code=1, env=NO_HASHMAN), anywhere=True
    )
    repo.git("commit", "-am", "change")
    out = repo.run(hashman, "init").out
    has_origin = f"rev: {source.git('rev-parse', 'HEAD')}" in out
    assert has_origin == ("is a path on this machine" in out) == (how == "git")


def test_the_tutorials_snippet_under_pre_commit(repo, source):
    snippet = (ROOT / "docs/tutorial.md").read_text().split("```yaml\n")[1].split("```")[0]
    snippet = snippet.replace("/path/to/hashman", str(source.path))
    repo.write(".pre-commit-config.yaml", snippet.replace("COMMIT", source.git("rev-parse", "HEAD")))
    repo.commit()
    repo.run("pre-commit", "install")
    repo.append(COMPUTE)
    repo.git("add", "-A")
    assert " hashman update --staged && git add " in repo.git("commit", "-m", "change", code=1)
    assert "py_env" in repo.paste(repo.git("commit", "-m", "change", code=1, env=NO_HASHMAN), anywhere=True)
    assert "Passed" in repo.git("commit", "-m", "change")
    assert HASHES in repo.git("show", "--name-only")
