import * as vscode from "vscode";

import { forLabel } from "../escape";
import type { Session } from "../review/session";
import type { Cursor } from "./selection";

/**
 * Lists the lines of the file in view that have a hidden value, as they really are. A list is no document, so the
 * editor does not restore it, and no other extension or comment can take text from it.
 */
export async function revealValues(session: Session, cursor: Cursor): Promise<void> {
  const place = cursor.selected;
  if (!place) throw new Error("put the cursor on a line of the review first");
  const { side, path, from } = place;
  const read = async (reveal: boolean) => {
    const { text } = await session.request("readFile", (review) => ({ review, side, path, reveal }));
    return (text ?? "").split(/\r?\n/);
  };
  const [shown, real] = await Promise.all([read(false), read(true)]);
  const hidden = real.flatMap((text, row) => (text === shown[row] ? [] : [{ text, line: row + 1 }]));
  if (hidden.length === 0) throw new Error("nothing is hidden on this side of the file");
  hidden.sort((a, b) => Math.abs(a.line - from) - Math.abs(b.line - from));
  const items = hidden.map(({ text, line }) => ({ label: `Line ${String(line)}`, detail: forLabel(text.trim()) }));
  await vscode.window.showQuickPick(items, { title: forLabel(`Hidden values in ${path}, nearest first`) });
}
