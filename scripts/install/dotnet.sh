#!/bin/sh
# Installs the .NET SDK, and builds with it the PDBs and packages that the tests read.
set -eu
version=10.0.401
top=$(cd "$(dirname "$0")/../.." && pwd)
tools=$top/target/tools
samples=$tools/share/dotnet-samples
stamp="$version $(cd "$top/testkit/dotnet" && find . -type f -print0 | LC_ALL=C sort -z | xargs -0 cat | cksum)"
if [ "$(cat "$samples/stamp" 2>/dev/null)" = "$stamp" ]; then
    exit 0
fi

if [ ! -d "$tools/dotnet/lib/dotnet/sdk/$version" ]; then
    rm -rf "$tools/dotnet"
    micromamba create --quiet --yes --prefix "$tools/dotnet" --override-channels --channel conda-forge "dotnet-sdk=$version"
fi
rm -rf "$samples"
LD_LIBRARY_PATH="$tools/dotnet/lib" bash "$top/testkit/dotnet/build.sh" "$tools/dotnet/lib/dotnet" "$samples"
echo "$stamp" >"$samples/stamp"
