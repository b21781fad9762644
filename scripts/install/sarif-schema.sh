#!/bin/sh
# Installs the SARIF 2.1.0 JSON Schema, as Microsoft's SARIF SDK for JavaScript ships it.
set -eu
folder="$(cd "$(dirname "$0")/../.." && pwd)/target/tools/share"
stamp=$(cksum <"$0")
if [ -f "$folder/sarif-2.1.0.json" ] && [ "$(cat "$folder/sarif.stamp" 2>/dev/null)" = "$stamp" ]; then
    exit 0
fi

mkdir -p "$folder"
work=$(mktemp -d "$folder/sarif.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
npm pack --silent --ignore-scripts @microsoft/jest-sarif@1.0.0-beta.0 >/dev/null
tar -xzf ./*.tgz package/lib/schemas/sarif-2.1.0-rtm.5.json
# The pattern for language tags has a bare `]`, which a strict validator refuses. Escaped, it means the same.
sed 's/{2}]?\$"/{2}\\\\]?$"/' package/lib/schemas/sarif-2.1.0-rtm.5.json >schema.json
mv schema.json ../sarif-2.1.0.json
echo "$stamp" >../sarif.stamp
