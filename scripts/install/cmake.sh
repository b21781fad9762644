#!/bin/sh
# Installs CMake, with which a test builds the C and C++ examples on the installed library.
set -eu
tools="$(cd "$(dirname "$0")/../.." && pwd)/target/tools"
if command -v cmake >/dev/null || [ -x "$tools/bin/cmake" ]; then
    exit 0
fi
micromamba create --quiet --yes --prefix "$tools/cmake" --override-channels --channel conda-forge 'cmake=4'
mkdir -p "$tools/bin"
ln -sf "$tools/cmake/bin/cmake" "$tools/bin/cmake"
