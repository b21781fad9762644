import type { Params } from "second-look";
import * as vscode from "vscode";

import { attempt, inform } from "../notify";
import type { Store } from "../store";
import type { Session } from "./session";

/** The seventh step: pending comments, which the engine keeps, and the findings that they come from. */
export class PendingComments {
  readonly #store: Store;
  readonly #session: Session;

  constructor(store: Store, session: Session) {
    this.#store = store;
    this.#session = session;
  }

  addFinding(finding: string): Promise<void> {
    return this.#do({ kind: "add-finding", finding });
  }

  /** On a pull request, the engine applies a fix as a pending suggestion. */
  async suggestFix(finding: string): Promise<void> {
    if (this.#store.state.pullRequest === null) throw new Error("only a pull request takes suggested changes");
    const { fixes } = await this.#session.change("fix", (review) => ({ review, findings: [finding], apply: true }));
    const refusal = fixes[0]?.refusal;
    if (refusal) throw new Error(refusal.message);
  }

  async remove(number: number): Promise<void> {
    await this.#do({ kind: "remove", numbers: [number] });
    const subject = this.#store.state.comments?.pullRequest;
    void attempt(async () => {
      if (!(await inform("the comment is removed.", "Undo"))) return;
      if (subject !== this.#store.state.comments?.pullRequest) throw new Error("another review is open now");
      await this.#do({ kind: "restore", number });
    });
  }

  /** Counts later changes to the comment's lines from now. */
  keep(number: number): Promise<void> {
    return this.#do({ kind: "keep", numbers: [number] });
  }

  async copy(): Promise<void> {
    const text = await this.#session.request("commentMarkdown", (review) => ({ review, action: { kind: "list" } }));
    if (text === "") throw new Error("there are no comments to copy. Press + beside a line to write one");
    await vscode.env.clipboard.writeText(text);
    void inform("the comments are copied. Paste them to your coding agent.");
  }

  async dismiss(finding: string, undo: boolean): Promise<void> {
    await this.#session.change("dismiss", (review) => ({ review, findings: [finding], undo }));
  }

  async #do(action: Params<"comment">["action"]): Promise<void> {
    await this.#session.change("comment", (review) => ({ review, action }));
  }
}
