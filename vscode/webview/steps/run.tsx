import type { PassOutcome, PassReport, Usage } from "second-look";

import type { State } from "../../shared/protocol";
import { count } from "../../shared/text";
import { currentStage, dollars, passTitle, STAGES } from "../../shared/words";
import { Button, Icon, Message, Notices, type Look } from "../blocks/controls";
import { PassNotice } from "../blocks/evidence";
import { send } from "../host";

const OUTCOMES: Record<PassOutcome, Look> = {
  waiting: { icon: "circle-large", tone: "quiet", words: "waiting" },
  running: { icon: "loading", tone: "quiet", words: "pending" },
  accepted: { icon: "pass", tone: "good", words: "checked" },
  partial: { icon: "warning", tone: "warn", words: "in part" },
  "fell-back": { icon: "warning", tone: "warn", words: "fell back" },
  skipped: { icon: "debug-step-over", tone: "quiet", words: "skipped" },
};

const STOPPED: Look = { icon: "circle-slash", tone: "quiet", words: "stopped" };

export function RunStep({ state }: { state: State }) {
  const { run } = state;
  if (!run) return null;
  const review = run.isOpen ? state.review : null;
  const isRunning = run.state === "running";
  const unfinished = isRunning ? OUTCOMES.running : STOPPED;
  const passLook = ({ outcome }: PassReport) =>
    !isRunning && (outcome === "waiting" || outcome === "running") ? STOPPED : OUTCOMES[outcome];
  return (
    <>
      <p class="unseen" role="status">
        {currentStage(state) ?? `Run ${run.state}`}
      </p>
      <ul class="stages">
        {review ? (
          <Stage
            title="Plain review"
            look={{
              ...OUTCOMES.accepted,
              words: `${count(review.parts.length, "part")}, ${count(review.files.length, "file")}`,
            }}
          />
        ) : (
          run.stages.map(({ stage, done, total }, index) => {
            const look = index < run.stages.length - 1 ? { ...OUTCOMES.accepted, words: "done" } : unfinished;
            const words = look === OUTCOMES.running && total > 0 ? `${Math.floor((100 * done) / total)}%` : look.words;
            return <Stage key={stage} title={STAGES[stage]} look={{ ...look, words }} />;
          })
        )}
        {isRunning && !review && run.stages.length === 0 && <Stage title="Reading the change" look={unfinished} />}
        {review?.passes.map((pass) => (
          <Stage key={pass.name} title={passTitle(pass.name)} look={passLook(pass)} reason={pass.reason} />
        ))}
      </ul>
      {review?.passes.length === 0 && !isRunning && run.state !== "failed" && (
        <PassNotice state={state} name="story" work="Anything more" />
      )}
      <Notices tone="bad" texts={[run.error]} />
      <Notices texts={run.notes} />
      {review && (review.passes.length > 0 || review.usage.files > 0) && (
        <Budget usage={review.usage} limits={state.limits} />
      )}
      <div class="actions">
        {(review ?? (!isRunning && state.review)) && (
          <Button isPrimary onClick={() => send("read")}>
            {review ? "Read the parts" : "Back to the open review"}
          </Button>
        )}
        {!review && !isRunning && (
          <Button isPrimary={!state.review} onClick={() => send("goTo", "pick")}>
            Pick another
          </Button>
        )}
        {isRunning && (
          <Button icon="stop-circle" onClick={() => send("cancel")}>
            Cancel
          </Button>
        )}
        {!isRunning && (
          <Button icon="refresh" onClick={() => send("retry")}>
            {review ? "Review again" : "Try again"}
          </Button>
        )}
      </div>
    </>
  );
}

function Stage({ title, look, reason }: { title: string; look: Look; reason?: string | null }) {
  return (
    <li>
      <Icon name={look.icon} tone={look.tone} />
      <span>{title}</span>
      <span class="small quiet">{look.words}</span>
      {reason && (
        <p class="small quiet">
          <Message text={reason} />
        </p>
      )}
    </li>
  );
}

function Budget({ usage, limits }: { usage: Usage; limits: State["limits"] }) {
  const of = (used: string | number, limit: number | null) =>
    limit ? `${used} of ${limit.toLocaleString("en")}` : String(used);
  const rows = {
    "Agent runs": of(usage.runs, limits.runs) + (usage.cached > 0 ? `, ${usage.cached} cached` : ""),
    Tokens: (usage.inputTokens + usage.outputTokens).toLocaleString("en"),
    ...(usage.cost !== null && { Cost: dollars(usage.cost) }),
    "Files downloaded": of(usage.files, limits.files),
    "MiB downloaded": of((usage.bytes / 2 ** 20).toFixed(1), limits.mib),
  };
  return (
    <>
      <h3>Budget used</h3>
      <dl class="figures">
        {Object.entries(rows).map(([name, value]) => (
          <div key={name}>
            <dt class="quiet">{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}
