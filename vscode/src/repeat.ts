import * as vscode from "vscode";

const PAUSE_MS = 1000;
/** A look takes at most this share of the time. */
const SHARE = 0.05;

/** Looks for a change once a second, or less often if looking is slow. A look that fails is tried again. */
export function repeat(look: () => Promise<unknown>): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  const turn = async () => {
    const start = performance.now();
    await look().catch(() => undefined);
    timer &&= setTimeout(() => void turn(), Math.max(PAUSE_MS, (performance.now() - start) / SHARE));
  };
  timer = setTimeout(() => void turn(), PAUSE_MS);
  return new vscode.Disposable(() => {
    clearTimeout(timer);
    timer = undefined;
  });
}
