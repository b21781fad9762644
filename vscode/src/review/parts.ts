import { isDeepStrictEqual } from "node:util";

import type { Anchor, Part } from "second-look";
import * as vscode from "vscode";

import { NEAR, valueOf, type Sight } from "../../shared/protocol";
import { nextToRead, partWith } from "../../shared/reading";
import { hasAgent } from "../../shared/words";
import { forLabel } from "../escape";
import { inform, warn } from "../notify";
import type { Store } from "../store";
import type { Pages } from "../views/pages";
import type { Panels } from "../views/panels";
import type { Asks } from "./asks";
import type { Session } from "./session";

type Item = vscode.QuickPickItem & { run?: () => Promise<void> };

/** The fourth step: opening parts, marking them, and each one's menu. */
export class Parts {
  readonly #store: Store;
  readonly #session: Session;
  readonly #pages: Pages;
  readonly #panels: Panels;
  readonly #asks: Asks;
  /** The part that its page last put on the screen. */
  #drawn: string | undefined;
  #isAdvancing = false;

  constructor(store: Store, session: Session, pages: Pages, panels: Panels, asks: Asks) {
    this.#store = store;
    this.#session = session;
    this.#pages = pages;
    this.#panels = panels;
    this.#asks = asks;
  }

  /** Goes to this step, and to the open part or else the first that is left to read. */
  async read(): Promise<void> {
    this.#session.goTo("parts");
    const { view, part } = this.#store.state;
    const first = view && nextToRead(view, null);
    if (part) this.#panels.show("part");
    else if (first) await this.open(first.id);
  }

  async open(id: string, { keepsFocus = false } = {}): Promise<void> {
    const [part, before] = [this.#find(id), this.#store.state.part];
    await this.#session.show(part.id, before?.id === part.id ? before.sight : NEAR);
    this.#panels.show("part", { keepsFocus });
    this.#pages.cue("part", { kind: "start" });
  }

  /** Opens the part that a finding, a thread or a comment stands on, and gives whether there is one. */
  async openAt(anchor: Anchor): Promise<boolean> {
    const has = (other: Anchor) => isDeepStrictEqual(other, anchor);
    const part = this.#store.state.view?.parts.find(({ anchors }) => anchors?.some(has));
    if (!part) return false;
    await this.open(part.id);
    this.#pages.cue("part", { kind: "show", anchor });
    return true;
  }

  async see(changed: Partial<Sight>): Promise<void> {
    const { part } = this.#store.state;
    if (!part) return;
    await this.#session.show(part.id, { ...part.sight, ...changed });
    if (changed.extent && changed.extent !== "through") this.#pages.cue("part", { kind: "start" });
  }

  drew(id: string): void {
    this.#drawn = id;
  }

  async mark(id: string, isRead: boolean): Promise<void> {
    const parts = [this.#find(id).id];
    const { problems } = await this.#session.change("mark", (review) => ({ review, parts, undo: !isRead }));
    problems.forEach(warn);
  }

  /** It marks only a part that is on the screen, as it was when the reviewer opened it. */
  async markAndOpenNext(): Promise<void> {
    if (this.#isAdvancing) return;
    this.#isAdvancing = true;
    try {
      await this.#advance();
    } finally {
      this.#isAdvancing = false;
    }
  }

  async #advance(): Promise<void> {
    const { part } = this.#store.state;
    if (part && (part.hasChanged || !valueOf(part.shown) || !this.#panels.isVisible("part"))) {
      void inform("not marked yet: here is the whole part.");
      return this.open(part.id);
    }
    if (part && part.id !== this.#drawn) return;
    if (part) await this.mark(part.id, true);
    const { view, choice, pullRequest, step } = this.#store.state;
    const next = view && nextToRead(view, part?.id ?? null);
    if (next) return this.open(next.id, { keepsFocus: part !== null });
    void inform("every part is read, or is confirmed noise.");
    const withoutAgent = pullRequest === null ? "comments" : "criteria";
    if (step === "parts") this.#session.goTo(hasAgent(choice) ? "claims" : withoutAgent);
  }

  /** The menu of a row in the side bar. */
  async menu(id: string): Promise<void> {
    const part = this.#find(id);
    const isRead = this.#store.state.view?.parts.find((shown) => shown.id === part.id)?.isMarked ?? false;
    await this.#offerAsks(part, [
      { label: "$(diff) Open", run: () => this.open(id) },
      {
        label: isRead ? "$(circle-large) Mark as not read" : "$(pass) Mark as read",
        run: () => this.mark(id, !isRead),
      },
    ]);
  }

  async askAboutOpen(): Promise<void> {
    const { part } = this.#session;
    if (!part) throw new Error("no part is open. Open one from the side bar first");
    await this.#offerAsks(part, []);
  }

  async #offerAsks(part: Part, before: Item[]): Promise<void> {
    const separator = hasAgent(this.#store.state.choice) ? "Ask the agent" : "These need an agent";
    const items: Item[] = [
      ...before,
      { label: separator, kind: vscode.QuickPickItemKind.Separator },
      ...(await this.#asks.all()).map((ask) => ({
        label: `$(sparkle) ${ask.title}`,
        detail: ask.description,
        run: () => this.#asks.about(part, ask),
      })),
    ];
    await (await vscode.window.showQuickPick(items, { title: forLabel(part.name) }))?.run?.();
  }

  /** An answer that was given before a regrouping names a piece of today's part. */
  #find(id: string): Part {
    const part = partWith(this.#session.review.parts, id);
    if (!part) throw new Error("that part is no longer in the review");
    return part;
  }
}
