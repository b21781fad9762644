#!/bin/sh
# Installs the checkers of the workflows and of the dependencies.
set -eu
tools="$(cd "$(dirname "$0")/../.." && pwd)/target/tools"
[ ! -x "$tools/bin/cargo-deny" ] || exit 0
micromamba create --quiet --yes --prefix "$tools/linters" --override-channels --channel conda-forge \
    actionlint=1.7.12 cargo-deny=0.19.0 shellcheck
mkdir -p "$tools/bin"
for program in actionlint shellcheck cargo-deny; do
    ln -sf "$tools/linters/bin/$program" "$tools/bin/$program"
done
