// A large change with no agent: every part shows its own lines, and folds stand for the rest.

import assert from "node:assert/strict";
import { join } from "node:path";

import type { LineRange, Part, Review } from "second-look";

import { commitLargeChange } from "../large";
import { button, card, isInView, row, says, type Editor } from "../support/editor";
import { eventually, Repo } from "../support/processes";
import type { Flow, Stage } from "../support/stage";

const repoOf = ({ scratch }: Stage) => new Repo(join(scratch, "large"));

let review: Review;

/** The part's lines that no fold has, as git has them. */
function linesToRead(repo: Repo, part: Part): string[] {
  const each = ({ path, side, from, to }: LineRange) =>
    Array.from({ length: to - from + 1 }, (_, at) => ({ path, side, line: from + at }));
  const folded = new Set(review.folds.flatMap(({ lines }) => lines.flatMap(each)).map((at) => JSON.stringify(at)));
  const text = (path: string, side: string) => {
    const old = review.files.find((file) => file.path === path)?.oldPath ?? path;
    return repo.git("show", side === "base" ? `HEAD~:${old}` : `HEAD:${path}`).split("\n");
  };
  return part.lines.flatMap((range) => {
    const all = text(range.path, range.side);
    return each(range).flatMap((at) => (folded.has(JSON.stringify(at)) ? [] : (all[at.line - 1] ?? "")));
  });
}

async function showsItsLines(editor: Editor, repo: Repo, part: Part): Promise<void> {
  const page = await editor.part();
  await page.getByText(`Part ${review.parts.indexOf(part) + 1} of`).waitFor();
  const [wanted, changed] = [linesToRead(repo, part), page.locator(".line:is(.added, .removed) .code")];
  const shown = await changed.allTextContents();
  assert.deepEqual(
    wanted.filter((text) => !shown.includes(text)),
    [],
    `${part.name} lacks lines`,
  );
  const first = wanted.length > 0 ? changed.first().locator("..") : page.locator(".fold, .file").first();
  await eventually(async () => assert(await isInView(first), `the start of ${part.name} is not in view`));
}

