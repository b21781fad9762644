import type { Finding, FindingView, MappedLine, Severity } from "second-look";
import * as vscode from "vscode";

import { sentence, visible } from "../../shared/text";
import { advice } from "../../shared/words";
import { wholeLines } from "../editor/uris";
import { messageOf } from "../notify";
import type { Opened, StagedChange } from "./change";
import { unfinished } from "./gaps";

const TYPING_MS = 200;
const SOURCE = "Second Look";

const SEVERITIES: Record<Severity, vscode.DiagnosticSeverity> = {
  "must-fix": vscode.DiagnosticSeverity.Error,
  "should-fix": vscode.DiagnosticSeverity.Warning,
  suggestion: vscode.DiagnosticSeverity.Information,
};

type LineNow = MappedLine & { indent: number };

interface Problem {
  finding: Finding;
  diagnostic: vscode.Diagnostic;
}

/** One repository's findings in the Problems panel, at the lines where they are in each file as it is now. */
export class Problems implements vscode.Disposable {
  readonly change: StagedChange;
  readonly #collection = vscode.languages.createDiagnosticCollection("second-look");
  readonly #listeners: vscode.Disposable;
  #byFile = new Map<string, Problem[]>();
  #timer: NodeJS.Timeout | undefined;
  #turn = 0;

  constructor(change: StagedChange) {
    this.change = change;
    const onEdit = ({ uri }: vscode.TextDocument) => {
      if (!this.#byFile.has(uri.toString())) return;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => void this.#place(), TYPING_MS);
    };
    this.#listeners = vscode.Disposable.from(
      change.onDidChange(() => void this.#place()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => onEdit(document)),
      vscode.workspace.onDidCloseTextDocument(onEdit),
    );
  }

  at(uri: vscode.Uri, { start, end }: vscode.Range): Problem[] {
    const all = this.#byFile.get(uri.toString()) ?? [];
    return all.filter(({ diagnostic: { range } }) => range.start.line <= end.line && start.line <= range.end.line);
  }

  async #place(): Promise<void> {
    const turn = ++this.#turn;
    const { opened, root, failure } = this.change;
    const paths = new Set(opened?.review.findings.map(({ path }) => path));
    const views = new Map(opened?.view.findings.map((shown) => [shown.id, shown]));
    const notes = opened ? unfinished(opened) : [];
    if (failure !== undefined) notes.push(`The staged change was not fully reviewed. ${failure}`);
    const files = await Promise.all(
      [...paths].map(async (path) => {
        const uri = path === null ? root : vscode.Uri.joinPath(root, path);
        const findings = opened?.review.findings.filter((finding) => finding.path === path) ?? [];
        const lines = opened && path !== null ? await linesNow(opened, uri, path, findings).catch(messageOf) : [];
        if (typeof lines === "string") notes.push(`The findings of ${path ?? ""} may be at other lines. ${lines}`);
        return {
          uri,
          problems: findings.map((finding, index) =>
            problemOf(finding, views.get(finding.id), typeof lines === "string" ? undefined : lines[index]),
          ),
        };
      }),
    );
    if (turn !== this.#turn) return;
    this.#byFile = new Map(files.map(({ uri, problems }) => [uri.toString(), problems]));
    this.#collection.clear();
    this.#collection.set([
      ...files.map(({ uri, problems }): [vscode.Uri, vscode.Diagnostic[]] => [
        uri,
        problems.map(({ diagnostic }) => diagnostic),
      ]),
      [root, notes.map((note) => diagnosticOf(wholeLines(1), note, "should-fix"))],
    ]);
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#turn++;
    vscode.Disposable.from(this.#listeners, this.#collection).dispose();
  }
}

async function linesNow(opened: Opened, uri: vscode.Uri, path: string, findings: Finding[]): Promise<LineNow[]> {
  const places = new Map(opened.view.findings.map(({ id, at }) => [id, at]));
  const inHead = findings.map(({ id }) => places.get(id)).map((at) => (at?.side === "head" ? at.line : null));
  if (inHead.every((line) => line === null)) return [];
  const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri.toString());
  const text = document?.getText() ?? (await vscode.workspace.decode(await vscode.workspace.fs.readFile(uri), { uri }));
  const lines = inHead.map((line) => line ?? 1);
  const [mapped, all] = [
    await opened.engine.request("lines", { review: opened.id, path, text, lines }),
    text.split("\n"),
  ];
  return mapped.map((now) => ({ ...now, indent: Math.max(all[now.line - 1]?.search(/\S/) ?? 0, 0) }));
}

function problemOf(finding: Finding, shown: FindingView | undefined, now: LineNow | undefined): Problem {
  const isEdited = finding.side === "head" && now?.changed === true;
  const message = [
    sentence(finding.message) + (isEdited ? " (still staged, though you have edited this line since)" : ""),
    ...advice(finding, shown).map(([title, text]) => `${title}: ${text}`),
    ...(shown?.origin ? [`This is ${shown.origin}.`] : []),
  ];
  const line = wholeLines(now?.line ?? finding.line ?? 1);
  const diagnostic = diagnosticOf(
    line.with(line.start.translate(0, now?.indent)),
    message.join("\n"),
    finding.severity,
  );
  diagnostic.code = finding.rule;
  return { finding, diagnostic };
}

function diagnosticOf(range: vscode.Range, message: string, severity: Severity): vscode.Diagnostic {
  return Object.assign(new vscode.Diagnostic(range, visible(message), SEVERITIES[severity]), { source: SOURCE });
}
