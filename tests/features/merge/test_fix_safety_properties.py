"""Whatever the user has in hand, and whatever happens meanwhile, `fix` loses nothing and tells the truth."""

import os
import random
import shutil
import signal

import pytest

from support import COMPUTE, HASHMAN, Repo

RUNS = int(os.environ.get("HASHMAN_TEST_RUNS", 8))
SETTINGS = [
    {"submodule.recurse": "true", "submodule.lib.ignore": "dirty"},
    {"core.splitIndex": "true", "splitIndex.sharedIndexExpire": "now", "splitIndex.maxPercentChange": "0"},
    {"pull.twohead": "ours"},
    {"branch.topic.mergeOptions": "-s ours --no-ff"},
    {"branch.topic.mergeOptions": "--squash --autostash"},
    {"merge.ff": "false"},
    {"merge.autoStash": "true"},
    {"merge.verifySignatures": "true"},
    {"status.showUntrackedFiles": "no", "diff.autoRefreshIndex": "false"},
]
# A user in another terminal, who has none of a hook's variables.
ELSEWHERE = "unset GIT_INDEX_FILE GIT_DIR; git -c core.hooksPath=/dev/null"
KEEP_COMMIT = "git rev-parse HEAD > ../commit; git symbolic-ref HEAD > ../branch"
IN_THE_HOOK = [
    "exit 1",
    "echo saved > README.md; cp README.md ../saved; exit 1",
    f"{ELSEWHERE} update-ref HEAD $(git commit-tree -p HEAD -m mine HEAD^{{tree}}); {KEEP_COMMIT}",
    f"{ELSEWHERE} symbolic-ref HEAD refs/heads/other; {KEEP_COMMIT}; exit 1",
    f"{ELSEWHERE} symbolic-ref HEAD refs/heads/other; {KEEP_COMMIT}",
]


@pytest.fixture
def start(repo):
    """The branch is stale, and conflicts in the hashes file. Main adds files, and moves a submodule on."""
    repo.git("submodule", "add", repo.clone("library").path, "lib")
    repo.commit()
    repo.branch("topic")
    repo.replace(COMPUTE, "peak: 64", "peak: 128")
    repo.commit()
    repo.git("branch", "other", repo.git("commit-tree", "-p", "HEAD", "-m", "other", "HEAD^{tree}"))
    repo.switch("main")
    repo.replace(COMPUTE, "title: Compute", "title: Shaders")
    for name in ("a", "b", "new", "z"):
        repo.write(f"docs/{name}.md", "New.\n")
    library = Repo(repo.path / "lib")
    library.append("README.md")
    library.commit()
    repo.commit(update=True)
    repo.git("switch", "--recurse-submodules", "topic")
    return repo


def leave_work(repo, rng):
    """Returns the files that hold it."""
    repo.write(".git/info/exclude", "*.log\n")
    files = rng.sample(
        ["README.md", "lib/README.md", "new.txt", "docs/mine.md", "build.log"], rng.randint(1, 5)
    )
    if rng.random() < 0.1:
        files.append("docs/new.md")  # which main adds
    for path in files:
        repo.write(path, f"{rng.random()}\n")
        if not path.startswith("lib/") and rng.random() < 0.5:
            repo.git("add", "-f", path)
            repo.append(path, rng.choice(["", "more\n"]))
    return files


def plan_trouble(repo, rng):
    """Returns the variables that bring it on."""
    kill = f"kill -{rng.choice(['INT', 'TERM', 'HUP'])} -$(cat {repo.path}/../pid)"
    counter = repo.path.parent / "count"

    def at_call(number, action):
        return f"echo >> {counter}; if [ $(wc -l < {counter}) -eq {number} ]; then {action}; fi"

    match rng.choice(
        ["hook", "hook", "signal in a hook", "signal in the checkout", "signal at a git command"]
    ):
        case "hook":
            repo.script(".git/hooks/commit-msg", at_call(rng.randint(1, 2), rng.choice(IN_THE_HOOK)))
        case "signal in a hook":
            stage = rng.choice(["commit-msg", "post-index-change", "reference-transaction", "post-merge"])
            repo.script(f".git/hooks/{stage}", at_call(rng.randint(1, 2), kill))
        case "signal in the checkout":
            repo.write(".git/info/attributes", "docs/* filter=slow\n")
            repo.script("../smudge", at_call(rng.randint(1, 4), kill) + "; cat")
            repo.git("config", "filter.slow.smudge", repo.path.parent / "smudge")
        case _:
            repo.script(
                "../bin/git", f'{at_call(rng.randint(1, 130), kill)}; exec {shutil.which("git")} "$@"'
            )
            return {"PATH": f"{repo.path.parent}/bin{os.pathsep}{os.environ['PATH']}"}
    return {}


def run_fix(repo, env):
    return repo.run(
        "sh",
        "-c",
        f"echo $$ > ../pid; exec {HASHMAN} fix --base main",
        code=None,
        env=env,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def work_in(repo, files):
    options = ["--porcelain", "-uall", "--ignored", "--ignore-submodules=all"]
    status = repo.git("-c", "core.hooksPath=/dev/null", "status", *options)
    staged = repo.git("ls-files", "--stage", "--", *files)
    return {"status": status, "staged": staged} | {path: repo.read(path) for path in files}


def is_ancestor(repo, commit, of):
    return repo.run("git", "merge-base", "--is-ancestor", commit, of, code=None).code == 0


def is_fixed_safely(repo, rng):
    files = leave_work(repo, rng)
    for settings in rng.sample(SETTINGS, 3):
        for key, value in settings.items():
            repo.git("config", key, value)
    before, old_tip = work_in(repo, files), repo.git("rev-parse", "topic")

    done = run_fix(repo, plan_trouble(repo, rng))

    after = work_in(repo, files)
    if (repo.path.parent / "saved").exists():
        assert repo.read("README.md") == repo.read("../saved")
        after |= {key: before[key] for key in before.keys() & {"README.md", "status"}}
    assert after == before, done.text
    if (repo.path.parent / "commit").exists():
        assert is_ancestor(repo, *(repo.read(name).decode().strip() for name in ("../commit", "../branch")))
    assert is_ancestor(repo, old_tip, "topic") and not is_ancestor(repo, "main", "other")
    is_fixed = is_ancestor(repo, "main", "topic")
    assert is_fixed == ("Merged main" in done.out), done.text
    if is_fixed:
        assert "Nothing was" not in done.text and repo.read("docs/new.md") == b"New.\n"
        repo.hashman("check", "--rev", "topic", "--base", "main")
    else:
        assert done.code != 0 and repo.git("diff", old_tip, "topic") == "", done.text
    return is_fixed


@pytest.mark.matrix
@pytest.mark.parametrize("seed", range(6))
def test_nothing_is_lost_and_what_it_says_is_true(start, tmp_path, seed):
    outcomes = set()
    for run in range(RUNS):
        print("run", run)
        repo = Repo(shutil.copytree(start.path, tmp_path / str(run) / "repo"))
        outcomes.add(is_fixed_safely(repo, random.Random(f"{seed} {run}")))
    assert outcomes == {True, False}
