// Where each step stands, in a few words.

import { valueOf, type State, type Step } from "../../shared/protocol";
import { isSent, leftToRead, notAdded } from "../../shared/reading";
import { count, joined, sentence } from "../../shared/text";
import { currentStage, describeChoice, hasAgent } from "../../shared/words";
import { isUnexplained } from "../blocks/findings";

interface Standing {
  summary: string;
  status: "waiting" | "left" | "working" | "done";
}

const WAITING: Standing = { summary: "", status: "waiting" };

function at(isDone: boolean, summary: string): Standing {
  return { summary, status: isDone ? "done" : "left" };
}

export function standing(step: Step, state: State): Standing {
  const { review, run, choice, probe } = state;
  if (step === "setup") {
    return probe?.state === "failed"
      ? at(false, "Not ready")
      : at(state.step !== "setup", describeChoice(choice, valueOf(probe)));
  }
  if (step === "pick") return at(review !== null, state.pullRequest ?? state.name ?? run?.name ?? "");
  if (!run) return WAITING;
  if (step === "run") {
    const fellBack = review?.passes.filter(({ outcome }) => outcome === "fell-back").length ?? 0;
    if (run.state === "running") return { summary: currentStage(state) ?? "", status: "working" };
    if (run.state !== "done") return at(false, sentence(run.state));
    return at(fellBack === 0, fellBack > 0 ? `${fellBack} fell back` : review?.passes.length ? "Done" : "Plain review");
  }
  if (!review) return WAITING;

  const isSeen = state.seen.includes(step);
  const noAgent = hasAgent(choice) ? "" : "Needs an agent";
  const pending = state.comments?.comments.length ?? 0;
  const [hasGone, unadded] = [isSent(state), notAdded(state).length];
  switch (step) {
    case "parts": {
      if (!state.view) return WAITING;
      const left = leftToRead(state.view).length;
      if (left > 0) return at(false, `${count(left, "part")} left`);
      return at(true, state.view.parts.some(({ isMarked }) => isMarked) ? "All read" : "Nothing to read");
    }
    case "claims": {
      const having = (wanted: string) => review.claims.filter(({ verdict }) => verdict.state === wanted).length;
      const worst = ["refuted", "unverifiable", "not-checked", "verified"].find(having);
      return at(isSeen, worst ? `${having(worst)} ${worst.replace("-", " ")}` : noAgent);
    }
    case "criteria": {
      const met = review.criteria.filter((criterion) => criterion.state === "met").length;
      const unexplained = review.findings.filter(isUnexplained).length;
      const isJudged = review.criteria.some((criterion) => criterion.state !== "not-checked");
      return at(
        isSeen,
        isJudged ? `${met} of ${review.criteria.length} met` : unexplained > 0 ? count(unexplained, "finding") : "",
      );
    }
    case "comments":
      return at(
        isSeen || hasGone,
        joined(
          pending > 0 && `${pending} pending`,
          unadded > 0 && `${unadded} not added`,
          review.findings.length > 0 && count(review.findings.length, "finding"),
        ),
      );
    case "send":
      return at(
        hasGone,
        state.pullRequest === null
          ? "Pull requests only"
          : hasGone
            ? "Sent"
            : state.sent?.state === "failed"
              ? "Failed"
              : "",
      );
  }
}
