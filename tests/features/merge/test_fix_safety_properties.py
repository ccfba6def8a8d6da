"""Whatever the user has in hand, and whatever happens meanwhile, `fix` loses nothing and tells the truth."""

import os
import random
import re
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
SAVE_A_FILE = "echo saved > README.md; cp README.md ../saved; exit 1"
MAKE_A_COMMIT = f"{ELSEWHERE} update-ref HEAD $(git commit-tree -p HEAD -m mine HEAD^{{tree}}); {KEEP_COMMIT}"
IN_THE_HOOK = [
    "exit 1",
    SAVE_A_FILE,
    MAKE_A_COMMIT,
    f"{ELSEWHERE} symbolic-ref HEAD refs/heads/other; {KEEP_COMMIT}; exit 1",
    f"{ELSEWHERE} symbolic-ref HEAD refs/heads/other; {KEEP_COMMIT}",
]
# The generator meets $TROUBLE before each config, half-way through each, and at its end.
GENERATOR = """for source in "$1"/*; do
    eval "$TROUBLE"
    mkdir -p "$2"
    cat template > "$2/${source##*/}"
    eval "$TROUBLE"
    cat "$source" >> "$2/${source##*/}"
done
eval "$TROUBLE"
"""
POINTS_IN_A_GENERATOR = 5
PROJECTS = """[project.made]
paths = "made/{arch}.yaml"
inputs = ["chips/*", "template", "make.sh"]
generate = "sh make.sh chips made"
[project.remade]
paths = "remade/{arch}.yaml"
inputs = ["made/*.yaml", "template", "make.sh"]
generate = "sh make.sh made remade"
[project.notes]
paths = "notes/{arch}.yaml"
"""


def add_docs_and_move_the_submodule(repo):
    for name in ("a", "b", "new", "z"):
        repo.write(f"docs/{name}.md", "New.\n")
    library = Repo(repo.path / "lib")
    library.append("README.md")
    library.commit()


def add_other_branch(repo):
    repo.git("branch", "other", repo.git("commit-tree", "-p", "HEAD", "-m", "other", "HEAD^{tree}"))


@pytest.fixture
def start(repo):
    """The branch is stale, and conflicts in the hashes file. Main adds files, and moves a submodule on."""
    repo.git("submodule", "add", repo.clone("library").path, "lib")
    repo.commit()
    repo.branch("topic")
    repo.replace(COMPUTE, "peak: 64", "peak: 128")
    repo.commit()
    add_other_branch(repo)
    repo.switch("main")
    repo.replace(COMPUTE, "title: Compute", "title: Shaders")
    add_docs_and_move_the_submodule(repo)
    repo.commit(update=True)
    repo.git("switch", "--recurse-submodules", "topic")
    return repo


@pytest.fixture
def generated_start(empty):
    """One generated project feeds another, beside a hand-written one. Main's last commit regenerates both."""
    repo = empty
    for path in ("README.md", "template", "chips/a.yaml", "chips/b.yaml", "notes/a.yaml"):
        repo.write(path, f"# {path}\n")
    repo.write("make.sh", GENERATOR)
    repo.write("hashman.toml", PROJECTS)
    repo.hashman("update", "--project", "notes")
    repo.hashman("generate")
    repo.commit()
    repo.git("submodule", "add", repo.clone("library").path, "lib")
    repo.commit()
    repo.git("branch", "topic")
    add_docs_and_move_the_submodule(repo)
    repo.commit()
    repo.write("template", "# main\n")
    repo.hashman("generate")
    repo.commit()
    repo.git("switch", "--recurse-submodules", "topic")
    return repo


def edit_an_input(repo, rng, collides):
    """Commit the branch's own change. Unless it `collides`, main loses its last commit."""
    repo.write("chips/a.yaml", "# topic\n")
    if not collides:
        repo.git("branch", "--force", "main", "main~")
    elif rng.random() < 0.5:
        repo.hashman("generate")
    if rng.random() < 0.5:
        repo.append("notes/a.yaml")
    repo.commit()
    add_other_branch(repo)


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


def change_settings(repo, rng):
    for settings in rng.sample(SETTINGS, 3):
        for key, value in settings.items():
            repo.git("config", key, value)


def at_call(repo, number, action):
    counter = repo.path.parent / "count"
    return f"echo >> {counter}; if [ $(wc -l < {counter}) -eq {number} ]; then {action}; fi"


def end_trouble(repo):
    repo.write("../count", "\n" * 1000)


def any_signal(rng):
    return rng.choice(["INT", "TERM", "HUP"])


def plan_trouble(repo, rng, git_commands=130):
    """Returns the variables that bring it on."""
    kill = f"kill -{any_signal(rng)} -$(cat {repo.path}/../pid)"
    match rng.choice(
        ["hook", "hook", "signal in a hook", "signal in the checkout", "signal at a git command"]
    ):
        case "hook":
            repo.script(".git/hooks/commit-msg", at_call(repo, rng.randint(1, 2), rng.choice(IN_THE_HOOK)))
        case "signal in a hook":
            stage = rng.choice(["commit-msg", "post-index-change", "reference-transaction", "post-merge"])
            repo.script(f".git/hooks/{stage}", at_call(repo, rng.randint(1, 2), kill))
        case "signal in the checkout":
            repo.write(".git/info/attributes", "docs/* filter=slow\n")
            repo.script("../smudge", at_call(repo, rng.randint(1, 4), kill) + "; cat")
            repo.git("config", "filter.slow.smudge", repo.path.parent / "smudge")
        case _:
            trouble = at_call(repo, rng.randint(1, git_commands), kill)
            repo.script("../bin/git", f'{trouble}; exec {shutil.which("git")} "$@"')
            return {"PATH": f"{repo.path.parent}/bin{os.pathsep}{os.environ['PATH']}"}
    return {}


