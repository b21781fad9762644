import { Component } from "preact";
import type { LineKind, Side } from "second-look";

import { count } from "../../shared/text";
import { describeLines } from "../../shared/words";
import { Message } from "../blocks/controls";
import { send } from "../host";
import { placesOf, type Across, type Line } from "./layout";

const KINDS: Record<LineKind, { sign: string; words: string }> = {
  unchanged: { sign: "", words: "unchanged" },
  removed: { sign: "−", words: "removed" },
  added: { sign: "+", words: "added" },
  elsewhere: { sign: "~", words: "changed in another part" },
  folded: { sign: "~", words: "changed, and folded" },
  original: { sign: "<", words: "in the original of this copy" },
};

interface BlockProps {
  rows: Across[];
  /** The indexes of its first and last selected line. */
  from: number;
  to: number;
}

/** The browser lays out only the blocks near the view, and a key press draws only those that it changes. */
export class Block extends Component<BlockProps> {
  override shouldComponentUpdate(next: BlockProps): boolean {
    return (Object.keys(next) as (keyof BlockProps)[]).some((name) => next[name] !== this.props[name]);
  }

  render({ rows, from, to }: BlockProps) {
    const cell = (line: Line | undefined, sides: Side[]) =>
      line ? (
        <Cell line={line} sides={sides} isSelected={from <= line.index && line.index <= to} />
      ) : (
        <div class="blank" />
      );
    return (
      <div class={`block ${rows[0]?.length === 2 ? "split" : ""}`} style={{ "--rows": rows.length }}>
        {rows.map((across) =>
          across.length === 1
            ? cell(across[0], ["base", "head"])
            : [cell(across[0], ["base"]), cell(across[1], ["head"])],
        )}
      </div>
    );
  }
}

function Cell({ line, sides, isSelected }: { line: Line; sides: Side[]; isSelected: boolean }) {
  const { change, spans, origin, odd, focus, cut, lacksBreak } = line.row;
  const [place] = placesOf(line);
  const from = origin ? `, from ${describeLines(origin.path, origin.line)}` : "";
  return (
    <div
      class={`line ${change} on-${sides.join("-")} ${isSelected ? "selected" : ""} ${focus ? "focus" : ""}`}
      data-row={line.index}
      tabIndex={-1}
    >
      <span
        class="gutter"
        title={[KINDS[change].words + from, focus && `Read first: ${focus}`].filter(Boolean).join(". ")}
      >
        {sides.map((side) => (
          <span class="at">{origin && side === "base" ? `↪${origin.line}` : line.row[side]}</span>
        ))}
        <span class="sign" aria-hidden="true">
          {KINDS[change].sign}
        </span>
        {change !== "unchanged" && <span class="unseen">{KINDS[change].words + from}</span>}
        {place && change !== "original" && (
          <button type="button" class="plus codicon codicon-add" tabIndex={-1} aria-label="Comment on this line" />
        )}
      </span>
      <span class="text">
        <span class="code">
          {spans.map(({ text, role, isChanged }) =>
            role === "text" && !isChanged ? (
              text
            ) : (
              <span class={`role-${role} ${isChanged ? "word" : ""}`}>{text}</span>
            ),
          )}
        </span>
        {cut > 0 && (
          <button type="button" class="aside link" onClick={() => send("see", { all: true })}>
            {`… ${count(cut, "more character")}`}
          </button>
        )}
        {lacksBreak && <span class="aside">no line break at the end</span>}
        {odd && (
          <span class="aside odd">
            <Message text={odd} />
          </span>
        )}
      </span>
    </div>
  );
}
