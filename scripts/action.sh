#!/usr/bin/env bash
# What action.yml runs: install hashman from this folder, pick the base, check.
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
    "$python" -m venv "$venv"
    "$bin/python" -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
fi

directory=${HASHMAN_DIRECTORY:-.}
flags=(-C "$directory")
if [ -n "${HASHMAN_CONFIGS:-}" ]; then flags+=(--configs "$HASHMAN_CONFIGS"); fi
if [ -n "${HASHMAN_HASHES:-}" ]; then flags+=(--hashes "$HASHMAN_HASHES"); fi
if [ -n "${HASHMAN_ARCHS:-}" ]; then flags+=(--archs "$HASHMAN_ARCHS"); fi

here() { git -C "$directory" "$@"; }
known() { here rev-parse --quiet --verify "$1^{commit}" > /dev/null; }
related() { known "$1" && here merge-base "$1" HEAD > /dev/null; }

# reach REV [REFSPEC]: fetch as little as gives REV a merge base with HEAD. The default checkout has depth 1.
reach() {
    local rev=$1 depth have
    shift
    have=$(here rev-list --count --first-parent HEAD) # a smaller depth would cut the job's history
    for depth in "--depth=$((have + 1))" "--depth=$((have + 100))" --unshallow; do
        if related "$rev"; then return; fi
        if [ "$(here rev-parse --is-shallow-repository)" != true ]; then depth=--no-tags; fi
        here fetch --quiet --no-tags "$depth" origin "$head" "$@" || break
    done
    related "$rev"
}

base=${HASHMAN_BASE:-}
if [ -z "$base" ] && head=$(here rev-parse --quiet --verify HEAD); then
    target=()
    case "${GITHUB_EVENT_NAME:-}" in
    pull_request*)
        if [ "$GITHUB_EVENT_NAME" != pull_request_target ] && [ "$head" = "${GITHUB_SHA:-}" ]; then
            # HEAD is GitHub's trial merge. The event's own base can be older than its first parent.
            target=("HEAD^1")
        elif [ -n "${GITHUB_BASE_REF:-}" ]; then
            target=("origin/$GITHUB_BASE_REF" "+refs/heads/$GITHUB_BASE_REF:refs/remotes/origin/$GITHUB_BASE_REF")
        fi
        ;;
    merge_group)
        target=("$HASHMAN_GROUP_BASE")
        ;;
    esac
    if [ "${#target[@]}" -gt 0 ]; then
        if reach "${target[@]}"; then
            base=${target[0]}
        else
            echo "::warning title=hashman::Cannot fetch the base, so no drift counts as inherited. Check out with fetch-depth: 0."
        fi
    fi
fi

status=0
"$bin/hashman" check "${flags[@]}" --format github ${base:+--base "$base"} || status=$?
if [ -n "$base" ] && [ "$(printf %s "${HASHMAN_DIFF_SUMMARY:-}" | tr '[:upper:]' '[:lower:]')" = true ]; then
    # The summary is a courtesy: the verdict is the check's.
    "$bin/hashman" diff "${flags[@]}" --format markdown -- "$base" >> "$GITHUB_STEP_SUMMARY" || true
fi
exit "$status"
