#!/bin/sh
# Shows what hashman is for, on a temporary copy of fixtures/generated.
set -eu

fixtures=$(pwd)/fixtures
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
printf '[user]\nname = Demo\nemail = demo@example.invalid\n' > "$work/gitconfig"
export GIT_CONFIG_GLOBAL="$work/gitconfig" GIT_CONFIG_NOSYSTEM=1

step() {
    if [ -t 0 ] && [ -t 1 ]; then
        printf '\n[Enter to go on] '
        read -r _
    fi
    printf '\n\n== %s\n' "$1"
}

say() { printf '\n# %s\n' "$1"; }

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

show_refused() {
    if show "$@"; then
        echo "The demo expected that to fail." >&2
        exit 1
    fi
}

edit() {
    sed "s/$2/$3/" "$1" > "$work/edited"
    cat "$work/edited" > "$1"
}

start_repository() {
    git init --quiet --initial-branch main
    git add --all
    git commit --quiet --message 'Add the configs'
    printf '#!/bin/sh\nexec hashman hook check\n' > .git/hooks/pre-commit
    chmod +x .git/hooks/pre-commit
}

cp -R "$fixtures/generated" "$work/generated"
cd "$work/generated"
start_repository
echo "A script writes configs/CHIP/*.yaml from chips/*.json and templates/. hashman's hook guards each commit."
show hashman check

step "1. A hand edit is refused"
say "Someone widens the cache line in configs/gfx200/cache.yaml itself. The next run would undo that."
edit configs/gfx200/cache.yaml '\* 64' '* 128'
show_refused git commit --quiet --all --message Widen
git restore configs

step "2. The input is edited, and the configs are regenerated"
say "The edit goes into chips/gfx200.json and chips/gfx300.json instead."
git switch --quiet --create wider-lines
edit chips/gfx200.json '"line_bytes": 64' '"line_bytes": 128'
edit chips/gfx300.json '"line_bytes": 64' '"line_bytes": 128'
show hashman generate --stage
show git commit --quiet --message Widen
say "That commit passed. The hook knew without running the generator."

step "3. The reviewer sees the edit once, and the architecture that it missed"
show hashman diff main

step "4. Two branches collide, and one command settles them"
say "Meanwhile, another branch changed the template, and was merged into main."
git switch --quiet main
edit templates/cache.yaml 'READS' 'LOADS'
hashman generate --stage > /dev/null
git commit --quiet --message 'Count loads'
git switch --quiet wider-lines
say "The inputs merge cleanly, but the generated files and their hashes do not."
show_refused git merge --quiet main
git merge --abort
show hashman fix --generate --base main
show hashman check
