import pytest

from support import COMPUTE, commands


@pytest.mark.parametrize("words", [words for words, _ in commands()], ids=" ".join)
def test_help_has_an_example(repo, words):
    assert "Example" in repo.hashman(*words, "-h").out


@pytest.mark.parametrize(
    ("args", "said"),
    [
        ("chek", "Did you mean check?"),
        ("hook psuh", "Did you mean push?"),
        ("hook", "Missing command"),
        ("check --stagd", "--staged"),
        ("check --staged --tracked", "exclude each other"),
        ("check --format xml", "'xml' is not one of"),
        ("update --rev HEAD", "No such option"),
        ("-C . check", "after the command's name"),
        ("check -C nowhere", "no folder nowhere"),
        ("merge-driver", "--install"),
        ("diff a b c", "too many commits"),
    ],
)
def test_usage_errors_exit_2(repo, args, said):
    assert said in repo.refused(*args.split())


def test_completion(repo):
    env = {"_HASHMAN_COMPLETE": "bash_complete", "COMP_WORDS": "hashman check --st", "COMP_CWORD": "2"}
    assert repo.hashman(env=env).out == "plain,--staged\n"


@pytest.mark.parametrize("value", ["1", "bash_complete"])
def test_the_completion_variable_never_passes_a_check(repo, value):
    repo.append(COMPUTE)
    assert COMPUTE in repo.hashman("check", env={"_HASHMAN_COMPLETE": value}, code=1).out


@pytest.mark.parametrize(
    ("args", "said"),
    [
        ("check", "11 files match"),
        ("update", "is unchanged"),
        ("list", COMPUTE),
        ("explain", "Nothing to explain"),
        ("diff HEAD~1", "128"),
        ("fix --base main", "Nothing to fix"),
        ("ci --base main", "11 files match"),
        ("init", "hashman-check"),
        ("hook check", "11 files match"),
        ("hook update", "11 files match"),
        ("hook push", "checked HEAD only"),
        ("merge-driver --install", "entry by entry"),
        ("--detect-changes configs", "11 files match"),
    ],
)
def test_each_command_in_a_process_of_its_own(repo, args, said):
    """A fork has every module loaded, so it would hide an import that is missing or circular."""
    repo.replace(COMPUTE, "peak: 64", "peak: 128")
    repo.commit(update=True)
    assert said in repo.hashman(*args.split(), new_process=True).out


def test_generate_in_a_process_of_its_own(generated):
    assert "is unchanged" in generated.hashman("generate", new_process=True).out
