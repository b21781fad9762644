import type { Ask, Params, Part, PassReport } from "second-look";
import * as vscode from "vscode";

import type { Page } from "../../shared/protocol";
import { joined } from "../../shared/text";
import { describeLines } from "../../shared/words";
import type { Cursor } from "../editor/selection";
import { forLabel } from "../escape";
import { warn, withProgress } from "../notify";
import * as settings from "../settings";
import type { Store } from "../store";
import type { Panels } from "../views/panels";
import type { Session } from "./session";
import type { Typing } from "./typing";

type Subject = Pick<Params<"ask">, "part" | "claim" | "selection">;

/** All that the reviewer can ask the agent for after the run. */
export class Asks {
  readonly #store: Store;
  readonly #session: Session;
  readonly #panels: Panels;
  readonly #cursor: Cursor;
  readonly #typing: Typing;

  constructor(store: Store, session: Session, panels: Panels, cursor: Cursor, typing: Typing) {
    this.#store = store;
    this.#session = session;
    this.#panels = panels;
    this.#cursor = cursor;
    this.#typing = typing;
  }

  all(): Promise<Ask[]> {
    return this.#session.request("asks", () => ({}));
  }

  async about(part: Part, ask: Ask): Promise<void> {
    if (ask.takesClaim) await this.pickClaim(part);
    else await this.#ask(ask.name, `${ask.title}: ${part.name}`, part.id, { part: part.id });
  }

  async verify(claim: string): Promise<void> {
    await this.#ask("verify", "Verifying the claim", claim, { claim });
  }

  async pickClaim(part?: Part): Promise<void> {
    const claims = this.#session.review.claims.filter((claim) => !part || claim.part === part.id);
    const items = claims.map(({ id, quote, path, line, verdict }) => ({
      label: forLabel(quote),
      description: forLabel(joined(verdict.state.replace("-", " "), path !== null && describeLines(path, line))),
      run: () => this.verify(id),
    }));
    const selection = {
      label: "$(selection) The text that is selected in the diff",
      run: () => this.verifySelection(),
    };
    await (await vscode.window.showQuickPick([...items, selection], { title: "Verify a claim" }))?.run();
  }

  async verifySelection(): Promise<void> {
    const { selected } = this.#cursor;
    if (selected?.side !== "head" || selected.text === "")
      throw new Error("select a statement on the new side of the diff first");
    const selection = { path: selected.path, from: selected.from, to: selected.to, text: selected.text };
    await this.#ask("verify", "Verifying the selection", "selection", { selection });
  }

  async readLog(claim: string): Promise<void> {
    const { report, check } = await this.#working(claim, "Reading the CI log", (signal, agent) =>
      this.#session.change("readLog", (review) => ({ review, agent, claim }), { signal }),
    );
    if (check.log) this.#store.set({ logs: { ...this.#store.state.logs, [check.name]: check.log.lines } });
    mustHaveAnswered(report);
  }

  async fetch(claim: string, decompile: boolean): Promise<void> {
    const title = decompile ? "Decompiling the library" : "Fetching the library";
    const { library, offer, report } = await this.#working(claim, title, (signal, agent) =>
      this.#session.change("fetch", (review) => ({ review, agent, claim, decompile }), { signal }),
    );
    if (!library) warn(offer.why);
    if (report) mustHaveAnswered(report);
  }

  async findDocLinks(): Promise<void> {
    const find = (signal: AbortSignal) => this.#session.change("docLinks", (review) => ({ review }), { signal });
    await withProgress("Finding documentation links", find);
  }

  async draft(finding: string, page: Page): Promise<void> {
    const { draft } = await this.#working(finding, "Drafting a comment", (signal, agent) =>
      this.#session.change("draft", (review) => ({ review, agent, finding }), { signal }),
    );
    mustHaveAnswered(draft.report);
    await this.#typing.start({ kind: "finding", finding }, page, draft.body ?? "");
  }

  async #ask(ask: string, title: string, id: string, subject: Subject): Promise<void> {
    const { answer } = await this.#working(id, title, (signal, agent) =>
      this.#session.change("ask", (review) => ({ review, agent, ask, ...subject }), { signal }),
    );
    mustHaveAnswered(answer.report);
    // The claims step shows a listed claim's new verdict in place.
    if (!subject.claim || this.#store.state.step !== "claims") this.#panels.show("overview");
  }

  async #working<T>(
    id: string,
    title: string,
    work: (signal: AbortSignal, agent: Params<"agent">) => Promise<T>,
  ): Promise<T> {
    const agent = settings.agentOptions();
    this.#store.set({ busy: [...this.#store.state.busy, id] });
    try {
      return await withProgress(title, (signal) => work(signal, agent));
    } finally {
      this.#store.set({ busy: this.#store.state.busy.filter((other) => other !== id) });
    }
  }
}

function mustHaveAnswered({ outcome, reason }: PassReport): void {
  if (outcome === "fell-back" || outcome === "skipped")
    throw new Error(`there is no answer: ${reason ?? "none passed its check"}`);
}
