// A local change in the side bar, with every kind of file, in the window that the staged flow leaves.

import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";

import { button, card, says } from "../support/editor";
import { eventually, Repo } from "../support/processes";
import type { Flow } from "../support/stage";

/** A long file with another edit in each function, so that each is a part. */
function steps(by: number): string {
  return Array.from({ length: 40 }, (_, index) => {
    const limits = [1, 2, 3].map((at) => `    size = min(size, ${(index * 3 + at) * 1000 + by})\n`).join("");
    return `def step_${index}(size):\n${limits}    return size * ${index} + ${by}\n\n\n`;
  }).join("");
}

const guard = (indent: string) => `def pay(user):\n    if user.may_pay:\n        log(user)\n${indent}charge(user)\n`;

const NOTES = Array.from({ length: 12 }, (_, index) => `Note number ${index}.\n`).join("");

export const local: Flow = {
  async "a typed commit is looked for in the chosen repository, under the budget of config.toml"(stage) {
    const { editor, server, world } = stage;
    new Repo(join(stage.scratch, "both", "web")).commit({ "guard.py": guard("    ") }, "Guard the payment");
    // The specialists would ask the model about what is still staged, and be counted too.
    server.set({ "secondLook.staged.specialists": false });
    server.configure('agent = "openai"\nmax-runs = 1\n');
    await editor.reload();
    const asked = world.asked.length;
    await editor.command("Second Look: Review pull request");
    const pick = await editor.step("pick");
    // Two folders of one name are told apart.
    await says(pick.getByRole("group"), "api", "web", "one/app", "two/app");
    const input = pick.getByRole("textbox");
    await input.fill("HEAD");
    await input.press("Enter");
    await editor.choose("/web");
    const run = await editor.step("run");
    await button(run, "Review again").waitFor();
    await says((await editor.frame("steps")).locator("h1"), "Guard the payment");
    await says(run, /Agent runs\s*1(?!\d| of)/, "limit");
    assert.equal(world.asked.length, asked + 1);
    await editor.picture("3-budget");
  },

  async "a part opens at its lines, whatever kind of file it is in"({ editor, scratch, server }) {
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
    await says(editor.status, "No agent");
    await editor.command("Second Look: Review pull request");
    await button((await editor.step("pick")).getByRole("group", { name: "web" }), "Last commit").click();
    await editor.step("parts");
    const shown = { gone: "def gone", "new #1?.txt": "One<U+000D>more.", "logo.bin": "binary" };
    for (const [name, text] of Object.entries(shown)) {
      await says(await editor.openPart(name), text);
      await editor.picture(`local-${name.replace(/\W/g, "")}`);
    }
    const page = await editor.openPart("guard.txt");
    assert.deepEqual(await page.locator(".line.added .code").allTextContents(), ["    charge(user)"]);
    await button(page, "Open the whole file").click();
    await button(editor.page.locator(".editor-actions"), "Mark changes of indentation in diffs").click();
    await eventually(() => assert.equal(server.userSettings["diffEditor.ignoreTrimWhitespace"], false));
    await says(await editor.goTo("send"), "Only the review of a pull request");
  },

  async "a local change takes comments, which say what became of their lines and can be copied"({ editor, scratch }) {
    const page = await editor.openPart("step_20");
    const step = await editor.goTo("comments");
    await (await editor.startComment("size * 20 + 2")).fill("Why two?");
    await button(page, "Add to review").click();
    await says(card(step, "Why two?"), "steps.py:145");
    await editor.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await editor.command("Second Look: Copy the comments for a coding agent");
    await says(editor.notifications, "The comments are copied");
    assert.match(await editor.page.evaluate(() => navigator.clipboard.readText()), /steps\.py:145[^]*Why two\?/);

    new Repo(join(scratch, "both", "web")).commit({ "steps.py": steps(3), "guard.txt": guard("") }, "Add three");
    await button((await editor.goTo("pick")).getByRole("group", { name: "web" }), "Last commit").click();
    await editor.step("parts");
    await editor.openPart("guard.txt");
    await says(card(await editor.goTo("comments"), "Why two?"), "Changed since you wrote this", "size * 20 + 3");
    await button(step, "Resolve").click();
    await says(step, "None yet");
  },

  async "a name that is not found is said in place, and the open review stays"({ editor }) {
    const input = (await editor.goTo("pick")).getByRole("textbox");
    await input.fill("no-such-branch");
    await input.press("Enter");
    await editor.choose("/web");
    await says((await editor.step("run")).getByRole("alert"), "no-such-branch");
    await editor.picture("3-failed");
    await button(await editor.step("run"), "Back to the open review").click();
    await says(await editor.step("parts"), "step_20");
    await says(await editor.part(), "charge(user)");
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
