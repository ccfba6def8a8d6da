import os

import pytest
from support import COMPUTE, HASHES, OTHER, SETTINGS, SOURCES, Repo, make_repo, md5, needs_git


def stale_everywhere(repo, *paths, sources=SOURCES):
    """These paths are stale from every source; after an update and a commit, from none."""
    repo.commit()
    for source in sources:
        assert set(repo.findings(*source)) == set(paths), source
    repo.commit(update=True)
    for source in sources:
        repo.hashman("check", *source)


def test_bare(repo):
    repo.append(COMPUTE)
    repo.commit()
    bare = repo.clone("bare.git", "--bare")
    bare.hashman("check", "--rev", "HEAD~1")
    assert bare.findings("--rev", "main") == {COMPUTE: "modified"}
    assert "only comments" in bare.hashman("explain", "--rev", "main").out
    assert "only comments" in bare.hashman("diff", "HEAD~1", "HEAD").out
    assert "--rev" in bare.refused("check")


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none"])
def test_shallow_and_partial(repo, option):
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone("clone", option)
    clone.append(COMPUTE)
    stale_everywhere(clone, COMPUTE)


def test_a_partial_clone_that_cannot_fetch_never_passes(repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone("clone", "--filter=blob:none", "--no-checkout")
    repo.remove(".git")
    assert "git failed" in clone.refused("check", "--rev", "HEAD")


def test_sparse_files_still_count(repo):
    repo.append(OTHER)
    repo.commit()
    repo.git("sparse-checkout", "init", "--cone")
    repo.git("sparse-checkout", "set", "configs/gfx100")
    stale_everywhere(repo, OTHER, sources=SOURCES[:-1])
    assert len(repo.recorded()["archs"]) == 3


def test_a_project_in_a_submodule(repo, empty):
    empty.git("submodule", "add", repo.path.as_uri(), "vendor")
    inner = Repo(empty.path / "vendor")
    inner.append(COMPUTE)
    stale_everywhere(inner, COMPUTE)
    empty.hook("check -C vendor")
    empty.git("commit", "-am", "Add it")
    inner.append(COMPUTE)
    assert empty.findings("-C", "vendor") == {COMPUTE: "modified"}


def test_a_submodule_as_an_architecture_gets_a_warning(repo):
    repo.git("submodule", "add", repo.clone("other").path.as_uri(), "configs/gfx900")
    assert [each["path"] for each in repo.report()["warnings"]] == ["configs/gfx900"]


def test_sha256_object_ids(tmp_path):
    repo = make_repo(tmp_path / "repo", "--object-format=sha256")
    repo.hook()
    repo.append(COMPUTE)
    assert repo.findings() == {COMPUTE: "modified"}
    repo.git("commit", "-am", "change", code=1)
    stale_everywhere(repo, COMPUTE)


def test_no_commit_yet(repo):
    repo.remove(".git")
    repo.git("init")
    assert {each["kind"] for each in repo.report()["warnings"]} == {"untracked"}
    repo.append(COMPUTE)
    assert "not committed yet" in repo.hashman("explain").out
    assert "gfx100: new architecture" in repo.hashman("diff").out


def test_assume_unchanged_is_as_git_commits_it(repo):
    repo.git("update-index", "--assume-unchanged", COMPUTE)
    repo.append(COMPUTE)
    stale_everywhere(repo, sources=SOURCES[:-1])


def test_intent_to_add(repo):
    new = "configs/gfx200/new.yaml"
    repo.write(new, "a: 1\n")
    repo.git("add", "-N", new)
    assert (repo.findings("--staged"), repo.findings("--tracked")) == ({}, {new: "added"})
    repo.write(new, "")
    stale_everywhere(repo, new)


def test_an_edit_with_the_same_size_and_time(repo):
    repo.git("config", "core.trustctime", "false")
    moment = (2_000_000_000, 2_000_000_000)
    os.utime(repo.path / COMPUTE, moment)
    repo.git("add", COMPUTE)
    repo.replace(COMPUTE, "peak: 64", "peak: 65")
    for name in (COMPUTE, ".git/index"):
        os.utime(repo.path / name, moment)
    assert repo.findings() == {COMPUTE: "modified"}


@pytest.mark.parametrize("attribute", ["text eol=crlf", "text=auto", "filter=upper", "ident"])
def test_the_digest_is_of_what_git_stores(repo, attribute):
    repo.write(OTHER, "committed: with CRLF\r\n")
    repo.commit()
    repo.git("config", "filter.upper.clean", "tr a-z A-Z")
    repo.write(".gitattributes", f"*.yaml {attribute}\n")
    for name in (COMPUTE, OTHER):
        repo.append(name, "id: '$Id: 1 $'\r\n")
    repo.commit(update=True)
    for name in (COMPUTE, OTHER):
        arch, file = name.split("/")[1:]
        stored = repo.run("git", "cat-file", "blob", f"HEAD:{name}").out.encode()
        assert repo.recorded()["archs"][arch]["files"][file] == md5(stored)
    assert not {COMPUTE, OTHER} & set(repo.findings())


def test_links_to_configs_and_architectures(repo):
    repo.write("common/shared.yaml", "a: 1\n")
    repo.link("configs/gfx300/shared.yaml", "../../common/shared.yaml")
    repo.link("configs/gfx301", "gfx300")
    repo.commit(update=True)
    repo.append("common/shared.yaml")
    assert len(repo.findings()) == 2
    stale_everywhere(repo, "configs/gfx300/shared.yaml", "configs/gfx301/shared.yaml")


def test_a_link_as_the_configs_folder(repo):
    repo.git("mv", "configs", "real")
    repo.link("configs", "real")
    repo.write("hashman.toml", SETTINGS)
    repo.append("real/gfx200/compute.yaml")
    assert len(repo.findings()) == 1
    stale_everywhere(repo, COMPUTE)


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("/etc/hostname", "absolute"),
        ("gone.yaml", "missing"),
        ("link.yaml", "loops"),
        ("../../../x", "leaves"),
    ],
)
def test_bad_links(repo, target, cause):
    repo.write("../x", "a: 1\n")
    repo.link("configs/gfx200/link.yaml", target)
    repo.commit()
    for source in SOURCES:
        assert cause in repo.refused("check", *source)


def test_awkward_names(repo):
    names = ["-n.yaml", "a\"b'c.yaml", "t\tab.yaml", "*?[a].yaml", ":(top).yaml", os.fsdecode(b"\xff.yaml")]
    paths = [f"configs/gfx[1] -x/{name}" for name in names]
    for path in paths:
        repo.write(path, f"a: {len(path)}\n")
    assert set(repo.findings()) == set(paths)
    repo.hashman("update", "--", "-n.yaml", cwd="configs/gfx[1] -x")
    stale_everywhere(repo, *paths[1:])
    assert repo.read(HASHES).isascii()


def test_a_file_that_became_a_folder(repo):
    repo.remove(COMPUTE)
    repo.write(f"{COMPUTE}/inner.yaml", "a: 1\n")
    assert repo.findings() == {COMPUTE: "removed"}
    stale_everywhere(repo, COMPUTE)


@needs_git(2, 35)
def test_settings_that_a_sparse_checkout_leaves_out(repo):
    repo.git("mv", HASHES, "sums.json")
    repo.write("hashman.toml", SETTINGS.replace(HASHES, "sums.json"))
    repo.commit()
    repo.git("sparse-checkout", "set", "--no-cone", "/configs/gfx100")
    assert "11 files match" in repo.hashman("check").out
