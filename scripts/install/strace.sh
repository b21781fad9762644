#!/bin/sh
# Installs strace, with which tests fill the disk or kill the binary at a chosen system call.
set -eu
tools="$(cd "$(dirname "$0")/../.." && pwd)/target/tools"
if command -v strace >/dev/null || [ -x "$tools/bin/strace" ]; then
    exit 0
fi
micromamba create --quiet --yes --prefix "$tools/strace" --override-channels --channel conda-forge strace
mkdir -p "$tools/bin"
ln -sf "$tools/strace/bin/strace" "$tools/bin/strace"
