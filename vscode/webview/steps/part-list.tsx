import { Component } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Finding, Part, PartView, Review, View } from "second-look";

import { count } from "../../shared/text";
import { Badge, Coded, Icon, Message } from "../blocks/controls";
import { isUnexplained, SEVERITIES } from "../blocks/findings";
import { send } from "../host";

const MOVES: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 8,
  PageUp: -8,
  End: Infinity,
  Home: -Infinity,
};
const BLOCK_ROWS = 16;
const NONE: Finding[] = [];

interface ListProps {
  review: Review;
  view: View;
  current: string | null;
  onlyNew: boolean;
}

/** The parts in reading order. It is one stop for Tab, and the arrow keys move within it. */
export function PartList({ review, view, current, onlyNew }: ListProps) {
  const list = useRef<HTMLDivElement>(null);
  const [focused, setFocused] = useState<string | null>(null);
  const byId = useMemo(() => new Map(review.parts.map((part) => [part.id, part])), [review]);
  const findings = useMemo(() => Map.groupBy(review.findings, ({ part }) => part), [review]);
  const sections = view.sections
    .map(({ title, parts }) => ({ title, members: parts.flatMap((index) => view.parts[index] ?? []) }))
    .map(({ title, members }) => ({ title, members: members.filter(({ isNew }) => isNew || !onlyNew) }))
    .filter(({ members }) => members.length > 0);
  const parts = sections.flatMap(({ members }) => members);
  const stop = [focused, current].find((wanted) => parts.some(({ id }) => id === wanted)) ?? parts[0]?.id;
  const buttons = () => [...(list.current?.querySelectorAll<HTMLElement>(".main") ?? [])];

  // The open part stays in view as the reviewer moves on, and when a regrouping or the story moves it.
  const position = parts.findIndex(({ id }) => id === current);
  const hadFocus = document.hasFocus() && list.current?.contains(document.activeElement);
  useLayoutEffect(() => {
    const button = buttons()[position];
    if (hadFocus) button?.focus({ preventScroll: true });
    button?.scrollIntoView({ block: "nearest" });
  }, [current, position, review.story.length]);
  useLayoutEffect(() => setFocused(null), [current]);

  const onKeyDown = (event: KeyboardEvent) => {
    const move = MOVES[event.key];
    if (move === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const from = parts.findIndex(({ id }) => id === stop);
    buttons()[Math.min(Math.max(from + move, 0), parts.length - 1)]?.focus();
  };

  return (
    <div class="parts" ref={list} onKeyDown={onKeyDown}>
      {sections.map(({ title, members }) => (
        <div key={title}>
          <h3>
            {title} <span class="quiet">{members.length.toLocaleString("en")}</span>
          </h3>
          <div class="rows" role="list" aria-label={title}>
            {blocksOf(members).map((block, index) => (
              <div key={index} class="block" style={{ "--rows": block.length }}>
                {block.map((part) => (
                  <Row
                    key={part.id}
                    shown={part}
                    part={byId.get(part.id)}
                    findings={findings.get(part.id) ?? NONE}
                    isCurrent={part.id === current}
                    isStop={part.id === stop}
                    onFocus={setFocused}
                  />
                ))}
              </div>
            ))}
          </div>
        </div>
      ))}
    </div>
  );
}

/** The browser lays out and paints only the blocks that are near the view. */
function blocksOf(parts: PartView[]): PartView[][] {
  const length = Math.ceil(parts.length / BLOCK_ROWS);
  return Array.from({ length }, (_, index) => parts.slice(index * BLOCK_ROWS, (index + 1) * BLOCK_ROWS));
}

function sizeOf({ added, removed, folded, readBefore }: PartView): string {
  const [all, spared] = [count(added + removed, "line"), folded + readBefore];
  return spared === 0 ? all : `${(added + removed - spared).toLocaleString("en")} of ${all}`;
}

interface RowProps {
  shown: PartView;
  /** Just after a regrouping, the view may name a part that the review lacks. */
  part: Part | undefined;
  findings: Finding[];
  isCurrent: boolean;
  isStop: boolean;
  onFocus: (id: string) => void;
}

class Row extends Component<RowProps> {
  /** A mark or a move then redraws two rows, however many there are. */
  override shouldComponentUpdate(next: RowProps): boolean {
    const isSame = (name: keyof RowProps) =>
      next[name] === this.props[name] ||
      (name === "shown" && JSON.stringify(next.shown) === JSON.stringify(this.props.shown));
    return !(Object.keys(next) as (keyof RowProps)[]).every(isSame);
  }

  render({ shown, part, findings, isCurrent, isStop, onFocus }: RowProps) {
    const { id, isMarked: isRead, isNew, isConfirmed, noise } = shown;
    const { short: what, files: where } = shown.title;
    const name = part?.name ?? what;
    const tabIndex = isStop ? 0 : -1;
    const others = findings.filter((finding) => !isUnexplained(finding));
    const said = shown.anchors?.filter(({ kind }) => kind !== "finding").length ?? 0;
    const gravest = others[0] && SEVERITIES[others[0].severity];
    const menu = (event: Event) => {
      event.preventDefault();
      send("partMenu", id);
    };
    const toggle = () => send("mark", id, !isRead);
    // Space marks, as it ticks a row in the editor's own lists. A button is pressed when the key comes up.
    const onKeyUp = (event: KeyboardEvent) => {
      if (event.key !== " ") return;
      event.preventDefault();
      toggle();
    };
    const onKeyDown = (event: KeyboardEvent) => {
      if (event.key !== "Enter" || !event.altKey) return;
      event.preventDefault();
      // The editor's own binding holds only while the part's tab is the active one.
      event.stopPropagation();
      if (!event.repeat) send("markAndOpenNext");
    };
    return (
      <div
        role="listitem"
        class={`row ${isCurrent ? "current" : ""} ${isRead ? "read" : ""}`}
        onFocusIn={() => onFocus(id)}
        onContextMenu={menu}
      >
        <button
          type="button"
          class="icon-button"
          role="checkbox"
          aria-checked={isRead}
          aria-label={`Read: ${name}`}
          title="Read"
          tabIndex={tabIndex}
          onClick={toggle}
        >
          <Icon name={isRead ? "pass-filled" : "circle-large"} tone={isRead ? "good" : "quiet"} />
        </button>
        <button
          type="button"
          class="main"
          aria-current={isCurrent}
          tabIndex={tabIndex}
          onClick={() => send("openPart", id)}
          onKeyUp={onKeyUp}
          onKeyDown={onKeyDown}
        >
          <span class="name">
            {what.includes("`") ? (
              <Coded text={what} />
            ) : (
              what.split(/(?<=[._/]|::)/).flatMap((piece) => [piece, <wbr />])
            )}
          </span>
          <span class="where small quiet">
            <span title={where}>{where !== what && <bdi>{where}</bdi>}</span>
            {shown.withoutLines ?? sizeOf(shown)}
          </span>
          {isRead && <span class="unseen">Read.</span>}
          {part && !isConfirmed && (
            <span class="small quiet">
              <Message text={part.reason} />
            </span>
          )}
          {part?.noise && <span class="small quiet">Blind spot: {part.noise.blindSpot}</span>}
          <span class="badges">
            {noise && (
              <Badge icon={isConfirmed ? "verified" : "unverified"} tone={isConfirmed ? "good" : "warn"}>
                {noise}
              </Badge>
            )}
            {gravest && (
              <Badge icon={gravest.icon} tone={gravest.tone}>
                {count(others.length, "finding")}
              </Badge>
            )}
            {findings.some(isUnexplained) && (
              <Badge icon="question" tone="warn">
                unexplained
              </Badge>
            )}
            {said > 0 && <Badge icon="comment">{count(said, "comment")}</Badge>}
            {isNew && (
              <Badge icon="circle-filled" tone="info">
                new
              </Badge>
            )}
          </span>
        </button>
        <button
          type="button"
          class="icon-button more"
          aria-label={`Menu: ${name}`}
          aria-haspopup="true"
          title="Asks and more"
          tabIndex={tabIndex}
          onClick={menu}
        >
          <Icon name="ellipsis" />
        </button>
      </div>
    );
  }
}
