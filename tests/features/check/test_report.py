from support import COMPUTE, HASHES, MEMORY


def test_text_report(repo):
    repo.append(COMPUTE)
    repo.git("mv", MEMORY, "configs/gfx200/traffic.yaml")
    repo.remove("configs/gfx300")
    repo.write("configs/gfx400/a.yaml", "a: 1\n")
    repo.commit()
    assert repo.hashman("check", cwd="configs", code=1).out.splitlines() == [
        f"../{HASHES} is out of date: 7 of 13 files differ",
        "",
        "  gfx200",
        "    modified  gfx200/compute.yaml",
        "    renamed   gfx200/memory.yaml -> gfx200/traffic.yaml",
        "  gfx300: architecture removed, 3 files in gfx300",
        "  gfx400: new architecture, 1 file in gfx400",
        "",
        f"Record them:       hashman update && git add ../{HASHES}",
        "See what changed:  hashman explain",
    ]
