from support import COMPUTE, OTHER, record


def test_a_review_commit_and_its_squash_fail(repo):
    repo.branch("topic")
    record(repo, COMPUTE)
    repo.hashman("check", "--base", "main")
    repo.append(COMPUTE, "# from review\n")
    repo.commit()
    assert (
        f"::error file={COMPUTE},"
        in repo.hashman("check", "--base", "main", "--format", "github", code=1).out
    )
    repo.branch("squashed", "main")
    repo.git("merge", "--squash", "topic")
    repo.commit()
    assert repo.findings("--base", "main") == {COMPUTE: "modified"}


def test_drift_on_main_is_inherited_but_fails_main_itself(repo):
    repo.append(OTHER)
    repo.commit()
    for source in ([], ["--rev", "main"]):
        report = repo.report("--base", "main", *source)
        assert not report["ok"] and "the checked commit itself" in report["warnings"][0]["message"]
    repo.append("README.md")
    repo.hashman("check", "--base", "main", code=1)
    repo.branch("topic")
    repo.commit()
    assert repo.findings("--base", "main") == {OTHER: "inherited"}
    assert "inherited" in repo.hashman("check", "--base", "main").out
    repo.append(COMPUTE)
    repo.paste(repo.hashman("check", "--base", "main", code=1).out)
    assert repo.findings("--base", "main") == {OTHER: "inherited"}
    repo.append(OTHER)
    assert repo.findings("--base", "main") == {OTHER: "modified"}
