import type { State } from "../../shared/protocol";
import { isSent, leftToRead, notAdded } from "../../shared/reading";
import { count } from "../../shared/text";
import { PendingCard } from "../blocks/comments";
import { Button, Link, Notice, WebLink } from "../blocks/controls";
import { Findings, SetAside } from "../blocks/findings";
import { SUMMARY, TypedCard, Writer } from "../blocks/writer";
import { send } from "../host";

export function CommentsStep({ state }: { state: State }) {
  const { review, comments, typed, memory } = state;
  const findings = review?.findings ?? [];
  const summary = typed.find(({ name }) => name === SUMMARY);
  // An edit is shown in its comment, for as long as that is pending.
  const begun = typed.filter(
    (each) => each !== summary && !comments?.comments.some(({ number }) => number === each.edits),
  );
  return (
    <>
      {begun.length > 0 && <h3>Not added yet</h3>}
      <ul class="cards">
        {begun.map((each) => (
          <TypedCard key={each.name} typed={each} state={state} />
        ))}
      </ul>
      {comments && (
        <>
          <h3>Pending comments</h3>
          {comments.comments.length === 0 && (
            <Notice icon="comment">None yet. Press + beside a line of a part, or start from a finding.</Notice>
          )}
          <ul class="cards">
            {comments.comments.map((comment) => (
              <PendingCard key={comment.number} comment={comment} state={state} />
            ))}
          </ul>
          <Writer key={comments.pullRequest} name={SUMMARY} label="On the whole review" typed={summary} />
        </>
      )}
      <h3>Findings</h3>
      {findings.length === 0 && <Notice>{memory?.setAside.length ? "None is open." : "There are none."}</Notice>}
      <Findings state={state} findings={findings} />
      <SetAside state={state} />
      {comments && (
        <div class="actions">
          {comments.isLocal ? (
            comments.comments.length > 0 && (
              <Button isPrimary icon="copy" onClick={() => send("copyComments")}>
                Copy for a coding agent
              </Button>
            )
          ) : (
            <Button isPrimary onClick={() => send("openSend")}>
              Continue
            </Button>
          )}
        </div>
      )}
    </>
  );
}

export function SendStep({ state }: { state: State }) {
  const { pullRequest, view, comments, lastSent } = state;
  if (pullRequest === null) return <Notice>Only the review of a pull request is sent anywhere.</Notice>;
  if (isSent(state)) {
    return (
      <>
        <Notice tone="good">
          Your review is <WebLink url={lastSent?.url ?? null}>on GitHub</WebLink>.
        </Notice>
        <div class="actions">
          <Button isPrimary onClick={() => send("goTo", "pick")}>
            Pick the next one
          </Button>
          <Button onClick={() => send("openSend")}>Send another…</Button>
        </div>
      </>
    );
  }
  const [unread, unadded] = [leftToRead(view).length, notAdded(state).length];
  return (
    <>
      {lastSent && (
        <Notice tone="good">
          Your earlier review is <WebLink url={lastSent.url}>on GitHub</WebLink>.
        </Notice>
      )}
      <Notice icon="comment">
        {count(comments?.comments.length ?? 0, "pending comment")}. You see all that will go before it does.
      </Notice>
      {unread > 0 && <Notice tone="warn">{count(unread, "part")} not marked as read.</Notice>}
      {unadded > 0 && (
        <Notice tone="warn">
          {count(unadded, "text")} that you typed will not go until you{" "}
          <Link onClick={() => send("goTo", "comments")}>add or save</Link> {unadded === 1 ? "it" : "them"}.
        </Notice>
      )}
      <div class="actions">
        <Button isPrimary icon="send" onClick={() => send("openSend")}>
          Preview and send…
        </Button>
      </div>
    </>
  );
}
