import { useEffect } from "preact/hooks";
import type { Preview, Sent, SubmitAs } from "second-look";

import { valueOf, type State } from "../shared/protocol";
import { notAdded } from "../shared/reading";
import { count, joined } from "../shared/text";
import { describePlace } from "../shared/words";
import { Badge, Button, Icon, IconButton, Message, Notice, Notices, WebLink } from "./blocks/controls";
import { TypedCard } from "./blocks/writer";
import { send } from "./host";

const KINDS: Record<SubmitAs, { title: string; icon: string; detail: string; press: string }> = {
  comment: { title: "Comment", icon: "comment", detail: "Feedback, with no decision", press: "Send the review" },
  approval: { title: "Approve", icon: "pass", detail: "It may be merged", press: "Send the approval" },
  "request-for-changes": {
    title: "Request changes",
    icon: "request-changes",
    detail: "It must change first",
    press: "Send the request for changes",
  },
};

export function SendPage({ state }: { state: State }) {
  const { review, pullRequest, preview, sent, submitAs } = state;
  const needsPreview = pullRequest !== null && preview === null;
  useEffect(() => {
    if (needsPreview) send("preview", submitAs);
  }, [needsPreview]);
  return (
    <main class="page">
      <header class="stack">
        <h1>Send your review</h1>
        {review && pullRequest !== null && (
          <p class="quiet">
            <WebLink url={review.url}>{pullRequest}</WebLink> ·{" "}
            {joined(review.title, review.head !== null && `at ${review.head.slice(0, 7)}`)}
          </p>
        )}
      </header>
      {pullRequest === null ? (
        <Notice>No pull request is open.</Notice>
      ) : sent?.state === "ready" ? (
        <Done sent={sent.value} />
      ) : (
        <Form state={state} />
      )}
    </main>
  );
}

function Form({ state }: { state: State }) {
  const { preview, sent, submitAs } = state;
  const ready = valueOf(preview);
  const isSending = sent?.state === "loading";
  // One whose words are being deleted must not vanish under the cursor.
  const unadded = state.typed.filter((typed) => typed.edits === null || notAdded(state).includes(typed));
  const left = notAdded(state).length;
  const isEmpty = ready?.submitAs === null && ready.resolve.length === 0;
  return (
    <>
      {ready?.movedTo && (
        <Notice tone="warn">
          The pull request has moved on to {ready.movedTo.slice(0, 7)}. Your review stays pinned to{" "}
          {ready.commit.slice(0, 7)}, which you read.
        </Notice>
      )}
      <fieldset class="kinds" disabled={isSending}>
        <legend>Kind of review</legend>
        {Object.entries(KINDS).map(([kind, { title, icon, detail }]) => (
          <label key={kind}>
            <input
              type="radio"
              name="kind"
              checked={kind === submitAs}
              onChange={() => send("preview", kind as SubmitAs)}
            />
            <span>
              <strong class="status">
                <Icon name={icon} />
                {title}
              </strong>
              <span class="quiet">{detail}</span>
            </span>
          </label>
        ))}
      </fieldset>
      <section class="stack" aria-label="What will go">
        <h2>What will go</h2>
        {preview?.state === "failed" && (
          <>
            <Notices tone="bad" texts={[preview.error]} />
            <div class="actions">
              <Button icon="refresh" onClick={() => send("preview", submitAs)}>
                Try again
              </Button>
            </div>
          </>
        )}
        {preview?.state === "loading" && <Notice icon="loading">Checking each comment's place with GitHub…</Notice>}
        {ready && <Outgoing preview={ready} context={state.context} />}
      </section>
      {unadded.length > 0 && (
        <section class="stack" aria-label="Not added yet">
          <h2>Not added yet</h2>
          <ul class="cards">
            {unadded.map((typed) => (
              <TypedCard key={typed.name} typed={typed} state={state} />
            ))}
          </ul>
        </section>
      )}
      <footer class="send-bar stack">
        {left > 0 && <Notice tone="warn">{count(left, "text")} under “Not added yet” will not go.</Notice>}
        {sent?.state === "failed" && (
          <Notice tone="bad">
            <strong>Sending did not finish. Your comments are kept.</strong>
            <p>
              <Message text={sent.error} />
            </p>
          </Notice>
        )}
        <div class="actions">
          <Button
            isPrimary
            icon="send"
            isOff={!ready || isEmpty}
            isBusy={isSending}
            onClick={() => ready && send("send", ready.id)}
          >
            {KINDS[submitAs].press}
          </Button>
          <span class="quiet">{sent ? "" : "Nothing is written to GitHub until you press this."}</span>
        </div>
      </footer>
    </>
  );
}

function Outgoing({
  preview: { comments, resolve, held, arrived, submitAs },
  context,
}: {
  preview: Preview;
  context: State["context"];
}) {
  return (
    <>
      {comments.length === 0 && (
        <Notice>
          {submitAs === null
            ? "There is nothing to send. Write a comment, or choose another kind of review."
            : "The review has no comments."}
        </Notice>
      )}
      <ul class="cards">
        {comments.map(({ number, place, text, moved }) => (
          <li class="card">
            <div class="spread">
              <p>
                <strong>{describePlace(place, context)}</strong>{" "}
                {number === null && <Badge icon="globe">written in the browser</Badge>}
              </p>
              {number !== null && (
                <IconButton icon="trash" label="Drop this comment" onClick={() => send("removeComment", number)} />
              )}
            </div>
            <Notices tone="warn" texts={[moved]} />
            <p class="prose">{text}</p>
          </li>
        ))}
      </ul>
      {resolve.length > 0 && <Notice>{count(resolve.length, "thread")} will be resolved.</Notice>}
      {held.length > 0 && (
        <Notice tone="warn">
          {count(held.length, "comment")} will stay pending, since the review's body has no room.
        </Notice>
      )}
      {arrived.length > 0 && (
        <Notice>{count(arrived.length, "comment")} reached GitHub earlier, and will not go again.</Notice>
      )}
    </>
  );
}

function Done({ sent: { url, comments, resolved, notes } }: { sent: Sent }) {
  return (
    <div class="stack" role="status">
      <Notice tone="good">
        <strong>Your review is on GitHub.</strong>
        <p>
          {joined(
            count(comments.length, "comment"),
            resolved.length > 0 && `${count(resolved.length, "thread")} resolved`,
          )}
        </p>
        {url !== null && <WebLink url={url}>Open it there</WebLink>}
      </Notice>
      <Notices tone="warn" texts={notes} />
    </div>
  );
}
