"""Committing through a hook, under each hook manager."""

MANAGERS = ["plain", "pre-commit", "prek"]


def install(repo, manager, command="check"):
    if manager == "plain":
        repo.hook(command)
        repo.hook("check", "pre-merge-commit")
    else:
        repo.managed_hooks(f"hashman-{command}", manager=manager)


def commit(repo, *args, code=0, **options):
    return repo.git("commit", "-m", "change", *args, code=code, **options)


def refused_then_mended(repo, *args, **options):
    text = commit(repo, *args, code=1, **options)
    repo.paste(text, anywhere=True, cwd=options.get("cwd", ""))
    commit(repo, *args, **options)
    repo.hashman("check", "--rev", "HEAD")
    return text
