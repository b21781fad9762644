#!/bin/sh
# Reviews the current branch in CI: writes review.md, and exits with 3 on a must-fix finding.
# Usage: gate.sh [BASE]
exec second-look review --branch "$@" --format markdown --fail-on must-fix >review.md
