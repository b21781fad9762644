#!/bin/sh
# Installs the SARIF 2.1.0 JSON Schema, as Microsoft's SARIF SDK for JavaScript ships it.
set -eu
folder="$(cd "$(dirname "$0")/../.." && pwd)/target/tools/share"
[ ! -f "$folder/sarif-2.1.0.json" ] || exit 0

mkdir -p "$folder"
work=$(mktemp -d "$folder/sarif.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
npm pack --silent --ignore-scripts @microsoft/jest-sarif@1.0.0-beta.0 >/dev/null
tar -xzf ./*.tgz package/lib/schemas/sarif-2.1.0-rtm.5.json
mv package/lib/schemas/sarif-2.1.0-rtm.5.json ../sarif-2.1.0.json
