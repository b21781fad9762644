import { join } from "node:path";

import type { AgainRun, Engine, Event } from "second-look";
import * as vscode from "vscode";

import { count, joined } from "../../shared/text";
import { inform, withProgress } from "../notify";
import * as settings from "../settings";
import type { StagedChange } from "./change";

const WAYS = [
  { label: "$(eye) Only review", detail: "Fresh passes over the staged change. No file is changed.", noFix: true },
  {
    label: "$(wand) Review and fix",
    detail: "Checked must-fix fixes are written to your files between passes, and can be undone.",
    noFix: false,
  },
];

const ENDINGS: Record<AgainRun["ended"], string | false> = {
  done: false,
  running: false,
  "max-passes": "must-fix findings remain after the last pass",
  undoing: "a fix would have undone an earlier one",
  interrupted: "it was stopped early",
};

/** Has the staged change looked at several times with fresh eyes, and puts what remains in Problems. */
export async function lookAgain(change: StagedChange, engine: Engine): Promise<void> {
  const agent = settings.agentOptions();
  const way = await vscode.window.showQuickPick(WAYS, { title: "Look again at the staged change" });
  if (!way) return;
  if (!way.noFix && hasUnsavedEdits(change)) {
    throw new Error("fixes are written to files, and some have unsaved edits. Save them first, or only review");
  }

  const request = {
    source: change.source,
    agent,
    exclude: settings.exclude(),
    noFix: way.noFix,
    noSave: true,
    keepFixed: true,
  };
  // The engine writes to the disk, and knows nothing of an edit that starts while it works.
  const unsaved = new AbortController();
  const watching = vscode.workspace.onDidChangeTextDocument(() => {
    if (!way.noFix && hasUnsavedEdits(change)) unsaved.abort();
  });
  const { run, reviewed } = await withProgress("Looking again", (signal, report) => {
    const onEvent = (event: Event) => event.event === "again" && report(summary(event.run));
    return engine.request("again", request, { signal: AbortSignal.any([signal, unsaved.signal]), onEvent });
  }).finally(() => void watching.dispose());
  await change.update(engine, reviewed);
  if (reviewed.review.files.length === 0) {
    void inform("nothing is staged.");
    return;
  }

  const failed = run.passes
    .flatMap(({ reports }) => reports)
    .find(({ outcome }) => outcome === "fell-back" || outcome === "partial");
  const refusals = run.fixes.flatMap(({ refusal }) => (refusal && refusal.kind !== "already-applied" ? refusal : []));
  const message = joined(
    `Looked again: ${summary(run)}`,
    run.undo !== null && "the fixes are in your files, and are not staged",
    refusals[0] && `a fix was refused: ${refusals[0].message}`,
    !way.noFix && run.onlyReviewed !== null && `no fix was written: ${run.onlyReviewed}`,
    run.ended === "interrupted" && unsaved.signal.aborted
      ? "it stopped, so as not to write under your unsaved edits"
      : ENDINGS[run.ended],
    failed && `not all was checked: ${failed.reason ?? failed.name}`,
  );
  const { folder, undo } = run;
  const next: Record<string, () => unknown> = {};
  if (reviewed.review.findings.length > 0)
    next["Show Problems"] = () => vscode.commands.executeCommand("workbench.panel.markers.view.focus");
  if (folder !== null)
    next["Open the report"] = () => vscode.window.showTextDocument(vscode.Uri.file(join(folder, "report.md")));
  if (undo !== null) next["Undo the fixes"] = () => undoFixes(change, engine, undo);
  await next[(await inform(message, ...Object.keys(next))) ?? ""]?.();
}

/** With no name, it undoes the last fixes that were written and are not undone yet. */
export async function undoFixes(change: StagedChange, engine: Engine, name: string | null): Promise<void> {
  if (hasUnsavedEdits(change)) throw new Error("undoing writes to files, and some have unsaved edits. Save them first");
  const { files } = await engine.request("undo", { repo: change.root.fsPath, name });
  void inform(files.length === 0 ? "the files were as before already." : `undid the fixes in ${files.join(", ")}.`);
}

function hasUnsavedEdits({ root }: StagedChange): boolean {
  return vscode.workspace.textDocuments.some(({ uri, isDirty }) => isDirty && uri.path.startsWith(`${root.path}/`));
}

function summary({ passes, findings }: AgainRun): string {
  const inState = (wanted: string) => findings.filter(({ state }) => state === wanted).length;
  return [
    count(passes.length, "pass", "passes"),
    count(inState("open"), "open finding"),
    `${inState("fixed")} fixed`,
  ].join(", ");
}
