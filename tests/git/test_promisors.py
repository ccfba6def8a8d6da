"""Real partial clones, whose remote counts the requests that it gets."""

import pytest

from merging import merge_tree
from support import COMPUTE, HASHES, HASHMAN, Repo

MANY = [f"configs/gfx200/many{number}.yaml" for number in range(16)]
FEW = 8  # half as many requests as there are files, or commits
TEXT = "first: 1\n" + "".join(f"key{number}: 0\n" for number in range(9)) + "last: 1\n"


class PartialClone(Repo):
    def serve(self, before=":"):
        """Count the requests, and run a command before each."""
        self.write(".git/requests", "")
        self.write(".git/serve", f'echo >>"{self.path}/.git/requests"\n{before}\nexec git upload-pack "$@"\n')
        self.git("config", "remote.up.stream.uploadpack", f'sh "{self.path}/.git/serve"')

    @property
    def requests(self):
        return len(self.read(".git/requests"))


def edit_many(repo, old, new, update=True):
    for name in MANY:
        repo.replace(name, old, new)
    repo.commit(update=update)


def without_advice(report):
    return [line for line in report.splitlines() if "hashman" not in line]


@pytest.fixture
def upstream(repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("config", "uploadpack.allowAnySHA1InWant", "true")
    for name in MANY:
        repo.write(name, f"name: {name}\n{TEXT}")
    repo.commit(update=True)
    return repo


@pytest.fixture(params=["blob:none", "tree:0"])
def clone(request, upstream):
    def make(*options):
        # Some versions of git cannot clone with both --origin and --sparse.
        made = PartialClone(upstream.clone("clone", f"--filter={request.param}", "--no-checkout").path)
        made.git("sparse-checkout", "init", "--cone")
        made.git("checkout", "main")
        made.git("remote", "rename", "origin", "up.stream")
        if made.git("config", "extensions.partialClone", code=None):
            made.git("config", "extensions.partialClone", "up.stream")
        made.serve()
        return made

    return make


@pytest.mark.parametrize(
    "command",
    [
        "check",
        "check --tracked",
        "check --staged",
        "check --rev HEAD~1",
        "check --base HEAD~1",
        "update --dry-run",
        "explain",
        "diff HEAD~1",
        "diff HEAD~2 HEAD~1",
        "hook check",
    ],
)
@pytest.mark.matrix
def test_a_command_says_the_same_after_few_requests(upstream, clone, command):
    edit_many(upstream, "first: 1", "first: 2", update=False)
    edit_many(upstream, "last: 1", "last: 2", update=False)
    partial = clone()
    settings = partial.read(".git/config")
    expected = upstream.hashman(*command.split(), code=None)
    assert expected.code in (0, 1), expected.text
    actual = partial.hashman(*command.split(), code=expected.code)
    assert without_advice(actual.out) == without_advice(expected.out)
    assert 0 < partial.requests <= FEW
    assert partial.read(".git/config") == settings


def test_list(upstream, clone):
    partial = clone()
    assert partial.hashman("list").out == upstream.hashman("list").out
    assert partial.requests <= FEW


def test_a_new_file_that_git_converts_is_not_asked_of_the_remote(clone):
    partial = clone()
    partial.write(".gitattributes", "new.yaml text\n")
    partial.write("configs/gfx200/new.yaml", "a: 1\r\n")
    assert partial.findings() == {"configs/gfx200/new.yaml": "added"}
    assert 0 < partial.requests <= FEW


def test_init(upstream, clone):
    upstream.remove(HASHES)
    upstream.commit()
    partial = clone()
    partial.hashman("init")
    assert 0 < partial.requests <= FEW


@pytest.mark.matrix
def test_explain_through_many_commits(upstream, clone):
    for name in MANY:
        upstream.append(name)
        upstream.append(COMPUTE)
        upstream.commit()
    partial = clone()
    assert partial.hashman("explain", code=None).out == upstream.hashman("explain", code=None).out
    assert 0 < partial.requests <= FEW


def test_many_links(upstream, clone):
    for name in MANY:
        upstream.link(name.replace("gfx200", "gfx300"), name.replace("configs", ".."))
    upstream.commit(update=True)
    partial = clone()
    partial.hashman("check")
    assert 0 < partial.requests <= FEW


@pytest.mark.parametrize("command", ["check", "update"])
@pytest.mark.matrix
def test_a_commit_of_files_that_were_never_fetched(upstream, clone, command):
    upstream.branch("side")
    edit_many(upstream, "first: 1", "first: 2")
    upstream.switch("main")
    partial = clone()
    partial.git("read-tree", "-m", "-u", "HEAD", "up.stream/side")
    partial.hook(command)
    partial.serve()
    partial.git("commit", "-m", "Take it")
    assert 0 < partial.requests <= FEW


def test_a_push(upstream, clone):
    edit_many(upstream, "first: 1", "first: 2", update=False)
    partial = clone()
    new, old = partial.git("rev-parse", "HEAD", "HEAD~").split()
    partial.git("update-ref", "refs/remotes/up.stream/main", old)
    line = f"refs/heads/main {new} refs/heads/main {old}\n"
    assert "many0" in partial.hashman("hook", "push", "up.stream", "url", stdin=line.encode(), code=1).text
    assert 0 < partial.requests <= FEW


@merge_tree
@pytest.mark.matrix
def test_the_merge_driver(upstream, clone):
    upstream.hashman("merge-driver", "--install")
    upstream.commit()
    upstream.branch("side")
    for number in range(1, 4):
        edit_many(upstream, f"first: {number}", f"first: {number + 1}")
    upstream.switch("main")
    edit_many(upstream, "last: 1", "last: 2")
    partial = clone()
    partial.hashman("merge-driver", "--install")
    partial.serve()
    partial.git("merge", "up.stream/side")
    assert 0 < partial.requests <= FEW + 4  # the merge itself makes some
    partial.hashman("check", "--rev", "HEAD")


def test_what_the_disk_has_is_not_fetched(upstream, clone):
    partial = clone()
    for path in (upstream.path / "configs").rglob("*.yaml"):
        partial.write(path.relative_to(upstream.path), path.read_bytes())
    partial.hashman("check", "--rev", "HEAD")
    assert partial.requests == 0


@pytest.mark.parametrize("source", [[], ["--staged"], ["--rev", "HEAD"], ["--base", "HEAD~1"]], ids=str)
@pytest.mark.matrix
def test_a_failed_fetch_passes_nothing(clone, source):
    partial = clone()
    partial.serve("echo closed today >&2; exit 1")
    assert "closed today" in partial.refused("check", *source)


@pytest.mark.parametrize("command", ["check", "update"])
@pytest.mark.matrix
def test_a_failed_fetch_passes_no_commit(upstream, clone, command):
    upstream.branch("side")
    edit_many(upstream, "first: 1", "first: 2", update=False)
    upstream.switch("main")
    partial = clone()
    partial.git("read-tree", "-m", "-u", "HEAD", "up.stream/side")
    partial.hook(command)
    partial.serve("echo closed today >&2; exit 1")
    assert "closed today" in partial.git("commit", "-m", "Take it", code=1)


def test_a_failed_fetch_blames_no_commit(upstream, clone):
    edit_many(upstream, "first: 1", "first: 2", update=False)
    partial = clone()
    partial.hashman("check", code=1)
    partial.serve("echo closed today >&2; exit 1")
    assert "closed today" in partial.refused("explain")


def test_a_remote_with_a_large_banner(upstream, clone):
    edit_many(upstream, "first: 1", "first: 2", update=False)
    partial = clone()
    partial.serve("yes Welcome | head -c 300000 >&2")
    assert set(partial.findings("--rev", "HEAD", "--base", "HEAD~1")) == set(MANY)
    assert "many0" in partial.hashman("explain", code=None).out


def test_a_full_clone_is_not_asked_what_it_lacks(repo, tmp_path):
    repo.run(HASHMAN, "check", "--staged", env={"GIT_TRACE": str(tmp_path / "trace")})
    trace = (tmp_path / "trace").read_text()
    assert "git ls-files" in trace
    assert "git config" not in trace
    assert "git rev-list" not in trace


def add_sparse_projects(upstream):
    for number in range(16):
        upstream.write(f"p{number}/hashman.toml", f'paths = "{{arch}}.yaml"  # {number}\n')
        upstream.write(f"p{number}/pyproject.toml", f"# {number}\n")
        upstream.write(f"p{number}/a.yaml", f"a: {number}\n")
    upstream.commit(update=True)


@pytest.mark.matrix
def test_settings_are_fetched_in_one_batch(upstream, clone):
    add_sparse_projects(upstream)
    partial = clone()
    assert partial.hashman("list", "-C", "p3").out.endswith("p3/a.yaml\n")
    assert partial.requests < FEW


@pytest.mark.matrix
def test_the_commit_hook_passes_over_settings_that_it_would_have_to_fetch(upstream, clone):
    add_sparse_projects(upstream)
    partial = clone()
    partial.hook()
    partial.append("README.md")
    partial.git("commit", "-am", "change")
    assert partial.requests == 0
