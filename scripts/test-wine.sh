#!/bin/sh
# Install this checkout for Windows' CPython under Wine, and test it there. See docs/systems.md.
# Usage: test-wine.sh VENV [PYTEST ARGUMENTS]. What it fetches stays in VENV/wine, except Wine itself.
set -eu

venv=$(cd "$1" && pwd)
shift
work=$venv/wine
export WINEPREFIX="$work/prefix" WINEDEBUG=-all

fail() {
    echo "$0: $1" >&2
    exit 2
}

# Windows' Python needs pipes as its standard streams.
piped_wine() {
    output=$(true | wine "$@" 2>&1) || fail "$output"
}

command -v micromamba >/dev/null || fail "install micromamba, which fetches Python for Windows"
if ! command -v wine >/dev/null; then
    { [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; } || fail "install 64-bit Wine"
    apt-get update
    apt-get install -y --no-install-recommends wine wine64
fi

if [ ! -e "$work/.installed" ]; then
    rm -rf "$work"
    mkdir -p "$work"
    CONDA_OVERRIDE_WIN=10 micromamba create -y -p "$work/python" --platform win-64 \
        --override-channels -c conda-forge python=3.12
    # Wine 8 lacks what these two call.
    rm -f "$work/python/DLLs/_wmi.pyd"
    echo 'import _winapi; del _winapi.CopyFile2' >"$work/python/Lib/sitecustomize.py" # where a venv sees it
    wine winecfg -v win10
    "$venv/bin/python" -m pip download --quiet --disable-pip-version-check --dest "$work/wheels" \
        --platform win_amd64 --python-version 3.12 --only-binary :all: colorama --requirement scripts/action-requirements.txt
    piped_wine "$work/python/python.exe" -m venv "Z:$work/venv"
    touch "$work/.installed"
fi

if [ ! -e "$work/powershell/bin/pwsh" ]; then
    micromamba create -y -p "$work/powershell" --override-channels -c conda-forge powershell ||
        echo "$0: PowerShell could not be installed, so its tests are skipped" >&2
fi

# Keep Wine up between commands. Started by a test, it would hold that test's pipes open until it ends.
wineserver --persistent=30 || true # it is running already
wine wineboot </dev/null >/dev/null 2>&1

# Windows' own pip installs it, so that hashman.exe is the launcher that users get.
"$venv/bin/python" -m pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir "$work/wheels" .
piped_wine "$work/venv/Scripts/python.exe" -m pip install --disable-pip-version-check --force-reinstall \
    --no-index --find-links "Z:$work/wheels" hashman

HASHMAN_WINE=$work exec "$venv/bin/pytest" -rs tests/windows/under_wine.py "$@"
