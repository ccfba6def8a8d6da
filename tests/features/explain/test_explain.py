import pytest

from support import COMPUTE, HASHES, MEMORY, OTHER


def explain(repo, *args):
    return repo.hashman("explain", *args).out


def go_stale(repo):
    repo.replace(COMPUTE, "peak: 64", "peak: 128")
    return f'Stale since {repo.commit("Raise the peak")[:10]} "Raise the peak"'


def unrelated(repo):
    repo.append("README.md")
    repo.commit()
    repo.append(OTHER)
    repo.hashman("update", OTHER)
    repo.commit()


def test_nothing_stale(repo):
    assert "Nothing to explain" in explain(repo)


@pytest.mark.parametrize("source", [[], ["--staged"], ["--tracked"]], ids=str)
def test_not_committed_yet(repo, source):
    repo.replace(COMPUTE, "peak: 64", "peak: 128")
    repo.git("add", COMPUTE)
    text = explain(repo, *source)
    assert "not committed yet" in text and "- peak: 64\n+ peak: 128" in text


def test_recorded_and_staged_then_edited_again(repo):
    repo.replace(COMPUTE, "peak: 64", "peak: 65")
    repo.hashman("update")
    repo.git("add", "-A")
    repo.replace(COMPUTE, "peak: 65", "peak: 66")
    assert "- peak: 65\n+ peak: 66" in explain(repo)


@pytest.mark.parametrize("source", [[], ["--rev", "HEAD"]], ids=str)
def test_after_later_commits(repo, source):
    since = go_stale(repo)
    unrelated(repo)
    repo.replace(COMPUTE, "peak: 128", "peak: 256")
    repo.commit()
    repo.append(MEMORY)
    later = repo.commit()
    first, second = explain(repo, *source).split("\n\nStale since ")
    assert since in first and "- peak: 64\n+ peak: 256" in first and MEMORY not in first
    assert second.startswith(later[:10]) and "+ # edited" in second
    assert COMPUTE not in explain(repo, MEMORY)


def test_the_latest_drift_counts_not_one_that_was_mended(repo):
    repo.append(COMPUTE)
    repo.commit()
    repo.commit(update=True)
    assert go_stale(repo) in explain(repo)


def test_through_a_merge(repo):
    repo.branch("side")
    since = go_stale(repo)
    repo.switch("main")
    unrelated(repo)
    repo.git("merge", "side")
    assert since in explain(repo)


def test_a_merge_that_itself_went_stale(repo):
    repo.branch("side")
    repo.replace(COMPUTE, "peak: 64", "peak: 128")
    repo.commit(update=True)
    repo.switch("main")
    repo.replace(COMPUTE, "title: Compute", "title: Shaders")
    repo.commit(update=True)
    repo.git("merge", "-X", "ours", "side")
    text = explain(repo)
    assert (
        repo.git("rev-parse", "HEAD")[:10] in text
        and "- peak: 64\n+ peak: 128" in text
        and "Shaders" not in text
    )


@pytest.mark.parametrize(
    ("old", "new"), [("configs", "moved"), ("configs/gfx200", "configs/gfx201"), (COMPUTE, f"{COMPUTE}.yaml")]
)
@pytest.mark.no_settings
def test_through_a_rename(repo, old, new):
    since = go_stale(repo)
    repo.git("mv", old, new)
    if new == "configs/gfx201":
        repo.replace(HASHES, "gfx200", "gfx201")
    repo.commit()
    repo.commit()
    text = explain(repo)
    assert since in text and "- peak: 64\n+ peak: 128" in text


def test_after_a_squash(repo):
    before = repo.git("rev-parse", "HEAD")
    repo.branch("topic")
    repo.replace(COMPUTE, "peak: 64", "peak: 100")
    repo.commit(update=True)
    repo.replace(COMPUTE, "title: Compute", "title: Shaders")
    repo.commit()
    repo.switch("main")
    repo.git("merge", "--squash", "topic")
    squash = repo.commit()
    unrelated(repo)
    assert "- peak: 64\n+ peak: 100" not in explain(repo)  # the branch still has the recorded version
    repo.git("branch", "-D", "topic")
    text = explain(repo)
    assert f"Stale since {squash[:10]}" in text and "is in no commit" in text and before[:10] in text
    assert "- peak: 64\n+ peak: 100" in text and "+ title: Shaders" in text


def test_a_shallow_clone(repo):
    since = go_stale(repo)
    unrelated(repo)
    assert "too shallow to tell" in explain(repo.clone("shallow", "--depth=2"))
    assert f"{since} (Test" in (text := explain(repo.clone("enough", "--depth=4"))) and "shallow" not in text


def test_added_and_removed_files(repo):
    repo.write("configs/gfx200/new.yaml", "a: 1\n")
    added = repo.commit()
    repo.remove(OTHER)
    removed = repo.commit()
    _, first, second = explain(repo).split("Stale since")
    assert added[:10] in first and "added     configs/gfx200/new.yaml" in first
    assert removed[:10] in second and f"removed   {OTHER}" in second


def test_without_git(repo):
    repo.append(COMPUTE)
    assert "Without git" in explain(repo, "--no-git")
