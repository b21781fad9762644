#!/usr/bin/env python3
"""Measure the rules for stale calls and names, on breaks planted in real commits. See README.md."""
import argparse, json, os, subprocess, sys, tempfile
from collections import Counter
from itertools import chain, islice, zip_longest
from pathlib import Path

sys.dont_write_bytecode = True
from breaks import breaks, git, planted_text

REPOSITORIES = {
    "python": ["pallets/flask", "pytest-dev/pytest"],
    "typescript": ["vitejs/vite", "honojs/hono", "sveltejs/svelte"],
    "go": ["gin-gonic/gin", "prometheus/prometheus"],
    "rust": ["BurntSushi/ripgrep", "astral-sh/uv"],
    "java": ["netty/netty"],
    "csharp": ["npgsql/npgsql", "DapperLib/Dapper"],
}
STALE = {"code/stale-call", "code/stale-name"}


def clone(args, name):
    return args.repos.format(*name.split("/"))


def find(args):
    for language in args.languages:
        each = [breaks(name, clone(args, name), language, args.commits) for name in REPOSITORIES[language]]
        in_turn = filter(None, chain.from_iterable(zip_longest(*each)))
        for case in islice(in_turn, args.each):
            print(json.dumps(case), flush=True)


def plant(repo, case, scratch):
    """Make the case's commit without its call hunk, in a new repository that borrows the objects of `repo`."""
    commit, path = case["commit"], case["path"]
    git(scratch, "init", "--quiet", "--bare")
    objects = git(repo, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    Path(scratch, "objects/info/alternates").write_text(objects)
    text = planted_text(git(repo, "show", f"{commit}~:{path}"), git(repo, "show", f"{commit}:{path}"), case["hunk"])
    blob = git(scratch, "hash-object", "-w", "--stdin", stdin=text).strip()
    mode = git(repo, "ls-tree", commit, "--", path).split()[0]
    git(scratch, "read-tree", commit)
    git(scratch, "update-index", "--cacheinfo", mode, blob, path)
    tree = git(scratch, "write-tree").strip()
    header = git(repo, "cat-file", "commit", commit).partition("\n")[2]
    planted = git(scratch, "hash-object", "-w", "-t", "commit", "--stdin", stdin=f"tree {tree}\n{header}").strip()
    git(scratch, "update-ref", "HEAD", planted)
    return planted


def findings(args, repo, commit, rules):
    """The review's findings of those rules, or None if the review failed."""
    done = subprocess.run([args.binary, "review", commit, "--repo", repo, "--no-save", "--agent", "none", "--format", "json"], capture_output=True)
    if done.returncode != 0:
        print(f"failed: {repo} {commit[:10]} {done.stderr.decode(errors='replace').strip()}", flush=True)
        return None
    return [finding for finding in json.loads(done.stdout)["findings"] if finding["rule"] in rules]


def score(args):
    cases = [json.loads(row) for row in Path(args.cases).read_text().splitlines()]
    total, found = Counter(), Counter()
    said = lambda each: Counter((finding["rule"], finding["path"], finding["message"]) for finding in each)
    for case in [case for case in cases if case["language"] in args.languages][::args.every]:
        repo = clone(args, case["repo"])
        with tempfile.TemporaryDirectory() as scratch:
            after = findings(args, scratch, plant(repo, case, scratch), STALE)
        before = findings(args, repo, case["commit"], STALE) if after else None
        hit = before is not None and bool(said(after) - said(before))
        groups = [(case["language"], case["kind"]), (case["language"], "total"), ("total", case["kind"]), ("total", "total")]
        total.update(groups)
        if hit:
            found.update(groups)
        else:
            print("missed: {repo} {commit:.10} {path}:{line} {kind} {name}".format(**case), flush=True)
    for group in sorted(total, key=lambda group: (group[0] == "total", group)):
        print(*group, f"{found[group]}/{total[group]}")


def alarms(args):
    reviewed = failed = raised = 0
    for name in chain.from_iterable(REPOSITORIES[language] for language in args.languages):
        repo = clone(args, name)
        for commit in git(repo, "rev-list", "--first-parent", f"--max-count={args.commits}", "HEAD").split():
            each = findings(args, repo, commit, STALE | {"test/no-longer-run"})
            if each is None:
                failed += 1
                continue
            reviewed += 1
            raised += len(each)
            for finding in each:
                print(name, commit[:10], "{rule} {path}:{line} {message}".format(**finding), flush=True)
    print(f"{raised} findings in {reviewed} commits reviewed; {failed} more reviews failed")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    steps = parser.add_subparsers(required=True)

    def step(run, summary):
        options = steps.add_parser(run.__name__, help=summary)
        options.set_defaults(run=run)
        options.add_argument("--repos", required=True, help="where each clone is; {0} is its owner, {1} its name")
        options.add_argument("--languages", nargs="+", choices=REPOSITORIES, default=list(REPOSITORIES))
        if run is not find:
            options.add_argument("--binary", required=True, help="the second-look binary")
        return options

    options = step(find, "print cases as JSON lines")
    options.add_argument("--each", type=int, default=25, help="how many cases to find in each language")
    options.add_argument("--commits", type=int, default=3000, help="how many commits to search in each repository")
    options = step(score, "plant each case and count those that the review finds")
    options.add_argument("--cases", required=True, help="the file that find wrote")
    options.add_argument("--every", type=int, default=1, help="score only every Nth case")
    options = step(alarms, "list the findings on commits as they were merged")
    options.add_argument("--commits", type=int, required=True, help="how many commits to review in each repository")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        os.environ.setdefault("SECOND_LOOK_CACHE_DIR", cache)
        args.run(args)


main()
