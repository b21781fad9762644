import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Typed } from "second-look";

import type { State } from "../../shared/protocol";
import { describePlace } from "../../shared/words";
import { request, send } from "../host";
import { Button, Notice } from "./controls";

/** The name of the box for the whole review, which is there before anything is typed. */
export const SUMMARY = "summary";

/** The box that had the cursor when a regrouping or an edit took it away, for the one that takes its place. */
let interrupted: { name: string; text: string; caret: number } | undefined;

interface WriterProps {
  name: string;
  label: string;
  typed: Typed | undefined;
}

/** A box for a comment's Markdown. The engine has each letter, so any page can show it, before or after a reload. */
export function Writer({ name, label, typed }: WriterProps) {
  const box = useRef<HTMLTextAreaElement>(null);
  const stored = typed?.text ?? "";
  const [isEmpty, setEmpty] = useState(stored.trim() === "");
  const [isAdding, setAdding] = useState(false);
  const fill = (text: string) => {
    if (box.current && box.current.value !== text) box.current.value = text;
    setEmpty(text.trim() === "");
  };
  useLayoutEffect(() => {
    // While the reviewer types here, what comes back from the engine is some letters behind.
    if (!document.hasFocus() || document.activeElement !== box.current) fill(stored);
  }, [stored]);
  useLayoutEffect(() => {
    const own = box.current;
    if (own && interrupted?.name === name) {
      fill(interrupted.text);
      own.focus();
      own.setSelectionRange(interrupted.caret, interrupted.caret);
    }
    return () => {
      if (!own || !document.hasFocus() || document.activeElement !== own) return;
      interrupted = { name, text: own.value, caret: own.selectionEnd };
      queueMicrotask(() => (interrupted = undefined));
    };
  }, []);

  const add = async (resolve: boolean) => {
    if (isEmpty || isAdding) return;
    setAdding(true);
    const isStored = await request("type", name, box.current?.value ?? stored);
    if (isStored && (await request("addTyped", name, resolve))) fill("");
    setAdding(false);
  };
  const drop = async () => (await request("dropTyped", name)) && fill("");
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) void add(false);
    if (event.key === "Escape" && isEmpty && typed) void drop();
    // Here it must not mark the part.
    if (event.key === "Enter" && event.altKey) event.stopPropagation();
  };
  const isEdit = typed !== undefined && typed.edits !== null;
  const isReply = !isEdit && typed?.place.kind === "reply";
  return (
    <div class="writer stack">
      <label class="field">
        {label}
        <textarea
          ref={box}
          data-typed={name}
          onInput={({ currentTarget: { value } }) => {
            setEmpty(value.trim() === "");
            send("type", name, value);
          }}
          onKeyDown={onKeyDown}
        />
      </label>
      <div class="actions">
        <Button
          isPrimary={name !== SUMMARY}
          isOff={isEmpty}
          isBusy={isAdding}
          command="addComment reply saveComment"
          onClick={() => add(false)}
        >
          {isEdit ? "Save" : isReply ? "Add reply to review" : "Add to review"}
        </Button>
        {isReply && (
          <Button isOff={isEmpty || isAdding} command="replyAndResolve" onClick={() => add(true)}>
            Reply and resolve
          </Button>
        )}
        {(name !== SUMMARY || !isEmpty) && (
          <Button command="cancelComment cancelEdit" onClick={drop}>
            {isEdit ? "Cancel" : "Discard"}
          </Button>
        )}
      </div>
    </div>
  );
}

/** A typed text by itself, with its place. */
export function TypedCard({ typed, state }: { typed: Typed; state: State }) {
  const { name, place, finding, edits, isOutdated } = typed;
  const where = describePlace(place, state.context);
  const lead = edits !== null ? "Your edit: " : finding !== null ? "On the finding: " : "";
  const isInFile = place.kind === "lines" || place.kind === "file";
  return (
    <li class="card edge-info">
      <Writer name={name} label={lead === "" && isInFile ? `On ${where}` : lead + where} typed={typed} />
      {isOutdated && isInFile && <Notice tone="warn">Its lines have changed. It will go with them quoted.</Notice>}
    </li>
  );
}
