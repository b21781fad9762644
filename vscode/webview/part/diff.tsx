import { useMemo } from "preact/hooks";
import type { Anchor, Row, Typed } from "second-look";

import { valueOf, type Sight, type State } from "../../shared/protocol";
import { count, sentence } from "../../shared/text";
import { PendingCard, ThreadCard } from "../blocks/comments";
import { IconButton, Link, Message } from "../blocks/controls";
import { FindingCard } from "../blocks/findings";
import { TypedCard } from "../blocks/writer";
import { nameOf } from "../cues";
import { send } from "../host";
import { FoldRow } from "./folds";
import { arrange, isUnder, linesOf, placesOf, type Line, type Piece } from "./layout";
import { Block } from "./lines";
import { useSelecting } from "./selecting";

const MORE_CONTEXT = 20;
/** More folds than these would push the first line off the screen, and so they follow the lines. */
const FOLDS_ON_TOP = 3;

interface DiffProps {
  state: State;
  rows: Row[];
  sight: Sight;
  isSplit: boolean;
}

/** A part's rows, with what is said on each line under it. */
export function Diff({ state, rows, sight, isSplit }: DiffProps) {
  const lines = useMemo(() => linesOf(rows), [rows]);
  const { from, to, handlers } = useSelecting(lines);
  const begun = state.typed.filter(({ edits, isOutdated }) => edits === null && !isOutdated);
  const typedAt = (line: Line) => begun.filter((typed) => isUnder(typed, line));
  const pieces = useMemo(
    () => arrange(rows, lines, isSplit, (line) => line.row.anchors.length + typedAt(line).length > 0),
    [rows, isSplit, JSON.stringify(begun.map(({ place }) => place))],
  );

  const draw = (piece: Piece, at: number) => {
    switch (piece.kind) {
      case "lines": {
        const own = piece.rows.flat().flatMap((line) => line?.index ?? []);
        const isMet = from <= Math.max(...own) && Math.min(...own) <= to;
        const last = [...new Set(piece.rows.at(-1))].flatMap((line) => line ?? []);
        const [anchors, typed] = [last.flatMap(({ row }) => row.anchors), last.flatMap(typedAt)];
        return [
          <Block key={`lines ${own[0]}`} rows={piece.rows} from={isMet ? from : -1} to={isMet ? to : -1} />,
          <Said
            key={`said ${JSON.stringify(last.map(placesOf))} ${last[0]?.index}`}
            state={state}
            anchors={anchors}
            typed={typed}
          />,
        ];
      }
      case "file": {
        const { path, side, line } = piece.at;
        const typed = begun.filter(({ place }) => place.kind === "file" && place.path === path);
        return [
          <File state={state} path={path} open={() => send("openLines", path, side, line)} />,
          <Said state={state} anchors={[]} typed={typed} />,
        ];
      }
      case "passage": {
        const more = { context: sight.context + MORE_CONTEXT, extent: "through" } as const;
        return (
          pieces[at - 1]?.kind !== "file" && (
            <button type="button" class="gap" title="Show more context" onClick={() => send("see", more)}>
              {`⋯ ${piece.text}`}
            </button>
          )
        );
      }
      case "fold":
        return <FoldRow key={piece.fold} state={state} row={piece} sight={sight} />;
      case "summary":
        return (
          <p class="fold">
            {sentence(piece.text)}. <Link onClick={() => send("see", { all: true })}>Show every line</Link>
          </p>
        );
    }
  };
  const folds = rows.filter(({ kind }) => kind === "fold").length;
  const follow = folds > FOLDS_ON_TOP && lines.length > 0 ? folds : 0;
  const drawn = pieces.map(draw);
  return (
    <div class="diff" role="group" aria-label="The part's lines" tabIndex={0} {...handlers}>
      <ReadFirst lines={lines} />
      {follow > 0 && (
        <p class="about">
          <Link onClick={() => document.querySelector(".fold.stack")?.scrollIntoView({ block: "center" })}>
            {count(follow, "fold")}
          </Link>{" "}
          follow these lines.
        </p>
      )}
      {[...drawn.slice(follow), ...drawn.slice(0, follow)].flat()}
    </div>
  );
}

/** A link to each run of the lines that matter most. */
function ReadFirst({ lines }: { lines: Line[] }) {
  const starts = lines.filter(({ row }, at) => row.focus && row.focus !== lines[at - 1]?.row.focus);
  if (starts.length === 0) return null;
  const goTo = ({ index }: Line) => {
    const line = document.querySelector<HTMLElement>(`[data-row="${index}"]`);
    line?.scrollIntoView({ block: "center" });
    line?.focus();
    line?.click();
  };
  return (
    <p class="about places">
      <strong>Read first</strong>
      {[...Map.groupBy(starts, ({ row }) => row.focus ?? "")].map(([why, own]) => (
        <span>
          <Message text={why} />:
          {own.map((line) => [" ", <Link onClick={() => goTo(line)}>{placesOf(line)[0]?.line}</Link>])}
        </span>
      ))}
    </p>
  );
}

export function File({ state, path, open }: { state: State; path: string; open: () => void }) {
  const file = state.review?.files.find((file) => file.path === path);
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  const what = file?.oldPath ? `renamed from ${file.oldPath}` : file?.status !== "modified" && file?.status;
  return (
    <div class="file spread">
      <h2>
        <span class="quiet">{folder}</span>
        {path.slice(folder.length)} <span class="quiet">{what}</span>
      </h2>
      <IconButton
        icon="comment"
        label="Comment on this file"
        onClick={() => send("startTyping", { kind: "place", place: { kind: "file", path } }, "part")}
      />
      <IconButton icon="go-to-file" label="Open the whole file" onClick={open} />
    </div>
  );
}

interface SaidProps {
  state: State;
  anchors: Anchor[];
  typed?: Typed[];
  isAway?: boolean;
}

/** Findings, threads, pending comments and typed texts. */
export function Said({ state, anchors, typed = [], isAway = false }: SaidProps) {
  if (anchors.length + typed.length === 0) return null;
  const card = (anchor: Anchor) => {
    const key = nameOf(anchor);
    if (anchor.kind === "comment") {
      const comment = state.comments?.comments.find(({ number }) => number === anchor.number);
      return comment && <PendingCard key={key} comment={comment} state={state} />;
    }
    if (anchor.kind === "thread") {
      const thread = valueOf(state.context)?.conversation?.threads.find(({ id }) => id === anchor.id);
      return thread && <ThreadCard key={key} thread={thread} state={state} />;
    }
    const finding = state.review?.findings.find(({ id }) => id === anchor.id);
    return finding && <FindingCard key={key} finding={finding} state={state} isAway={isAway} />;
  };
  return (
    <ul class="cards said">
      {anchors.map(card)}
      {typed.map((each) => (
        <TypedCard key={each.name} typed={each} state={state} />
      ))}
    </ul>
  );
}
