import shutil

import pytest

from diffing import body, diff
from support import COMPUTE, HASHES, Repo, md5

pytestmark = pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs Git LFS")


@pytest.fixture
def lfs(repo):
    repo.git("lfs", "install", "--local")
    repo.git("lfs", "track", "compute.yaml")
    repo.git("add", "--renormalize", ".")
    repo.commit(update=True)
    repo.replace(COMPUTE, "peak: 64", "peak: 65")
    return repo


def test_the_content_is_compared_and_the_pointer_is_hashed(lfs):
    assert "- peak: 64\n+ peak: 65" in diff(lfs) and "gfx300 still has the old value" in diff(lfs)
    assert "- peak: 64\n+ peak: 65" in lfs.hashman("explain").out
    lfs.commit(update=True)
    pointer = lfs.run("git", "cat-file", "blob", f"HEAD:{COMPUTE}").out
    assert pointer.startswith("version ") and md5(pointer.encode()) in lfs.read(HASHES).decode()
    lfs.git("worktree", "add", "--detach", "../linked")
    assert "- peak: 64\n+ peak: 65" in diff(Repo(lfs.path.parent / "linked"), "HEAD~", "HEAD")


def test_a_text_file_is_compared_by_its_lines(empty):
    empty.git("lfs", "install", "--local")
    empty.git("lfs", "track", "*.h")
    empty.write("hashman.toml", 'paths = "gen/**"\n')
    empty.write("gen/size.h", "#define SIZE 13\n")
    empty.commit(update=True)
    empty.write("gen/size.h", "#define SIZE 26\n")
    assert "- #define SIZE 13\n+ #define SIZE 26" in diff(empty)


def test_update_validates_the_content(lfs):
    lfs.write(COMPUTE, "a: [\n")
    assert "does not parse" in lfs.hashman("update", code=2).err
    lfs.git("add", COMPUTE)
    lfs.remove(".git/lfs/objects")
    assert "does not parse" in lfs.hashman("update", "--staged", code=2).err


def test_content_that_is_not_at_hand_is_named_and_not_fetched(lfs):
    lfs.commit()
    lfs.git("clone", "-q", lfs.path, "../clone", env={"GIT_LFS_SKIP_SMUDGE": "1"})
    clone = Repo(lfs.path.parent / "clone")
    _, line = body(clone, "HEAD~", "HEAD")
    assert "is in Git LFS" in line
    assert "is in Git LFS, and its content is not on this machine, so" in clone.hashman("update").text
    assert not [path for path in clone.path.glob(".git/lfs/objects/**/*") if path.is_file()]


def test_a_damaged_object_is_not_taken_for_the_content(lfs):
    for path in lfs.path.glob(".git/lfs/objects/*/*/*"):
        path.chmod(0o644)
        path.write_bytes(path.read_bytes().replace(b"peak: 64", b"peak: 11"))
    assert "its content is not shown: it is in Git LFS" in diff(lfs)


def test_init_finds_a_template(empty):
    empty.git("lfs", "install", "--local")
    empty.git("lfs", "track", "*.yaml")
    for arch in "ab":
        empty.write(f"configs/{arch}/x.yaml", "{{- if .on }}\na: 1\n{{- end }}\n")
    empty.hashman("init")
    assert b"validate = false" in empty.read("hashman.toml")
