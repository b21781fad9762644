import type { Current, Engine, Method, Params, Part, RequestOptions, Result, Review, Source } from "second-look";
import type * as vscode from "vscode";

import { NEAR, type OpenPart, type Sight, type State, type Step } from "../../shared/protocol";
import { partWith, successor } from "../../shared/reading";
import type { Engines } from "../engines";
import { attempt, cancelled, load } from "../notify";
import { repeat } from "../repeat";
import { NO_REVIEW, type Store } from "../store";

/** A change, and what it is called until it has a review. */
export interface Picked {
  source: Source;
  name: string;
}

/** A review in an engine. */
export interface Opened extends Picked {
  engine: Engine;
  id: string;
}

interface Held extends Opened {
  stamp: string | null;
  /** Ends when another review takes this one's place. */
  life: AbortController;
}

/**
 * The open review. The engine has the only copy of it and of the work on it. This reads all of that at once, one
 * reading after another, and nothing else sets it in the store.
 */
export class Session implements vscode.Disposable {
  readonly #store: Store;
  readonly #engines: Engines;
  /** The command line and other windows work on the same files. */
  readonly #watch = repeat(() => this.#sync({ ifChanged: true }));
  #held: Held | undefined;
  #lastTurn: Promise<unknown> = Promise.resolve();

  constructor(store: Store, engines: Engines) {
    this.#store = store;
    this.#engines = engines;
  }

  /** The review, for a command that means nothing without one. */
  get review(): Review {
    const { review } = this.#store.state;
    if (!review) throw new Error("no review is open. Run “Second Look: Review pull request” first");
    return review;
  }

  get part(): Part | undefined {
    const { review, part } = this.#store.state;
    return review?.parts.find(({ id }) => id === part?.id);
  }

  get picked(): Picked | undefined {
    return this.#held && { source: this.#held.source, name: this.#held.name };
  }

  goTo(step: Step): void {
    const { step: before, seen } = this.#store.state;
    if (step !== before) this.#store.set({ step, seen: [...new Set([...seen, before])] });
  }

  /** Puts a review in the place of the open one. `place` is what a reload remembered. */
  open(opened: Opened, signal: AbortSignal, place: Partial<State> = {}): Promise<void> {
    return this.inTurn(async () => {
      const held: Held = { ...opened, stamp: null, life: new AbortController() };
      const current = await this.#current(held, null);
      if (!current) throw cancelled();
      const { name, review, comments, seen, submitAs, lastSent, part } = this.#store.state;
      const isSameSubject = comments?.pullRequest === current.comments?.pullRequest;
      const isSameChange = isSameSubject && (!comments?.isLocal || name === opened.name);
      const isSameState = review?.snapshot === current.reviewed.review.snapshot;
      const kept = { ...(isSameChange && { seen, submitAs, part }), ...(isSameState && { lastSent }), ...place };
      const shown = await this.#shown(held, current, kept.part ?? null);
      if (signal.aborted) throw cancelled();
      this.#held?.life.abort();
      this.#held = held;
      this.#store.set({ ...NO_REVIEW, ...kept, ...shown, name: opened.name });
      if (current.reviewed.pullRequest !== null) void attempt(() => this.readContext());
    });
  }

  close(): Promise<void> {
    return this.inTurn(() => {
      this.#held?.life.abort();
      this.#held = undefined;
      this.#store.set({ ...NO_REVIEW, run: null, step: "pick" });
      return Promise.resolve();
    });
  }

  /** Reads the review again, after something has changed it. */
  sync(): Promise<void> {
    return this.#sync({ ifChanged: false });
  }

  /** Makes a part the open one, with this much of it in sight. */
  show(id: string, sight: Sight): Promise<void> {
    return this.inTurn(async () => {
      const part = this.review.parts.find((part) => part.id === id);
      if (!part || !this.#held) throw new Error("that part is no longer in the review");
      this.#store.set({ part: await drawn(this.#held, part, sight, false) });
    });
  }

  /** Waits for what surrounds the pull request. Its threads then have their places in the view. */
  async readContext(): Promise<void> {
    const [held, text] = [this.#held, this.review.description ?? ""];
    if (!this.#store.state.context) this.#store.set({ context: { state: "loading" } });
    const description = await this.request("hiddenText", () => ({ text }));
    const context = await load(() => this.request("context", (review) => ({ review })));
    if (held !== this.#held) return;
    this.#store.set({ description, context });
    await this.sync();
  }

  /** Makes a request about this review. If another review takes its place meanwhile, it ends as cancelled. */
  async request<M extends Method>(
    method: M,
    params: (review: string) => Params<M>,
    options?: RequestOptions,
  ): Promise<Result<M>> {
    const { engine, id, life } = await this.#inTodaysEngine();
    const signal = options?.signal ? AbortSignal.any([life.signal, options.signal]) : life.signal;
    const result = await engine.request(method, params(id), { ...options, signal });
    if (life.signal.aborted) throw cancelled();
    return result;
  }

  /** As `request`, for one that changes the review or the work on it, as even a failed one may have. */
  async change<M extends Method>(
    method: M,
    params: (review: string) => Params<M>,
    options?: RequestOptions,
  ): Promise<Result<M>> {
    try {
      return await this.request(method, params, options);
    } finally {
      await this.sync();
    }
  }

  /** Does some work after all that came before it, and while no other review can take this one's place. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#lastTurn.then(work);
    this.#lastTurn = done.catch(() => undefined);
    return done;
  }

  #sync({ ifChanged }: { ifChanged: boolean }): Promise<void> {
    return this.inTurn(async () => {
      const held = this.#held;
      const current = held && (await this.#current(held, ifChanged ? held.stamp : null));
      if (held && current) this.#store.set(await this.#shown(held, current, this.#store.state.part));
    });
  }

  async #current(held: Held, unless: string | null): Promise<Current | null> {
    const current = await held.engine.request("current", { review: held.id, unless });
    if (current) [held.id, held.stamp] = [current.reviewed.id, current.stamp];
    return current;
  }

  async #shown(held: Held, { reviewed, view, comments, typed }: Current, open: OpenPart | null) {
    const { review, memory, pullRequest } = reviewed;
    const now = open && (this.part ? successor(review.parts, this.part) : partWith(review.parts, open.id));
    const isSame = now?.id === open?.id;
    const part = open && now ? await drawn(held, now, isSame ? open.sight : NEAR, open.hasChanged || !isSame) : null;
    return { review, memory, pullRequest, view, comments, typed, part };
  }

  /** New credentials mean a new engine, in which the review is opened again once no run needs the old one. */
  async #inTodaysEngine(): Promise<Held> {
    const [{ url, snapshot }, held] = [this.review, this.#held];
    if (!held) throw cancelled();
    const engine = await this.#engines.get();
    if (held.engine !== engine && this.#store.state.run?.state !== "running") {
      const { reviewed } = await engine.request("show", { review: { of: url, repo: held.source.repo ?? null } });
      if (reviewed.review.snapshot === snapshot) Object.assign(held, { engine, id: reviewed.id });
    }
    return held;
  }

  dispose(): void {
    this.#watch.dispose();
    this.#held?.life.abort();
  }
}

async function drawn({ engine, id: review }: Opened, part: Part, sight: Sight, hasChanged: boolean): Promise<OpenPart> {
  // A lock file's notes stand for its lines. Any other part is opened in order to see them.
  const options = { ...sight, parts: [part.id], rows: true, syntax: true, brief: part.inSight !== null };
  const shown = await load(async () => (await engine.request("view", { review, options })).parts[0] ?? null);
  return { id: part.id, sight, hasChanged, shown };
}
