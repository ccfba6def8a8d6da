import pytest

from support import (
    COMPUTE,
    HASHES,
    SETTINGS,
    SOURCES,
    stale_everywhere,
)


def test_links_to_configs_and_architectures(repo):
    repo.write("common/shared.yaml", "a: 1\n")
    repo.link("configs/gfx300/shared.yaml", "../../common/shared.yaml")
    repo.link("configs/gfx301", "gfx300")
    repo.commit(update=True)
    repo.append("common/shared.yaml")
    assert len(repo.findings()) == 2
    stale_everywhere(repo, "configs/gfx300/shared.yaml", "configs/gfx301/shared.yaml")


def test_a_link_as_the_configs_folder(repo):
    repo.git("mv", "configs", "real")
    repo.link("configs", "real")
    repo.write("hashman.toml", SETTINGS)
    repo.append("real/gfx200/compute.yaml")
    assert len(repo.findings()) == 1
    stale_everywhere(repo, COMPUTE)


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("/etc/hostname", "absolute"),
        ("gone.yaml", "missing"),
        ("link.yaml", "loops"),
        ("../../../x", "leaves"),
    ],
)
def test_bad_links(repo, target, cause):
    repo.write("../x", "a: 1\n")
    repo.link("configs/gfx200/link.yaml", target)
    repo.commit()
    for source in SOURCES:
        assert cause in repo.refused("check", *source)


@pytest.mark.parametrize("target", ["../build/gone.json", "/opt/sdk", "../../outside", "link"])
@pytest.mark.matrix
def test_a_bad_link_matters_only_where_a_pattern_names_it(empty, target):
    empty.write(
        "hashman.toml", f'paths = ["**/values-{{arch}}.yaml", "**/base/*.yaml"]\nhashes = "{HASHES}"\n'
    )
    empty.write("chart/values-prod.yaml", "a: 1\n")
    empty.write("chart/base/all.yaml", "a: 1\n")
    empty.link("tools/link", target)
    empty.commit(update=True)
    for source in SOURCES:
        assert empty.findings(*source) == {}
    for named in ("tools/values-dev.yaml", "tools/base"):
        empty.link(named, target)
        assert f"{named} is a symbolic link" in empty.refused("check")
        empty.remove(named)
