#!/bin/sh
# Installs the packages that build and test the VS Code extension.
set -eu
cd "$(dirname "$0")/../../vscode"
stamp=$(cksum <package-lock.json)
if [ "$(cat node_modules/.stamp 2>/dev/null)" != "$stamp" ]; then
    npm ci --silent --ignore-scripts --no-audit --no-fund
    echo "$stamp" >node_modules/.stamp
fi
