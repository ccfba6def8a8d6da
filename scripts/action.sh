#!/usr/bin/env bash
# What action.yml runs: install hashman from this folder, and run `hashman ci`.
set -euo pipefail

# A virtual environment of its own leaves the job's Python alone. A second use in one job shares it.
venv="$RUNNER_TEMP/hashman-$(printf %s "$GITHUB_ACTION_PATH" | cksum | cut -d' ' -f1)"
bin="$venv/bin"
python=python3
if [ "${RUNNER_OS:-}" = Windows ]; then
    bin="$venv/Scripts"
    python=python
fi
if [ ! -x "$bin/hashman" ]; then
    (
        unset HASHMAN_TOKEN # installing runs other people's code
        # -I keeps a pull request's own venv.py or pip.py, in the current folder, from being run.
        "$python" -I -m venv "$venv"
        install=("$bin/python" -I -m pip install --quiet --disable-pip-version-check --no-deps)
        "${install[@]}" --requirement "$GITHUB_ACTION_PATH/scripts/action-requirements.txt"
        "${install[@]}" --no-build-isolation "$GITHUB_ACTION_PATH"
    )
fi

is_true() { [ "$(printf %s "$1" | tr '[:upper:]' '[:lower:]')" = true ]; }

flags=(-C "${HASHMAN_DIRECTORY:-.}")
if [ -n "${HASHMAN_CONFIGS:-}" ]; then flags+=(--configs "$HASHMAN_CONFIGS"); fi
if [ -n "${HASHMAN_HASHES:-}" ]; then flags+=(--hashes "$HASHMAN_HASHES"); fi
if [ -n "${HASHMAN_ARCHS:-}" ]; then flags+=(--archs "$HASHMAN_ARCHS"); fi
if [ -n "${HASHMAN_BASE:-}" ]; then flags+=(--base "$HASHMAN_BASE"); fi
if is_true "${HASHMAN_DIFF_SUMMARY:-}"; then flags+=(--diff); fi
if is_true "${HASHMAN_FIX:-}"; then flags+=(--fix); fi
if is_true "${HASHMAN_SIGNOFF:-}"; then flags+=(--signoff); fi

exec "$bin/hashman" ci "${flags[@]}"
