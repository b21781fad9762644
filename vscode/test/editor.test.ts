// Drives the installed .vsix in a real VS Code server. `scripts/check/editor.sh` runs it.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { hostile } from "./flows/hostile";
import { large } from "./flows/large";
import { local } from "./flows/local";
import { reading } from "./flows/reading";
import { sending } from "./flows/sending";
import { staged } from "./flows/staged";
import { Stage } from "./support/stage";

const stage = new Stage();
before(() => stage.start(process.env.VSIX ?? assert.fail("VSIX must name the packed extension")));
after(() => stage.stop());

for (const [title, flow] of Object.entries({
  "a pull request": { ...reading, ...sending, ...hostile },
  "a large change": large,
  "local changes": { ...staged, ...local },
})) {
  test(title, async (context) => {
    for (const [name, step] of Object.entries(flow)) {
      let isDone = false as boolean;
      await context.test(name, async () => {
        await step(stage).finally(() => stage.editor.picture("last"));
        assert.deepEqual(stage.editor.errors, [], "a page threw");
        isDone = true;
      });
      // Each step starts where the last one ended, so the rest could only wait in vain.
      assert(isDone, `the steps after "${name}" were not run`);
    }
  });
}
