#!/bin/sh
# Packs the VS Code extension with the debug addon, and drives it in a real server, headless.
# With `bench`, it measures scrolling instead. SCREENSHOTS names a folder for a picture of each step.
set -eu
cd "$(dirname "$0")/../.."
"${CARGO:-cargo}" build --workspace --locked --lib --bins --tests --examples
export VSIX="$PWD/target/editor-tests.vsix"
scripts/vsix --addon target/debug/libsecond_look_node.so --out "$VSIX"

cd vscode
node_modules/.bin/esbuild test/*.test.ts test/*.bench.ts --bundle --platform=node --packages=external \
    --sourcemap --outdir=out --log-level=warning
if [ "${1-}" = bench ]; then
    CHECKOUT=.. exec node out/scroll.bench.js
fi
for project in . webview test; do
    ../node_modules/.bin/tsc -p "$project"
done
CHECKOUT=.. node --enable-source-maps --test --test-reporter=spec out/*.test.js
