#!/bin/sh
# Installs the part of GitHub's published OpenAPI description that the stand-in is checked against.
set -eu
version=24.0.0
here=$(cd "$(dirname "$0")" && pwd)
folder="$here/../../target/tools/share"
stamp="$version $(cksum <"$here/github-api.js")"
if [ -f "$folder/github-api.json" ] && [ "$(cat "$folder/github-api.stamp" 2>/dev/null)" = "$stamp" ]; then
    exit 0
fi

mkdir -p "$folder"
work=$(mktemp -d "$folder/github-api.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
npm pack --silent --ignore-scripts "@octokit/openapi@$version" >/dev/null
tar -xzf ./*.tgz package/generated/api.github.com.json
node "$here/github-api.js" package/generated/api.github.com.json >cut.json
mv cut.json ../github-api.json
echo "$stamp" >../github-api.stamp
