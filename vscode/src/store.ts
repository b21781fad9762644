import { isDeepStrictEqual } from "node:util";

import * as vscode from "vscode";

import type { State } from "../shared/protocol";
import * as settings from "./settings";

/** All that belongs to one review, as it is before there is one. */
export const NO_REVIEW = {
  seen: [],
  name: null,
  review: null,
  pullRequest: null,
  view: null,
  memory: null,
  stale: null,
  context: null,
  description: null,
  logs: {},
  part: null,
  uses: null,
  busy: [],
  comments: null,
  typed: [],
  submitAs: "comment",
  preview: null,
  sent: null,
  lastSent: null,
} satisfies Partial<State>;

/** The one state that the pages and the status bar show. Its values are replaced, never changed. */
export class Store {
  readonly #changed = new vscode.EventEmitter<Partial<State>>();
  readonly onDidChange = this.#changed.event;

  #state: Readonly<State> = {
    ...NO_REVIEW,
    step: "pick",
    run: null,
    choice: settings.choice(),
    limits: settings.limits(),
    probe: null,
    hasKey: false,
    login: null,
    pulls: null,
    repositories: [],
    isTrusted: vscode.workspace.isTrusted,
  };

  get state(): Readonly<State> {
    return this.#state;
  }

  /** A value that equals the one before is no change, so nothing is drawn again for it. */
  set(values: Partial<State>): void {
    const isNew = ([key, value]: [string, unknown]) => !isDeepStrictEqual(value, this.#state[key as keyof State]);
    const changed = Object.fromEntries(Object.entries(values).filter(isNew));
    if (Object.keys(changed).length === 0) return;
    this.#state = { ...this.#state, ...changed };
    this.#changed.fire(changed);
  }

  /** Calls `listener` whenever one of these keys changes. */
  watch(keys: (keyof State)[], listener: (state: Readonly<State>) => void): vscode.Disposable {
    return this.onDidChange((changed) => {
      if (keys.some((key) => key in changed)) listener(this.#state);
    });
  }
}
