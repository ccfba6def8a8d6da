import pytest

from diffing import diff
from support import COMPUTE, HASHMAN, on_terminal

MARKING = "sed 's/^/paged: /'"


@pytest.fixture
def edited(repo):
    repo.replace(COMPUTE, "peak: 64", "peak: 65")
    return repo


def shown(repo, *args, **env):
    return on_terminal(repo, HASHMAN, *args, NO_COLOR="1", **env).decode().splitlines()


@pytest.mark.parametrize("command", ["diff", "explain"])
@pytest.mark.matrix
def test_a_terminal_gets_the_whole_report_through_the_pager(edited, command):
    report = edited.hashman(command, env={"GIT_PAGER": MARKING}).out.splitlines()
    assert "+ peak: 65" in report  # a pipe gets no pager
    assert shown(edited, command, GIT_PAGER=MARKING) == [f"paged: {line}" for line in report]


@pytest.mark.slow
def test_gits_setting_names_the_pager(edited, monkeypatch):
    monkeypatch.delenv("GIT_PAGER")
    edited.git("config", "core.pager", MARKING)
    assert "paged: + peak: 65" in shown(edited, "diff")


@pytest.mark.slow
def test_the_pager_gets_colour_and_gits_options_for_less(edited, monkeypatch):
    monkeypatch.delenv("LESS", raising=False)
    output = on_terminal(edited, HASHMAN, "diff", GIT_PAGER='echo "LESS=$LESS"; cat')
    assert output.startswith(b"LESS=FRX\r\n") and b"\33[32m+ peak" in output


@pytest.mark.parametrize("pager", ["", "no-such-pager"])
@pytest.mark.slow
def test_with_no_pager_the_report_is_printed(edited, pager):
    assert shown(edited, "diff", GIT_PAGER=pager) == diff(edited).splitlines()


@pytest.mark.slow
def test_quitting_early_is_no_error(repo):
    repo.write("configs/gfx200/long.yaml", f"a: {'x' * 200_000}\n")  # more than a pipe holds
    output = on_terminal(
        repo, "sh", "-c", '"$0" diff; echo "exit $?"', HASHMAN, GIT_PAGER="head -n 1", NO_COLOR="1"
    )
    assert output.decode().splitlines() == ["1 file changed in 1 architecture, since HEAD", "exit 0"]
