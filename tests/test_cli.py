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
