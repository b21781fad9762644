import type { Event } from "second-look";
import * as vscode from "vscode";

import type { Run, State } from "../../shared/protocol";
import { hasAgent } from "../../shared/words";
import type { Engines } from "../engines";
import { attempt, isCancelled, messageOf } from "../notify";
import { repeat } from "../repeat";
import * as settings from "../settings";
import type { Store } from "../store";
import type { Parts } from "./parts";
import { forget, recall, remember } from "./place";
import type { Picked, Session } from "./session";

/** The targets that move on as the reviewer works. */
const FOLLOWED = ["staged", "worktree", "branch"];

/** Makes the review: when it is picked, after a reload, and when its files move on. The open one stays until then. */
export class Runs implements vscode.Disposable {
  readonly #store: Store;
  readonly #engines: Engines;
  readonly #session: Session;
  readonly #parts: Parts;
  readonly #memento: vscode.Memento;
  readonly #listeners: vscode.Disposable;
  /** The latest run. An earlier one shows nothing more. */
  #latest = new AbortController();
  #tried: Picked | undefined;
  #followedTo: string | undefined;
  #restored: Promise<void> | undefined;

  constructor(store: Store, engines: Engines, session: Session, parts: Parts, memento: vscode.Memento) {
    this.#store = store;
    this.#engines = engines;
    this.#session = session;
    this.#parts = parts;
    this.#memento = memento;
    this.#listeners = vscode.Disposable.from(
      remember(store, session, memento),
      repeat(() => this.#follow()),
    );
  }

  /** The plain review first, then the agent's passes if there is an agent. */
  async start(picked: Picked): Promise<void> {
    this.#restored = Promise.resolve();
    this.#store.set({ step: "run" });
    const isDone = await this.#run(picked, async (signal) => {
      await this.#review(picked, signal);
      if (!hasAgent(settings.choice())) return;
      const request = { agent: settings.agentOptions(), reading: true, specialists: true };
      const options = { signal, onEvent: (event: Event) => this.#hear(event, signal) };
      await this.#session.change("passes", (review) => ({ review, ...request }), options);
    });
    const { step, review } = this.#store.state;
    if (isDone && step === "run" && !review?.passes.some(({ outcome }) => outcome === "fell-back")) {
      await this.#parts.read();
    }
  }

  /** Of the open review, or else of the one that could not be made. */
  async startAgain(): Promise<void> {
    const picked = this.#session.picked ?? this.#tried;
    if (picked) await this.start(picked);
  }

  async retry(): Promise<void> {
    if (this.#tried) await this.start(this.#tried);
  }

  cancel(): void {
    this.#latest.abort();
  }

  async close(): Promise<void> {
    this.#next();
    await this.#session.close();
    await forget(this.#memento);
  }

  /** Opens the review that this window last had, once, with no network and no model. */
  restore(): Promise<void> {
    return (this.#restored ??= this.#restore());
  }

  async #restore(): Promise<void> {
    const remembered = recall(this.#memento);
    // A workspace may have lost its trust since.
    if (!remembered || (remembered.picked.source.repo && !this.#store.state.isTrusted)) return;
    const { picked, url, snapshot, place } = remembered;
    const isDone = await this.#run(picked, async (signal) => {
      const engine = await this.#engines.get();
      const showing = engine.request("show", { review: { of: url, repo: picked.source.repo ?? null } });
      const saved = await (url === null ? showing.catch(() => undefined) : showing);
      // The command line may have saved another review of the repository since.
      if (!saved || (url === null && (saved.stale !== null || saved.reviewed.review.snapshot !== snapshot))) {
        return this.#review(picked, signal, place);
      }
      const { reviewed, stale } = saved;
      const lastSent = reviewed.review.snapshot === snapshot ? place.lastSent : null;
      await this.#session
        .open({ ...picked, engine, id: reviewed.id }, signal, { ...place, stale, lastSent })
        .catch((error: unknown) => Promise.reject(stale === null ? (error as Error) : new Error(stale)));
    });
    if (!isDone) this.#store.set({ step: "run" });
  }

  /** Reviews the reviewer's own work again once it has changed. That runs no pass, and keeps their place. */
  async #follow(): Promise<void> {
    const [{ picked }, { signal }] = [this.#session, this.#latest];
    const isFree = () => this.#store.state.run?.state !== "running" && this.#store.state.busy.length === 0;
    if (!picked || !FOLLOWED.includes(picked.source.target?.kind ?? "") || !vscode.window.state.focused) return;
    const snapshot = await (await this.#engines.get()).request("snapshot", picked.source);
    if (!isFree() || signal !== this.#latest.signal) return;
    if (snapshot === this.#session.review.snapshot) this.#followedTo = undefined;
    else if (snapshot !== this.#followedTo) {
      this.#followedTo = snapshot;
      await this.#run(picked, (signal) => this.#review(picked, signal));
      const { run } = this.#store.state;
      if (run?.error) this.#store.set({ stale: run.error });
    }
  }

  async #review(picked: Picked, signal: AbortSignal, place?: Partial<State>): Promise<void> {
    const engine = await this.#engines.get();
    const context = { criteriaHeading: settings.criteriaHeading() };
    const request = { source: picked.source, context, exclude: settings.exclude(), new: true };
    const { id } = await engine.request("review", request, { signal, onEvent: (event) => this.#hear(event, signal) });
    await this.#session.open({ ...picked, engine, id }, signal, place);
    this.#amend(signal, { isOpen: true });
  }

  /** Shows some work as the run, and gives whether it got to its end. */
  async #run(picked: Picked, work: (signal: AbortSignal) => Promise<void>): Promise<boolean> {
    const signal = this.#next();
    this.#tried = picked;
    this.#store.set({
      run: { name: picked.name, state: "running", isOpen: false, stages: [], notes: [], error: null },
    });
    try {
      await work(signal);
      this.#amend(signal, { state: "done", isOpen: true });
      return !signal.aborted;
    } catch (error) {
      this.#amend(signal, isCancelled(error) ? { state: "cancelled" } : { state: "failed", error: messageOf(error) });
      return false;
    }
  }

  #next(): AbortSignal {
    this.#latest.abort();
    return (this.#latest = new AbortController()).signal;
  }

  #hear(event: Event, signal: AbortSignal): void {
    const { stages = [], notes = [] } = this.#store.state.run ?? {};
    if (event.event === "reviewed") {
      void attempt(() => this.#session.sync());
    } else if (event.event === "note") {
      this.#amend(signal, { notes: [...new Set([...notes, event.message])] });
    } else if (event.event === "progress") {
      this.#amend(signal, { stages: [...stages.filter(({ stage }) => stage !== event.stage), event] });
    }
  }

  #amend(signal: AbortSignal, changed: Partial<Run>): void {
    const { run } = this.#store.state;
    if (run && signal === this.#latest.signal) this.#store.set({ run: { ...run, ...changed } });
  }

  dispose(): void {
    this.#listeners.dispose();
    this.#latest.abort();
  }
}
