import * as vscode from "vscode";

import type { Engines } from "../engines";
import { forLabel } from "../escape";
import { chooseRepository, type Git, type GitRepository } from "../git";
import { commands, inform } from "../notify";
import { lookAgain, undoFixes } from "./again";
import { StagedChange } from "./change";
import { Fixes } from "./fixes";
import { describeNoFindings } from "./gaps";
import { Problems } from "./problems";

/** The author's side: the staged change of every repository in the window. */
export class Staged implements vscode.Disposable {
  /** By the repository's root. Each has engines of its own, so that staging in one closes no review of another. */
  readonly #all = new Map<string, { problems: Problems; engines: Engines }>();
  readonly #newEngines: () => Engines;
  readonly #log = vscode.window.createOutputChannel("Second Look", { log: true });
  readonly #fixes = new Fixes();
  readonly #listeners: vscode.Disposable[];

  constructor(newEngines: () => Engines) {
    this.#newEngines = newEngines;
    this.#listeners = [
      vscode.languages.registerCodeActionsProvider(
        { scheme: "file" },
        { provideCodeActions: ({ uri }, range) => this.#quickFixes(uri, range) },
        { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
      ),
      commands({
        reviewStaged: (from?: vscode.SourceControl) => this.#force(from),
        lookAgain: async (from?: vscode.SourceControl) => {
          const chosen = await this.#choose(from);
          if (chosen) await lookAgain(chosen.problems.change, await chosen.engines.get());
        },
        undoFixes: async () => {
          const chosen = await this.#choose(undefined);
          if (chosen) await undoFixes(chosen.problems.change, await chosen.engines.get(), null);
        },
        previewFix: (root: string, finding: string) => this.#fixes.previewAndApply(this.#change(root), finding),
        dismissStaged: (root: string, finding: string) => this.#dismiss(this.#change(root), finding),
      }),
    ];
  }

  follow(git: Git): void {
    const open = (repository: GitRepository) => {
      this.#close(repository.rootUri.fsPath);
      const engines = this.#newEngines();
      this.#all.set(repository.rootUri.fsPath, {
        problems: new Problems(new StagedChange(repository, engines, this.#log)),
        engines,
      });
    };
    this.#listeners.push(
      git.onDidOpenRepository(open),
      git.onDidCloseRepository(({ rootUri }) => this.#close(rootUri.fsPath)),
    );
    git.repositories.forEach(open);
  }

  #quickFixes(uri: vscode.Uri, range: vscode.Range): vscode.CodeAction[] {
    return [...this.#all].flatMap(([root, { problems }]) =>
      problems.at(uri, range).flatMap(({ finding, diagnostic }) => {
        const action = (title: string, command: string) =>
          Object.assign(new vscode.CodeAction(forLabel(title), vscode.CodeActionKind.QuickFix), {
            diagnostics: [diagnostic],
            command: { title, command: `secondLook.${command}`, arguments: [root, finding.id] },
          });
        const dismiss = action(`Dismiss this finding (${finding.rule})`, "dismissStaged");
        return finding.fix ? [action(`Preview the fix (${finding.rule})`, "previewFix"), dismiss] : [dismiss];
      }),
    );
  }

  async #force(from: vscode.SourceControl | undefined): Promise<void> {
    const opened = await (await this.#choose(from))?.problems.change.force();
    if (!opened) return;
    if (opened.review.files.length === 0) void inform("nothing is staged.");
    else if (opened.review.findings.length === 0) void inform(describeNoFindings(opened));
    else await vscode.commands.executeCommand("workbench.panel.markers.view.focus");
  }

  async #dismiss(change: StagedChange, finding: string): Promise<void> {
    const { opened } = change;
    if (!opened) return;
    const { engine, id: review } = opened;
    await engine.request("dismiss", { review, findings: [finding] });
    await change.update(engine, opened);
  }

  /** The Source Control view names its repository. From the palette, the reviewer is asked if there are several. */
  async #choose(from: vscode.SourceControl | undefined) {
    if (!vscode.workspace.isTrusted)
      throw new Error("this workspace's repositories are not read in Restricted Mode. Trust it first");
    if (this.#all.size === 0) throw new Error("no git repository is open in this window");
    const root = from?.rootUri?.fsPath ?? (await chooseRepository([...this.#all.keys()]));
    return root === undefined ? undefined : this.#all.get(root);
  }

  #change(root: string): StagedChange {
    const change = this.#all.get(root)?.problems.change;
    if (!change) throw new Error("that repository is no longer open in this window");
    return change;
  }

  #close(root: string): void {
    const closed = this.#all.get(root);
    if (closed) vscode.Disposable.from(closed.problems, closed.problems.change, closed.engines).dispose();
    this.#all.delete(root);
  }

  dispose(): void {
    for (const root of this.#all.keys()) this.#close(root);
    vscode.Disposable.from(...this.#listeners, this.#fixes, this.#log).dispose();
  }
}
