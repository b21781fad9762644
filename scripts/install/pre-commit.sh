#!/bin/sh
# Installs the pre-commit framework, with which scripts/check/authors.sh tries our definition.
set -eu
tools="$(cd "$(dirname "$0")/../.." && pwd)/target/tools"
[ ! -x "$tools/bin/pre-commit" ] || exit 0
python3 -m venv --without-pip "$tools/pre-commit"
python3 -m pip --python "$tools/pre-commit/bin/python" install --quiet --no-compile pre-commit==4.7.0
mkdir -p "$tools/bin"
ln -sf "$tools/pre-commit/bin/pre-commit" "$tools/bin/pre-commit"
