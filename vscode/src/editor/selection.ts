import type { Review } from "second-look";
import * as vscode from "vscode";

import { parseUri, type FileName } from "./uris";

interface Selected extends FileName {
  from: number;
  to: number;
  text: string;
}

/** The cursor's place in this review's files. While a page has the focus, it is any selection that is in view. */
export function selectedLines(review: Review): Selected | undefined {
  const editors = [
    vscode.window.activeTextEditor,
    ...vscode.window.visibleTextEditors.filter(({ selection }) => !selection.isEmpty),
  ];
  for (const editor of editors) {
    const file = editor && parseUri(editor.document.uri);
    if (!editor || file?.snapshot !== review.snapshot) continue;
    const { start, end } = editor.selection;
    const to = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
    return { ...file, from: start.line + 1, to, text: editor.document.getText(editor.selection) };
  }
  return undefined;
}
