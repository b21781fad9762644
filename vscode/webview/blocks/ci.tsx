import type { Check, CheckState, Ci, PipelineReport } from "second-look";

import { count, joined } from "../../shared/text";
import { describeLines } from "../../shared/words";
import { Folded, Notice, Status, WebLink, type Look } from "./controls";

export const CHECKS: Record<CheckState, Look> = {
  failed: { icon: "error", tone: "bad", words: "Failed" },
  pending: { icon: "clock", tone: "warn", words: "Pending" },
  cancelled: { icon: "circle-slash", tone: "quiet", words: "Cancelled" },
  passed: { icon: "pass", tone: "good", words: "Passed" },
  skipped: { icon: "debug-step-over", tone: "quiet", words: "Skipped" },
};

export function Checks({ ci }: { ci: Ci }) {
  return (
    <>
      {!ci.complete && <Notice tone="warn">Not all of the checks could be read.</Notice>}
      {ci.complete && ci.checks.length === 0 && <Notice>The head commit has no checks.</Notice>}
      <ul class="stack">
        {ci.checks.map((check) => (
          <CheckRow check={check} />
        ))}
      </ul>
      {ci.checks.length > 0 && (
        <p class="stamp">From GitHub. Checks run on the merge commit, whose line numbers may differ.</p>
      )}
    </>
  );
}

function CheckRow({ check: { name, state, url, summary, annotations, annotationCount, log } }: { check: Check }) {
  return (
    <li class="stack">
      <p>
        <Status look={CHECKS[state]} /> <WebLink url={url}>{name}</WebLink> <span class="quiet">{summary}</span>
      </p>
      {annotations.length > 0 && (
        <Folded summary={count(annotationCount, "annotation")}>
          {annotations.map(({ path, startLine, line, message }) => (
            <p>
              <code>{describeLines(path, startLine, line)}</code> {message}
            </p>
          ))}
        </Folded>
      )}
      {log && (
        <Folded summary={joined("The end of its log", log.step)}>
          <pre class="block">{log.lines.join("\n")}</pre>
        </Folded>
      )}
    </li>
  );
}

export function Pipeline({ report: { state, commit, steps } }: { report: PipelineReport }) {
  const short = commit?.slice(0, 7) ?? "";
  if (state === "missing" && steps.length === 0) return <Notice>The description has no pipeline report.</Notice>;
  return (
    <>
      {state === "stale" && <Notice tone="warn">It is of another commit, {short}, and may no longer hold.</Notice>}
      {state === "missing" && <Notice tone="warn">It does not say which commit it is of.</Notice>}
      {state === "malformed" && <Notice tone="warn">Its attestation cannot be read.</Notice>}
      <ul class="stack">
        {steps.map(({ name, status, summary, open }) => (
          <li class="stack">
            <p>
              <strong>{name}</strong> <span class="quiet">{joined(status, summary)}</span>
            </p>
            {open.map(({ level, path, line, text }) => (
              <Notice tone={level === "info" ? "info" : "warn"}>
                {path !== null && <code>{describeLines(path, line)}</code>} {text}
              </Notice>
            ))}
          </li>
        ))}
      </ul>
      {state === "fresh" && (
        <p class="stamp">From the description, for the head commit {short}. It is the author's word.</p>
      )}
    </>
  );
}
