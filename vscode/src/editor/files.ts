import * as vscode from "vscode";

import { valueOf } from "../../shared/protocol";
import { sentence } from "../../shared/text";
import { messageOf } from "../notify";
import type { Session } from "../review/session";
import type { Store } from "../store";
import { parseUri } from "./uris";

/** Serves a review's files, its libraries' files and its CI logs, read-only. Nothing is checked out. */
export class ReviewFiles implements vscode.FileSystemProvider {
  readonly #store: Store;
  readonly #session: Session;
  readonly #restore: () => Promise<void>;
  readonly onDidChangeFile = new vscode.EventEmitter<vscode.FileChangeEvent[]>().event;

  constructor(store: Store, session: Session, restore: () => Promise<void>) {
    this.#store = store;
    this.#session = session;
    this.#restore = restore;
  }

  stat(): vscode.FileStat {
    return { type: vscode.FileType.File, ctime: 0, mtime: 0, size: 0, permissions: vscode.FilePermission.Readonly };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    try {
      // After a reload, the editor asks for its open files before anything else.
      await this.#restore();
      // The editor would take a lone CR for a line break, and git does not.
      const text = (await this.#text(uri)).replace(/\r(?!\n)/g, "␍");
      // A BOM overrules the setting.
      const isUtf8 = vscode.workspace.getConfiguration("files", uri).get("encoding") === "utf8";
      return Buffer.from(isUtf8 ? text : `\ufeff${text}`);
    } catch (error) {
      throw vscode.FileSystemError.Unavailable(messageOf(error));
    }
  }

  async #text(uri: vscode.Uri): Promise<string> {
    const query = new URLSearchParams(uri.query);
    if (query.get("snapshot") !== this.#store.state.review?.snapshot) {
      throw new Error("this file belongs to a review that is no longer open");
    }
    const [file, library, check] = [parseUri(uri), query.get("library"), query.get("check")];
    if (check !== null) return this.#log(check);
    const path = file?.path ?? uri.path.slice(1);
    const { text, reason } = await (library === null
      ? this.#session.request("readFile", (review) => ({ review, side: file?.side ?? "head", path }))
      : this.#session.request("libraryFile", () => ({ library, path })));
    return text ?? `(${sentence(reason ?? "it has no text to show")})\n`;
  }

  async #log(name: string): Promise<string> {
    const context =
      valueOf(this.#store.state.context) ?? (await this.#session.request("context", (review) => ({ review })));
    const logs = new Map(Object.entries(this.#store.state.logs));
    const lines = logs.get(name) ?? context?.ci?.checks.find((check) => check.name === name)?.log?.lines;
    return `${(lines ?? this.#cited(name)).join("\n")}\n`;
  }

  /** The lines that verdicts quote of a log that was not stored, each at its own number. */
  #cited(name: string): string[] {
    const lines: string[] = [];
    for (const { within, path, line, quote } of this.#session.review.claims.flatMap(
      ({ verdict }) => verdict.citations,
    )) {
      if (within.endsWith("log") && path === name)
        quote.split("\n").forEach((text, at) => (lines[line - 1 + at] = text));
    }
    return [
      ...lines,
      "",
      "(Only the cited lines of this log are stored. The overview's CI section links to all of it.)",
    ];
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  readDirectory(): [] {
    return [];
  }

  readonly createDirectory = refuse;
  readonly writeFile = refuse;
  readonly delete = refuse;
  readonly rename = refuse;
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
