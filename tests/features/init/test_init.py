import re

import pytest
import yaml

from support import COMPUTE, HASHES, ROOT, SETTINGS

pytestmark = pytest.mark.no_settings

BOARDS = [
    "boards/x86_64/kernel.yml",
    "boards/x86_64/net/wlan ä.yaml",
    "boards/Größe 2/kernel.yml",
    "boards/Größe 2/boot loader.yaml",
]
OVERLAYS = [f"overlays/{name}/kustomization.yaml" for name in ("dev", "staging", "prod")]
NOISE = ["base/kustomization.yaml", "base/deployment.yaml", ".github/workflows/ci.yml", "docs/mkdocs.yml"]


def plant(repo, names):
    for name in names:
        repo.write(name, "a: 1\n")


@pytest.mark.parametrize("names", [BOARDS, OVERLAYS], ids=["boards", "overlays"])
@pytest.mark.matrix
def test_from_nothing_to_a_refused_commit(empty, names):
    plant(empty, names + NOISE)
    out = empty.hashman("init").out
    assert f"architectures, with {len(names)} files" in out.splitlines()[0]
    snippet = yaml.safe_load(re.search(r"^default_install.*?\n\n", out, re.DOTALL | re.MULTILINE)[0])
    assert "pre-push" in snippet["default_install_hook_types"]
    empty.managed_hooks(*(hook["id"] for hook in snippet["repos"][0]["hooks"]))
    for name in names:
        empty.append(name)
    text = empty.git("commit", "-am", "change", code=1)
    assert all(name in text for name in names)


def test_adopts_a_stale_hashes_file_and_twice_does_no_harm(repo):
    repo.append(COMPUTE)
    repo.write("configs/gfx200/notes.yml", "a: 1\n")
    recorded = repo.read(HASHES)
    assert "is out of date" in repo.hashman("init").out
    assert repo.read(HASHES) == recorded and repo.findings() == {COMPUTE: "modified"}
    before = repo.files()
    assert "Kept hashman.toml" in repo.hashman("init").out
    repo.hashman("init", "configs")
    repo.hashman("init", cwd="configs")
    assert repo.files() == before
    assert "already sets a project up" in repo.refused("init", "configs/gfx100")


def test_does_not_record_over_drift_when_the_file_is_only_deleted(repo):
    repo.append(COMPUTE)
    repo.remove(HASHES)
    repo.hashman("init")
    assert "is missing" in repo.refused("check")


def test_a_second_project_in_a_subfolder(repo):
    plant(repo, [f"deploy/{name}" for name in OVERLAYS])
    repo.hashman("init", cwd="deploy")
    assert [each["files"] for each in repo.report()["projects"]] == [3, 11]


def test_a_hashes_file_that_is_deleted_is_not_said_to_be_kept(repo):
    repo.hashman("init")
    repo.remove(HASHES)
    said = repo.hashman("init").out
    assert f"{HASHES} is deleted" in said and f"Kept {HASHES}" not in said


def test_asks_rather_than_guesses(empty):
    assert "found no folders of YAML" in empty.refused("init")
    plant(empty, ["a/x/one.yaml", "a/y/one.yaml", "b/v/two.yaml", "b/w/two.yaml"])
    assert "cannot tell where the configs are" in empty.refused("init")
    assert "nowhere" in empty.refused("init", "nowhere")
    empty.hashman("init", "b")
    assert "2 files match" in empty.hashman("check").out


def test_outside_git(empty):
    empty.remove(".git")
    plant(empty, BOARDS)
    empty.hashman("init")
    assert "4 files match" in empty.hashman("check", cwd="boards/x86_64").out


@pytest.mark.parametrize("stray", [False, True])
def test_covers_exactly_the_recorded_architectures(repo, stray):
    repo.git("mv", "configs/gfx300", "configs/mi300")
    repo.hashman("update", "--archs", "*")
    plant(repo, ["configs/templates/a.yaml"] * stray)
    repo.hashman("init")
    repo.hashman("check")