export const large: Flow = {
  async "with no agent, two clicks lead from a new window to the first part"(stage) {
    const repo = commitLargeChange(repoOf(stage));
    review = JSON.parse(stage.server.run(repo.path, "review", "HEAD", "--format", "json")) as Review;
    assert(review.parts.length > 30);
    stage.server.set({ "secondLook.agent": "none" });
    const editor = await stage.open(repo.path);
    await editor.trust();
    await editor.page.locator('.activitybar a.action-label[aria-label^="Second Look"]').click();
    await button(await editor.step("pick"), "Last commit").click();
    await says(await editor.part(), "Part 1 of");
    await says((await editor.frame("steps")).locator(".legend"), /[1-9]\d* folded/);
  },

  async "every part opens with its first line in view, stacked at 1,200 pixels and side by side at 1,900"(stage) {
    const [{ editor }, repo] = [stage, repoOf(stage)];
    const rows = (await editor.step("parts")).locator(".row .main");
    for (const width of [1900, 1200]) {
      await editor.page.setViewportSize({ width, height: 700 });
      for (const [index, part] of review.parts.entries()) {
        await rows.nth(index).click();
        await showsItsLines(editor, repo, part);
      }
      await editor.openPart("step_45");
      assert.equal((await (await editor.part()).locator(".split").count()) > 0, width === 1900);
      await editor.picture(`large-${width}`);
    }
  },

  async "a fold has its places and its exception, and a move is shown as old against new"({ editor }) {
    await editor.openPart("reads.py");
    const page = await editor.part();
    const fold = page.locator(".fold", { hasText: "load_record" });
    await says(fold, "folded", "Except at reads.py:30");
    assert.equal(await page.locator(".line.added").count(), 1, "only the example is left");
    await fold.locator("summary", { hasText: "8 places" }).click();
    await says(fold.locator(".places"), "reads.py:2", "reads.py:34");
    await editor.picture("large-fold");
    await fold.getByRole("button", { expanded: false }).click();
    await eventually(async () => assert.equal(await page.locator(".line.added").count(), 8));
    await fold.getByRole("link", { name: "reads.py:30" }).click();
    await editor.line('fetch_record("angle")').waitFor();

    await editor.openPart("settle");
    await says(page.locator(".line.removed"), "< 10");
    await says(page.locator(".line.added"), "< 99");
    assert.equal(await page.locator(".line:is(.added, .removed)", { hasText: "ledger.post" }).count(), 0);
    await editor.picture("large-move");
  },

  async "a part has its lines to read first, its uses and tests, and its names' definitions"({ editor }) {
    const page = await editor.openPart("step_45");
    const focus = review.parts.find(({ subject }) => subject === "step_45")?.focus[0] ?? assert.fail("it has no focus");
    await page.locator("p", { hasText: "Read first" }).getByRole("link").first().click();
    await says(page.locator(".line.focus:focus .gutter"), String(focus.from));
    const uses = page.getByRole("region", { name: "Uses and tests" });
    await says(uses, "main.py:5 not in this change return step_45(3)", "tests/test_steps.py:5 test");
    await editor.picture("large-uses");
    await uses.getByRole("link", { name: "main.py:5" }).click();
    await editor.clickLine("return step_45(3)", 115);
    await editor.command("Go to Definition");
    await editor.line("def step_45").waitFor();

    await editor.openPart("sums.py");
    await page
      .locator(".line", { hasText: "return" })
      .getByText("step_8")
      .click({ modifiers: ["Control"] });
    await editor.line("def step_8(").waitFor();
    await editor.openPart("sums.py");
    await page.locator(".line", { hasText: "return" }).click();
    await editor.page.keyboard.press("d");
    await says(editor.page.locator(".quick-input-list"), "def step_7(", "def step_8(");
    await editor.page.keyboard.press("Escape");
  },

  async "a removed line takes a comment, and a selection of whole lines takes just those"({ editor }) {
    await editor.openPart("step_195");
    const page = await editor.part();
    await (await editor.startComment("!= 1951")).fill("Why does this go?");
    await button(page, "Add to review").dblclick();
    await says(card(page, "Your pending comment"), "(base)", "Why does this go?");

    await editor.openPart("step_185");
    const code = page.locator(".line.added .code").first();
    const number = await page.locator(".line.added .at").nth(1).innerText();
    await code.click({ clickCount: 3 });
    await editor.page.keyboard.press("c");
    await page.getByLabel(`On steps.py:${number}`, { exact: true }).fill("One line.");
    await editor.page.keyboard.press("Control+Enter");
    await card(page, "Your pending comment").waitFor();
    await code.click();
    await editor.page.keyboard.press("Shift+ArrowDown");
    await editor.page.keyboard.press("Control+K");
    await editor.page.keyboard.press("Control+Alt+C");
    await page.getByLabel(`On steps.py:${number}–${Number(number) + 1}`).fill("Two lines.");
    await button(page, "Add to review").click();

    await editor.openPart("gone");
    await button(page, "Comment on this file").click();
    await page.getByLabel("On gone.py").fill("Still used?");
    await button(page, "Add to review").click();
    await editor.openPart("step_45");
    const step = await editor.goTo("comments");
    await says(step.locator("h2"), "4 pending");
    await card(step, "Still used?").getByRole("link").click();
    await says(page, "def gone", "Still used?");

    await button(step, "Drop this comment").first().dblclick();
    await says(step.locator("h2"), "3 pending");
    await button(editor.notifications, "Undo").click();
    await says(step, "4 pending", "Why does this go?");
    assert.equal(await editor.page.locator(".part.panel:visible").count(), 0, "no panel opens by itself");
  },

  async "a reload keeps the place in a long file, and the key never marks a part that is out of sight"(stage) {
    const { editor } = stage;
    await editor.openPart("step_195");
    await (await editor.part()).getByLabel("How much to show").selectOption("file");
    const line = async () => (await editor.part()).locator(".line.removed", { hasText: "!= 1951" });
    await eventually(async () => assert(await isInView(await line())));
    await editor.reload();
    await eventually(async () => assert(await isInView(await line())));

    const parts = await editor.step("parts");
    await button(await editor.part(), "Open the whole file").click();
    await says(editor.tab, /^steps\.py/);
    await editor.command("Second Look: Mark as read and open the next part");
    await says(editor.notifications, "Not marked yet");
    await says(editor.tab, "step_195");
    assert.equal(await parts.getByRole("checkbox", { checked: true }).count(), 0);
  },

  async "the key goes through the parts from the page or the list, and a mark on the command line arrives"(stage) {
    const [{ editor, server }, repo] = [stage, repoOf(stage)];
    const [parts, page] = [await editor.step("parts"), await editor.part()];
    await parts.locator(".row .main").first().click();
    for (const [index, part] of review.parts.slice(0, 6).entries()) {
      await showsItsLines(editor, repo, part);
      if (index === 3) {
        await editor.page.keyboard.press("Escape");
        await parts.locator(".row.current .main:focus").waitFor();
      }
      await editor.page.keyboard.press("Alt+Enter");
    }
    await says(page, "Part 7 of");
    await parts.locator(".row.current .main:focus").waitFor();
    assert.equal(await parts.getByRole("checkbox", { checked: true }).count(), 6);
    server.run(repo.path, "mark", "--all");
    await says(parts.locator("h2"), "All read");
  },

  async "a review of the working tree follows the files, and shows only the news of a part that was read"(stage) {
    const [{ editor }, repo] = [stage, repoOf(stage)];
    const rates = (last: number) =>
      `def rates(table):\n${[1, 2, 3, 4, 5, 6, 7, 8, 9].map((at) => `    table.set("zone ${at}", ${at * 7})\n`).join("")}    return table.limit(${last})\n`;
    repo.write({ "rates.py": rates(1) });
    await button(await editor.goTo("pick"), "Working tree").click();
    const [parts, page] = [await editor.step("parts"), await editor.part()];
    await editor.page.locator(".tab", { hasText: /^steps\.py/ }).waitFor({ state: "detached" });
    await row(parts, "rates").getByRole("checkbox").click();
    await says(parts.locator("h2"), "All read");
    await (await editor.startComment('"zone 9"')).fill("Half a");

    repo.write({
      "rates.py": rates(2).replace("(table):\n", "(table):\n    table.clear()\n"),
      "notes.txt": "Later.\n",
    });
    await says(parts.locator("h2"), "2 parts left");
    await says(page, "changed since you opened it", "Only what differs from the version that you read");
    const added = await page.locator(".line.added .code").allTextContents();
    assert.deepEqual(added, ["    table.clear()", "    return table.limit(2)"]);
    await editor.page.keyboard.type(" thought");
    assert.equal(await page.getByLabel("On rates.py:11").inputValue(), "Half a thought");
    await editor.picture("large-news");
    await page.getByRole("link", { name: "Show every line" }).click();
    await eventually(async () => assert.equal(await page.locator(".line.added").count(), 12));
  },
};
