import pytest

from support import (
    COMPUTE,
    HASHES,
    SETTINGS,
    needs_git,
)

pytestmark = pytest.mark.no_settings


def covered(repo, settings):
    repo.write("hashman.toml", SETTINGS + settings)
    repo.hashman("update")
    return {f"{arch}/{name}" for arch, own in repo.recorded()["archs"].items() for name in own["files"]}


def test_patterns(repo):
    for name in ("a.yml", "A.YML", "deep/er/b.yml", ".hidden/c.yml", "deep/.d.yml"):
        repo.write(f"configs/arm/{name}", "a: 1\n")
    assert covered(repo, 'archs = "a*"\nfiles = "*.yml"') == {"arm/a.yml"}
    assert covered(repo, 'archs = "*"\nfiles = "**/*.yml"') == {"arm/a.yml", "arm/deep/er/b.yml"}
    assert covered(repo, 'archs = ["arm", "gfx[!12]*"]\nfiles = ["s*.yaml", "?.YML"]') == {
        "arm/A.YML",
        "gfx300/summary.yaml",
    }


def test_deltas_can_be_turned_off(repo):
    assert "gfx100/config_delta/gfx300_diff.yaml" in covered(repo, 'delta = ""\nfiles = "**/*.yaml"')
    assert b"delta_hash" not in repo.read(HASHES)


def test_pyproject_the_hint_and_flags(repo):
    repo.write("pyproject.toml", f'[tool.hashman]\n{SETTINGS}hint = "Edit the template instead."\n')
    repo.write("configs/pyproject.toml", "not ours, and not even TOML")
    repo.append(COMPUTE)
    assert "Edit the template instead." in repo.hashman("check", cwd="configs/gfx100", code=1).out
    repo.hashman("update", "--hashes", "other.json", "--archs", "gfx3*")
    assert (
        "other.json is up to date: 3 files"
        in repo.hashman("check", "--hashes=other.json", "--archs=gfx3*").out
    )


def test_settings_above_a_discovered_hashes_file_apply(repo):
    (repo.path / "sub").mkdir()
    repo.git("mv", "configs", HASHES, "sub")
    repo.write("sub/hashman.toml", SETTINGS + 'archs = "gfx1*"')
    assert "4 files recorded" in repo.hashman("update").out


BAD = {
    SETTINGS + 'arch = "*"': ['unknown key "arch"', "Did you mean archs?"],
    SETTINGS + "files = 3": ["files must be a string or a list"],
    SETTINGS + "archs = []": ["archs must be"],
    SETTINGS + "delta = false": ["delta must be a string"],
    SETTINGS + 'style = "airy"': ['style is "airy"'],
    SETTINGS + 'archs = "sm*"': ["archs: no architecture found"],
    SETTINGS + 'archs = ["gfx100", "gfx2OO"]': ['matches "gfx2OO"'],
    SETTINGS + 'files = "*.yml"': ["files: no architecture found"],
    SETTINGS + 'files = "../*.yaml"': ["files has the pattern"],
    SETTINGS + 'files = "[z-a]*"': ["files has a bad range"],
    SETTINGS + 'delta = "deltas/*.yaml"': ["delta", "matches no file"],
    SETTINGS.replace('"configs"', '"../configs"'): ['configs is "../configs"', "leaves the repository"],
    SETTINGS.replace('".', '"/tmp/.'): ["hashes is", "absolute"],
    SETTINGS.replace('"configs"', "'.\\configs'"): ["configs has a backslash"],
    SETTINGS.replace('"configs"', '"nowhere"'): ["configs: no architecture found"],
    'hashes = "h.json"': ['"configs" or "paths" is missing'],
    "[tool.hashman]\n" + SETTINGS: ["or under [project.NAME]"],
    "configs = “configs”": ["not valid TOML", "straight quotes"],
    SETTINGS.encode("utf-16"): ["not UTF-8"],
}


@pytest.mark.parametrize("text", BAD, ids=lambda text: BAD[text][0])
def test_bad_settings_name_the_file_and_the_key(repo, text):
    repo.write("hashman.toml", text)
    message = repo.refused("check")
    assert all(part in message for part in ["hashman.toml", *BAD[text]]), message


def test_as_a_windows_editor_saves_them(repo):
    text = SETTINGS.replace('"configs"', '"./configs/"') + 'archs="gfx1*/"\n  style = "Compact"\n'
    repo.write("hashman.toml", text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert "4 files recorded" in repo.hashman("update").out


def test_yaml_that_a_deep_pattern_overlooks_gets_a_warning(repo):
    repo.write("configs/gfx200/deep/a.yml", "a: 1\n")
    assert "a.yml" not in repo.hashman("check").out
    repo.write("hashman.toml", SETTINGS + 'files = "**/*.yaml"')
    assert "deep/a.yml is not covered" in repo.hashman("check").out


@needs_git(2, 35)
def test_settings_that_a_sparse_checkout_leaves_out(repo):
    repo.git("mv", HASHES, "sums.json")
    repo.write("hashman.toml", SETTINGS.replace(HASHES, "sums.json"))
    repo.commit()
    repo.git("sparse-checkout", "set", "--no-cone", "/configs/gfx100")
    assert "11 files match" in repo.hashman("check").out


def test_validate_false_records_templates_but_no_conflict(repo):
    repo.write("hashman.toml", SETTINGS + "validate = false\n")
    repo.write(COMPUTE, "{{- if .Values.on }}\na: {{ .Values.a }}\n{{- end }}\n")
    repo.hashman("update")
    repo.append(COMPUTE, "<<<<<<< HEAD\n")
    assert "conflict markers" in repo.refused("update")


@pytest.mark.parametrize("pattern", [r"a\u0000b/{arch}.yaml", r"configs/{arch}/\u0000", r"../\u0000/*.yaml"])
def test_a_nul_in_paths(repo, pattern):
    repo.write("sub/hashman.toml", f'paths = "{pattern}"\nhashes = "h.json"\n')
    assert "NUL" in repo.refused("check", "-C", "sub")


@pytest.mark.parametrize("value", ['""', r'"two\nlines"', r'"a\u0000"', "1"])
def test_a_message_is_one_line(repo, value):
    repo.write("hashman.toml", f"{SETTINGS}message = {value}\n")
    assert "message must be" in repo.refused("check")


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("hashman.toml", SETTINGS.encode("utf-16"), "is not UTF-8 text"),
        ("hashman.toml", "#" * (2**20 + 1), "is larger than 1 MiB"),
        ("hashman.toml", '[project."a/b"]\nconfigs = "configs"\n', "cannot be that of a file"),
        ("hashman.toml", '[project]\nconfigs = "configs"\n', "a project has no name"),
        ("hashman.toml", 'configs = "configs"\nhashes = "configs/gfx100"\n', "is not a file"),
        ("pyproject.toml", "[tool]\nhashman = 1\n", "is not a table"),
    ],
    ids=["UTF-16", "large", "name", "no name", "folder", "no table"],
)
def test_settings_that_cannot_be_used_name_the_cause(repo, name, content, said):
    repo.write(name, content)
    assert said in repo.hashman("check", code=2).err
