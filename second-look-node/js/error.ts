import type { AgentErrorKind, ErrorKind } from "./types.js";

/** A failed request. */
export class SecondLookError extends Error {
  override readonly name = "SecondLookError";

  /** What the caller can do about it. The names are stable. */
  readonly code: ErrorKind;

  /** `message` gives the cause and the next step. It may quote others' text, so escape it before you show it. */
  constructor(code: ErrorKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** What your own agent throws to say what follows from its failure. Any other error counts as `failed`. */
export class AgentError extends Error {
  override readonly name = "AgentError";

  /** What follows from it. */
  readonly code: AgentErrorKind;

  /** `message` must hold no key. */
  constructor(code: AgentErrorKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
