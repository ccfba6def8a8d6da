# Runs ruff, and guards fixtures/ with this checkout's own hashman, both from .venv: make hooks
default_install_hook_types: [pre-commit, pre-merge-commit]
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --force-exclude
        language: system
        types: [python]
        require_serial: true
        stages: [pre-commit, manual]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --check --force-exclude
        language: system
        types: [python]
        require_serial: true
        stages: [pre-commit, manual]
      - id: hashman-check
        name: hashman check
        entry: .venv/bin/hashman hook check
        language: system
        always_run: true
        pass_filenames: false
        stages: [pre-commit, pre-merge-commit, manual]