TEMPLATE = "{{- if .Values.on }}\na: 1\n{{- end }}\n"
PLATFORMS = [f"{os}_64_python3.{minor}" for os in ("linux", "osx", "win") for minor in range(8, 16)]
FEEDSTOCK = {f".ci_support/{name}.yaml": name for name in PLATFORMS} | {
    ".ci_support/migrations/x.yaml": "_shared"
}
BINDER = {"config/prod.yaml": "prod", "config/staging.yaml": "staging", "config/k3s/x.yaml": "_shared"}
FLUX = {"apps/base/web/release.yaml": "_shared", "apps/base/kustomization.yaml": "_shared"} | {
    f"{root}/{arch}/{name}.yaml": arch
    for root in ("apps", "clusters")
    for arch in ("staging", "production")
    for name in ("kustomization", f"system/{root}")
}
INFRASTRUCTURE = {f"infrastructure/{name}/kustomization.yaml": "_shared" for name in ("net", "disk")}
CHART = {f"{name}.yaml": "_shared" for name in ("Chart", "values", "templates/a", "templates/tests/a")} | {
    "values-dev.yaml": "dev",
    "values-prod.yaml": "prod",
}
OTHER_YAML = [
    *(f".github/workflows/{name}.yml" for name in ("linux", "windows", "release")),
    *(f"docs/{language}/{name}.yml" for language in ("en", "de", "fr") for name in ("toc", "nav")),
    "recipe/meta.yaml",
    "recipe/build.yaml",
    "codecov.yml",
]


def inside(folder, shape):
    return {f"{folder}/{name}": arch for name, arch in shape.items()}


def plant_shape(repo, shape):
    for name in shape:
        repo.write(name, TEMPLATE if "templates/" in name else "a: 1\n")


def archs_after_editing(repo, names):
    for name in names:
        repo.append(name)
    return {each["path"]: each["arch"] for each in repo.report()["findings"]}


@pytest.mark.parametrize("named", [True, False], ids=["named", "chosen"])
@pytest.mark.parametrize(
    ("shape", "folders"),
    [
        (FEEDSTOCK, [".ci_support"]),
        (BINDER, ["config"]),
        (FLUX, ["apps", "clusters"]),
        (inside("charts/web", CHART), ["charts/web"]),
    ],
    ids=["feedstock", "binder", "flux", "helm"],
)
@pytest.mark.matrix
def test_each_shape_from_nothing_to_a_refused_commit(empty, shape, folders, named):
    plant_shape(empty, [*shape, *OTHER_YAML])
    empty.managed_hooks("hashman-check")  # commits the files, and runs `pre-commit install`
    out = empty.hashman("init", *(folders if named else [])).out
    assert "in other places: 13 YAML files (docs, .github, recipe, " in out
    assert ("validate = false, because charts/web/templates/a.yaml" in out) == ("charts/web" in folders)
    assert archs_after_editing(empty, [*shape, *OTHER_YAML]) == shape
    empty.git("add", "-A")
    refusal = empty.git("commit", "-m", "change", code=1)
    assert f"{len(shape)} of {len(shape)} files differ" in refusal
    empty.hashman("update")
    empty.git("commit", "-am", "change")
    assert "Kept hashman.toml" in empty.hashman("init", *folders).out


@pytest.mark.parametrize(
    ("shape", "folders"),
    [
        (FLUX | INFRASTRUCTURE, ["."]),
        (FLUX | INFRASTRUCTURE, ["clusters/", "./apps", "infrastructure", "apps"]),
        (inside("deploy", FLUX), []),
        (
            {
                "a/eu/x.yml": "eu",
                "a/us/y.yml": "us",
                "a/lib/x.yml": "_shared",
                "b/eu/z.yml": "eu",
                "b/us/w.yml": "us",
            },
            ["a", "b"],
        ),
        (CHART, ["."]),
        (CHART, []),
        (inside("charts/web", CHART), ["."]),
        (inside("charts/web", CHART) | inside("charts/api", CHART), ["charts/web", "charts/api"]),
        (FEEDSTOCK | {"recipe/meta.yaml": "_shared"}, ["."]),
        (BINDER | {"config/k8s/x.yaml": "_shared", "config/common.yaml": "_shared"}, ["config"]),
        (BINDER | {"config/prod/extra.yml": "prod"}, ["."]),
        ({"sites/ovh.yaml": "ovh", "sites/gke.yml": "gke", "sites/k3s/x.yaml": "_shared"}, []),
        (inside("![a] {arch}*", BINDER), ["![a] {arch}*"]),
        (
            {
                "c/gfx1/a.yaml": "gfx1",
                "c/gfx2/a.yaml": "gfx2",
                "c/old/a.yaml": "_shared",
                "c/a.yaml": "_shared",
            },
            ["c"],
        ),
    ],
)
@pytest.mark.matrix
def test_covers_every_file_however_the_folders_are_named(empty, shape, folders):
    plant_shape(empty, shape)
    out = empty.hashman("init", *folders).out
    assert "Left out" not in out and "Not covered" not in out
    assert archs_after_editing(empty, shape) == shape


