import assert from "node:assert/strict";
import { join } from "node:path";

import axe from "axe-core";
import type { Frame, Locator, Page } from "playwright-core";

import type { Page as PageName, Step } from "../../shared/protocol";
import { eventually } from "./processes";

/** One window of the editor, driven as a person would. */
export class Editor {
  /** What our own pages have thrown. */
  readonly errors: string[] = [];

  constructor(readonly page: Page) {
    page.on("pageerror", ({ stack = "" }) => stack.includes("/dist/page/") && this.errors.push(stack));
  }

  /** Runs a command from the palette. */
  async command(title: string): Promise<void> {
    const row = this.page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first();
    // Until the extension is registered, the palette does not have its commands. And VS Code gives a page that it has
    // just shown the focus a moment later, which closes the palette.
    await eventually(async () => {
      await this.page.locator(".statusbar").waitFor();
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(`>${title}`, { timeout: 5000 });
      await row.click({ timeout: 5000 }).catch(async (error: unknown) => {
        await this.page.keyboard.press("Escape");
        throw error;
      });
    });
    await this.movePointerAway();
  }

  async choose(label: string): Promise<void> {
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first().click();
    await this.movePointerAway();
  }

  /** Left where it clicked, the pointer would raise a tooltip over the next list. */
  private async movePointerAway(): Promise<void> {
    await this.page.mouse.move(20, 600);
  }

  async openFile(name: string): Promise<void> {
    await this.command("Go to File...");
    await this.page.locator(".quick-input-box input").fill(name);
    await this.choose(name);
    await this.page.locator(".tab.active", { hasText: name }).waitFor();
  }

  async reload(): Promise<void> {
    await Promise.all([this.page.waitForEvent("load"), this.command("Developer: Reload Window")]);
  }

  async trust(): Promise<void> {
    await this.command("Workspaces: Manage Workspace Trust");
    await this.page
      .locator(".workspace-trust-editor .monaco-button", { hasText: /^Trust/ })
      .first()
      .click();
    await this.page.locator(".statusbar", { hasText: "Restricted Mode" }).waitFor({ state: "detached" });
    await this.command("View: Close All Editors");
  }

  /** Ticks a user setting in the settings editor. */
  async turnOn(setting: string): Promise<void> {
    await this.command("Preferences: Open User Settings");
    await this.page.locator(".settings-editor .monaco-editor.focused").waitFor();
    await this.page.keyboard.insertText(`@id:${setting}`);
    const item = this.page.locator(`.setting-item-contents[data-key="${setting}"]`);
    await item.getByRole("checkbox").click();
    await item.and(this.page.locator(".is-configured")).waitFor();
    await this.page.locator(".modal-editor-header .codicon-close").click();
  }

  async setTheme(name: string): Promise<void> {
    await this.command("Preferences: Color Theme");
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: "Dark Modern" }).first().waitFor();
    await this.page.locator(".quick-input-box input").fill(name);
    await this.choose(name);
  }

  /** The frame of one of our pages, once it has drawn. */
  frame(name: PageName): Promise<Frame> {
    return eventually(async () => {
      for (const frame of this.page.frames()) {
        if (await frame.locator(`body[data-page="${name}"] main`).isVisible()) return frame;
      }
      return assert.fail(`the ${name} page is not shown`);
    });
  }

  /** A step of the side bar, once it is the open one. */
  async step(name: Step): Promise<Locator> {
    const step = (await this.frame("steps")).locator(`[data-step="${name}"].open`);
    await step.waitFor();
    return step;
  }

  async goTo(name: Step): Promise<Locator> {
    await (await this.frame("steps")).locator(`[data-step="${name}"] h2 button`).click();
    return this.step(name);
  }

  async part(): Promise<Locator> {
    return (await this.frame("part")).locator("main");
  }

  /** Opens a part from the side bar, by its name or its file. */
  async openPart(name: string): Promise<Locator> {
    const listed = row(await this.goTo("parts"), name).first();
    await listed.locator(".main").click();
    await listed.locator('[aria-current="true"]').waitFor();
    const page = await this.part();
    await says(page.locator("h1"), await listed.locator(".name").innerText());
    return page;
  }

  /** Presses + beside a line of the open part, and gives the box that opens. */
  async startComment(text: string): Promise<Locator> {
    const page = await this.part();
    await button(page.locator(".line", { hasText: text }).last(), "Comment on this line").click();
    const name = await page.locator("textarea:focus").getAttribute("data-typed");
    return page.locator(`[data-typed="${name ?? ""}"]`);
  }

  /** A line in one of the editor's own views. */
  line(text: string): Locator {
    return this.page.locator(".view-line", { hasText: text }).filter({ visible: true }).last();
  }

  /** Puts the cursor `offset` pixels into a line. A locator's own click would scroll what must not be scrolled. */
  async clickLine(text: string, offset = 60): Promise<void> {
    await eventually(async () => {
      const box = (await this.line(text).boundingBox()) ?? assert.fail("the line is not shown");
      await this.page.mouse.click(box.x + offset, box.y + box.height / 2);
      await this.page.locator(".monaco-editor.focused", { hasText: text }).first().waitFor({ timeout: 2000 });
    });
  }

  get tab(): Locator {
    return this.page.locator(".editor-group-container.active .tab.active");
  }

  get status(): Locator {
    return this.page.locator('.statusbar-item[id$="secondLook.status"]');
  }

  get notifications(): Locator {
    return this.page.locator(".notifications-toasts");
  }

  /** Saves a screenshot, if `SCREENSHOTS` names a folder. */
  async picture(name: string): Promise<void> {
    if (process.env.SCREENSHOTS) await this.page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  }

  /** Fails on anything that axe finds in a page. */
  async checkAccessibility(name: PageName): Promise<void> {
    const frame = await this.frame(name);
    if (!(await frame.evaluate(() => "axe" in window))) await frame.evaluate(axe.source);
    const violations = await frame.evaluate(async () => {
      const { violations } = await (window as unknown as { axe: typeof axe }).axe.run(document, { preload: false });
      return violations.flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html}: ${failureSummary ?? ""}`),
      );
    });
    assert.deepEqual(violations, []);
  }
}

/** Waits until the element's text has all of these. */
export async function says(locator: Locator, ...expected: (string | RegExp)[]): Promise<void> {
  await eventually(async () => {
    const text = (await locator.allTextContents()).join("\n").replaceAll("\u00a0", " ");
    for (const wanted of expected) {
      assert(
        typeof wanted === "string" ? text.includes(wanted) : wanted.test(text),
        `${String(wanted)} is not in:\n${text}`,
      );
    }
  });
}

/** Whether its start is on the screen, and under nothing else. */
export function isInView(locator: Locator): Promise<boolean> {
  return locator.evaluate((element) => {
    const { left, top } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + 8, top + 8));
  });
}

export function button(within: Locator | Frame, name: string): Locator {
  return within.getByRole("button", { name, exact: true });
}

export function card(within: Locator, text: string): Locator {
  return within.locator(".card", { hasText: text });
}

export function row(within: Locator, name: string): Locator {
  return within.locator(`.row:has(:is(.name, .where):has-text("${name}"))`);
}
