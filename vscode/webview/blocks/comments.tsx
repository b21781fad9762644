// People's comments: GitHub's threads, and the reviewer's pending ones.

import type { Comment, Revision, Thread } from "second-look";

import type { State } from "../../shared/protocol";
import { count, joined } from "../../shared/text";
import { describeLines, describePlace } from "../../shared/words";
import { nameOf } from "../cues";
import { PAGE, send } from "../host";
import { Badge, Button, Folded, IconButton, Link, Notice, WebLink } from "./controls";
import { Writer } from "./writer";

/** The engine's key in a comment that it sent. */
const MARKER = /<!-- second-look:(?:[0-9a-f]{16}|\[redacted\]) -->/;

export function PendingCard({ comment, state: { comments, context, typed } }: { comment: Comment; state: State }) {
  const { number, place, body, suggestion, commit, since } = comment;
  const anchor = { kind: "comment", number } as const;
  const edit = typed.find(({ edits }) => edits === number);
  const where = describePlace(place, context);
  const remove = () => send("removeComment", number);
  return (
    <li class="card" data-anchor={nameOf(anchor)} tabIndex={-1}>
      <div class="spread">
        <p class="small">
          {PAGE !== "part" && "path" in place ? (
            <Link onClick={() => send("openAnchor", anchor, place.path)}>{where}</Link>
          ) : (
            <span class="quiet">{joined(PAGE === "part" && "Your pending comment", where)}</span>
          )}
        </p>
        <IconButton
          icon="edit"
          label="Edit this comment"
          command="editComment"
          onClick={() => send("startTyping", anchor, PAGE)}
        />
        <IconButton icon="trash" label="Drop this comment" command="dropComment" onClick={remove} />
      </div>
      {commit !== comments?.commit && place.kind === "lines" && !comments?.isLocal && (
        <Notice tone="warn">Its lines have changed. It will go with them quoted.</Notice>
      )}
      {edit ? (
        <Writer key={edit.name} name={edit.name} label="Your comment" typed={edit} />
      ) : (
        <p class="prose">{body}</p>
      )}
      {suggestion !== null && <pre class="block">{suggestion || "(Suggests deleting the lines)"}</pre>}
      <Since since={since} />
      {since && since.state !== "unchanged" && (
        <div class="actions">
          <Button onClick={remove}>Resolve</Button>
          <Button onClick={() => send("keepComment", number)}>Keep open</Button>
        </div>
      )}
    </li>
  );
}

export function ThreadCard({ thread, state }: { thread: Thread; state: State }) {
  const { id, path, line, startLine, resolved, outdated, comments, commentCount } = thread;
  const place = { kind: "reply", thread: id } as const;
  const reply = state.typed.find(({ place, edits }) => edits === null && place.kind === "reply" && place.thread === id);
  const more = commentCount - comments.length;
  const where = describeLines(path, startLine ?? line, line);
  const title = joined("Thread on GitHub", where, resolved && "resolved", outdated && "outdated");
  const body = (
    <>
      {comments.map(({ author, body, url, pending }) => (
        <div>
          <p>
            <strong>{author}</strong> {pending && <Badge>pending on GitHub</Badge>}{" "}
            <span class="small">
              <WebLink url={url}>on GitHub</WebLink>
            </span>
          </p>
          <p class="prose">{body.replace(MARKER, "").trim()}</p>
        </div>
      ))}
      {more > 0 && <Notice>{count(more, "more comment")} there.</Notice>}
      <Since since={thread.since} />
      {reply ? (
        <Writer key={reply.name} name={reply.name} label="Your reply" typed={reply} />
      ) : (
        <div class="actions">
          <Button icon="reply" command="reply" onClick={() => send("startTyping", { kind: "place", place }, PAGE)}>
            Reply
          </Button>
        </div>
      )}
    </>
  );
  return (
    <li class="card" data-anchor={nameOf({ kind: "thread", id })} tabIndex={-1}>
      {resolved && !reply ? (
        <Folded summary={title}>{body}</Folded>
      ) : (
        <>
          <p class="small quiet">{title}</p>
          {body}
        </>
      )}
    </li>
  );
}

function Since({ since }: { since: Revision | null | undefined }) {
  if (!since || since.state === "unchanged") return null;
  return (
    <>
      <p class="small quiet">Changed since you wrote this:</p>
      <pre class="block">{since.diff.join("\n")}</pre>
    </>
  );
}
