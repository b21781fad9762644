// What the extension and its pages say to each other. The extension holds the state, and pages ask for actions.

import type {
  Anchor,
  Citation,
  Comments,
  Memory,
  NamePlace,
  PartView,
  Preview,
  Probe,
  Progress,
  PullRequestContext,
  PullRequestList,
  Review,
  Sent,
  Side,
  Start,
  Stretch,
  SubmitAs,
  Typed,
  TypedOn,
  View,
  ViewOptions,
} from "second-look";

export const STEPS = ["setup", "pick", "run", "parts", "claims", "criteria", "comments", "send"] as const;
export type Step = (typeof STEPS)[number];

export type Page = "steps" | "part" | "overview" | "send";

export type Loaded<T> = { state: "loading" } | { state: "failed"; error: string } | { state: "ready"; value: T };

export function valueOf<T>(loaded: Loaded<T> | null): T | null {
  return loaded?.state === "ready" ? loaded.value : null;
}

/** The agent settings. An empty text leaves the choice to the agent. */
export interface Choice {
  agent: string;
  model: string;
  effort: string;
  account: string;
}

export interface Run {
  /** What was picked, in words. */
  name: string;
  state: "running" | "done" | "cancelled" | "failed";
  /** Whether the open review is this run's. Until then, it is the one from before. */
  isOpen: boolean;
  /** The plain review's stages so far, each as far as it has come. */
  stages: Progress[];
  notes: string[];
  error: string | null;
}

export interface Repository {
  name: string;
  path: string;
}

export type LocalTarget = "staged" | "worktree" | "branch" | "commit";

/** How much of a part is in sight. */
export type Sight = Required<Pick<ViewOptions, "unfold" | "context" | "extent" | "all">>;

export const NEAR: Sight = { unfold: [], context: 3, extent: "near", all: false };

export interface OpenPart {
  id: string;
  sight: Sight;
  /** Whether a regrouping or an edit has given it other lines since the reviewer opened it. */
  hasChanged: boolean;
  /** It has rows. */
  shown: Loaded<PartView | null>;
}

/** Lines of one side of a file, and the text that is selected in them. */
export interface Selected {
  path: string;
  side: Side;
  from: number;
  to: number;
  text: string;
}

export interface State {
  step: Step;
  /** The steps that the reviewer has left behind in this review. */
  seen: Step[];
  choice: Choice;
  /** Those that are set in the editor. The engine has the others. */
  limits: Record<"runs" | "files" | "mib", number | null>;
  probe: Loaded<Probe> | null;
  hasKey: boolean;
  /** The editor's GitHub account, if the reviewer lets us use it. */
  login: string | null;
  pulls: Loaded<PullRequestList> | null;
  repositories: Repository[];
  isTrusted: boolean;
  run: Run | null;
  /** What was picked for the open review, in words. */
  name: string | null;
  review: Review | null;
  /** The name of its pull request. A local change has none. */
  pullRequest: string | null;
  /** What the engine says to show of it. */
  view: View | null;
  memory: Memory | null;
  stale: string | null;
  context: Loaded<PullRequestContext | null> | null;
  description: Stretch[] | null;
  /** The logs of passing checks that were read on request, by the check's name. They are not stored. */
  logs: Record<string, string[]>;
  part: OpenPart | null;
  /** The lines that use a part, with their code. */
  uses: { part: string; places: Loaded<NamePlace[]> } | null;
  /** The ids of the parts, claims and findings that the agent is working on. */
  busy: string[];
  comments: Comments | null;
  /** The texts that are not pending until the reviewer adds them. */
  typed: Typed[];
  submitAs: SubmitAs;
  preview: Loaded<Preview> | null;
  /** The press of Send that the page reports on. */
  sent: Loaded<Sent> | null;
  /** The last review that was sent of this state of the change. */
  lastSent: Sent | null;
}

export interface Actions {
  goTo: (step: Step) => unknown;
  choose: (setting: keyof Choice, value: string) => unknown;
  probe: () => unknown;
  setKey: () => unknown;
  openSettings: () => unknown;
  signIn: () => unknown;
  list: () => unknown;
  reviewNamed: (name: string) => unknown;
  reviewLocal: (repository: string, target: LocalTarget) => unknown;
  reviewAgain: () => unknown;
  retry: () => unknown;
  cancel: () => unknown;
  read: () => unknown;
  openPart: (part: string) => unknown;
  see: (sight: Partial<Sight>) => unknown;
  drew: (part: string) => unknown;
  select: (selected: Selected | null) => unknown;
  focusList: () => unknown;
  markAndOpenNext: () => unknown;
  mark: (part: string, isRead: boolean) => unknown;
  partMenu: (part: string) => unknown;
  openLines: (path: string, side: Side, line: number | null) => unknown;
  openAnchor: (anchor: Anchor, path: string) => unknown;
  goToDefinition: (at: Start, word: string | null) => unknown;
  openCitation: (citation: Citation, claim: string | null) => unknown;
  openUrl: (url: string) => unknown;
  openOverview: () => unknown;
  verify: (claim: string) => unknown;
  verifySelection: () => unknown;
  readLog: (claim: string) => unknown;
  fetch: (claim: string, decompile: boolean) => unknown;
  findDocLinks: () => unknown;
  dismiss: (finding: string, undo: boolean) => unknown;
  commentOnFinding: (finding: string) => unknown;
  suggestFix: (finding: string) => unknown;
  draft: (finding: string, page: Page) => unknown;
  startTyping: (on: TypedOn, page: Page) => unknown;
  type: (name: string, text: string) => unknown;
  addTyped: (name: string, resolve: boolean) => unknown;
  dropTyped: (name: string) => unknown;
  removeComment: (comment: number) => unknown;
  keepComment: (comment: number) => unknown;
  copyComments: () => unknown;
  openSend: () => unknown;
  preview: (submitAs: SubmitAs) => unknown;
  send: (preview: string) => unknown;
}

export type FromPage = { kind: "ready" } | { kind: "action"; id: number; name: keyof Actions; values: unknown[] };

/** Something for a page to do once, after it has drawn the state. */
export type Cue =
  /** Go to the start of the part. */
  | { kind: "start" }
  | { kind: "show"; anchor: Anchor }
  /** Put the cursor in a typed text. */
  | { kind: "write"; name: string }
  /** Put the focus on the open part's row. */
  | { kind: "list" }
  /** Press the button for this command, in the card that has the focus. */
  | { kind: "press"; command: string };

export type ToPage =
  | { kind: "cue"; cue: Cue }
  | { kind: "start"; state: State }
  | { kind: "state"; changed: Partial<State> }
  | { kind: "settled"; id: number; ok: boolean };
