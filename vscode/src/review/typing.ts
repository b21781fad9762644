import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";

import type { Comment, Typed, TypedAction, TypedOn } from "second-look";
import * as vscode from "vscode";

import type { Page } from "../../shared/protocol";
import type { Store } from "../store";
import type { Pages } from "../views/pages";
import type { Session } from "./session";

/** What a text is for if nothing has started it, as with the box for the whole review. */
const ON_THE_REVIEW: TypedOn = { kind: "place", place: { kind: "review" } };

/** Text that is being written. Each letter goes to the engine, and a page only shows what the engine has. */
export class Typing {
  readonly #store: Store;
  readonly #session: Session;
  readonly #pages: Pages;
  /** The newest wording of each text that waits for its turn. */
  readonly #unwritten = new Map<string, string>();

  constructor(store: Store, session: Session, pages: Pages) {
    this.#store = store;
    this.#session = session;
    this.#pages = pages;
  }

  /** Opens a box on a page, or goes on in the one that is there. A box with `text` is always a new one. */
  async start(on: TypedOn, page: Page, text?: string): Promise<void> {
    const { snapshot } = this.#session.review;
    const name = await this.#session.inTurn(async () => {
      const { review, typed, comments } = this.#store.state;
      if (review?.snapshot !== snapshot) throw new Error("the change has just moved on. Choose the place again");
      const begun = text === undefined ? typed.find((each) => isOn(each, on)) : undefined;
      if (begun) return begun.name;
      const edited = comments?.comments.find(({ number }) => on.kind === "comment" && on.number === number);
      const name = randomUUID();
      await this.#do({ kind: "write", name, on, text: text ?? (edited ? textOf(edited) : "") });
      return name;
    });
    if (page === "steps") {
      this.#session.goTo("comments");
      await vscode.commands.executeCommand("secondLook.steps.focus");
    }
    this.#pages.cue(page, { kind: "write", name });
  }

  async write(name: string, text: string): Promise<void> {
    const isWaiting = this.#unwritten.has(name);
    this.#unwritten.set(name, text);
    if (isWaiting) return;
    await this.#session.inTurn(() => {
      const newest = this.#unwritten.get(name) ?? text;
      this.#unwritten.delete(name);
      return this.#do({ kind: "write", name, on: ON_THE_REVIEW, text: newest });
    });
  }

  async add(name: string, resolve: boolean): Promise<void> {
    await this.#session.inTurn(() => this.#request({ kind: "add", name, resolve }));
    await this.#session.sync();
  }

  drop(name: string): Promise<void> {
    return this.#session.inTurn(() => this.#do({ kind: "drop", name }));
  }

  async #do(action: TypedAction): Promise<void> {
    this.#store.set({ typed: await this.#request(action) });
  }

  #request(action: TypedAction): Promise<Typed[]> {
    return this.#session.request("typed", (review) => ({ review, action }));
  }
}

/** A comment as one text, with its suggestion written as on GitHub. */
function textOf({ body, suggestion }: Comment): string {
  if (suggestion === null) return body;
  const fence = "`".repeat(Math.max(2, ...(suggestion.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  const end = suggestion === "" || suggestion.endsWith("\n") ? "" : "\n";
  return `${body}\n${fence}suggestion\n${suggestion}${end}${fence}`;
}

function isOn({ edits, finding, place, isOutdated }: Typed, on: TypedOn): boolean {
  if (on.kind === "comment") return edits === on.number;
  if (on.kind === "finding") return edits === null && finding === on.finding;
  return edits === null && finding === null && !isOutdated && isDeepStrictEqual(place, on.place);
}
