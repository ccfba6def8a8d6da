#!/bin/sh
# Checks the fixtures, then shows a caught edit and its repair on a temporary copy.
set -eu

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

show hashman check -C fixtures

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -R fixtures/. "$copy"
cd "$copy"
git init --quiet
git add --all
git -c user.name=demo -c user.email=demo@example.invalid -c commit.gpgSign=false \
    commit --quiet --no-verify --message 'Add the configs'

printf '\n# In a copy, one peak in configs/gfx200/compute.yaml goes from 64 to 128.\n'
sed 's/peak: 64/peak: 128/' configs/gfx200/compute.yaml > edited
mv edited configs/gfx200/compute.yaml

status=0
show hashman check || status=$?
test "$status" -eq 1
show hashman explain
show hashman update
show hashman check
