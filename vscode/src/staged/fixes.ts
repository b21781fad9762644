import { posix } from "node:path";

import type { Finding } from "second-look";
import * as vscode from "vscode";

import { closeTabs, fileOf } from "../editor/tabs";
import { lineRange } from "../editor/uris";
import { forLabel } from "../escape";
import type { Opened, StagedChange } from "./change";

const SCHEME = "second-look-fix";

/** Previews a fix against the staged content, and then makes it an unsaved edit. It never saves or stages. */
export class Fixes implements vscode.Disposable {
  readonly #texts = new Map<string, string>();
  readonly #provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) => this.#texts.get(query) ?? "",
  });
  #previews = 0;

  async previewAndApply(change: StagedChange, id: string): Promise<void> {
    const { opened } = change;
    const finding = opened?.review.findings.find((finding) => finding.id === id);
    if (!opened || !finding?.fix || finding.path === null) {
      throw new Error("that finding is of an earlier staged change. Choose it again in Problems");
    }
    const { path, fix } = finding;
    const document = await vscode.workspace.openTextDocument(vscode.Uri.joinPath(change.root, path));
    const { preview } = await check(opened, finding, path, document);
    const staged = ((await opened.engine.readFile({ review: opened.id, side: "head", path })).text ?? "").split(
      /\r?\n/,
    );
    const fixed = staged.toSpliced(fix.from - 1, preview.old.length, ...preview.new);
    if (!(await this.#confirm(path, staged, fixed, fix.from))) return;

    // The file and the index may have changed while the preview was open, so the checks run again.
    const editor = await vscode.window.showTextDocument(document, { preview: false });
    const { version } = document;
    const { edit } = await check(opened, finding, path, document);
    const range = new vscode.Range(document.positionAt(edit.start), document.positionAt(edit.end));
    if (document.version !== version || !(await editor.edit((builder) => builder.replace(range, edit.text)))) {
      throw new Error("the file changed while the fix was being checked, so it was not applied. Try again");
    }
    editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }

  async #confirm(path: string, staged: string[], fixed: string[], line: number): Promise<boolean> {
    const [before, after] = [this.#serve(path, staged), this.#serve(path, fixed)];
    const title = forLabel(`${posix.basename(path)} (staged ↔ fixed)`);
    try {
      await vscode.commands.executeCommand("vscode.diff", before, after, title, {
        selection: lineRange(line),
        preview: false,
      });
      const apply = { label: "$(check) Apply the fix", description: "as an unsaved edit; nothing is staged" };
      // A second row would cover the first line of the preview.
      return (
        (await vscode.window.showQuickPick([apply], {
          placeHolder: "Enter applies this fix, and Escape leaves it",
          ignoreFocusOut: true,
        })) === apply
      );
    } finally {
      await closeTabs((tab) => fileOf(tab)?.toString() === after.toString());
      for (const { query } of [before, after]) this.#texts.delete(query);
    }
  }

  #serve(path: string, lines: string[]): vscode.Uri {
    const query = String(++this.#previews);
    this.#texts.set(query, lines.join("\n"));
    return vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query });
  }

  dispose(): void {
    this.#provider.dispose();
  }
}

/** Has the engine check the fix against the index and the editor's text. It writes nothing. */
async function check({ engine, id }: Opened, finding: Finding, path: string, document: vscode.TextDocument) {
  const buffers = [{ path, text: document.getText() }];
  const [fix] = (await engine.request("fix", { review: id, findings: [finding.id], buffers })).fixes;
  if (fix?.state === "already-applied") throw new Error("this fix is in the file already. Save the file and stage it");
  if (!fix?.preview || !fix.edit)
    throw new Error(`the fix was refused: ${fix?.refusal?.message ?? "it no longer fits"}`);
  return { preview: fix.preview, edit: fix.edit };
}
