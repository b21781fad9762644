#!/bin/sh
# Uses the C library, the npm package, `serve`, `mcp` and the Action as their users do.
set -eu
cd "$(dirname "$0")/../.."
# cargo test builds no library for C or Node. With --tests, the dependencies stay the ones that it built.
cargo build --workspace --locked --lib --bins --tests
npm run --silent build
node --test --test-concurrency=2 --test-timeout=300000 tests/*.test.mjs