@pytest.mark.parametrize("arguments", [[], ["c"], ["--configs", "c"]])
@pytest.mark.parametrize(
    "names",
    [
        ["x/k.yaml"],
        ["x/k.yaml", "y/l.yaml"],
        ["base/k.yaml", "dev/k.yaml", "prod/k.yaml"],
        ["eu/dev.yaml", "eu/prod.yaml", "us/dev.yaml", "us/prod.yaml"],
        ["eu/values.yaml", "eu/values-big.yaml", "us/values.yaml", "us/values-big.yaml"],
    ],
)
@pytest.mark.matrix
def test_prefers_the_configs_form(empty, names, arguments):
    plant(empty, [f"c/{name}" for name in names])
    empty.hashman("init", *arguments)
    expected = f'configs = "c"\nhashes = "{HASHES}"\narchs = "*"\nfiles = "*.yaml"\n'
    assert empty.read("hashman.toml").decode() == expected


def test_strays_are_left_out_unless_their_folder_is_named(empty):
    plant(empty, ["c/gfx1/a.yaml", "c/gfx2/a.yaml", "c/old/a.yaml"])
    assert "folders: 1 file\n  .yaml: c/old/a.yaml" in empty.hashman("init").out
    empty.remove("hashman.toml")
    empty.remove(HASHES)
    assert "\n  gfx1, gfx2, old\n" in empty.hashman("init", "c").out


@pytest.mark.parametrize(
    ("rival", "archs"),
    [
        (inside("sites", BINDER) | inside("more", BINDER), "prod, staging"),
        (
            [f"boards/{name}/{file}.yaml" for name in "abcdefg" for file in "uvwxy"],
            "a, b, c, d, e, f and 1 more",
        ),
    ],
    ids=["as clear, and neither holds most", "holds most"],
)
@pytest.mark.matrix
def test_with_a_rival_it_lists_the_candidates_and_each_command_works(empty, rival, archs):
    plant_shape(empty, [*FLUX, *rival, *(f"misc{at}/notes.yaml" for at in range(5) if archs[0] == "p")])
    out = empty.hashman("init", code=2).out
    listed = dict(re.findall(r"  (hashman init .*)\n.*architectures: (.*)", out))
    assert sorted(listed.values()) == sorted([archs, "production, staging"])
    for command, names in listed.items():
        assert f"\n  {names.partition(' and ')[0]}" in empty.run("sh", "-c", f"{command} --dry-run").out
    assert not (empty.path / "hashman.toml").exists()


def test_clear_names_win_over_a_somewhat_larger_folder(empty):
    plant(empty, [*OVERLAYS, *(f"roles/{name}/tasks/main.yml" for name in "abcdef")])
    assert "\n  dev, prod, staging\n" in empty.hashman("init").out


def test_holding_most_of_the_yaml_does_not_settle_it(empty):
    folders = ("base", "mesh", "reports", "tests", "echo")
    plant(empty, [f"conformance/{name}/{name}{number}.yaml" for name in folders for number in range(5)])
    assert "mesh, reports" in empty.hashman("init", "--dry-run").out  # the only candidate
    plant(empty, ["crd/standard/a.yaml", "crd/experimental/b.yaml"])
    assert re.findall(r"hashman init (.*)", empty.hashman("init", code=2).out) == ["conformance", "crd"]


@pytest.mark.parametrize(
    "arguments", [[], ["generated"], ["--configs", "generated"], ["generated", "templates"]], ids=str
)
def test_without_yaml_it_shows_settings_that_work(empty, arguments):
    empty.write("generate.py", "open('generated/go/a.go', 'w').write('package a')\n")
    plant(empty, ["generated/go/a.go", "templates/a.txt"])
    settings = re.findall(r"^ +(\w+ = .*\n)", empty.refused("init", *arguments), re.MULTILINE)
    assert len(settings) == 3
    empty.write("hashman.toml", "".join(settings))
    empty.hashman("generate")
    empty.append("generated/go/a.go")
    assert empty.findings() == {"generated/go/a.go": "modified"}


def test_a_small_folder_of_twins_is_not_taken_for_the_configs(empty):
    plant(empty, [f"app/snippets/{name}/snippet.yml" for name in "abcd"])
    plant(empty, [f"app/{kind}/{name}/{name}.yaml" for kind in ("drivers", "boards") for name in "wxyz"])
    assert "hashman init app/snippets" in empty.hashman("init", code=2).out


