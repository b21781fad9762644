import type { State } from "../../shared/protocol";
import { count } from "../../shared/text";
import { Link, Notice, Notices } from "../blocks/controls";
import { PassNotice, Prose } from "../blocks/evidence";
import { send, useKept } from "../host";
import { PartList } from "./part-list";

export function PartsStep({ state }: { state: State }) {
  const { review, view, memory } = state;
  const [wantsNew, setWantsNew] = useKept("onlyNew", false);
  if (!review || !view || !memory) return null;
  const { news } = view.opening;
  const onlyNew = wantsNew && news !== null && news.parts > 0;
  return (
    <>
      {state.stale !== null && (
        <Notice tone="warn">
          The files have changed since this review. <Link onClick={() => send("reviewAgain")}>Review again</Link>
        </Notice>
      )}
      <Notices tone="warn" texts={memory.problems} />
      {review.parts.length === 0 && (
        <Notice>
          This change is empty. <Link onClick={() => send("goTo", "pick")}>Pick another</Link>
        </Notice>
      )}
      {review.parts.length > 0 && <PassNotice state={state} name="story" work="Telling the story" />}
      {review.story.length > 0 && <Prose spans={review.story} />}
      {view.opening.left !== null && <p class="small quiet">{view.opening.left}</p>}
      {news?.parts === 0 && <Notice icon="history">{news.text}</Notice>}
      {news && news.parts > 0 && (
        <label class="status">
          <input type="checkbox" checked={onlyNew} onChange={() => setWantsNew(!onlyNew)} />
          Only the {count(news.parts, "part")} new since my last look
        </label>
      )}
      {news?.dropped && <p class="small quiet">{news.dropped}</p>}
      {review.parts.length > 0 && (
        <p class="small quiet">
          <kbd>Alt</kbd>+<kbd>Enter</kbd> marks the open part and opens the next.
        </p>
      )}
      <PartList review={review} view={view} current={state.part?.id ?? null} onlyNew={onlyNew} />
    </>
  );
}
