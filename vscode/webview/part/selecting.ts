// The cursor and the selection among a part's lines, by mouse and by keyboard.

import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { send } from "../host";
import { placesOf, selectedOf, textOf, type Line } from "./layout";

const MOVES: Record<string, number> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };

/** Two rows' indexes, in either order. */
interface Chosen {
  start: number;
  cursor: number;
  /** What the mouse selected, if that is not whole lines. */
  text?: string;
}

/** Gives the handlers for the element that holds the lines, and the indexes of the first and last selected one. */
export function useSelecting(lines: Line[]) {
  const holder = useRef<HTMLDivElement>(null);
  // Indexes mean nothing among other rows, but a new comment under a line moves none.
  const shape = lines.map(({ index, row }) => `${index} ${row.base} ${row.head}`).join();
  const [made, setMade] = useState<{ chosen: Chosen; shape: string }>();
  const chosen = made?.shape === shape ? made.chosen : undefined;
  const choose = (chosen: Chosen) => setMade({ chosen, shape });
  const [from, to] = chosen ? [Math.min(chosen.start, chosen.cursor), Math.max(chosen.start, chosen.cursor)] : [-1, -1];
  const between = (from: number, to: number) => lines.filter(({ index }) => from <= index && index <= to);

  useLayoutEffect(() => {
    const own = between(from, to);
    send("select", selectedOf(own, chosen?.text ?? own.map(textOf).join("\n")));
  }, [chosen]);

  const comment = (own: Line[]) => {
    const selected = selectedOf(own, "");
    if (!selected) return;
    const { path, side, from, to } = selected;
    send("startTyping", { kind: "place", place: { kind: "lines", path, side, from, to } }, "part");
  };

  const define = (index: number | undefined, word: string | null) => {
    const [at] = lines.filter((line) => line.index === index).flatMap(placesOf);
    if (at) send("goToDefinition", at, word);
  };

  const onClick = (event: MouseEvent) => {
    const [target, marked] = [event.target as Element, markedRows()];
    const index = rowOf(target);
    if (index !== undefined && target.matches(".plus")) {
      comment(from <= index && index <= to ? between(from, to) : between(index, index));
    } else if (event.ctrlKey || event.metaKey) {
      define(index, wordAt(event));
    } else if (index !== undefined && event.shiftKey && chosen) {
      getSelection()?.removeAllRanges();
      choose({ start: chosen.start, cursor: index });
    } else if (marked) {
      choose(marked);
    } else if (index !== undefined) {
      choose({ start: index, cursor: index });
    }
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const isOurs = event.target === holder.current || (event.target as Element).matches(".line");
    // In a browser, the editor is told of no Ctrl+C, so the last key of the command's chord is taken here too.
    const isCommand = event.ctrlKey || event.metaKey;
    if (isOurs && (isCommand ? event.altKey && event.code === "KeyC" : event.key === "c")) {
      event.preventDefault();
      comment(between(from, to));
    }
    if (!isOurs || isCommand || event.altKey) return;
    if (event.key === "d") define(chosen?.cursor, null);
    const move = MOVES[event.key];
    if (move === undefined) return;
    event.preventDefault();
    const at = lines.findIndex(({ index }) => index === chosen?.cursor);
    const next = chosen ? lines[at + move] : lines.find(({ row }) => row.change !== "unchanged");
    if (!next) return;
    getSelection()?.removeAllRanges();
    choose({ start: event.shiftKey && chosen ? chosen.start : next.index, cursor: next.index });
    holder.current?.querySelector<HTMLElement>(`[data-row="${next.index}"]`)?.focus();
  };

  // Pressing + must leave the selection as it is.
  const onMouseDown = (event: MouseEvent) => (event.target as Element).matches(".plus") && event.preventDefault();
  return { from, to, handlers: { ref: holder, onClick, onKeyDown, onMouseDown } };
}

function rowOf(element: Element): number | undefined {
  const index = element.closest<HTMLElement>("[data-row]")?.dataset.row;
  return index === undefined ? undefined : Number(index);
}

/** A name may be drawn in several pieces, so it is looked for in the text of its whole line. */
function wordAt({ clientX, clientY }: MouseEvent): string | null {
  const caret = document.caretPositionFromPoint(clientX, clientY);
  const code = caret?.offsetNode.parentElement?.closest(".code");
  if (!caret || !code) return null;
  const before = new Range();
  before.setStart(code, 0);
  before.setEnd(caret.offsetNode, caret.offset);
  const at = before.toString().length;
  const words = [...code.textContent.matchAll(/[\p{L}\p{N}_$]+/gu)];
  return words.find(({ 0: word, index }) => index <= at && at <= index + word.length)?.[0] ?? null;
}

/** The rows of which the mouse has selected some text. A selection of whole lines ends at the start of the next. */
function markedRows(): Chosen | undefined {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return undefined;
  const range = selection.getRangeAt(0);
  const hasText = (code: Element) => {
    if (!range.intersectsNode(code) || getComputedStyle(code).userSelect === "none") return false;
    const own = new Range();
    own.selectNodeContents(code);
    if (code.contains(range.startContainer)) own.setStart(range.startContainer, range.startOffset);
    if (code.contains(range.endContainer)) own.setEnd(range.endContainer, range.endOffset);
    return own.toString() !== "";
  };
  const rows = [...document.querySelectorAll(".line .code")].filter(hasText).map(rowOf);
  const [start, cursor] = [rows[0], rows.at(-1)];
  return start === undefined || cursor === undefined ? undefined : { start, cursor, text: selection.toString().trim() };
}
