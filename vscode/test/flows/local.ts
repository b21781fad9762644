// A local change in the side bar, with every kind of file, in the window that the staged flow leaves.

import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";

import { button, row, says } from "../support/editor";
import { Repo } from "../support/processes";
import type { Flow } from "../support/stage";

/** A long file with an edit in each function, so that no folding can bring its end into view. */
function steps(by: number): string {
  return Array.from(
    { length: 40 },
    (_, index) => `def step_${index}(size):\n    return size * ${index} + ${by}\n\n\n`,
  ).join("");
}

const guard = (indent: string) => `def pay(user):\n    if user.may_pay:\n        log(user)\n${indent}charge(user)\n`;

const NOTES = Array.from({ length: 12 }, (_, index) => `Note number ${index}.\n`).join("");

export const local: Flow = {
  async "a part opens at its lines, whatever kind of file it is in"({ editor, scratch }) {
    const web = new Repo(join(scratch, "both", "web"));
    web.commit({
      "steps.py": steps(1),
      "old.txt": NOTES,
      "gone.py": "def gone():\n    return 1\n",
      "logo.bin": "\0one",
      "guard.txt": guard("        "),
    });
    web.git("rm", "-q", "old.txt", "gone.py");
    web.commit(
      { "steps.py": steps(2), "new #1?.txt": `${NOTES}One\rmore.\n`, "logo.bin": "\0two", "guard.txt": guard("    ") },
      "Change all sorts",
    );

    await editor.status.click();
    await (await editor.step("setup")).getByLabel("Agent").selectOption("none");
    await editor.status.waitFor({ state: "hidden" });
    await editor.command("Second Look: Review pull request");
    await button((await editor.step("pick")).getByRole("group", { name: "web" }), "Last commit").click();
    const parts = await editor.step("parts");
    const shown = {
      step_39: "size * 39 + 2",
      step_20: "size * 20 + 2",
      "step_0 ": "size * 0 + 2",
      "gone.py": "def gone",
      "new #1?.txt": "One␍more.",
      "logo.bin": "binary",
    };
    for (const [name, line] of Object.entries(shown)) {
      await row(parts, name).locator(".main").click();
      await editor.line(line).waitFor();
      await editor.picture(`local-${name.replace(/\W/g, "")}`);
      await says(editor.thread("Part "), name);
    }
    await row(parts, "guard.txt").locator(".main").click();
    await says(editor.thread("Part "), "guard.txt", "whose indentation changed");
    await editor.picture("local-indent");
    await says(await editor.goTo("send"), "Only the review of a pull request");
  },

  async "a name that is not found is said in place"({ editor }) {
    const input = (await editor.goTo("pick")).getByRole("textbox");
    await input.fill("no-such-branch");
    await input.press("Enter");
    await says((await editor.step("run")).getByRole("alert"), "no-such-branch");
    await editor.picture("3-failed");
  },

  async "a missing addon gives a clear message"({ editor, server }) {
    const files = readdirSync(server.extensions, { recursive: true, encoding: "utf8" });
    rmSync(
      join(server.extensions, files.find((file) => file.endsWith(".node")) ?? assert.fail("the .vsix has no addon")),
    );
    await editor.reload();
    await says(
      (await editor.step("run")).getByRole("alert"),
      `no addon for ${process.platform}-${process.arch}`,
      "Install the .vsix",
    );
  },
};