def plan_generator_trouble(repo, rng):
    """Returns the variables that bring it on."""
    kill = f"kill -{any_signal(rng)}"
    failures = ["exit 1", "kill -KILL $$", f"{kill} $$"]
    signals_to_hashman = [f"{kill} $(cat ../pid)", f"{kill} -$(cat ../pid)"]
    action = rng.choice([*failures, *signals_to_hashman, SAVE_A_FILE, MAKE_A_COMMIT])
    return {"TROUBLE": at_call(repo, rng.randint(1, 2 * POINTS_IN_A_GENERATOR), action)}


def run_fix(repo, env, flags=""):
    return repo.run(
        "sh",
        "-c",
        f"echo $$ > ../pid; exec {HASHMAN} fix --base main {flags}",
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


def assert_nothing_is_lost(repo, files, before, old_tip, said):
    after = work_in(repo, files)
    if (repo.path.parent / "saved").exists():
        assert repo.read("README.md") == repo.read("../saved")
        after |= {key: before[key] for key in before.keys() & {"README.md", "status"}}
    assert after == before, said
    if (repo.path.parent / "commit").exists():
        commit, branch = (repo.read(name).decode().strip() for name in ("../commit", "../branch"))
        assert is_ancestor(repo, commit, branch), said
    assert is_ancestor(repo, old_tip, "topic") and not is_ancestor(repo, "main", "other")


def is_fixed_safely(repo, rng):
    files = leave_work(repo, rng)
    change_settings(repo, rng)
    before, old_tip = work_in(repo, files), repo.git("rev-parse", "topic")

    done = run_fix(repo, plan_trouble(repo, rng))

    assert_nothing_is_lost(repo, files, before, old_tip, done.text)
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


def paste(repo, label, said):
    command = re.search(f"^{label}: (.*)$", said, re.MULTILINE)
    assert command, said
    return repo.run("sh", "-c", command[1])


def assert_is_regenerated(repo, collides):
    assert is_ancestor(repo, "main", "topic") == collides
    template = "# main\n" if collides else "# template\n"
    for name, chip in {"a": "# topic", "b": "# chips/b.yaml"}.items():
        assert repo.git("show", f"topic:made/{name}.yaml") == template + chip
        assert repo.git("show", f"topic:remade/{name}.yaml") == template * 2 + chip
    repo.hashman("check", "--rev", "topic")


def is_left_unfinished(repo, rng, troubles_the_generator, collides):
    """Run `fix --generate`, and check what it leaves. If it stops half-way, try both ways on from there."""
    edit_an_input(repo, rng, collides)
    files = leave_work(repo, rng)
    change_settings(repo, rng)
    before, old_tip = work_in(repo, files), repo.git("rev-parse", "topic")
    env = plan_generator_trouble(repo, rng) if troubles_the_generator else plan_trouble(repo, rng, 300)

    done = run_fix(repo, env, "--generate")

    end_trouble(repo)
    assert_nothing_is_lost(repo, files, before, old_tip, done.text)
    is_fixed = "The branch now passes" in done.out
    is_unfinished = "topic has moved, but the fix is not finished" in done.err
    has_moved = repo.git("diff", old_tip, "topic") != ""
    assert is_fixed + is_unfinished == has_moved, done.text
    assert is_fixed or done.code != 0, done.text
    says_merged = "Merged main" in done.out or "It has merged main" in done.err
    assert says_merged == is_ancestor(repo, "main", "topic"), done.text
    if not has_moved:
        return False
    assert "Nothing was changed" not in done.text, done.text

    # No command need be offered that would have to get round a commit of the user's.
    if "To undo it" in done.text or not (repo.path.parent / "commit").exists():
        undone = Repo(shutil.copytree(repo.path.parent, f"{repo.path.parent}-undone") + "/repo")
        paste(undone, "To undo it", done.text)
        assert_nothing_is_lost(undone, files, before, old_tip, done.text)
        assert undone.git("diff", old_tip, "topic") == "", done.text

    if is_unfinished:
        finished = paste(repo, "To finish it", done.err)
        assert_nothing_is_lost(repo, files, before, old_tip, done.text + finished.text)
    assert_is_regenerated(repo, collides)
    return is_unfinished


@pytest.mark.matrix
@pytest.mark.parametrize(("seed", "runs"), [(1, 1), *((seed, RUNS) for seed in range(2, 6))])
def test_nothing_is_lost_when_it_generates(generated_start, tmp_path, seed, runs):
    unfinished = 0
    for run in range(runs):
        print("run", run)
        repo = Repo(shutil.copytree(generated_start.path, tmp_path / str(run) / "repo"))
        rng = random.Random(f"generate {seed} {run}")
        collides = run == 0 or rng.random() < 0.6
        unfinished += is_left_unfinished(repo, rng, troubles_the_generator=run % 2 == 0, collides=collides)
    assert unfinished
