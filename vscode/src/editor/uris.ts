// The addresses of the read-only files. All but the path is in the query, or the diff would show every file as renamed.

import type { Review, Side } from "second-look";
import * as vscode from "vscode";

export const SCHEME = "second-look";

interface FileName {
  snapshot: string;
  side: Side;
  path: string;
}

export function uriOf(path: string, query: Record<string, string>): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query: new URLSearchParams(query).toString() });
}

/** `path` is the file's entry in the review's files, which for a renamed file is its head path. */
export function fileUri(review: Review, side: Side, path: string): vscode.Uri {
  const old = side === "base" ? review.files.find((file) => file.path === path)?.oldPath : null;
  return uriOf(old ?? path, { side, snapshot: review.snapshot, ...(old && { now: path }) });
}

export function parseUri(uri: vscode.Uri): FileName | undefined {
  const query = new URLSearchParams(uri.query);
  const [side, snapshot] = [query.get("side"), query.get("snapshot")];
  if (uri.scheme !== SCHEME || snapshot === null || (side !== "base" && side !== "head")) return undefined;
  return { snapshot, side, path: query.get("now") ?? uri.path.slice(1) };
}

/** Lines count from 1, and `to` is the last. */
export function lineRange(from: number, to = from): vscode.Range {
  return new vscode.Range(Math.max(from - 1, 0), 0, Math.max(to - 1, 0), 0);
}

/** As `lineRange`, to the end of the last line. The editor cuts the column to fit. */
export function wholeLines(from: number, to = from): vscode.Range {
  return new vscode.Range(Math.max(from - 1, 0), 0, Math.max(to - 1, 0), 1_000_000);
}
