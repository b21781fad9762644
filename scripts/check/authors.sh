#!/bin/sh
# Gives the plugin to the real Claude Code, and the hook's definition to the real pre-commit framework.
set -eu
cd "$(dirname "$0")/../.."
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
isolated() {
    env -i HOME="$work" PATH="$root/target/debug:$root/target/tools/bin:$PATH" GIT_CONFIG_NOSYSTEM=1 \
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 "$@"
}
fail() {
    echo "authors.sh: $1" >&2
    cat "$work/said" >&2
    exit 1
}

claude="$root/target/tools/agent-clis/node_modules/.bin/claude"
for place in . plugin; do
    isolated "$claude" plugin validate --strict "$place" >"$work/said" 2>&1 || fail "$place is not valid"
done
for command in again tidy; do
    grep -q "second-look:$command" "$work/said" || fail "the plugin lacks $command"
done
for command in again tidy; do
    isolated second-look "$command" --help >"$work/said"
    grep '^argument-hint:' "plugin/commands/$command.md" | grep -o -- '--[a-z-]*' | while read -r flag; do
        grep -q -- " $flag\b" "$work/said" || fail "$command does not take $flag"
    done
done

isolated git config --global user.name author
isolated git config --global user.email author@example.org
isolated git init -q -b main "$work/hooks"
cd "$work/hooks"
cp "$root/.pre-commit-hooks.yaml" .
isolated sh -c 'git add -A && git commit -qm Define'
revision=$(isolated git rev-parse HEAD)

isolated git init -q -b main "$work/repo"
cd "$work/repo"
isolated pre-commit install >"$work/said"
commits_with() {
    echo "repos: [{repo: $work/hooks, rev: '$revision', hooks: [{id: second-look, args: [$1]}]}]" >.pre-commit-config.yaml
    printf 'auth = "%sp_%s"\n' gh Qm7rT2vXk9LpW4zNc8HdB3sYe6GfA1oJiU5w >auth.py
    isolated sh -c 'git add -A && git commit -qm Leak' >"$work/said" 2>&1
}
if commits_with "--fail-on, must-fix"; then
    fail "--fail-on did not stop the commit"
fi
grep -q "met --fail-on" "$work/said" || fail "the commit was stopped for another reason"
commits_with "" || fail "the default stopped the commit"
grep -q secret/github-token "$work/said" || fail "the review was not shown"
echo "The plugin and the pre-commit definition work."
