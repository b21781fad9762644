#!/bin/sh
# Compiles the npm package's source, and lints all JavaScript and TypeScript, tests included.
set -eu
cd "$(dirname "$0")/../.."
npm run --silent build
node_modules/.bin/tsc --project .
node scripts/typescript-types.mjs --check
npm run --silent lint