SERVICES = ["api", "db", "mail", "web"]
MANY_SIBLINGS = {
    "clusters with hubs": (
        [
            "config/clusters/{}/cluster.yaml",
            "config/clusters/{}/staging.values.yaml",
            "config/clusters/{}/prod.values.yaml",
        ],
        [None, None, None],
    ),
    "charts with environments": (
        [
            "charts/{}/Chart.yaml",
            "charts/{}/values.yaml",
            "charts/{}/values-dev.yaml",
            "charts/{}/values-prod.yaml",
        ],
        ["_shared", "_shared", "dev", "prod"],
    ),
    "overlays": (
        ["apps/{}/base/k.yaml", "apps/{}/overlays/dev/k.yaml", "apps/{}/overlays/prod/k.yaml"],
        ["_shared", "dev", "prod"],
    ),
}


@pytest.mark.parametrize("how", ["chosen", "the parent", "each sibling"])
@pytest.mark.parametrize("name", MANY_SIBLINGS)
@pytest.mark.matrix
def test_a_new_sibling_of_many_is_covered(empty, name, how):
    templates, archs = MANY_SIBLINGS[name]
    above = templates[0].partition("/{}")[0]
    plant(empty, [template.format(each) for template in templates for each in SERVICES] + OTHER_YAML)
    folders = {"chosen": [], "the parent": [above], "each sibling": [f"{above}/{each}" for each in SERVICES]}
    if how == "chosen" and not any(archs):  # no name is clear
        assert f"hashman init {above}\n" in empty.hashman("init", code=2).out
        return
    empty.hashman("init", *folders[how])
    new = {template.format("new"): arch or "new" for template, arch in zip(templates, archs, strict=True)}
    plant(empty, new)
    assert archs_after_editing(empty, new) == new


@pytest.mark.parametrize("folders", [[], ["charts"]])
def test_charts_are_no_architectures(empty, folders):
    web = inside("charts/web", CHART)
    plant_shape(
        empty, [*web, *(f"charts/{name}/{file}.yaml" for name in "abcdef" for file in ("Chart", "values"))]
    )
    empty.hashman("init", *folders)
    assert archs_after_editing(empty, web) == web


@pytest.mark.parametrize("is_set_up", [False, True])
def test_a_dry_run_shows_just_the_architectures_and_the_settings(repo, is_set_up):
    plant(repo, ["configs/gfx200/notes.txt", "elsewhere.yaml"])
    repo.git("rm", HASHES)
    if is_set_up:
        repo.write("hashman.toml", SETTINGS)
    repo.commit()
    before = repo.files(with_git=True)
    dry = repo.hashman("init", "--dry-run").out
    assert repo.files(with_git=True) == before
    real = repo.hashman("init").out
    real = real.replace("edit it and run `hashman update`", "name the folders to cover")
    architectures, left_out, settings, *_ = real.replace("Wrote", "Would write").split("\n\n")
    assert "notes.txt" in left_out and dry == f"{architectures}\n\n{settings}\n"


def test_it_names_files_of_any_type_that_it_left_out(empty):
    plant(empty, [*OVERLAYS, "overlays/dev/inventory.ini", "overlays/prod/.sops.yaml", "README.md"])
    left_out = "2 files\n  .yaml: overlays/prod/.sops.yaml\n  .ini: overlays/dev/inventory.ini\n\n"
    assert left_out in empty.hashman("init").out


def test_it_points_to_generate_if_the_configs_say_that_they_are_generated(empty, generated):
    plant(empty, OVERLAYS)
    empty.write(OVERLAYS[2], "# Ours.\na:\n  # choices generated by combining:\n  - 1\n# Do not edit\nb: 2\n")
    assert "generate" not in empty.hashman("init").out.replace(str(ROOT), "")
    empty.write(OVERLAYS[0], "\ufeff# AUTOGENERATED FILE.\r\na: 1\r\n")
    empty.write(OVERLAYS[1], "# A licence.\n\n---\n# Generated by a script.\na: 1\n")
    assert "2 configs say that they are generated" in empty.hashman("init").out
    assert "say that" not in generated.hashman("init").out


def test_it_does_not_vouch_for_generated_configs(generated):
    generated.git("rm", "hashes.json")
    generated.commit()
    assert "hashman generate" in generated.refused("init")


def test_bad_folders_are_refused_before_anything_is_written(empty):
    plant_shape(empty, [*BINDER, "secret/.sops.yaml"])
    before = empty.files()
    assert "nowhere is missing" in empty.refused("init", "config", "nowhere")
    assert "inside the repository" in empty.refused("init", "config", "..")
    assert "dot files" in empty.refused("init", "secret")
    assert empty.files() == before
