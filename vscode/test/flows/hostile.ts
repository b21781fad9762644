// A second push, in which everything that someone else writes tries to become markup.

import assert from "node:assert/strict";

import type { Locator } from "playwright-core";

import { SCENE, SCRIPT } from "../shop";
import { button, card, says } from "../support/editor";
import type { Flow } from "../support/stage";

const COMMAND = "[run](command:workbench.action.terminal.new)";
const FILE = `shop/${COMMAND} $(flame) <b>.py`;

/** Its addresses are those of the tests' own site, which notes any visit. */
function markup(site: string): string {
  return `<img src="${site}/canary" onerror="document.title='ran'"> ![x](${site}/canary) ${COMMAND} $(flame) \u202eevil`;
}

async function isOnlyText(within: Locator): Promise<void> {
  assert.equal(
    await within
      .locator('img[src*="canary"], [onerror], [href*="terminal"], [data-href*="terminal"], .codicon-flame')
      .count(),
    0,
  );
  assert(!(await within.allTextContents()).join("").includes("\u202e"));
}

export const hostile: Flow = {
  async "after a push, what is new is marked, and hostile text stays text"({ editor, world }) {
    const text = markup(world.site);
    await world.push({
      title: text,
      description: `${text}\n\n<script>document.title = "ran"</script>`,
      issue: `## Acceptance criteria\n\n- ${text}\n`,
      head: { [FILE]: `# ${text}\nlimit = 1\n` },
      threads: [{ id: "thread-2", path: FILE, line: 2, body: text }],
      checks: SCENE.checks.map((check) => ({
        ...check,
        name: `${check.name} ${text}`,
        log: `2026-01-01T12:00:10.0000000Z ${text}\n`,
      })),
    });
    const verdict = {
      claim: "C1",
      verdict: "refuted",
      evidence: "change",
      lookedAt: [],
      needs: null,
      library: null,
      check: null,
    };
    world.script = {
      ...SCRIPT,
      claims: () => ({ claims: [{ source: "comment", quote: text.slice(0, text.indexOf(" \u202e")), part: null }] }),
      verdicts: () => ({
        verdicts: [{ ...verdict, reason: text, citations: [{ path: FILE, line: 2, quote: "limit = 1" }] }],
      }),
    };

    await editor.command("View: Close All Editors");
    const pick = await editor.goTo("pick");
    await says(pick, "<img src=", "‹U+202E›evil", "changed since your last look");
    await pick.locator(".row .main").click();
    await button(await editor.step("run"), "Review again").waitFor();
    const parts = await editor.goTo("parts");
    const [rows, pushed] = [parts.locator(".row"), parts.locator(".row", { hasText: COMMAND })];
    await says(pushed, "new");
    const last = (await rows.count()) - 1;
    await parts.getByLabel("new since my last look").check();
    // What was marked goes, and what is unread stays new.
    await rows.nth(last).waitFor({ state: "detached" });
    assert.ok((await rows.count()) > 1);
    await pushed.locator(".main").click();
    const page = await editor.part();
    await says(card(page, "Thread on GitHub"), COMMAND, "‹U+202E›evil");
    await says(card(page, "claim/refuted"), "<img src=", COMMAND);
    await isOnlyText(page);
    await isOnlyText(editor.page.locator(".tabs-container, .statusbar"));
    await editor.picture("hostile");

    for (const step of ["claims", "criteria", "comments"] as const) {
      await says(await editor.goTo(step), COMMAND);
      await isOnlyText((await editor.frame("steps")).locator("main"));
    }
    await editor.command("Second Look: Open the overview");
    const overview = await editor.frame("overview");
    await says(overview.locator("h1"), "<img src=");
    await says(overview.locator("mark"), "<script>", "‹U+202E›");
    await isOnlyText(overview.locator("main"));
    assert.equal(await overview.locator("main :is(img, script, a, iframe)").count(), 0);
    assert.equal(await overview.title(), "Second Look");
    assert.deepEqual(
      world.visited.filter((path) => path.includes("canary")),
      [],
    );
  },

  async "a notification that quotes a file's name has no link"({ editor, world }) {
    const release = world.hold("cover");
    await (await editor.goTo("parts")).locator(".row", { hasText: COMMAND }).locator(".more").click();
    await editor.choose("cover");
    await says(editor.notifications, "command:workbench.action.terminal.new");
    assert.equal(await editor.notifications.locator(".notification-list-item-message a").count(), 0);
    release();
  },

  async "a page refuses HTML from strings, and loads nothing remote"({ editor, world }) {
    const refusals = await (
      await editor.frame("steps")
    ).evaluate(async (address) => {
      const fails = (work: () => unknown) =>
        Promise.resolve()
          .then(work)
          .then(
            () => false,
            () => true,
          );
      const image = Object.assign(new Image(), { src: address });
      return Promise.all([
        fails(() => (document.createElement("p").innerHTML = "<b>bold</b>")),
        fails(() => fetch(address, { mode: "no-cors" })),
        fails(() => image.decode()),
      ]);
    }, `${world.site}/canary`);
    assert.deepEqual(refusals, [true, true, true]);
    assert(!world.visited.includes("/canary"));
  },
};
