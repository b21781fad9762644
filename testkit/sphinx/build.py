"""Builds the sample's inventories with the real Sphinx: build.py OUTPUT_FOLDER.

Each NAME.inv gets a NAME.json with the Python objects that Sphinx's own reader finds in it.
"""

import json
import sys
import tempfile
from pathlib import Path

from sphinx.cmd.build import build_main
from sphinx.util.inventory import InventoryFile

out = Path(sys.argv[1])
out.mkdir(parents=True, exist_ok=True)
for builder, version in [("html", "23.1"), ("dirhtml", "8.5.x")]:
    with tempfile.TemporaryDirectory() as site:
        options = ["-q", "-C", "-b", builder, "-D", "project=Fetchkit", "-D", f"version={version}"]
        if build_main([*options, str(Path(__file__).parent), site]):
            sys.exit("Sphinx failed")
        content = Path(site, "objects.inv").read_bytes()
    kinds = InventoryFile.loads(content, uri="").data
    objects = {name: item.uri for kind, items in kinds.items() if kind.startswith("py:") for name, item in items.items()}
    (out / f"{version}.inv").write_bytes(content)
    (out / f"{version}.json").write_text(json.dumps(objects))
