// Where the reviewer is among the parts.

import type { Part } from "second-look";

export function isProved(part: Part): boolean {
  return part.noise?.state === "confirmed";
}

export function changedLines(part: Part): number {
  return part.lines.reduce((sum, { from, to }) => sum + to - from + 1, 0);
}

/** The next part after this one that is left to read, going round to the start. */
export function nextToRead(parts: Part[], marked: string[], after: string | null): Part | undefined {
  const read = new Set(marked);
  const start = parts.findIndex(({ id }) => id === after) + 1;
  return [...parts.slice(start), ...parts.slice(0, start)].find((part) => !read.has(part.id) && !isProved(part));
}

/** The part that holds this one's lines after a regrouping. */
export function successor(parts: Part[], before: Part | undefined): Part | undefined {
  if (!before) return undefined;
  const piece = before.pieces[0] ?? before.id;
  return (
    parts.find(({ id }) => id === before.id) ?? parts.find(({ id, pieces }) => id === piece || pieces.includes(piece))
  );
}
