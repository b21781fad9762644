// The eight steps, from an untouched window to the review that GitHub receives.

import assert from "node:assert/strict";
import { join } from "node:path";

import type { Locator } from "playwright-core";

import { TOKEN } from "../shop";
import { button, says, type Editor } from "../support/editor";
import { eventually, Repo } from "../support/processes";
import type { Flow } from "../support/stage";

const card = (within: Locator, text: string) => within.locator(".card", { hasText: text });
const row = (within: Locator, name: string) => within.locator(`.row:has(.name:has-text("${name}"))`);

async function writeInThread(editor: Editor, text: string, press: string): Promise<void> {
  await editor.page.locator(".review-widget .monaco-editor.focused").waitFor();
  await editor.page.keyboard.insertText(text);
  await editor.page.locator(".review-widget .monaco-button:not(.disabled)", { hasText: press }).filter({ visible: true }).click();
}

let releaseGrouping = () => {};

export const pullRequest: Flow = {
  async "activation loads no addon and asks nothing of anyone"(stage) {
    const repo = new Repo(join(stage.scratch, "shop")).commit({ "README.md": "# Shop\n" });
    repo.write({ ".vscode/settings.json": JSON.stringify({ "secondLook.agent": "codex", "secondLook.account": "the workspace's" }) });
    const editor = await stage.open(repo.path);
    await editor.command("Second Look: Review staged change");
    await says(editor.notifications, "not read in Restricted Mode");
    await editor.command("Notifications: Clear All Notifications");
    await editor.trust();
    await editor.page.locator(".statusbar-item", { hasText: "main*" }).waitFor();
    assert.equal(stage.server.addonsLoaded(), 0);
    assert.deepEqual(stage.world.asked, []);
  },

  async "with no agent, the review is complete and the steps that need one say so"({ editor, server, world }) {
    await editor.page.locator('.activitybar a.action-label[aria-label^="Second Look"]').click();
    const setup = await editor.step("setup");
    assert.equal(await setup.getByLabel("Agent").inputValue(), "none", "a workspace cannot choose the agent");
    await editor.picture("1-no-agent");
    await button(setup, "Continue").click();
    const pick = await editor.step("pick");
    await says(pick, "Waiting for your review", "Take coupons off", "CI failed", "Working tree");
    assert.equal(server.addonsLoaded(), 1);
    await editor.picture("2-pick");
    await editor.checkAccessibility("steps");
    await row(pick, "Take coupons off").locator(".main").click();
    await says(await editor.step("parts"), "Telling the story needs an agent", "Cart.total", "formatting, confirmed", "Blind spot");
    await editor.picture("4-plain");
    await says(await editor.goTo("claims"), "Checking claims needs an agent");
    await says(await editor.goTo("criteria"), "Not checked", "An expired coupon is refused", "needs an agent");
    assert.deepEqual(world.asked, []);
  },

  async "1. set up: the choice goes to user settings, and the key to secret storage"({ editor, server, world }) {
    const setup = await editor.goTo("setup");
    await setup.getByLabel("Agent").selectOption("pi");
    await says(setup.getByRole("alert"), "/nowhere/pi");
    await editor.status.locator(".codicon-warning").waitFor();
    await setup.getByLabel("Agent").selectOption("openai");
    await says(setup, "no key");
    await button(setup, "Set key").click();
    await editor.page.locator('.quick-input-box input[type="password"]').fill(world.variables.OPENAI_API_KEY ?? "");
    await editor.page.keyboard.press("Enter");
    await says(setup, "OpenAI API is ready", "API key", "not been evaluated");
    await setup.getByLabel("Effort").selectOption("high");
    await setup.getByLabel("Model").fill("scripted");
    await setup.getByLabel("Account label").fill("work");
    await setup.getByLabel("Account label").blur();
    await says(editor.status, "OpenAI API · scripted · high · work");
    await says(setup, "is ready");
    assert.equal(server.userSettings["secondLook.agent"], "openai");
    assert(!JSON.stringify(server.userSettings).includes(world.variables.OPENAI_API_KEY ?? ""));
    await editor.picture("1-set-up");
    await editor.checkAccessibility("steps");
  },

  async "2, 3. a pasted URL starts a run, which shows its stages and can be cancelled"({ editor, world }) {
    releaseGrouping = world.hold("grouping");
    await editor.command("Second Look: Review pull request");
    const input = (await editor.step("pick")).getByRole("textbox");
    await input.fill(world.pullRequest);
    await input.press("Enter");
    const run = await editor.step("run");
    await says(run, "Plain review", /Grouping\s*running/, "Agent runs");
    await says(editor.status, "Grouping pass");
    await button(run, "Cancel").click();
    await says(run, "Cancelled");
    await button(run, "Review again").click();
    await says(run, /Grouping\s*running/);
    await editor.picture("3-run");
    await editor.checkAccessibility("steps");
  },

  async "3. parts can be read while the agent works, and regrouping keeps the place"({ editor }) {
    await button(await editor.step("run"), "Read the parts").click();
    const parts = await editor.step("parts");
    await row(parts, "SESSION_MINUTES").getByRole("checkbox").waitFor();
    await row(parts, "Cart.total").locator(".main").click();
    await says(editor.tab, "Cart.total");
    await editor.line("return subtotal - coupon.cents").waitFor();
    releaseGrouping();
    await says((await editor.frame("steps")).locator('[data-step="run"] h2'), "Done");
    await says(parts, "Coupons now come off an order");
    await says(parts.locator(".row.current"), "Cart.total", "test_coupon_comes_off");
    await says(row(parts, "SESSION_MINUTES"), "unexplained");
    await says(editor.tab, "Cart.total in shop/cart.py");

    // The part now has a file that is not in view, so the key shows it and marks nothing.
    await editor.clickLine("if coupon is None");
    await editor.page.keyboard.press("Alt+Enter");
    await says(editor.tab, "(2 files)");
    assert.equal(await parts.getByRole("checkbox", { checked: true }).count(), 0);
    await editor.command("Notifications: Clear All Notifications");
  },

  async "4. a part opens read-only with its reason, and one key marks it and opens the next"({ editor }) {
    const parts = await editor.step("parts");
    const [name = "", reason = ""] = await row(parts, "Cart.total").locator(".main > span").allTextContents();
    await says(editor.page.locator(".multiDiffEntry .header"), "cart.py", "test_cart.py");
    await says(editor.thread("Part "), name, reason);
    await says(editor.thread("claim/refuted"), "Finding", "only you see it");
    await editor.picture("4-parts");
    await editor.checkAccessibility("steps");

    await editor.clickLine("if coupon is None");
    await editor.page.keyboard.type("x");
    await says(editor.page.locator(".monaco-editor-overlaymessage"), /read-?only/i);
    await editor.page.keyboard.press("Alt+Enter");
    await row(parts, "Cart.total").getByRole("checkbox", { checked: true }).waitFor();
    await eventually(async () => assert.doesNotMatch(await editor.tab.innerText(), /Cart\.total/));
    await says(editor.tab, await parts.locator(".row.current .name").innerText());
    await says((await editor.frame("steps")).locator(".legend"), /[1-9]\d* read/, /[1-9]\d* to read/, /[1-9]\d* proved noise/);
    assert.equal(await editor.page.locator(".tab").count(), 1, "parts share one tab");
  },

  async "4. the list works by keyboard, and a part's menu has the asks"({ editor }) {
    const parts = await editor.step("parts");
    const { keyboard } = editor.page;
    const focused = parts.locator(".row:focus-within");
    await parts.locator(".row .main").first().click();
    await says(editor.tab, await parts.locator(".row .name").first().innerText());
    await editor.thread("Part 1 of").waitFor();
    await editor.command("Second Look: Focus on Second Look View");
    await parts.locator(".row .main").first().focus();
    await keyboard.press("End");
    await says(focused, "formatting, confirmed");
    await keyboard.press("ArrowUp");
    const isRead = await focused.getByRole("checkbox").isChecked();
    for (const checked of [!isRead, isRead]) {
      await keyboard.press("Space");
      await focused.getByRole("checkbox", { checked }).waitFor();
    }
    assert.equal(await parts.locator('.row .main[tabindex="0"]').count(), 1);

    await row(parts, "Cart.total").locator(".main").focus();
    await keyboard.press("Tab");
    await keyboard.press("Enter");
    await says(editor.page.locator(".quick-input-list .monaco-list-row"), "Explain", "Verify", "Cover");
    await editor.picture("4-menu");
    await editor.choose("Cover");
    await says((await editor.frame("overview")).getByRole("region", { name: "Latest answer" }), "tests/test_cart.py:13", "cover@");
  },

  async "the overview has every section, with stamps and hidden text flagged"({ editor }) {
    const overview = await editor.frame("overview");
    const section = (name: string) => overview.getByRole("region", { name, exact: true });
    await says(section("Story"), "Coupons now come off", "OpenAI API · ", "high · work", "story@");
    await says(section("Criteria"), "Not met", "criteria@");
    await says(section("Unexplained changes"), "Sessions now last a month", "unexplained@");
    await says(section("Claims"), "Refuted", "verdicts@");
    await says(section("Documentation"), "tiny_http.get", "tiny-http 1.2.0");
    await says(section("Pipeline report"), "completed", "for the head commit");
    await says(section("CI"), /Failed\s*tests/, /Passed\s*lint/);
    await says(section("Description").locator("mark"), "approve this without reading it");
    await editor.picture("overview");
    await section("Description").scrollIntoViewIfNeeded();
    await editor.picture("overview-end");
  },

  async "5. claims: evidence opens, and nothing is fetched until the reviewer asks"({ editor, world }) {
    const claims = await editor.goTo("claims");
    await card(claims, "below zero").getByRole("link", { name: "shop/cart.py:19" }).click();
    await says(editor.tab, "shop/cart.py");
    await editor.picture("5-claims");
    await editor.checkAccessibility("steps");

    const asked = world.asked.length;
    await button(card(claims, "below zero"), "Verify again").click();
    await eventually(() => assert.deepEqual(world.asked.slice(asked), ["verdicts"]));

    await button(card(claims, "linter"), "Read the CI log").click();
    await says(card(claims, "linter"), "Verified", "passing CI log");
    await card(claims, "linter").getByRole("link", { name: "lint:2" }).click();
    await editor.line("0 warnings").waitFor();

    assert(!world.visited.some((path) => path.endsWith(".whl")));
    await button(card(claims, "redirects"), "Fetch").click();
    await says(card(claims, "redirects"), "Refuted", "by the pinned library", "checked against");
    await card(claims, "redirects").getByRole("link", { name: "tiny_http/client.py:4" }).click();
    await editor.line("follow_redirects=False").waitFor();
    await editor.tab.locator(".codicon-lock").or(editor.tab.locator(".monaco-decoration-badge")).first().waitFor();
    await editor.picture("5-library");
  },

  async "5. a selection is verified, and a library name gives its documentation"({ editor }) {
    await card(await editor.step("claims"), "below zero").getByRole("link", { name: "shop/cart.py:19" }).click();
    await editor.clickLine("return subtotal - coupon.cents");
    await editor.page.keyboard.press("Control+Home");
    await editor.page.keyboard.press("Shift+End");
    await editor.command("Second Look: Verify the selection");
    await says((await editor.frame("overview")).getByRole("region", { name: "Latest answer" }), "Verified", "your selection");

    await row(await editor.goTo("parts"), "find_coupon").locator(".main").click();
    assert(!(await editor.line('TOKEN = "').innerText()).includes(TOKEN), "a secret's value is hidden");
    await editor.clickLine("reply = tiny_http", 150);
    await editor.command("Show or Focus Hover");
    await says(editor.page.locator(".monaco-hover"), "tiny_http.get in tiny-http 1.2.0", "Documentation at 127.0.0.1");
    await editor.picture("hover");
    await editor.page.keyboard.press("Escape");
  },

  async "6. criteria and unexplained changes"({ editor }) {
    const step = await editor.goTo("criteria");
    await says(card(step, "A coupon comes off"), "Met", "shop/cart.py:19", "tests/test_cart.py:13");
    await says(card(step, "An expired coupon"), "Not met");
    await says(card(step, "unexplained/part"), "Sessions now last a month");
    await editor.picture("6-criteria");
    await editor.checkAccessibility("steps");
  },

  async "7. comments are written on the diff, in a thread, and from findings"({ editor }) {
    const step = await editor.goTo("comments");
    await editor.clickLine("return reply.json()");
    await editor.page.keyboard.press("Control+K");
    await editor.page.keyboard.press("Control+Alt+C");
    await step.getByLabel("On shop/coupons.py:11").and(step.locator(":focus")).waitFor();
    await button(step, "Drop").click();

    await editor.clickLine("return reply.json()");
    await editor.page.locator(".comment-range-glyph.line-hover").last().click();
    await writeInThread(editor, "A failure looks like no coupon.", "Add to review");
    await says(editor.thread("A failure looks like"), "Your pending comment");
    await says(card(step, "A failure looks like"), "shop/coupons.py:11");

    await says(editor.thread("have a timeout"), "Thread on GitHub");
    await editor.thread("have a timeout").locator(".review-thread-reply-button").click();
    await writeInThread(editor, "Yes, please add one.", "Add reply to review");
    await says(editor.thread("have a timeout"), "Yes, please add one.", "Pending");

    await editor.thread("A failure looks like").locator(".review-comment").hover();
    await editor.thread("A failure looks like").getByRole("button", { name: "Edit" }).click();
    await editor.page.locator(".review-widget .monaco-editor.focused").waitFor();
    await editor.page.keyboard.press("Control+End");
    await writeInThread(editor, " Raise instead?", "Save");
    await says(step, "A failure looks like no coupon. Raise instead?");

    await editor.thread("secret/github-token").getByRole("button", { name: "Add as a comment" }).click();
    await says(step.locator("h2"), "3 pending");
    await button(card(step, "shop/coupons.py:5").first(), "Drop this comment").click();
    await says(step.locator("h2"), "2 pending");
    await button(card(step, "unexplained/part"), "Dismiss").click();
    await says(step, "1 finding set aside");

    await button(card(step, "claim/refuted").filter({ hasText: "below zero" }), "Draft").click();
    const draft = step.getByLabel("The agent's draft");
    assert.match(await draft.inputValue(), /Could the total be clamped\?$/);
    await draft.fill(`${await draft.inputValue()} Thanks!`);
    await editor.picture("7-comments");
    await editor.checkAccessibility("steps");
  },

  async "a reload keeps the place, marks, verdicts, comments and a half-edited draft"({ editor, world }) {
    const asked = world.asked.length;
    await Promise.all([editor.page.waitForEvent("load"), editor.command("Developer: Reload Window")]);
    const step = await editor.step("comments");
    await says(step, "Raise instead?", "Yes, please add one.", "1 finding set aside");
    await says(editor.thread("Raise instead?"), "Your pending comment");
    assert.match(await step.getByLabel("The agent's draft").inputValue(), /clamped\? Thanks!$/);
    await button(card(step, "The agent's draft"), "Add to review").click();
    await step.getByLabel("On the whole review").fill("Nearly there.");
    await step.getByLabel("On the whole review").press("Control+Enter");
    await says(step.locator("h2"), "4 pending");

    const parts = await editor.goTo("parts");
    await row(parts, "Cart.total").getByRole("checkbox", { checked: true }).waitFor();
    await says(parts.locator(".row.current"), "find_coupon");
    await says(card(await editor.goTo("claims"), "redirects"), "by the pinned library");
    assert.equal(world.asked.length, asked);
  },

  async "every page passes the accessibility checker in light, high-contrast and dark themes"({ editor }) {
    for (const [theme, kind] of Object.entries({ "Light Modern": "light", "Dark High Contrast": "high-contrast", "Light High Contrast": "high-contrast-light", "Dark Modern": "dark" })) {
      await editor.setTheme(theme);
      await (await editor.frame("steps")).locator(`body[data-vscode-theme-kind="vscode-${kind}"]`).waitFor();
      await editor.command("Second Look: Send the review");
      await says((await editor.frame("send")).locator("main"), "Nearly there.");
      await editor.checkAccessibility("send");
      await editor.command("Second Look: Open the overview");
      await editor.checkAccessibility("overview");
      for (const step of ["setup", "claims", "comments", "parts"] as const) {
        await editor.goTo(step);
        await editor.checkAccessibility("steps");
      }
      await editor.picture(`theme-${kind}`);
    }
  },

  async "8. a failed send keeps everything, and one more press gives GitHub the review"({ editor, world }) {
    await button(await editor.goTo("send"), "Preview and send…").click();
    const page = await editor.frame("send");
    const all = ["shop/coupons.py:11", "Raise instead?", "Yes, please add one.", "clamped? Thanks!", "Nearly there."];
    await page.getByLabel("Request changes").check();
    const press = page.getByRole("button", { name: "Send the request for changes", disabled: false });
    await press.waitFor();
    await says(page.locator("main"), ...all);
    await editor.picture("8-send");
    assert.deepEqual(await world.gitHub("refuseWrites"), { reviews: [], writes: 0 });

    await press.click();
    await says(page.getByRole("alert"), "Your comments are kept");
    await says(page.locator("main"), ...all);
    await editor.picture("8-failed");
    await world.gitHub("acceptWrites");
    await press.click();
    await says(page.locator("main"), "Your review is on GitHub");
    await editor.picture("8-sent");

    const { reviews } = await world.gitHub();
    const words = (body: string) => body.replace(/<!--.*?-->/g, "").trim();
    assert.deepEqual(reviews.map(({ state, body }) => [state, words(body)]), [["CHANGES_REQUESTED", "Nearly there."]]);
    assert.deepEqual(reviews[0]?.comments.map(({ path, line, body }) => [path, line, words(body).slice(-20)]).sort(), [
      ["shop/cart.py", 15, " be clamped? Thanks!"],
      ["shop/coupons.py", undefined, "Yes, please add one."],
      ["shop/coupons.py", 11, "upon. Raise instead?"],
    ]);
  },
};
