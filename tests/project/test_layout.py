import json

import pytest

from support import HASHES, SETTINGS, SOURCES

WITH_HASHES = f'hashes = "{HASHES}"\n'


def recorded(repo, settings, *files):
    """The architecture of each entry, after these files are recorded under these settings."""
    for name in files:
        repo.write(name, "a: 1\n")
    repo.write("hashman.toml", WITH_HASHES + settings)
    repo.commit(update=True)
    for source in SOURCES:
        repo.hashman("check", *source)
    return {name: arch for arch, own in repo.recorded()["archs"].items() for name in own["files"]}


def warnings(repo, *args):
    return [(each["arch"], each["path"]) for each in repo.report(*args)["warnings"]]


def test_several_roots_shared_files_and_an_exclusion(empty):
    paths = '["apps/base/**/*.yaml", "apps/{arch}/**/*.yaml", "charts/web/values-{arch}.yaml", "!**/enc-*"]'
    covered = {
        "apps/base/web/deploy.yaml": "_shared",
        "apps/prod/web.yaml": "prod",
        "charts/web/values-dev.yaml": "dev",
        "charts/web/values-eu-prod.yaml": "eu-prod",
    }
    others = [
        "apps/prod/enc-key.yaml",
        "apps/.old/a.yaml",
        "charts/web/values-.yaml",
        "charts/web/Chart.yaml",
    ]
    assert recorded(empty, f"paths = {paths}", *covered, *others) == covered
    assert warnings(empty) == [] and b"delta_hash" not in empty.read(HASHES)


def test_boards_below_vendors(empty):
    covered = {"app/boards/acme/uno/pins.yml": "uno", "app/boards/zeta/nano/pins.yml": "nano"}
    assert (
        recorded(empty, 'paths = "app/boards/*/{arch}/*.yml"', *covered, "app/boards/acme/x.yml") == covered
    )


def test_a_dot_matches_only_if_it_is_written_out(empty):
    files = [".ci_support/linux_64.yaml", ".ci_support/.lock.yaml", ".ci_support/.yaml", ".other/a.yaml"]
    paths = '[".ci_support/{arch}.yaml", "**/*.yaml"]'
    assert recorded(empty, f"paths = {paths}", *files, "a.yaml") == {
        files[0]: "linux_64",
        "a.yaml": "_shared",
    }


def test_archs_filters_without_handing_files_to_a_later_pattern(empty):
    settings = 'paths = ["env/{arch}.yaml", "**/*.yaml"]\narchs = ["*", "!test*"]'
    covered = {"env/prod.yaml": "prod", "common.yaml": "_shared"}
    assert recorded(empty, settings, *covered, "env/test1.yaml") == covered


def test_a_pattern_that_climbs(empty):
    empty.write("env/prod.yaml", "a: 1\n")
    empty.write("tools/hashman.toml", WITH_HASHES + 'paths = "../env/{arch}.yaml"')
    empty.hashman("update", "-C", "tools")
    assert b'"../env/prod.yaml"' in empty.read(f"tools/{HASHES}")
    empty.commit()
    empty.append("env/prod.yaml")
    assert empty.findings("-C", "tools") == {"env/prod.yaml": "modified"}


@pytest.mark.parametrize(
    "settings",
    [
        'configs = "c"\narchs = "*"\nfiles = ["**/*.yaml", "!**/enc-*"]',
        'configs = "c"\narchs = "*"\nfiles = ["!enc-*", "!deep", "*.yaml", "deep/*.yaml"]',
        'paths = ["c/{arch}/**/*.yaml", "!**/enc-*"]',
    ],
    ids=len,
)
@pytest.mark.matrix
def test_an_excluded_file_warns_only_in_the_change_that_excludes_it(empty, settings):
    files = ["c/x/a.yaml", "c/x/enc-a.yaml", "c/x/deep/enc-b.yaml"]
    everything = settings.replace('"!', '"!never')
    assert len(recorded(empty, everything, *files)) == 3
    empty.write("hashman.toml", WITH_HASHES + settings)
    assert "still exists" in empty.hashman("update").out
    empty.commit()
    assert "1 file matches" in empty.hashman("check").out
    assert warnings(empty) == [] and warnings(empty, "--base", "HEAD~1") == [("x", files[2])]


def test_excluding_an_architecture(repo):
    repo.write("hashman.toml", SETTINGS + 'archs = ["gfx*", "!gfx1*"]')
    repo.hashman("update")
    assert list(repo.recorded()["archs"]) == ["gfx200", "gfx300"] and warnings(repo) == []


