import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { AskAnswer, Review } from "second-look";

import { valueOf, type State } from "../shared/protocol";
import { partWith } from "../shared/reading";
import { count, joined, sentence } from "../shared/text";
import { describeNotRead } from "../shared/words";
import { Checks, Pipeline } from "./blocks/ci";
import { ClaimCard, Claims } from "./blocks/claims";
import { Folded, Link, Message, Notice, Notices, WebLink } from "./blocks/controls";
import { Criteria, HiddenBadge, ManualChecks } from "./blocks/criteria";
import { DocLinks } from "./blocks/doc-links";
import { Citations, PassNotice, passOf, Prose, Stamps } from "./blocks/evidence";
import { Unexplained } from "./blocks/findings";
import { send } from "./host";

export function Overview({ state }: { state: State }) {
  const { review } = state;
  const answer = review?.answers.at(-1);
  const answered = joined(answer?.ask, answer?.part, answer?.claim, answer?.report.stamps[0]?.date);
  // An effect takes what it returns for its clean-up, and a browser may return a promise here.
  useEffect(() => {
    window.scrollTo(0, 0);
  }, [answered]);
  if (!review) {
    return (
      <main class="page">
        <h1>Review overview</h1>
        <Notice>No review is open. Pick one in the Second Look side bar.</Notice>
      </main>
    );
  }
  const context = valueOf(state.context);
  const stampsOf = (name: string) => <Stamps stamps={passOf(state, name)?.stamps ?? []} />;
  const sum = (key: "added" | "removed") => review.files.reduce((total, file) => total + file[key], 0);
  return (
    <main class="page">
      <header class="stack">
        <h1>{review.title ?? sentence(review.compared)}</h1>
        <p class="quiet">
          {review.title !== null && <WebLink url={review.url}>{sentence(review.compared)}</WebLink>}
          {review.title !== null && " · "}
          {joined(
            review.author,
            count(review.files.length, "file"),
            `+${sum("added")} −${sum("removed")}`,
            count(review.parts.length, "part"),
          )}
        </p>
        <Notices tone="warn" texts={[state.stale, ...(context?.notRead.map(describeNotRead) ?? [])]} />
      </header>
      {answer && <Answer answer={answer} review={review} state={state} />}
      <Section title="Story">
        <PassNotice state={state} name="story" work="Telling the story" />
        {review.story.length > 0 && <Prose spans={review.story} />}
        {stampsOf("story")}
      </Section>
      <Section title="Criteria">
        <Criteria state={state} />
        {stampsOf("criteria")}
      </Section>
      <Section title="Unexplained changes">
        <Unexplained state={state} />
        {stampsOf("unexplained")}
      </Section>
      <Section title="Claims">
        <Claims state={state} hasStamps />
        {stampsOf("claims")}
      </Section>
      <Section title="Documentation">
        <DocLinks review={review} isRunning={state.run?.state === "running"} />
        <Stamps stamps={review.docLinks?.report?.stamps ?? []} />
      </Section>
      {context && (
        <Section title="Pipeline report">
          <Pipeline report={context.pipelineReport} />
        </Section>
      )}
      {context?.ci && (
        <Section title="CI">
          <Checks ci={context.ci} />
        </Section>
      )}
      <Section title="Description">
        <Description state={state} review={review} />
      </Section>
      {review.notDone.length > 0 && (
        <Section title="Not done">
          <Notices texts={review.notDone.map(({ what, why, path }) => [what, path, why].filter(Boolean).join(": "))} />
        </Section>
      )}
    </main>
  );
}

function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="stack" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

function Answer({ answer, review, state }: { answer: AskAnswer; review: Review; state: State }) {
  const part = partWith(review.parts, answer.part ?? "");
  const claim = review.claims.find(({ id }) => id === answer.claim);
  return (
    <Section title="Latest answer">
      <p class="quiet">
        {sentence(answer.ask)}
        {part && " · "}
        {part && <Link onClick={() => send("openPart", part.id)}>{part.name}</Link>}
      </p>
      {claim ? (
        <ul class="cards">
          <ClaimCard claim={claim} state={state} hasStamp />
        </ul>
      ) : (
        <div class="card edge-info">
          <Prose spans={answer.text} />
          <Citations citations={answer.citations} />
          <ManualChecks checks={answer.manualChecks} />
          {answer.lookedIn.length > 0 && (
            <Folded summary={`Looked in ${count(answer.lookedIn.length, "place")}`}>
              {answer.lookedIn.map((place) => (
                <p>
                  <Message text={place} />
                </p>
              ))}
            </Folded>
          )}
          <Stamps stamps={answer.report.stamps} />
        </div>
      )}
    </Section>
  );
}

/** It is shown as it was written, not as Markdown, so that nothing in it can hide. */
function Description({ state, review }: { state: State; review: Review }) {
  if (!review.description?.trim()) return <Notice>There is none.</Notice>;
  const stretches = state.description ?? [{ text: review.description, hidden: false }];
  return (
    <>
      {stretches.some(({ hidden }) => hidden) && (
        <p>
          <HiddenBadge /> <span class="quiet">It is marked below.</span>
        </p>
      )}
      <div class="written">
        {stretches.map(({ text, hidden }) =>
          hidden ? (
            <mark>
              <span class="unseen">Hidden text: </span>
              {text}
            </mark>
          ) : (
            text
          ),
        )}
      </div>
      <p class="stamp">As {review.author ?? "the author"} wrote it.</p>
    </>
  );
}
