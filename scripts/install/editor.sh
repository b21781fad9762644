#!/bin/sh
# Installs what the editor's tests drive: a real VS Code server, and a browser.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
server=code-server=4.114.0
folder="$root/target/tools/code-server"

if [ "$(cat "$folder/stamp" 2>/dev/null)" != "$server" ]; then
    micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$server"
    echo "$server" >"$folder/stamp"
fi

if [ -z "${CHROMIUM:-}" ] && ! command -v chromium >/dev/null; then
    if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
        echo "The editor's tests need Chromium. Install it, or set CHROMIUM to its path." >&2
        exit 1
    fi
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends \
        chromium fonts-dejavu-core fonts-liberation >/dev/null
fi
