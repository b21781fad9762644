// The last two steps, through a reload to the review that GitHub receives.

import assert from "node:assert/strict";

import { STEPS } from "../../shared/protocol";
import { SCENE } from "../shop";
import { button, card, row, says } from "../support/editor";
import { eventually } from "../support/processes";
import type { Flow } from "../support/stage";

export const sending: Flow = {
  async "7. comments are written on a line, in a thread, and from findings"({ editor }) {
    await editor.clickLine("return reply.json()");
    await editor.page.keyboard.press("Control+K");
    await editor.page.keyboard.press("Control+Alt+C");
    const step = await editor.step("comments");
    await step.getByLabel("On shop/coupons.py:11").and(step.locator(":focus")).waitFor();
    await button(step, "Discard").click();

    const page = await editor.openPart("find_coupon");
    await editor.goTo("comments");
    await (await editor.startComment("return reply.json()")).fill("A failure looks like no coupon.");
    await button(page, "Add to review").click();
    await says(card(page, "A failure looks like"), "Your pending comment");
    await says(card(step, "A failure looks like"), "shop/coupons.py:11");

    await button(card(page, "have a timeout"), "Reply").click();
    await page.getByLabel("Your reply").fill("Yes, please add one.");
    await button(page, "Reply and resolve").click();
    await says(card(page, "Yes, please add one."), "Your pending comment", "which resolves it");

    await button(card(step, "secret/github-token"), "Comment").click();
    await says(step.locator("h2"), "3 pending");
    await button(card(step, "shop/coupons.py:5").first(), "Drop this comment").click();
    await says(step.locator("h2"), "2 pending");
    await editor.command("Notifications: Clear All Notifications");
    await card(step, "unexplained/part").getByRole("link").click();
    await card(page, "unexplained/part").and(page.locator(":focus")).waitFor();
    await editor.page.keyboard.press("Control+Alt+9");
    await says(step, "1 finding set aside");

    await button(card(step, "claim/refuted").filter({ hasText: "below zero" }), "Draft").click();
    const draft = step.getByLabel("On the finding");
    assert.match(await draft.inputValue(), /Could the total be clamped\?$/);
    await draft.fill(`${await draft.inputValue()} Thanks!`);
    await step.getByLabel("On the whole review").fill("Nearly there.");
    await editor.picture("7-comments");
    await editor.checkAccessibility("steps");
  },

  async "a reload at each step keeps the place and every typed word"({ editor, world }) {
    const asked = world.asked.length;
    const page = await editor.openPart("find_coupon");
    await button(card(page, "A failure looks like"), "Edit this comment").click();
    await page.getByLabel("Your comment").fill("A failure looks like no coupon. Raise instead?");
    // This line has a finding.
    await editor.startComment('TOKEN = "');
    const box = async () => (await editor.part()).getByLabel("On shop/coupons.py:5");
    let text = "";
    for (const step of STEPS) {
      await editor.goTo(step);
      await (await box()).press("Control+End");
      await editor.page.keyboard.type(` ${step}`);
      text += ` ${step}`;
      await editor.reload();
      await editor.step(step);
      assert.equal(await (await box()).inputValue(), text);
    }
    await says(await editor.step("send"), "4 texts that you typed will not go");
    await row(await editor.goTo("parts"), "Cart.total")
      .getByRole("checkbox", { checked: true })
      .waitFor();
    const claims = await editor.goTo("claims");
    await says(card(claims, "redirects"), "by the pinned library");
    await card(claims, "linter").getByRole("link", { name: "lint:2" }).click();
    await editor.line("0 warnings").waitFor();
    assert.equal(world.asked.length, asked);
  },

  async "what was typed outlasts Review again, and the send page warns of it"({ editor }) {
    await editor.command("Second Look: Review this change again");
    await editor.step("parts");
    const step = await editor.goTo("comments");
    await says(step, "Yes, please add one.", "1 finding set aside", "4 not added");
    assert.match(await step.getByLabel("On the finding").inputValue(), /clamped\? Thanks!$/);
    await button(card(step, "On the finding"), "Add to review").click();
    await button(card(step, "On shop/coupons.py:5"), "Discard").click();
    await step.getByLabel("On the whole review").press("Control+Enter");
    await says(step.locator("h2"), "4 pending · 1 not added");
    assert.equal(await step.getByLabel("On the whole review").inputValue(), "");

    await button(step, "Continue").click();
    const page = (await editor.frame("send")).locator("main");
    await says(page, "1 text under “Not added yet” will not go");
    await button(page, "Save").click();
    await says(page.getByRole("region", { name: "What will go" }), "Raise instead?");
  },

  async "every page passes the accessibility checker in light, high-contrast and dark themes"({ editor }) {
    for (const [theme, kind] of Object.entries({
      "Light Modern": "light",
      "Dark High Contrast": "high-contrast",
      "Light High Contrast": "high-contrast-light",
      "Dark Modern": "dark",
    })) {
      await editor.setTheme(theme);
      await (await editor.frame("steps")).locator(`body[data-vscode-theme-kind="vscode-${kind}"]`).waitFor();
      await editor.command("Second Look: Send the review");
      await says((await editor.frame("send")).locator("main"), "Nearly there.");
      await editor.checkAccessibility("send");
      await editor.command("Second Look: Open the overview");
      await editor.checkAccessibility("overview");
      await editor.openPart("find_coupon");
      await editor.checkAccessibility("part");
      await editor.openPart("Cart.total");
      await editor.checkAccessibility("part");
      for (const step of ["setup", "claims", "comments", "parts"] as const) {
        await editor.goTo(step);
        await editor.checkAccessibility("steps");
      }
      await editor.picture(`theme-${kind}`);
    }
  },

  async "8. a failed send keeps everything, and one more press gives GitHub the review"({ editor, world }) {
    await button(await editor.goTo("send"), "Preview and send…").click();
    await (await editor.frame("send")).getByLabel("Request changes").check();
    await editor.reload();
    const page = await editor.frame("send");
    const all = ["shop/coupons.py:11", "Raise instead?", "Yes, please add one.", "clamped? Thanks!", "Nearly there."];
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
    assert.deepEqual(
      reviews.map(({ state, body }) => [state, words(body)]),
      [["CHANGES_REQUESTED", "Nearly there."]],
    );
    assert.deepEqual(reviews[0]?.comments.map(({ path, line, body }) => [path, line, words(body).slice(-20)]).sort(), [
      ["shop/cart.py", 15, " be clamped? Thanks!"],
      ["shop/coupons.py", undefined, "Yes, please add one."],
      ["shop/coupons.py", 11, "upon. Raise instead?"],
    ]);
  },

  async "8. what was sent is in its thread, and the step says Sent only while nothing is pending"({ editor }) {
    const resolved = card(await editor.openPart("find_coupon"), "resolved");
    await resolved.locator("summary").click();
    await says(resolved, "have a timeout", "Yes, please add one.");
    await editor.reload();
    const page = await editor.openPart("Cart.total");
    await says(card(page, "clamped? Thanks!"), "Thread on GitHub");
    assert.doesNotMatch(await page.innerText(), /<!--/);
    await editor.picture("8-threads");
    const step = await editor.goTo("send");
    await says(step, "Sent", "Your review is on GitHub");
    await (await editor.startComment("if coupon is None")).fill("One more thing.");
    await button(page, "Add to review").click();
    await says(step, "1 pending comment", "Preview and send");
    assert.doesNotMatch(await step.innerText(), /Sent/);
    await button(page, "Drop this comment").click();
    await says(step, "Sent");
    await editor.command("Notifications: Clear All Notifications");
  },

  async "specialists ran unasked, and a fix becomes a suggested change"({ editor, world }) {
    assert(world.asked.includes("correctness") && world.asked.includes("challenge"));
    assert(!world.asked.includes("ranking"), "a model that was not evaluated still does not rank");
    const step = await editor.goTo("comments");
    await says(card(step, "correctness/logic"), "a model's finding, upheld");
    await button(card(step, "correctness/logic"), "Suggest the fix").click();
    await says(card(step, "shop/checkout.py:2").locator("pre"), "(due := cart.total(coupon)) > 0");
    await button(step, "Drop this comment").click();
    await says(step, "None yet");
  },

  async "after a push, old tabs close, and threads and typed text are on their lines"({ editor, world }) {
    const page = await editor.openPart("Cart.total");
    await (await editor.startComment("if coupon is None")).fill("Before the push");
    await button(page, "Open the whole file").first().click();
    await editor.line("if coupon is None").waitFor();
    await editor.command("Second Look: Open the overview");
    await editor.reload();
    const head = { "shop/cart.py": `# One.\n# Two.\n${SCENE.head["shop/cart.py"] ?? ""}` };
    await world.push({ ...SCENE, head, threads: [] });
    await editor.step("parts");
    await editor.command("Second Look: Review this change again");
    await editor.page.locator(".tab", { hasText: "shop/cart.py" }).waitFor({ state: "detached" });
    await says((await editor.frame("steps")).locator('[data-step="run"] h2'), /Done|fell back/);
    const after = await editor.openPart("Cart.total");
    await after.getByRole("link", { name: "Show every line" }).click();
    await says(card(after, "clamped? Thanks!"), "Thread on GitHub · shop/cart.py:17");
    await eventually(async () =>
      assert.equal(await after.getByLabel("On shop/cart.py:19").inputValue(), "Before the push"),
    );
    await button(after, "Discard").click();
  },
};
