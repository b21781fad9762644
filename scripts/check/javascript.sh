#!/bin/sh
# Compiles the TypeScript of the npm package and of Pi's extension,
# and lints all JavaScript and TypeScript, tests included.
set -eu
cd "$(dirname "$0")/../.."
npm run --silent build
node_modules/.bin/tsc --noEmit --project second-look-agents
node scripts/typescript-types.mjs --check
npm run --silent lint
