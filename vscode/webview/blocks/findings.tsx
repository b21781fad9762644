import type { Finding, Severity } from "second-look";

import type { State } from "../../shared/protocol";
import { count, joined } from "../../shared/text";
import { advice, describeLines, hasAgent, SEVERITY } from "../../shared/words";
import { nameOf } from "../cues";
import { PAGE, send } from "../host";
import { Badge, Button, Folded, IconButton, Link, Message, Notice, Status, type Look } from "./controls";
import { Lines, PassNotice, passOf } from "./evidence";

export const SEVERITIES: Record<Severity, Look> = {
  "must-fix": { icon: "error", tone: "bad", words: SEVERITY["must-fix"] },
  "should-fix": { icon: "warning", tone: "warn", words: SEVERITY["should-fix"] },
  suggestion: { icon: "info", tone: "info", words: SEVERITY.suggestion },
};

export function isUnexplained({ rule }: Finding): boolean {
  return rule.startsWith("unexplained/");
}

export function Findings({ state, findings }: { state: State; findings: Finding[] }) {
  if (findings.length === 0) return null;
  return (
    <ul class="cards">
      {findings.map((finding) => (
        <FindingCard key={finding.id} finding={finding} state={state} />
      ))}
    </ul>
  );
}

/** `isAway` is for one on a part's page that stands under none of its lines. */
export function FindingCard({ finding, state, isAway }: { finding: Finding; state: State; isAway?: boolean }) {
  const { id, severity, path } = finding;
  const anchor = { kind: "finding", id } as const;
  const isCommented = state.comments?.comments.some((comment) => comment.finding === id) ?? false;
  const shown = state.view?.findings.find((shown) => shown.id === id);
  const reasons = advice(finding, shown).map(([title, text]) => (
    <p>
      <strong>{title}:</strong> <Message text={text} />
    </p>
  ));
  return (
    <li class={`card edge-${SEVERITIES[severity].tone}`} data-anchor={nameOf(anchor)} tabIndex={-1}>
      <div class="spread">
        <p>
          <Status look={SEVERITIES[severity]} />{" "}
          <span class="small quiet">{joined(finding.rule, shown?.origin, PAGE === "part" && "only you see it")}</span>
        </p>
        <IconButton
          icon="eye-closed"
          label="Dismiss"
          command="dismissFinding"
          onClick={() => send("dismiss", id, false)}
        />
      </div>
      <p>
        <Message text={finding.message} />
      </p>
      {isAway && (
        <p class="small">
          <Lines path={path} line={finding.line} side={finding.side} />
        </p>
      )}
      {PAGE === "part" ? (
        // Only what is likely a mistake takes room between the lines, and not beside a comment that repeats it.
        severity === "suggestion" || isCommented ? (
          <Folded summary="Why">{reasons}</Folded>
        ) : (
          <div>{reasons}</div>
        )
      ) : path === null ? (
        <p class="quiet">
          <Message text={finding.why} />
        </p>
      ) : (
        <p class="small">
          <Link onClick={() => send("openAnchor", anchor, path)}>{describeLines(path, finding.line)}</Link>
        </p>
      )}
      {isCommented && (
        <p>
          <Badge icon="comment">has a pending comment</Badge>
        </p>
      )}
      {!isCommented && (
        <div class="actions">
          <Button icon="comment" command="commentOnFinding" onClick={() => send("commentOnFinding", id)}>
            Comment
          </Button>
          {hasAgent(state.choice) && (
            <Button
              icon="sparkle"
              command="draftComment"
              isBusy={state.busy.includes(id)}
              onClick={() => send("draft", id, PAGE)}
            >
              Draft
            </Button>
          )}
          {finding.fix && state.pullRequest !== null && (
            <Button icon="lightbulb" command="suggestFix" onClick={() => send("suggestFix", id)}>
              Suggest the fix
            </Button>
          )}
        </div>
      )}
    </li>
  );
}

export function Unexplained({ state }: { state: State }) {
  const findings = state.review?.findings.filter(isUnexplained) ?? [];
  const setAside = state.memory?.setAside.filter(({ finding }) => isUnexplained(finding)).length ?? 0;
  const isClean = passOf(state, "unexplained")?.outcome === "accepted" && findings.length + setAside === 0;
  return (
    <>
      <PassNotice state={state} name="unexplained" work="Looking for unexplained changes" />
      {isClean && <Notice tone="good">The agent found nothing that the description and the issues leave out.</Notice>}
      <Findings state={state} findings={findings} />
      {setAside > 0 && <Notice>{count(setAside, "finding")} set aside.</Notice>}
    </>
  );
}

export function SetAside({ state }: { state: State }) {
  const all = state.memory?.setAside ?? [];
  if (all.length === 0) return null;
  return (
    <Folded summary={`${count(all.length, "finding")} set aside`}>
      {all.map(({ as, finding }) => (
        <div key={finding.id} class="spread">
          <p>
            <Badge>{as}</Badge> <Message text={finding.message} />
          </p>
          {as === "dismissed" && (
            <IconButton icon="discard" label="Raise it again" onClick={() => send("dismiss", finding.id, true)} />
          )}
        </div>
      ))}
    </Folded>
  );
}
