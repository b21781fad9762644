// Where the reviewer is among the parts, and what they have not finished.

import type { Entity, Part, PartView, Typed, View } from "second-look";

import type { State } from "./protocol";

export function leftToRead(view: View | null): PartView[] {
  return view?.parts.filter(({ isLeft }) => isLeft) ?? [];
}

/** The next part after this one that is left to read, going round to the start. */
export function nextToRead({ parts }: View, after: string | null): PartView | undefined {
  const start = parts.findIndex(({ id }) => id === after) + 1;
  return [...parts.slice(start), ...parts.slice(0, start)].find(({ isLeft }) => isLeft);
}

/** The part with this id, or the one that it was joined into. */
export function partWith(parts: Part[], wanted: string): Part | undefined {
  return parts.find(({ id, pieces }) => id === wanted || pieces.includes(wanted));
}

/** The part that holds this one's lines after a regrouping, or after an edit has its name or one of its entities. */
export function successor(parts: Part[], { id, pieces, name, entities }: Part): Part | undefined {
  const isShared = (own: Entity) => entities.some(({ path, name }) => path === own.path && name === own.name);
  return (
    partWith(parts, id) ??
    partWith(parts, pieces[0] ?? id) ??
    parts.find((part) => part.name === name) ??
    parts.find((part) => part.entities.some(isShared))
  );
}

/** The typed texts that say something which no pending comment does. */
export function notAdded({ typed, comments }: State): Typed[] {
  const bodyOf = (edits: number | null) => comments?.comments.find(({ number }) => number === edits)?.body ?? "";
  return typed.filter(({ text, edits }) => text.trim() !== bodyOf(edits));
}

/** Whether a review has gone, and nothing has been written since. */
export function isSent(state: State): boolean {
  return state.lastSent !== null && !state.comments?.comments.length && notAdded(state).length === 0;
}
