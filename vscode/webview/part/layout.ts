// Arranges a part's rows for drawing. Their lines, numbers and anchors are the engine's.

import type { LineRow, Row, Start, Typed } from "second-look";

import type { Selected } from "../../shared/protocol";

const BLOCK_ROWS = 64;

export interface Line {
  /** Among the part's rows. */
  index: number;
  path: string;
  row: LineRow;
}

/** One row on the screen. Side by side, it has the old line and the new one. */
export type Across = [Line] | [Line | undefined, Line | undefined];

export type Piece = { kind: "lines"; rows: Across[] } | Exclude<Row, { kind: "line" }>;

export function linesOf(rows: Row[]): Line[] {
  let path = "";
  return rows.flatMap((row, index) => {
    if (row.kind === "file") path = row.at.path;
    return row.kind === "line" ? { index, path, row } : [];
  });
}

/** Where a line is on each side that has it, the head first. A line that was read and has gone is on neither. */
export function placesOf({ path, row: { base, head, origin } }: Line): Start[] {
  if (origin) return [origin];
  const sides = [["head", head] as const, ["base", base] as const];
  return sides.flatMap(([side, line]) => (line === null ? [] : { path, side, line }));
}

/** What a comment on these lines is on: their new side if they have one, in the last one's file. */
export function selectedOf(lines: Line[], text: string): Selected | null {
  const last = lines.findLast((line) => placesOf(line).length > 0);
  const own = lines.filter((line) => line.path === last?.path && !line.row.origin).flatMap(placesOf);
  const places = own.length > 0 || !last ? own : lines.flatMap(placesOf);
  const lead = places.findLast(({ side }) => side === "head") ?? places.at(-1);
  if (!lead) return null;
  const numbers = places.filter(({ path, side }) => path === lead.path && side === lead.side).map(({ line }) => line);
  return { path: lead.path, side: lead.side, from: numbers.reduce((a, b) => Math.min(a, b)), to: lead.line, text };
}

/** Whether a new text stands under this line. */
export function isUnder({ place, edits, isOutdated }: Typed, line: Line): boolean {
  if (edits !== null || isOutdated || place.kind !== "lines") return false;
  return placesOf(line).some((at) => place.path === at.path && place.side === at.side && place.to === at.line);
}

export function textOf({ row }: Line): string {
  return row.spans.map(({ text }) => text).join("");
}

/** Cuts the lines into blocks, each of which ends where `endsBlock` says that something stands under a line. */
export function arrange(rows: Row[], lines: Line[], isSplit: boolean, endsBlock: (line: Line) => boolean): Piece[] {
  const [pieces, byIndex] = [[] as Piece[], new Map(lines.map((line) => [line.index, line]))];
  let run: Line[] = [];
  const flush = () => {
    let block: Across[] = [];
    for (const across of isSplit ? sideBySide(run) : run.map((line): Across => [line])) {
      if (block.length === 0) pieces.push({ kind: "lines", rows: block });
      block.push(across);
      if (block.length === BLOCK_ROWS || across.some((line) => line && endsBlock(line))) block = [];
    }
    run = [];
  };
  rows.forEach((row, index) => {
    const line = byIndex.get(index);
    if (line) run.push(line);
    if (row.kind === "line") return;
    flush();
    pieces.push(row);
  });
  flush();
  return pieces;
}

export function isOld({ row: { change } }: Line): boolean {
  return change === "removed" || change === "original";
}

/** An edited line stands beside its other version. */
function sideBySide(lines: Line[]): Across[] {
  const [rows, old, now] = [[] as Across[], [] as Line[], [] as Line[]];
  const waits = (line: Line | undefined, other: Line | undefined) =>
    line && other && (line.row.pair ?? 0) > other.index;
  const flush = () => {
    for (let [left, right] = [0, 0]; left < old.length || right < now.length;) {
      const oldWaits = waits(old[left], now[right]);
      const newWaits = !oldWaits && waits(now[right], old[left]);
      rows.push([oldWaits ? undefined : old[left++], newWaits ? undefined : now[right++]]);
    }
    old.length = now.length = 0;
  };
  for (const line of lines) {
    if (line.row.change === "unchanged") {
      flush();
      rows.push([line, line]);
    } else {
      (isOld(line) ? old : now).push(line);
    }
  }
  flush();
  return rows;
}
