// The first six steps, from an untouched window.

import assert from "node:assert/strict";
import { join } from "node:path";

import { TOKEN } from "../shop";
import { button, card, row, says } from "../support/editor";
import { eventually, Repo } from "../support/processes";
import type { Flow } from "../support/stage";

let releaseGrouping = () => {};

export const reading: Flow = {
  async "activation loads no addon and asks nothing of anyone"(stage) {
    const repo = new Repo(join(stage.scratch, "shop")).commit({ "README.md": "# Shop\n" });
    repo.write({
      ".vscode/settings.json": JSON.stringify({ "secondLook.agent": "codex", "secondLook.account": "the workspace's" }),
    });
    stage.server.configure('agent = "openai"\n');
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
    const pick = await editor.step("pick");
    await says(pick, "Waiting for your review", "Take coupons off", "CI failed", "Working tree");
    assert.equal(server.addonsLoaded(), 1);
    await editor.picture("2-pick");
    await editor.checkAccessibility("steps");
    await row(pick, "Take coupons off").locator(".main").click();
    await says(
      await editor.step("parts"),
      "Telling the story needs an agent",
      "Cart.total",
      "formatting, confirmed",
      "Blind spot",
    );
    await says(await editor.part(), "Part 1 of");
    await editor.picture("4-plain");
    const agent = (await editor.goTo("setup")).getByLabel("Agent");
    assert.equal(await agent.inputValue(), "none", "neither a workspace nor config.toml chooses the agent");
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
    await says(run, "Plain review", /Grouping\s*pending/, "Agent runs");
    await says(editor.status, "Grouping pass");
    await button(run, "Cancel").click();
    await says(run, "Cancelled");
    await button(run, "Review again").click();
    await says(run, /Grouping\s*pending/);
    await editor.picture("3-run");
    await editor.checkAccessibility("steps");
    await editor.command("Second Look: Open the overview");
    await says((await editor.frame("overview")).locator("h1"), "Take coupons off");
  },

  async "3. parts can be read while the agent works, and regrouping keeps the place"({ editor }) {
    await button(await editor.step("run"), "Read the parts").click();
    const parts = await editor.step("parts");
    await row(parts, "SESSION_MINUTES").getByRole("checkbox").waitFor();
    const page = await editor.openPart("Cart.total");
    await says(editor.tab, "Cart.total in cart.py");
    releaseGrouping();
    await says((await editor.frame("steps")).locator('[data-step="run"] h2'), "Done");
    await says(parts, "Coupons now come off an order");
    await says(parts.locator(".row.current"), "Cart.total", "pay");
    await says(row(parts, "SESSION_MINUTES"), "unexplained");

    // The part has gained a file while it was open, so the key marks nothing.
    await says(page, "changed since you opened it", "shop/checkout.py");
    await page.locator(".code").getByText("if coupon is None").click();
    await editor.page.keyboard.press("Alt+Enter");
    await says(editor.notifications, "Not marked yet");
    await page.getByText("changed since you opened it").waitFor({ state: "detached" });
    await editor.command("Notifications: Clear All Notifications");
    assert.equal(await parts.getByRole("checkbox", { checked: true }).count(), 0);
  },

  async "4. a part opens with its reason and its findings, and one key marks it and opens the next"({ editor }) {
    const parts = await editor.step("parts");
    const [name = "", , reason = ""] = await row(parts, "Cart.total").locator(".main > span").allTextContents();
    const page = await editor.part();
    await says(page, name, reason, "Tested in part", "shop/cart.py", "shop/checkout.py");
    await says(card(page, "claim/refuted"), "only you see it", "Why:");
    await editor.picture("4-parts");
    await editor.checkAccessibility("steps");
    await editor.checkAccessibility("part");

    await page.locator(".code").getByText("if coupon is None").click();
    await editor.page.keyboard.press("Alt+Enter");
    await row(parts, "Cart.total").getByRole("checkbox", { checked: true }).waitFor();
    await eventually(async () => assert.doesNotMatch(await editor.tab.innerText(), /Cart\.total/));
    await says(editor.tab, await parts.locator(".row.current .name").innerText());
    await says(
      (await editor.frame("steps")).locator(".legend"),
      /[1-9]\d* read/,
      /[1-9]\d* to read/,
      /[1-9]\d* confirmed noise/,
    );
    assert.equal(await editor.page.locator(".tab").count(), 2, "parts share one tab, beside the overview");
  },

  async "4. the list works by keyboard, and a part's menu has the asks"({ editor }) {
    const parts = await editor.step("parts");
    const { keyboard } = editor.page;
    const focused = parts.locator(".row:focus-within");
    await parts.locator(".row .main").first().click();
    await says(editor.tab, await parts.locator(".row .name").first().innerText());
    await says(await editor.part(), "Part 1 of");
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
    await says(
      (await editor.frame("overview")).getByRole("region", { name: "Latest answer" }),
      "tests/test_cart.py:13",
      "cover@",
    );
  },

  async "4. the open part is explained"({ editor }) {
    await editor.openPart("Cart.total");
    await editor.command("Second Look: Ask about this part");
    await editor.choose("Explain");
    const answer = (await editor.frame("overview")).getByRole("region", { name: "Latest answer" });
    await says(answer, "Explain · Cart.total", "The total now subtracts a coupon.", "shop/cart.py:19", "explain@");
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
    await editor.clickLine("follow_redirects=False");
    await editor.page.keyboard.type("x");
    await says(editor.page.locator(".monaco-editor-overlaymessage"), /read-?only/i);
    await editor.picture("5-library");
  },

  async "5. a selection is verified, and a library name gives its documentation"({ editor }) {
    await card(await editor.step("claims"), "below zero")
      .getByRole("link", { name: "shop/cart.py:19" })
      .click();
    await editor.clickLine("return subtotal - coupon.cents");
    await editor.page.keyboard.press("Control+Home");
    await editor.page.keyboard.press("Shift+End");
    await editor.command("Second Look: Verify the selection");
    await says(
      (await editor.frame("overview")).getByRole("region", { name: "Latest answer" }),
      "Verified",
      "your selection",
    );

    const page = await editor.openPart("find_coupon");
    await says(page, 'TOKEN = "', "Documentation", "tiny-http 1.2.0");
    assert(!(await page.innerText()).includes(TOKEN), "a secret's value is hidden");
    await page.locator(".line", { hasText: 'TOKEN = "' }).click();
    await editor.command("Second Look: Show this file's hidden values");
    await says(editor.page.locator(".quick-input-list"), TOKEN);
    await editor.page.keyboard.press("Escape");
    await button(page, "Open the whole file").click();
    assert(!(await editor.line('TOKEN = "').innerText()).includes(TOKEN));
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
};
