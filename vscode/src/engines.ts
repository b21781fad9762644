import { existsSync } from "node:fs";
import { homedir } from "node:os";

import { Engine } from "second-look";
import * as vscode from "vscode";

import type { Credentials } from "./credentials";
import * as settings from "./settings";

/** Gives an engine with today's credentials. The addon is loaded by the first call, and not before. */
export class Engines implements vscode.Disposable {
  readonly #addon: string;
  readonly #credentials: Credentials;
  readonly #usesGitHub: boolean;
  readonly #listeners: vscode.Disposable;
  /** An earlier one stays open, since a review may still be running on it. */
  readonly #made: Engine[] = [];
  #current: Promise<Engine> | undefined;
  /** Fires when the credentials change. */
  readonly onDidChange: vscode.Event<void>;

  constructor(context: vscode.ExtensionContext, credentials: Credentials, { usesGitHub }: { usesGitHub: boolean }) {
    this.#addon = context.asAbsolutePath(`dist/second-look.${process.platform}-${process.arch}.node`);
    this.#credentials = credentials;
    this.#usesGitHub = usesGitHub;
    this.onDidChange = credentials.onDidChange;
    const forget = () => (this.#current = undefined);
    this.#listeners = vscode.Disposable.from(
      credentials.onDidChange(forget),
      settings.onDidChange(["mirrorViewed"], forget),
    );
  }

  get(): Promise<Engine> {
    this.#current ??= this.#make().catch((error: unknown) => {
      this.#current = undefined;
      throw error;
    });
    return this.#current;
  }

  async #make(): Promise<Engine> {
    if (!existsSync(this.#addon)) {
      throw new Error(
        `this copy of Second Look has no addon for ${process.platform}-${process.arch}. ` +
          "Install the .vsix for this platform, or build one here with `scripts/vsix`",
      );
    }
    const [keys, session] = await Promise.all([
      this.#credentials.keys(),
      this.#usesGitHub ? this.#credentials.gitHubSession() : undefined,
    ]);
    // As a variable, the account's token goes to github.com alone. In a request it would follow any pasted URL.
    const env = { ...process.env, ...keys, ...(session && { GH_TOKEN: session.accessToken }) };
    const overrides = { mirrorViewed: settings.mirrorViewed() };
    const engine = new Engine({ addon: this.#addon, cwd: homedir(), env, overrides });
    this.#made.push(engine);
    return engine;
  }

  dispose(): void {
    this.#listeners.dispose();
    for (const engine of this.#made) engine.close();
  }
}
