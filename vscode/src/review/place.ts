// What a reload needs to come back to the same place. The review, marks, comments and typed text are the engine's.

import type * as vscode from "vscode";

import { NEAR, type OpenPart, type State } from "../../shared/protocol";
import type { Store } from "../store";
import type { Picked, Session } from "./session";

const KEY = "review";

type Place = Pick<State, "step" | "seen" | "submitAs" | "lastSent">;

/** Release 0.1.0 stored only the required fields. */
interface Stored extends Picked, Pick<Place, "step" | "seen">, Partial<Pick<Place, "submitAs" | "lastSent">> {
  url: string | null;
  snapshot: string;
  part: string | null;
  sight?: OpenPart["sight"] | undefined;
  hasChanged?: boolean | undefined;
}

export function remember(store: Store, session: Session, memento: vscode.Memento): vscode.Disposable {
  return store.watch(["review", "step", "part", "submitAs", "lastSent"], (state) => {
    const [{ picked }, { review, step, seen, part, submitAs, lastSent }] = [session, state];
    if (!picked || !review) return;
    const { url, snapshot } = review;
    const place = { step, seen, submitAs, lastSent, sight: part?.sight, hasChanged: part?.hasChanged };
    void memento.update(KEY, { ...picked, url, snapshot, part: part?.id ?? null, ...place } satisfies Stored);
  });
}

export function forget(memento: vscode.Memento): Thenable<void> {
  return memento.update(KEY, undefined);
}

export function recall(memento: vscode.Memento) {
  const stored = memento.get<Stored>(KEY);
  if (!stored) return undefined;
  const { source, name, url, snapshot, step, seen, submitAs = "comment", lastSent = null } = stored;
  const { part: id, sight = NEAR, hasChanged = false } = stored;
  const part: OpenPart | null = id === null ? null : { id, sight, hasChanged, shown: { state: "loading" } };
  return { picked: { source, name }, url, snapshot, place: { step, seen, submitAs, lastSent, part } };
}
