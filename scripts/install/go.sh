#!/bin/sh
# Installs Go, against which a test checks the hash of a module.
set -eu
tools="$(cd "$(dirname "$0")/../.." && pwd)/target/tools"
if command -v go >/dev/null || [ -x "$tools/bin/go" ]; then
    exit 0
fi
micromamba create --quiet --yes --prefix "$tools/go" --override-channels --channel conda-forge go-nocgo=1.26
mkdir -p "$tools/bin"
ln -sf "$tools/go/bin/go" "$tools/bin/go"
