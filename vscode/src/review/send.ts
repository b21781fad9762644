import type { SubmitAs } from "second-look";
import type * as vscode from "vscode";

import { load } from "../notify";
import type { Store } from "../store";
import type { Panels } from "../views/panels";
import type { Session } from "./session";

/** The last step. Only `send` writes to GitHub, and only what the preview on the page shows. */
export class Sender implements vscode.Disposable {
  readonly #store: Store;
  readonly #session: Session;
  readonly #panels: Panels;
  readonly #listener: vscode.Disposable;
  #previewing: AbortController | undefined;
  #isSending = false;

  constructor(store: Store, session: Session, panels: Panels) {
    this.#store = store;
    this.#session = session;
    this.#panels = panels;
    this.#listener = store.watch(["comments"], ({ comments }) => {
      if (comments && panels.isOpen("send")) void this.preview();
    });
  }

  async open(): Promise<void> {
    if (this.#store.state.pullRequest === null) throw new Error("only the review of a pull request can be sent");
    this.#session.goTo("send");
    this.#panels.show("send");
    await this.preview();
  }

  async preview(submitAs: SubmitAs = this.#store.state.submitAs): Promise<void> {
    if (this.#isSending) return;
    this.#previewing?.abort();
    const { signal } = (this.#previewing = new AbortController());
    this.#store.set({ submitAs, preview: { state: "loading" }, sent: null });
    const preview = await load(() => this.#session.request("preview", (review) => ({ review, submitAs }), { signal }));
    if (!signal.aborted && this.#store.state.preview) this.#store.set({ preview });
  }

  async send(preview: string): Promise<void> {
    if (this.#isSending) return;
    const { submitAs } = this.#store.state;
    this.#isSending = true;
    this.#store.set({ sent: { state: "loading" } });
    const sent = await load(() => this.#session.change("send", (review) => ({ review, submitAs, agreed: preview })));
    this.#isSending = false;
    // What would go may differ after a failure, and the next press must agree to that.
    if (sent.state === "failed") await this.preview();
    // Another review may have taken this one's place.
    if (!this.#store.state.preview) return;
    this.#store.set({ sent, ...(sent.state === "ready" && { lastSent: sent.value, submitAs: "comment" }) });
    if (sent.state === "ready") await this.#session.readContext();
  }

  dispose(): void {
    this.#listener.dispose();
  }
}
