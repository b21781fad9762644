// The page's line to the extension.

import { useState } from "preact/hooks";

import type { Actions, Cue, FromPage, Page, State, ToPage } from "../shared/protocol";
import { obey } from "./cues";

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
};

export const PAGE = document.body.dataset.page as Page;

const editor = acquireVsCodeApi();
const waiting = new Map<number, (ok: boolean) => void>();
let lastId = 0;

/** Asks for an action, and gives whether it worked. The extension shows any failure. */
export function request<N extends keyof Actions>(name: N, ...values: Parameters<Actions[N]>): Promise<boolean> {
  editor.postMessage({ kind: "action", id: ++lastId, name, values });
  return new Promise((resolve) => waiting.set(lastId, resolve));
}

export function send<N extends keyof Actions>(name: N, ...values: Parameters<Actions[N]>): void {
  void request(name, ...values);
}

export function follow(show: (state: State) => void): void {
  let state: State | undefined;
  let cue: Cue | undefined;
  window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
    if (data.kind === "cue") {
      cue = data.cue;
    } else if (data.kind !== "settled") {
      // A page that is shown again may first get changes that were meant for its last life.
      state = data.kind === "start" ? data.state : state && { ...state, ...data.changed };
      if (state) show(state);
    } else {
      waiting.get(data.id)?.(data.ok);
      waiting.delete(data.id);
    }
    // A cue may come before there is anything to act on.
    if (state && cue) obey(cue);
    if (state) cue = undefined;
  });
  editor.postMessage({ kind: "ready" });
}

export function recall(key: string): unknown {
  return editor.getState()?.[key];
}

export function keep(key: string, value: unknown): void {
  editor.setState({ ...editor.getState(), [key]: value });
}

/** As `useState`, but it outlasts hiding the page and reloading the window. Setting `undefined` forgets it. */
export function useKept<T>(key: string, initial: T): [T, (value: T | undefined) => void] {
  const [, redraw] = useState({});
  const set = (value: T | undefined) => {
    keep(key, value);
    redraw({});
  };
  return [(recall(key) as T | undefined) ?? initial, set];
}
