import type { Engine, Event, Reviewed, Source, View } from "second-look";
import * as vscode from "vscode";

import { hasAgent } from "../../shared/words";
import type { Engines } from "../engines";
import { watchIndex, type GitRepository } from "../git";
import { attempt, isCancelled, messageOf } from "../notify";
import { repeat } from "../repeat";
import * as settings from "../settings";

const DEBOUNCE_MS = 500;

/** A review as it stands, and the engine in which it is open. */
export interface Opened extends Reviewed {
  engine: Engine;
  view: View;
  stamp: string;
}

/** Keeps the review of one repository's staged change up to date. */
export class StagedChange implements vscode.Disposable {
  readonly root: vscode.Uri;
  readonly #repository: GitRepository;
  readonly #engines: Engines;
  readonly #log: vscode.LogOutputChannel;
  readonly #changed = new vscode.EventEmitter<void>();
  readonly #listeners: vscode.Disposable;
  #timer: NodeJS.Timeout | undefined;
  #checks = 0;
  #readings = 0;
  /** The snapshot that is reviewed or being reviewed, and what ends that work. */
  #work: { snapshot: string; control: AbortController } | undefined;
  #opened: Opened | undefined;
  #failure: string | undefined;
  /** Fires when the review changes, and when the files that its findings are placed in may have. */
  readonly onDidChange = this.#changed.event;

  constructor(repository: GitRepository, engines: Engines, log: vscode.LogOutputChannel) {
    this.root = repository.rootUri;
    this.#repository = repository;
    this.#engines = engines;
    this.#log = log;
    const restart = () => {
      this.#clear();
      this.#schedule();
    };
    const askAgain = () => settings.runsSpecialists() && restart();
    this.#listeners = vscode.Disposable.from(
      repository.state.onDidChange(() => this.#schedule()),
      watchIndex(repository),
      settings.onDidChange(["staged", "exclude"], restart),
      settings.onDidChange(["agent", "model", "effort", "path", "budget"], askAgain),
      engines.onDidChange(askAgain),
      // A finding may be dismissed in the side bar or on the command line.
      repeat(async () => this.#opened && this.update(this.#opened.engine, this.#opened, this.#opened.stamp)),
    );
    this.#schedule();
  }

  get opened(): Opened | undefined {
    return this.#opened;
  }

  /** Why the staged change has no review, if that is a failure. */
  get failure(): string | undefined {
    return this.#failure;
  }

  get source(): Source {
    return { target: { kind: "staged" }, repo: this.root.fsPath };
  }

  /** Reviews the staged change, whether or not it has changed. */
  async force(): Promise<Opened | undefined> {
    const engine = await this.#engines.get();
    await this.#review(engine, await engine.request("snapshot", this.source));
    return this.#opened;
  }

  /** Shows a review as it stands, unless other content has been staged since, or the stamp `unless` still holds. */
  async update(engine: Engine, { id, review }: Reviewed, unless: string | null = null): Promise<void> {
    const work = (this.#work ??= { snapshot: review.snapshot, control: new AbortController() });
    if (review.snapshot !== work.snapshot) return;
    const reading = unless === null ? ++this.#readings : this.#readings;
    const current = await engine.request("current", { review: id, unless });
    if (!current || work !== this.#work || reading !== this.#readings) return;
    this.#opened = { ...current.reviewed, engine, view: current.view, stamp: current.stamp };
    this.#changed.fire();
  }

  #schedule(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#check(), DEBOUNCE_MS);
  }

  async #check(): Promise<void> {
    const check = ++this.#checks;
    if (this.#repository.state.indexChanges.length === 0) {
      this.#clear();
      return;
    }
    if (!settings.reviewsStaged() && !this.#work) return;
    try {
      const engine = await this.#engines.get();
      const snapshot = await engine.request("snapshot", this.source);
      if (check !== this.#checks) return;
      if (snapshot === this.#work?.snapshot) this.#changed.fire();
      else if (settings.reviewsStaged()) await this.#review(engine, snapshot);
      else this.#clear();
    } catch (error) {
      if (isCancelled(error)) return;
      this.#failure = messageOf(error);
      this.#log.error(`${this.root.fsPath}: ${this.#failure}`);
      this.#changed.fire();
    }
  }

  async #review(engine: Engine, snapshot: string): Promise<void> {
    this.#clear();
    const work = (this.#work = { snapshot, control: new AbortController() });
    const { signal } = work.control;
    const show = async (reviewed: Reviewed) => signal.aborted || this.update(engine, reviewed);
    // It is not saved: staging is no look at the change, and must not displace the reviewer's last review.
    const plain = await engine.request(
      "review",
      { source: this.source, exclude: settings.exclude(), noSave: true },
      { signal },
    );
    work.snapshot = plain.review.snapshot;
    this.#log.info(`${this.root.fsPath}: reviewed the staged change ${work.snapshot}`);
    await show(plain);
    if (!settings.runsSpecialists() || !hasAgent(settings.choice()) || plain.review.parts.length === 0) return;

    const onEvent = (event: Event) => event.event === "reviewed" && void attempt(() => show(event.reviewed));
    const progress = { location: vscode.ProgressLocation.Window, title: "Second Look: looking for defects" };
    const request = { review: plain.id, agent: settings.agentOptions(), docLinks: false };
    const looking = () => engine.request("passes", request, { signal, onEvent });
    await show(await vscode.window.withProgress(progress, looking));
  }

  #clear(): void {
    this.#work?.control.abort();
    [this.#work, this.#opened, this.#failure] = [undefined, undefined, undefined];
    this.#changed.fire();
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#checks++;
    this.#listeners.dispose();
    this.#clear();
  }
}
