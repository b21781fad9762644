#!/bin/sh
# Installs TypeScript, ESLint and the MCP client, at the versions in package-lock.json.
set -eu
cd "$(dirname "$0")/../.."
stamp=$(cksum <package-lock.json)
if [ "$(cat node_modules/.stamp 2>/dev/null)" = "$stamp" ]; then
    exit 0
fi
npm ci --silent --ignore-scripts --no-audit --no-fund
echo "$stamp" >node_modules/.stamp
