// Opens whole files and cited lines in the editor's own read-only views.

import type { Citation, Side } from "second-look";
import * as vscode from "vscode";

import { webAddress } from "../../shared/text";
import { forLabel } from "../escape";
import type { Session } from "../review/session";
import type { Store } from "../store";
import { closeTabs, fileOf } from "./tabs";
import { fileUri, SCHEME, uriOf, wholeLines } from "./uris";

/** A changed file opens as a diff, and any other as it is. */
export async function openLines(session: Session, path: string, wanted: Side, from: number | null, to = from) {
  const { review } = session;
  const status = review.files.find((file) => file.path === path)?.status;
  const side = status === "deleted" ? "base" : wanted;
  // The editor would not say why a file cannot be read.
  await session.request("readFile", (review) => ({ review, side, path }));
  const options = from === null ? {} : { selection: wholeLines(from, to ?? from) };
  if (side === "head" && status !== undefined && status !== "added") {
    const [base, head] = [fileUri(review, "base", path), fileUri(review, "head", path)];
    await vscode.commands.executeCommand("vscode.diff", base, head, forLabel(path), options);
  } else {
    await open(fileUri(review, side, path), options, `${path} (${side})`);
  }
}

export async function openCitation(session: Session, { within, path, line, to }: Citation, claim: string | null) {
  if (within === "base" || within === "head") return openLines(session, path, within, line, to);
  const { snapshot, claims } = session.review;
  const options = { selection: wholeLines(line, to) };
  if (within === "log" || within === "passing-log") {
    return open(uriOf("ci.log", { snapshot, check: path }), options, `${path} (CI log)`);
  }
  const fetched = claims.find(({ id }) => id === claim)?.verdict.fetched;
  if (!fetched) throw new Error("that library is no longer fetched. Fetch it again");
  await session.request("libraryFile", () => ({ library: fetched.id, path }));
  const title = `${path} (${fetched.library} ${fetched.version}${within === "decompiled" ? ", decompiled" : ""})`;
  await open(uriOf(path, { snapshot, library: fetched.id }), options, title);
}

export async function openUrl(text: string): Promise<void> {
  const address = webAddress(text);
  if (!address) throw new Error("that link is not a web address, so it was not opened");
  await vscode.env.openExternal(vscode.Uri.parse(address, true));
}

/** The files of one change must not stay beside the review of another, even in a tab from before a reload. */
export function closeOldFiles(store: Store): vscode.Disposable {
  return store.watch(["review"], ({ review }) => {
    void closeTabs((tab) => {
      const uri = fileOf(tab);
      return uri?.scheme === SCHEME && new URLSearchParams(uri.query).get("snapshot") !== review?.snapshot;
    });
  });
}

/** The editor's own diff hides a change of indentation until this is done. */
export async function showIndentation(): Promise<void> {
  const section = vscode.workspace.getConfiguration("diffEditor");
  await section.update("ignoreTrimWhitespace", false, vscode.ConfigurationTarget.Global);
}

async function open(uri: vscode.Uri, options: vscode.TextDocumentShowOptions, title: string): Promise<void> {
  await vscode.commands.executeCommand("vscode.open", uri, options, forLabel(title));
}
