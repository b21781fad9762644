import type { FunctionComponent } from "preact";
import { useEffect, useRef } from "preact/hooks";

import { STEPS, type State, type Step } from "../../shared/protocol";
import { sentence } from "../../shared/text";
import { Icon, Notice } from "../blocks/controls";
import { send } from "../host";
import { CommentsStep, SendStep } from "./comments";
import { ClaimsStep, CriteriaStep } from "./judged";
import { LinesBar } from "./lines-bar";
import { PartsStep } from "./parts";
import { PickStep } from "./pick";
import { RunStep } from "./run";
import { SetupStep } from "./setup";
import { standing } from "./standing";

const BODIES: Record<Step, { title: string; Body: FunctionComponent<{ state: State }> }> = {
  setup: { title: "Set up", Body: SetupStep },
  pick: { title: "Pick", Body: PickStep },
  run: { title: "Follow the run", Body: RunStep },
  parts: { title: "Story and parts", Body: PartsStep },
  claims: { title: "Claims and verdicts", Body: ClaimsStep },
  criteria: { title: "Criteria and unexplained", Body: CriteriaStep },
  comments: { title: "Comments", Body: CommentsStep },
  send: { title: "Send", Body: SendStep },
};

/** The side bar: all eight steps in view, with the current one open. */
export function Steps({ state }: { state: State }) {
  const { review, view, step } = state;
  const title = review ? (review.title ?? sentence(review.compared)) : state.run?.name;
  const current = useRef<HTMLButtonElement>(null);
  // When the control that had the focus goes with its step or its card, the focus moves on with the reviewer.
  useEffect(() => {
    if (document.hasFocus() && document.activeElement === document.body) current.current?.focus();
  }, [step, state.typed.length, state.comments]);
  return (
    <main class="steps">
      <header class={title ? "change" : "unseen"}>
        <h1 title={title}>{title ?? "Second Look"}</h1>
        {view && view.parts.length > 0 && <LinesBar lines={view.opening.lines} />}
      </header>
      {STEPS.map((name, index) => {
        const { title, Body } = BODIES[name];
        const { summary, status } = standing(name, state);
        const isOpen = name === step;
        return (
          <section
            key={name}
            class={`step ${isOpen ? "open" : ""} ${status}`}
            data-step={name}
            aria-labelledby={`title-${name}`}
          >
            <h2>
              <button
                type="button"
                ref={isOpen ? current : null}
                aria-expanded={isOpen}
                aria-current={isOpen ? "step" : undefined}
                onClick={() => send("goTo", name)}
              >
                <span class="number" aria-hidden="true">
                  {status === "done" && !isOpen ? (
                    <Icon name="check" />
                  ) : status === "working" ? (
                    <Icon name="loading" />
                  ) : (
                    index + 1
                  )}
                </span>
                <span class="unseen">{`Step ${index + 1} of ${STEPS.length}${status === "done" ? ", done" : ""}: `}</span>
                <span id={`title-${name}`} class="title">
                  {title}
                </span>
                <span class="summary" title={summary}>
                  {summary}
                </span>
              </button>
            </h2>
            {isOpen && (
              <div class="body stack">
                {status === "waiting" ? (
                  <Notice>
                    {state.run?.state === "running" ? "This comes with the plain review." : "Pick a change first."}
                  </Notice>
                ) : (
                  <Body state={state} />
                )}
              </div>
            )}
          </section>
        );
      })}
    </main>
  );
}
