import * as vscode from "vscode";

import type { Selected } from "../../shared/protocol";
import type { Store } from "../store";
import type { Panels } from "../views/panels";
import { parseUri } from "./uris";

/** Where the cursor is in the review: on the part's page, or in one of its whole files. */
export class Cursor {
  readonly #store: Store;
  readonly #panels: Panels;
  #onPage: Selected | null = null;

  constructor(store: Store, panels: Panels) {
    this.#store = store;
    this.#panels = panels;
  }

  follow(selected: Selected | null): void {
    this.#onPage = selected;
  }

  /** While the side bar has the focus, it is any selection that is in view. */
  get selected(): (Selected & { isOnPage: boolean }) | undefined {
    const onPage = this.#onPage && this.#panels.isVisible("part") ? { ...this.#onPage, isOnPage: true } : undefined;
    const elsewhere = vscode.window.visibleTextEditors.filter(({ selection }) => !selection.isEmpty);
    return this.#in(vscode.window.activeTextEditor) ?? onPage ?? elsewhere.flatMap((each) => this.#in(each) ?? [])[0];
  }

  #in(editor: vscode.TextEditor | undefined) {
    const file = editor && parseUri(editor.document.uri);
    if (!editor || !file || file.snapshot !== this.#store.state.review?.snapshot) return undefined;
    const { start, end } = editor.selection;
    const to = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
    const text = editor.document.getText(editor.selection);
    return { path: file.path, side: file.side, from: start.line + 1, to, text, isOnPage: false };
  }
}
