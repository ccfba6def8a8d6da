from diffing import ARCHS, body, edit


def tables(size, number=3):
    return "".join(f"- table: {{id: {at}, range: {{size: {size}}}}}\n" for at in range(number))


def test_an_edit_in_three_places_is_told_once(repo):
    edit(repo, tables(32), dict.fromkeys(ARCHS[1:], tables(64)))
    assert body(repo) == [
        "In 3 places: size: 32 -> 64",
        "  many.yaml    gfx200 gfx300    table {0, 1, 2} > range    still has the old value: gfx100",
    ]


def test_two_places_are_told_where_they_are(repo):
    edit(repo, tables(32, 2), dict.fromkeys(ARCHS, tables(64, 2)))
    assert body(repo).count("    size: 32 -> 64") == 2


def test_the_files_may_have_any_names(repo):
    names = ["gfx100/a.yaml", "gfx100/b.yaml", "gfx200/c.yaml"]
    for name in names:
        repo.write(f"configs/{name}", "limits: {size: 32}\n")
    repo.commit()
    for name in names:
        repo.replace(f"configs/{name}", "32", "64")
    assert body(repo) == [
        "In 3 places: size: 32 -> 64",
        "  a.yaml, b.yaml    gfx100    limits",
        "  c.yaml    gfx200    limits",
    ]
