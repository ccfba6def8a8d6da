# Guards fixtures/ with this checkout's own hashman: make hooks
default_install_hook_types: [pre-commit, pre-merge-commit]
repos:
  - repo: local
    hooks:
      - id: hashman-check
        name: hashman check
        entry: .venv/bin/hashman hook check
        language: system
        always_run: true
        pass_filenames: false
        stages: [pre-commit, pre-merge-commit, manual]
