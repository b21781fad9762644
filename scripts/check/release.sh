#!/bin/sh
# Checks the workflows, and the licences and duplicates of the dependencies.
set -eu
cd "$(dirname "$0")/../.."
actionlint .github/workflows/*.yml
cargo deny --locked check licenses bans sources