def test_warnings_for_the_other_ending_and_an_idle_pattern(empty):
    recorded(empty, 'paths = ["{arch}.yaml", "gone/*.yaml"]', "prod.yaml", "dev.yml")
    assert warnings(empty) == [("dev", "dev.yml"), (None, "hashman.toml")]


def test_a_hook_lists_the_index_and_its_base_once(empty, tmp_path):
    recorded(empty, 'paths = ["values-{arch}.yaml", "apps/{arch}/*.yaml"]', "values-a.yaml", "apps/a/b.yaml")
    empty.write("unrelated/file.txt", "")
    empty.commit()
    empty.hook()
    empty.append("values-a.yaml")
    empty.git("commit", "-am", "change", code=1, env={"GIT_TRACE": str(tmp_path / "trace")})
    listings = [
        line
        for line in (tmp_path / "trace").read_text().splitlines()
        if " ls-files " in line or " ls-tree -r " in line
    ]
    assert len(listings) == 2


BAD = {
    'paths = "{arch}/{arch}.yaml"': "paths has {arch} twice",
    'paths = "env/{name}.yaml"': "paths has the unknown placeholder {name}",
    'paths = "env/{dev,prod}.yaml"': "list several patterns",
    'paths = ["!env/*"]': "paths has only exclusions",
    'configs = "env"\nfiles = "!a"': "files has only exclusions",
    'paths = "./!env/*"': 'paths has a pattern that starts with "./!env/*"',
    'paths = "../{arch}.yaml"': "leaves the repository",
    'paths = "/env/{arch}.yaml"': "is absolute",
    'paths = "env/../../{arch}.yaml"': "paths has the pattern",
    'paths = "env/*"\nconfigs = "env"': "paths stands beside configs",
    'paths = "env/*"\nfiles = "*"': "paths stands beside files",
    'paths = "env/*"\ndelta = ""': "paths stands beside delta",
    'paths = "env/{arch}.yaml"': "paths: env/_shared.yaml would be in an architecture called _shared",
    'paths = "nowhere/{arch}.yaml"': "paths: no file matches",
    'paths = "env/p{arch}.yaml"\narchs = "x"': 'archs: no architecture matches "x"',
    "paths = []": "paths must be",
    'paths = "env/*"\nvalidate = "no"': "validate must be true or false",
}


@pytest.mark.parametrize("settings", BAD, ids=BAD.get)
def test_bad_settings(empty, settings):
    empty.write("env/prod.yaml", "a: 1\n")
    empty.write("env/_shared.yaml", "a: 1\n")
    empty.write("hashman.toml", WITH_HASHES + settings)
    message = empty.refused("update")
    assert "hashman.toml" in message and BAD[settings] in message


def test_configs_as_a_flag_cannot_overwrite_a_project_of_paths(repo):
    recorded(repo, 'paths = "configs/{arch}/*.yaml"')
    assert "--configs cannot go with" in repo.refused("--compute-all", "configs")


def test_an_entry_that_leads_out_of_the_repository_is_merely_removed(repo):
    repo.write("sub/hashman.toml", 'hashes = "h.json"\npaths = "../configs/{arch}/*.yaml"\n')
    repo.hashman("update", "-C", "sub")
    repo.replace("sub/h.json", "../configs/gfx100/memory.yaml", "../../x.yaml")
    repo.commit()
    repo.paste(repo.hashman("check", "-C", "sub", code=1).out)
    assert repo.findings("-C", "sub", "--staged") == {}


def test_the_warning_blames_the_flag_that_dropped_an_architecture(repo):
    assert (
        "with this --archs it is no longer covered" in repo.hashman("check", "--archs", "gfx200", code=1).out
    )


def test_many_patterns_and_the_first_that_matches_decides(empty):
    patterns = ["env/7/shared.yaml", *(f"env/{number}/{{arch}}.yaml" for number in range(250)), "env/idle*"]
    empty.write("hashman.toml", f'paths = {json.dumps(patterns)}\nhashes = "{HASHES}"\n')
    for path in ["env/7/shared.yaml", *(f"env/{number}/prod.yaml" for number in range(250))]:
        empty.write(path, "a: 1\n")
    empty.commit(update=True)
    assert {arch: len(own["files"]) for arch, own in empty.recorded()["archs"].items()} == {
        "_shared": 1,
        "prod": 250,
    }
    empty.append("env/249/prod.yaml")
    report = empty.report()
    assert [each["path"] for each in report["findings"]] == ["env/249/prod.yaml"]
    assert ["env/idle*" in each["message"] for each in report["warnings"]] == [True]
