#!/usr/bin/env python3
"""Print what rust-analyzer binds each name in a Cargo workspace to. See README.md."""
import json, re, subprocess, sys, tempfile
from collections import defaultdict
from pathlib import Path

# `true` stands in for the command that would compile and run build scripts.
CONFIG = {"cargo": {"features": "all", "buildScripts": {"overrideCommand": ["true"]}}}
NAME = re.compile(rb"(?!(?:self|Self|super|crate|await)$)[A-Za-z_]\w*")
ARGUMENTS = re.compile(rb"\s*(?:::<[^;{}]*?>)?\(")
PATTERN_END = re.compile(rb"[\s)\]]*(?:=>|=(?!=)|\|(?!\|)|if\b|in\b)")


def varints(data):
    """Each number of a packed protobuf field."""
    at = 0
    while at < len(data):
        value, at = varint(data, at)
        yield value


def varint(data, at):
    value = shift = 0
    while True:
        value |= (data[at] & 127) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 128:
            return value, at


def fields(data):
    """A protobuf message's values by field number. SCIP has only numbers and counted bytes."""
    found, at = defaultdict(list), 0
    while at < len(data):
        tag, at = varint(data, at)
        value, at = varint(data, at)
        if tag & 7 == 2:
            value, at = data[at:at + value], at + value
        found[tag >> 3].append(value)
    return found


def occurrences(root):
    """(path, range, symbol, is its definition) for all that the index holds."""
    with tempfile.TemporaryDirectory() as scratch:
        config, index = Path(scratch, "config.json"), Path(scratch, "index.scip")
        config.write_text(json.dumps(CONFIG))
        subprocess.run(["rust-analyzer", "scip", root, "--config-path", config, "--output", index], stdout=sys.stderr, check=True)
        documents = map(fields, fields(index.read_bytes())[2])
    for document in documents:
        path = document[1][0].decode()
        for occurrence in map(fields, document[2]):
            symbol = occurrence[2][0].decode()
            yield path, tuple(varints(occurrence[1][0])), f"{symbol} {path}" if symbol.startswith("local ") else symbol, sum(occurrence[3]) & 1


def is_call(name, rest):
    """SCIP does not mark calls: a call is a name with arguments that is not a tuple pattern."""
    opening = ARGUMENTS.match(rest)
    if not opening or not name[:1].isupper():
        return bool(opening)
    depth = 1
    for bracket in re.compile(rb"[()]").finditer(rest, opening.end()):
        depth += 1 if bracket[0] == b"(" else -1
        if depth == 0:
            return not PATTERN_END.match(rest, bracket.end())
    return True


def main():
    root = Path(sys.argv[1]).resolve()
    definitions, uses = defaultdict(set), defaultdict(set)
    for path, span, symbol, defines in occurrences(root):
        if defines:
            definitions[symbol].add((path, span[0] + 1))
        elif len(span) == 3:
            uses[path, span].add(symbol)
    package = lambda symbol: "local" if symbol.startswith("local ") else symbol.split()[2]
    own = set(map(package, definitions))
    sources = {path: (root / path).read_bytes().splitlines(True) for path in {path for path, _ in uses}}
    for (path, (row, start, end)), symbols in sorted(uses.items()):
        lines = sources[path]
        name = lines[row][start:end]
        if not NAME.fullmatch(name) or lines[row].lstrip().startswith(b"//") or re.search(rb"\bmod $", lines[row][:start]):
            continue
        # Items in different bodies or targets can share a symbol, and one that a macro writes has no place.
        if any(len(definitions[symbol]) != 1 for symbol in symbols if package(symbol) in own):
            continue
        to = [{"path": file, "line": line} for file, line in sorted(set().union(*(definitions[symbol] for symbol in symbols)))]
        call = is_call(name, b"".join(lines[row:row + 50])[end:])
        print(json.dumps({"path": path, "line": row + 1, "name": name.decode(), "call": call, "to": to}, separators=(",", ":")))


main()
