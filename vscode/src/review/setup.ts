import * as vscode from "vscode";

import type { Choice } from "../../shared/protocol";
import { AGENTS, agentTitle, hasAgent } from "../../shared/words";
import type { Credentials } from "../credentials";
import type { Engines } from "../engines";
import { load } from "../notify";
import * as settings from "../settings";
import type { Store } from "../store";

/** The first step: which agent, and what its probe finds. */
export class Setup implements vscode.Disposable {
  readonly #store: Store;
  readonly #engines: Engines;
  readonly #credentials: Credentials;
  readonly #listeners: vscode.Disposable;
  /** There is none until something needs the probe, which may start the agent's program. */
  #probing: AbortController | undefined;

  constructor(store: Store, engines: Engines, credentials: Credentials) {
    this.#store = store;
    this.#engines = engines;
    this.#credentials = credentials;
    const follow = () => {
      store.set({ choice: settings.choice(), limits: settings.limits() });
      if (this.#probing) void this.probe();
    };
    this.#listeners = vscode.Disposable.from(
      settings.onDidChange(["agent", "model", "effort", "account", "path", "budget"], follow),
      credentials.onDidChange(follow),
    );
  }

  async choose(setting: keyof Choice, value: string): Promise<void> {
    if (setting === "agent") {
      // One agent's model, effort and account mean nothing to another. No run may start while they are half cleared.
      await settings.choose("agent", "none");
      for (const other of ["model", "effort", "account"] as const) {
        if (settings.choice()[other]) await settings.choose(other, "");
      }
    }
    await settings.choose(setting, value);
  }

  probeOnce(): void {
    if (!this.#probing) void this.probe();
  }

  /** Asks what the agent is and supports. It calls no model. */
  async probe(): Promise<void> {
    this.#probing?.abort();
    const { signal } = (this.#probing = new AbortController());
    const choice = settings.choice();
    this.#store.set({ probe: hasAgent(choice) ? { state: "loading" } : null });
    if (!hasAgent(choice)) return;
    let hasKey = false;
    const probe = await load(async () => {
      hasKey = (AGENTS[choice.agent]?.key ?? "") in (await this.#credentials.keys());
      return (await this.#engines.get()).request("agent", settings.agentOptions(), { signal });
    });
    if (!signal.aborted) this.#store.set({ probe, hasKey });
  }

  async setKey(): Promise<void> {
    const withKeys = Object.entries(AGENTS).flatMap(([agent, { key }]) =>
      key ? [{ agent, key, label: agentTitle(agent) }] : [],
    );
    const chosen =
      withKeys.find(({ agent }) => agent === settings.choice().agent) ??
      (await vscode.window.showQuickPick(withKeys, { title: "Whose key?" }));
    if (!chosen) return;
    const key = await vscode.window.showInputBox({
      title: `${chosen.label} key`,
      prompt: "It is kept in the editor's secret storage. Leave it empty to remove the stored key.",
      password: true,
      ignoreFocusOut: true,
    });
    if (key !== undefined) await this.#credentials.setKey(chosen.key, key.trim());
  }

  dispose(): void {
    this.#listeners.dispose();
    this.#probing?.abort();
  }
}
