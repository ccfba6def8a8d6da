"""After a failure, a refusal or a signal, the configs and the hashes file are as they were."""

import os
import signal
import subprocess

import pytest

from making import DEV, PROD, go_back, refusal, use_script
from support import HASHMAN


def test_a_generator_that_wipes_calls_hashman_and_fails(made):
    made.append(PROD)
    made.link("out/alias.yaml", "dev.yaml")
    use_script(made, f"rm -r out; make -s; echo a: 1 > out/new.yaml; {HASHMAN} update --force; exit 1")
    assert "exit code 1" in refusal(made)
    assert os.readlink(made.path / "out/alias.yaml") == "dev.yaml"


def test_a_first_run_that_fails_leaves_nothing(made):
    made.remove("out")
    made.remove("hashes.json")
    use_script(made, f"make -s; {HASHMAN} update --force; exit 1")
    refusal(made)
    assert not (made.path / "out").exists()


def test_links_stay_and_go_with_their_config(made):
    made.link("out/alias.yaml", "dev.yaml")
    made.link("out/source.yaml", "../src/prod.in")
    made.hashman("generate")
    made.remove("src/dev.in")
    assert "out/alias.yaml, out/dev.yaml" in refusal(made)
    made.hashman("generate", "--prune")
    assert sorted(os.listdir(made.path / "out")) == ["prod.yaml", "source.yaml"]


def test_the_file_behind_a_pruned_link_stays(made):
    made.write("vendor/a.yaml", "a: 1\n")
    made.link("out/a.yaml", "../vendor/a.yaml")
    refusal(made)
    made.hashman("generate", "--prune")
    assert made.read("vendor/a.yaml") == b"a: 1\n"


def test_the_way_back_works_from_a_folder_that_was_remade(made):
    use_script(made, "rm -r out; make -s")
    made.git("config", "core.autocrlf", "input")
    work = {PROD: b"mine: 1\r\n", "out/it's $(new).yaml": b"mine: 2\n"}
    for path, data in work.items():
        made.write(path, data)
    shell = f"{HASHMAN} generate --prune 2> ../../said && $(grep -o 'git .*' {made.path.parent}/said)"
    made.run("sh", "-c", shell, cwd="out")
    assert {path: made.read(path) for path in work} == work and made.read(DEV) == b"name: dev\n"


def test_the_way_back_remakes_a_folder(generated):
    generated.append("configs/gfx200/cache.yaml")
    generated.remove("chips/gfx200.json")
    go_back(generated, generated.hashman("generate", "--prune").err)
    assert generated.read("configs/gfx200/cache.yaml").endswith(b"# edited\n")


@pytest.mark.parametrize("is_on_disk", [True, False])
def test_a_staged_hand_edit_outlives_the_pasted_advice(made, is_on_disk):
    made.append(PROD)
    made.git("add", PROD)
    if not is_on_disk:
        made.git("restore", "--source", "HEAD", PROD)
    made.hashman("check", "--staged", code=1)
    go_back(made, made.hashman("generate", "--stage").err)
    assert made.read(PROD).endswith(b"# edited\n")


def test_a_forced_record_of_a_hand_edit(made):
    made.append(PROD)
    made.hashman("update", "--force")
    assert "came out different" in refusal(made)
    made.append("src/dev.in")
    go_back(made, made.hashman("generate").err)
    assert made.read(PROD).endswith(b"# edited\n")


def start(repo, tmp_path, script):
    """`generate`, once its generator has written to $BUSY."""
    os.mkfifo(tmp_path / "busy")
    use_script(repo, script)
    repo.append(PROD)
    before = repo.files()
    process = subprocess.Popen(
        [HASHMAN, "generate"],
        cwd=repo.path,
        env=os.environ | {"BUSY": str(tmp_path / "busy")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    (tmp_path / "busy").read_bytes()
    return process, before


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
@pytest.mark.matrix
def test_a_signal_waits_for_the_generators_children_to_clean_up(made, tmp_path, name):
    cleaning = "sleep 0.4; rm -r out; touch ../clean; exit 1"
    script = (
        f"make -s; sh -c 'trap \"{cleaning}\" INT TERM HUP; echo > $BUSY; while :; do sleep 0.05; done'; :"
    )
    process, before = start(made, tmp_path, script)
    os.killpg(process.pid, getattr(signal, name))
    said, _ = process.communicate()
    assert process.returncode == 128 + getattr(signal, name) and "Nothing was recorded" in said
    assert (tmp_path / "clean").exists() and made.files() == before


def test_a_second_run_is_refused_and_kill_9_leaves_the_way_back(made, tmp_path):
    process, _ = start(made, tmp_path, "make -s; echo > $BUSY; sleep 30")
    assert "another `hashman generate` is running" in made.refused("generate")
    os.killpg(process.pid, signal.SIGKILL)
    go_back(made, process.communicate()[0])
    assert made.read(PROD).endswith(b"# edited\n")
