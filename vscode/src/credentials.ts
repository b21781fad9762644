import * as vscode from "vscode";

import { AGENTS } from "../shared/words";

const SCOPES = ["repo"];

/** The model keys in the editor's secret storage, and its GitHub account. They reach the engine as its environment. */
export class Credentials implements vscode.Disposable {
  readonly #secrets: vscode.SecretStorage;
  readonly #changed = new vscode.EventEmitter<void>();
  readonly #listeners: vscode.Disposable;
  readonly onDidChange = this.#changed.event;

  constructor(secrets: vscode.SecretStorage) {
    this.#secrets = secrets;
    this.#listeners = vscode.Disposable.from(
      secrets.onDidChange(() => this.#changed.fire()),
      vscode.authentication.onDidChangeSessions(({ provider }) => {
        if (provider.id === "github") this.#changed.fire();
      }),
    );
  }

  async keys(): Promise<Record<string, string>> {
    const variables = Object.values(AGENTS).flatMap(({ key }) => key ?? []);
    const stored = await Promise.all(variables.map(async (name) => [name, await this.#secrets.get(name)] as const));
    return Object.fromEntries(stored.flatMap(([name, value]) => (value ? [[name, value]] : [])));
  }

  /** An empty key removes the stored one. */
  async setKey(variable: string, key: string): Promise<void> {
    await (key ? this.#secrets.store(variable, key) : this.#secrets.delete(variable));
    this.#changed.fire();
  }

  /** The account that the reviewer has already let us use. It never asks. */
  async gitHubSession(): Promise<vscode.AuthenticationSession | undefined> {
    if (isForAnotherServer()) return undefined;
    try {
      return await vscode.authentication.getSession("github", SCOPES, { silent: true });
    } catch {
      // Some builds of the editor have no GitHub accounts. The engine has its own token sources.
      return undefined;
    }
  }

  async signIn(): Promise<void> {
    if (isForAnotherServer()) {
      throw new Error(
        "the editor's account is for github.com, and GITHUB_API_URL or GH_HOST names another server. " +
          "Set GH_TOKEN, or run `gh auth login`",
      );
    }
    await vscode.authentication.getSession("github", SCOPES, { createIfNone: true });
    this.#changed.fire();
  }

  dispose(): void {
    this.#listeners.dispose();
  }
}

/** Whether the engine would send `GH_TOKEN` somewhere other than github.com. */
function isForAnotherServer(): boolean {
  const { GITHUB_API_URL: api = "", GH_HOST: host = "" } = process.env;
  return !/^(https:\/\/api\.github\.com\/?)?$/.test(api) || /\.ghe\.com/i.test(host);
}
