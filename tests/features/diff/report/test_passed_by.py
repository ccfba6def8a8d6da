import json

from diffing import ARCHS, body, diff, edit


def test_a_sibling_that_lacks_an_addition_is_named_if_it_has_the_place(repo):
    edit(repo, "m: {a: 1}\n", dict.fromkeys(ARCHS[1:], "m: {a: 1, b: 2}\n"))
    assert body(repo)[-1] == "    added b: 2    not added in gfx100"
    assert "not added in gfx100" in diff(repo, "--all")
    assert json.loads(diff(repo, "--format", "json"))["files"][0]["changes"][0]["not_added"] == ["gfx100"]
    for without_need in ("other: 1\n", "m: {a: 1, b: 5}\n"):
        repo.write("configs/gfx100/many.yaml", without_need)
        repo.git("commit", "-m", "Differ", "configs/gfx100")
        assert body(repo)[-1] == "    added b: 2"


def test_an_architecture_that_was_edited_there_is_not_left_out(repo):
    repo.write("configs/gfx100/many.yaml", "v: f(x\n")
    edit(repo, "v: f(x)\n", {"gfx100": "v: f(x)\n", "gfx200": "v: g(x)\n"}, ["gfx200"])
    assert "still has" not in diff(repo) + diff(repo, "--all")


def test_the_closest_are_named_however_many_others_there_are(repo):
    for number in range(30):
        family = "near" if number < 3 else "far"
        text = "".join(f"k{at}: {family if at < 20 else 'common'}\n" for at in range(40))
        repo.write(f"configs/gfx9{number:02}/many.yaml", f"{text}id: {number}\nv: old\n")
    repo.commit()
    repo.replace("configs/gfx900/many.yaml", "v: old", "v: new")
    assert body(repo)[-1] == "    still has the old value: gfx901 gfx902 and others"
    assert len(json.loads(diff(repo, "--format", "json"))["files"][0]["changes"][0]["left_out"]) == 29
