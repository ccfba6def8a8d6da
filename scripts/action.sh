#!/usr/bin/env bash
# What action.yml runs: install hashman from this folder, and run `hashman ci`.
set -euo pipefail

if [ -n "${HASHMAN_TOKEN_INPUT:-}" ]; then export HASHMAN_TOKEN="$HASHMAN_TOKEN_INPUT"; fi
unset HASHMAN_TOKEN_INPUT

is_true() { [ "$(printf %s "$1" | tr '[:upper:]' '[:lower:]')" = true ]; }

if is_true "${HASHMAN_GENERATE_CHECK:-}" && is_true "${HASHMAN_FIX:-}"; then
    echo "::error title=hashman::generate-check runs the branch's code, and fix holds a token. Use two jobs."
    exit 2
fi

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
        "${install[@]}" --only-binary :all: --requirement "$GITHUB_ACTION_PATH/scripts/action-requirements.txt"
        "${install[@]}" --no-build-isolation "$GITHUB_ACTION_PATH"
    )
fi

project=(-C "${HASHMAN_DIRECTORY:-.}")
if [ -n "${HASHMAN_CONFIGS:-}" ]; then project+=(--configs "$HASHMAN_CONFIGS"); fi
if [ -n "${HASHMAN_HASHES:-}" ]; then project+=(--hashes "$HASHMAN_HASHES"); fi
if [ -n "${HASHMAN_ARCHS:-}" ]; then project+=(--archs "$HASHMAN_ARCHS"); fi

flags=("${project[@]}")
if [ -n "${HASHMAN_BASE:-}" ]; then flags+=(--base "$HASHMAN_BASE"); fi
if is_true "${HASHMAN_DIFF_SUMMARY:-}"; then flags+=(--diff); fi
if is_true "${HASHMAN_FIX:-}"; then flags+=(--fix); fi
if is_true "${HASHMAN_SIGNOFF:-}"; then flags+=(--signoff); fi

"$bin/hashman" ci "${flags[@]}"

if is_true "${HASHMAN_GENERATE_CHECK:-}"; then
    unset HASHMAN_TOKEN
    # The virtual environment is not on the PATH, so the generator finds the job's own Python.
    "$bin/hashman" generate --check "${project[@]}"
fi
