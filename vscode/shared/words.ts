// What the engine's values are called in the editor.

import type { Finding, FindingView, Hint, NotRead, Place, Probe, Severity, Stage, Stamp } from "second-look";

import { valueOf, type Choice, type State } from "./protocol";
import { count, joined, sentence } from "./text";

/** `key` is the variable that an API agent reads its key from. */
export const AGENTS: Record<string, { title: string; key?: string }> = {
  none: { title: "No agent" },
  "claude-code": { title: "Claude Code" },
  codex: { title: "Codex" },
  pi: { title: "Pi" },
  anthropic: { title: "Anthropic API", key: "ANTHROPIC_API_KEY" },
  openai: { title: "OpenAI API", key: "OPENAI_API_KEY" },
  deepseek: { title: "DeepSeek API", key: "DEEPSEEK_API_KEY" },
};

/** The next steps that the editor has a way of its own for. An error's message says enough of the others. */
export const HINTS: Partial<Record<Hint["kind"], string>> = {
  "review-first": "Run “Second Look: Review pull request”",
  "choose-agent": "The side bar's first step chooses one",
  "choose-model": "The side bar's first step chooses a model",
  "give-token": "You can also run “Second Look: Sign in to GitHub”",
  "preview-send": "“Second Look: Send the review…” shows the preview",
};

export const SEVERITY: Record<Severity, string> = {
  "must-fix": "Must fix",
  "should-fix": "Should fix",
  suggestion: "Suggestion",
};

export const STAGES: Record<Stage, string> = {
  fetching: "Downloading the change",
  comparing: "Finding the changed lines",
  parsing: "Checking the changed files",
  counting: "Counting mentions",
  ranking: "Ranking the parts",
};

export function hasAgent(choice: Choice): boolean {
  return choice.agent !== "none";
}

export function agentTitle(agent: string): string {
  return AGENTS[agent]?.title ?? agent;
}

export function describeChoice(choice: Choice, probe: Probe | null): string {
  const details = hasAgent(choice)
    ? [probe?.model ?? choice.model, probe?.effort ?? choice.effort, choice.account]
    : [];
  return joined(agentTitle(choice.agent), ...details);
}

export function passTitle(name: string): string {
  return sentence(name.replaceAll("-", " "));
}

/** What a review that runs is doing now. */
export function currentStage({ run, review }: Pick<State, "run" | "review">): string | undefined {
  if (run?.state !== "running") return undefined;
  if (!review || !run.isOpen) return STAGES[run.stages.at(-1)?.stage ?? "comparing"];
  const pass = review.passes.find(({ outcome }) => outcome === "running");
  return pass ? `${passTitle(pass.name)} pass` : "Starting the agent";
}

/** A finding's labelled lines, without those that are empty. */
export function advice({ why, consequence, check, action }: Finding, shown?: FindingView): [string, string][] {
  const second = { Retest: shown?.challenge, Also: shown?.also };
  const all = Object.entries({ Why: why, "If it stays": consequence, Check: check, Do: action, ...second });
  return all.flatMap(([title, text]) => (text ? [[title, text]] : []));
}

export function describeNotRead({ what, why }: NotRead): string {
  return `${what} not read: ${why}`;
}

export function describePlace(place: Place, context: State["context"]): string {
  switch (place.kind) {
    case "review":
      return "In the review's body";
    case "reply": {
      const thread = valueOf(context)?.conversation?.threads.find(({ id }) => id === place.thread);
      return `Reply ${thread ? `at ${describeLines(thread.path, thread.line)}` : "in a thread"}${place.resolve ? ", which resolves it" : ""}`;
    }
    case "file":
      return place.path;
    case "lines":
      return describeLines(place.path, place.from, place.to) + (place.side === "base" ? " (base)" : "");
  }
}

export function describeLines(path: string, from: number | null, to = from): string {
  if (from === null) return path;
  return to === null || to === from ? `${path}:${from}` : `${path}:${from}–${to}`;
}

export function dollars(cost: number): string {
  return `$${cost.toFixed(cost < 0.1 ? 4 : 2)}`;
}

export function describeStamp(stamp: Stamp): string {
  return joined(
    [agentTitle(stamp.agent), stamp.version].filter(Boolean).join(" "),
    stamp.model,
    stamp.effort,
    stamp.account,
    stamp.login,
    stamp.date.slice(0, 10),
    stamp.prompt,
    count(stamp.inputTokens + stamp.outputTokens, "token"),
    stamp.cost !== null && dollars(stamp.cost),
    stamp.cached && "cached",
  );
}
