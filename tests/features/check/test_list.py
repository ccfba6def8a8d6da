def test_list_is_for_md5sum(repo):
    repo.write("configs/gfx200/back\\slash\nand newline.yaml", "a: 1\n")
    repo.hashman("update")
    listing = repo.hashman("list", cwd="configs").out.encode()
    assert repo.run("md5sum", "-c", "--strict", stdin=listing, cwd="configs").out.count(": OK") == 12
