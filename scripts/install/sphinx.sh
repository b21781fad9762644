#!/bin/sh
# Installs Sphinx, and builds with it the inventories that the tests read.
set -eu
version=9.0.4
top=$(cd "$(dirname "$0")/../.." && pwd)
tools=$top/target/tools
samples=$tools/share/sphinx-samples
stamp="$version $(cat "$top"/testkit/sphinx/* | cksum)"
if [ "$(cat "$samples/stamp" 2>/dev/null)" = "$stamp" ]; then
    exit 0
fi

if [ ! -d "$tools/sphinx/sphinx-$version.dist-info" ]; then
    rm -rf "$tools/sphinx"
    python3 -m pip install --quiet --disable-pip-version-check --no-compile --no-warn-conflicts \
        --target "$tools/sphinx" "sphinx==$version"
fi
rm -rf "$samples"
PYTHONPATH="$tools/sphinx" python3 "$top/testkit/sphinx/build.py" "$samples"
echo "$stamp" >"$samples/stamp"
