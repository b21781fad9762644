#!/bin/sh
# Installs GitHub's published GraphQL schema, and the library that checks the stand-in against it.
set -eu
packages="@octokit/graphql-schema@16.0.0 graphql@16.15.0"
folder="$(cd "$(dirname "$0")" && pwd)/../../target/tools/share/github-graphql"
if [ "$(cat "$folder/stamp" 2>/dev/null)" = "$packages" ]; then
    exit 0
fi

mkdir -p "$folder"
# shellcheck disable=SC2086
npm install --silent --ignore-scripts --no-audit --no-fund --no-package-lock --prefix "$folder" $packages
echo "$packages" >"$folder/stamp"
