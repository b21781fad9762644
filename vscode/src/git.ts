// The repositories of this window, as the editor's own Git extension finds them.

import { readFileSync, statSync, unwatchFile, watchFile } from "node:fs";
import { join, resolve, sep } from "node:path";

import * as vscode from "vscode";

import { forLabel } from "./escape";

export interface GitRepository {
  readonly rootUri: vscode.Uri;
  readonly state: {
    readonly indexChanges: readonly unknown[];
    readonly onDidChange: vscode.Event<void>;
  };
  status(): Promise<void>;
}

export interface Git {
  readonly repositories: GitRepository[];
  readonly onDidOpenRepository: vscode.Event<GitRepository>;
  readonly onDidCloseRepository: vscode.Event<GitRepository>;
}

interface GitExtension {
  readonly enabled: boolean;
  readonly onDidChangeEnablement: vscode.Event<boolean>;
  getAPI(version: 1): Git;
}

/** Waits until the workspace is trusted and the Git extension is on, which may be never. */
export async function whenGitIsReady(): Promise<Git> {
  if (!vscode.workspace.isTrusted) await next(vscode.workspace.onDidGrantWorkspaceTrust);
  const find = () => vscode.extensions.getExtension<GitExtension>("vscode.git");
  let found = find();
  for (; !found; found = find()) await next(vscode.extensions.onDidChange);
  const extension = await found.activate();
  if (!extension.enabled) await next(extension.onDidChangeEnablement);
  return extension.getAPI(1);
}

/**
 * Has the Git extension look again whenever the index is written. By itself it drops a change that comes while one
 * of its own commands runs or before its watcher is up, and waits while the window has no focus.
 */
export function watchIndex(repository: GitRepository): vscode.Disposable {
  const root = repository.rootUri.fsPath;
  const dotGit = join(root, ".git");
  // In a linked worktree or a submodule, it is a file that names the folder.
  const isLink = statSync(dotGit, { throwIfNoEntry: false })?.isFile();
  const index = join(
    isLink ? resolve(root, readFileSync(dotGit, "utf8").replace("gitdir:", "").trim()) : dotGit,
    "index",
  );
  const look = () => void repository.status().catch(() => undefined);
  watchFile(index, { interval: 500, persistent: false }, look);
  look();
  return new vscode.Disposable(() => unwatchFile(index, look));
}

/** The shortest end of a folder's path that no other of these has. */
export function nameAmong(roots: string[], root: string): string {
  const ends = root.split(sep).map((_, at, names) => names.slice(-1 - at).join(sep));
  return ends.find((end) => roots.every((other) => other === root || !other.endsWith(sep + end))) ?? root;
}

/** Asks only if there are several. */
export async function chooseRepository(roots: string[], title = "Which repository?"): Promise<string | undefined> {
  if (roots.length < 2) return roots[0];
  const items = roots
    .toSorted()
    .map((root) => ({ label: forLabel(nameAmong(roots, root)), description: forLabel(root), root }));
  return (await vscode.window.showQuickPick(items, { title: forLabel(title) }))?.root;
}

function next<T>(event: vscode.Event<T>): Promise<T> {
  return new Promise((resolve) => {
    const listener = event((value) => {
      listener.dispose();
      resolve(value);
    });
  });
}
