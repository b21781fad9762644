import { sep } from "node:path";

import type { Target } from "second-look";
import * as vscode from "vscode";

import type { LocalTarget } from "../../shared/protocol";
import type { Credentials } from "../credentials";
import type { Engines } from "../engines";
import { chooseRepository, nameAmong, type Git } from "../git";
import { load } from "../notify";
import type { Store } from "../store";
import type { Runs } from "./runs";

const LOCAL: Record<LocalTarget, { target: Target; name: string }> = {
  staged: { target: { kind: "staged" }, name: "Staged change" },
  worktree: { target: { kind: "worktree" }, name: "Working tree" },
  branch: { target: { kind: "branch", base: null }, name: "This branch" },
  commit: { target: { kind: "named", name: "HEAD" }, name: "Last commit" },
};

/** A pull request's URL, or `owner/repo#12`. */
const NAMES_ITS_REPOSITORY = /:\/\/|\/pull\/\d|\/.+#\d+$/;

/** The second step: what to review. */
export class Picker implements vscode.Disposable {
  readonly #store: Store;
  readonly #engines: Engines;
  readonly #credentials: Credentials;
  readonly #runs: Runs;
  readonly #listeners: vscode.Disposable[];
  #listing: AbortController | undefined;

  constructor(store: Store, engines: Engines, credentials: Credentials, runs: Runs) {
    this.#store = store;
    this.#engines = engines;
    this.#credentials = credentials;
    this.#runs = runs;
    this.#listeners = [vscode.workspace.onDidGrantWorkspaceTrust(() => store.set({ isTrusted: true }))];
  }

  follow(git: Git): void {
    const update = () => {
      const paths = git.repositories.map(({ rootUri }) => rootUri.fsPath).sort();
      const home = this.#home();
      this.#store.set({ repositories: paths.map((path) => ({ name: nameAmong(paths, path), path })) });
      if (this.#listing && home !== this.#home()) void this.list();
    };
    this.#listeners.push(git.onDidOpenRepository(update), git.onDidCloseRepository(update));
    update();
  }

  async list(): Promise<void> {
    this.#listing?.abort();
    const { signal } = (this.#listing = new AbortController());
    this.#store.set({ pulls: { state: "loading" } });
    const [pulls, session] = await Promise.all([
      load(async () => (await this.#engines.get()).request("list", { repo: this.#home() }, { signal })),
      this.#credentials.gitHubSession(),
    ]);
    if (!signal.aborted) this.#store.set({ pulls, login: session?.account.label ?? null });
  }

  async signIn(): Promise<void> {
    await this.#credentials.signIn();
    await this.list();
  }

  /** `name` is a pull request in any of its forms, a commit or a range. */
  async reviewNamed(text: string): Promise<void> {
    const name = text.trim();
    const paths = this.#store.state.repositories.map(({ path }) => path);
    const isUnclear = paths.length > 1 && !NAMES_ITS_REPOSITORY.test(name);
    const repo = isUnclear ? await chooseRepository(paths, `Which repository has ${name}?`) : this.#home();
    if (repo !== undefined) await this.#runs.start({ source: { target: { kind: "named", name }, repo }, name });
  }

  reviewLocal(repository: string, which: LocalTarget): Promise<void> {
    const found = this.#store.state.repositories.find(({ path }) => path === repository);
    if (!found) throw new Error("that repository is no longer open in this window");
    const { target, name } = LOCAL[which];
    return this.#runs.start({ source: { target, repo: repository }, name: `${name} of ${found.name}` });
  }

  /** The repository whose pull requests are listed: that of the active file, else the first. */
  #home(): string | null {
    const paths = this.#store.state.repositories.map(({ path }) => path);
    const file = vscode.window.activeTextEditor?.document.uri.fsPath ?? "";
    return paths.findLast((path) => file.startsWith(path + sep)) ?? paths[0] ?? null;
  }

  dispose(): void {
    this.#listing?.abort();
    vscode.Disposable.from(...this.#listeners).dispose();
  }
}
