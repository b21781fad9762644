#!/usr/bin/env python3
"""Print what Jedi binds each name in a folder of Python to. See README.md."""
import ast, json, sys
from pathlib import Path

import jedi


def references(source):
    """(line, column in bytes, name, is a callee) for each name that refers to something."""
    tree = ast.parse(source)
    callees = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    lines = source.encode().splitlines()

    def dotted(line, column, path):
        for name in path.split("."):
            column = lines[line - 1].find(name.encode(), column)
            yield line, column, name, False
            column += len(name)

    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store):
            yield node.lineno, node.col_offset, node.id, node in callees
        elif isinstance(node, ast.Attribute):
            yield node.end_lineno, node.end_col_offset - len(node.attr.encode()), node.attr, node in callees
        elif isinstance(node, ast.keyword) and node.arg:
            yield node.lineno, node.col_offset, node.arg, False
        elif isinstance(node, ast.alias) and node.name != "*":
            yield from dotted(node.lineno, node.col_offset, node.name)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield from dotted(node.lineno, node.col_offset + len("from"), node.module)


def main():
    root = Path(sys.argv[1]).resolve()
    # The folder comes first, so that an installed copy of the same package is not taken for it.
    project = jedi.Project(root, sys_path=[str(root / "src"), str(root), *sys.path[1:]])
    for file in sorted(root.rglob("*.py")):
        source = file.read_text()
        lines = source.encode().splitlines()
        script = jedi.Script(source, path=file, project=project, environment=jedi.InterpreterEnvironment())
        for line, offset, name, call in sorted(references(source)):
            if not lines[line - 1].startswith(name.encode(), offset):
                continue
            column = len(lines[line - 1][:offset].decode())
            found = script.goto(line, column, follow_imports=True)
            found = [d for d in found if (d.module_path, d.line, d.column) != (file, line, column)]
            if not found or any(d.type == "namespace" for d in found):
                continue
            inside = {(str(d.module_path.relative_to(root)), d.line or 1) for d in found if d.module_path and d.module_path.is_relative_to(root)}
            to = [{"path": path, "line": at} for path, at in sorted(inside)]
            print(json.dumps({"path": str(file.relative_to(root)), "line": line, "name": name, "call": call, "to": to}, separators=(",", ":")))


main()
