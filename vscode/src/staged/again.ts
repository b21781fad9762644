import { join } from "node:path";

import type { AgainRun, Engine, Event } from "second-look";
import * as vscode from "vscode";

import { count, joined } from "../../shared/text";
import { hasAgent } from "../../shared/words";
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
  if (!hasAgent(settings.choice()))
    throw new Error("looking again needs an agent. Choose one in the side bar's first step, Set up");
  const way = await vscode.window.showQuickPick(WAYS, { title: "Look again at the staged change" });
  if (!way) return;
  const isUnsaved = ({ uri, isDirty }: vscode.TextDocument) => isDirty && uri.path.startsWith(`${change.root.path}/`);
  if (!way.noFix && vscode.workspace.textDocuments.some(isUnsaved)) {
    throw new Error("fixes are written to files, and some have unsaved edits. Save them first, or only review");
  }

  const request = {
    source: change.source,
    agent: settings.agentOptions(),
    exclude: settings.exclude(),
    noFix: way.noFix,
    noSave: true,
  };
  const { run, reviewed } = await withProgress("Looking again", (signal, report) => {
    const onEvent = (event: Event) => event.event === "again" && report(summary(event.run));
    return engine.request("again", request, { signal, onEvent });
  });
  change.update(engine, reviewed);

  const failed = run.passes
    .flatMap(({ reports }) => reports)
    .find(({ outcome }) => outcome === "fell-back" || outcome === "partial");
  const message = joined(
    `Looked again: ${summary(run)}`,
    ENDINGS[run.ended],
    failed && `not all was checked: ${failed.reason ?? failed.name}`,
  );
  const { folder, undo } = run;
  const next: Record<string, () => unknown> = {
    "Show Problems": () => vscode.commands.executeCommand("workbench.panel.markers.view.focus"),
  };
  if (folder !== null)
    next["Open the report"] = () => vscode.window.showTextDocument(vscode.Uri.file(join(folder, "report.md")));
  if (undo !== null) next["Undo the fixes"] = () => engine.request("undo", { repo: change.root.fsPath, name: undo });
  await next[(await inform(message, ...Object.keys(next))) ?? ""]?.();
}

function summary({ passes, findings }: AgainRun): string {
  const inState = (wanted: string) => findings.filter(({ state }) => state === wanted).length;
  return [
    count(passes.length, "pass", "passes"),
    count(inState("open"), "open finding"),
    `${inState("fixed")} fixed`,
  ].join(", ");
}
