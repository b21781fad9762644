import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Extent, Part, PartView } from "second-look";

import { NEAR, valueOf, type OpenPart, type State } from "../../shared/protocol";
import { count, joined } from "../../shared/text";
import { Badge, Button, Coded, Folded, IconButton, Link, Message, Notice, Notices } from "../blocks/controls";
import { goToStart } from "../cues";
import { keep, recall, send, useKept } from "../host";
import { Around } from "./around";
import { Diff, File, Said } from "./diff";

/** From this width, the two sides stand side by side unless the reviewer has chosen. */
const WIDE = matchMedia("(min-width: 1400px)");

const EXTENTS: Record<Extent, string> = {
  near: "Changed lines",
  through: "More context",
  function: "Whole function",
  file: "Whole file",
};

/** The open part: why it matters, and the rows that the engine gives it. */
export function PartPage({ state }: { state: State }) {
  const [part, shown] = [state.review?.parts, state.view?.parts] as const;
  const isOpen = ({ id }: { id: string }) => id === state.part?.id;
  const [own, listed] = [part?.find(isOpen), shown?.find(isOpen)];
  if (!state.part || !own || !listed) {
    return (
      <main class="page">
        <h1>Part</h1>
        <Notice>No part is open. Choose one in the Second Look side bar.</Notice>
      </main>
    );
  }
  return <Open key={own.id} state={state} open={state.part} part={own} listed={listed} />;
}

function Open({ state, open, part, listed }: { state: State; open: OpenPart; part: Part; listed: PartView }) {
  const { id, sight, shown, hasChanged } = open;
  const { rows, anchors = [] } = valueOf(shown) ?? {};
  const [wantsSplit, setSplit] = useKept<boolean | null>("isSplit", null);
  const isWide = useIsWide();
  const hasBothSides = listed.added > 0 && listed.removed > 0;
  const isSplit = hasBothSides && (wantsSplit ?? isWide);
  usePlace(id, hasChanged);
  useLayoutEffect(focusLines);

  const withoutRows = part.paths.filter((path) => !rows?.some((row) => row.kind === "file" && row.at.path === path));
  const typedOn = (path: string) =>
    state.typed.filter(({ place, edits }) => edits === null && place.kind === "file" && place.path === path);
  const hasTypedThere = withoutRows.some((path) => typedOn(path).length > 0);
  const others = withoutRows.map((path) => [
    <File state={state} path={path} open={() => send("openLines", path, "head", null)} />,
    <Said state={state} anchors={[]} typed={typedOn(path)} />,
  ]);
  const onKeyDown = (event: KeyboardEvent) => {
    // A key that is held down must not mark one part after another.
    if (event.key === "Enter" && event.altKey && event.repeat) event.stopPropagation();
    if (event.key === "Escape" && !(event.target instanceof HTMLTextAreaElement)) send("focusList");
  };
  return (
    <main class="part" onKeyDown={onKeyDown}>
      <header class="spread">
        <div>
          <h1 title={part.name}>
            <Coded text={listed.title.short} />
          </h1>
          <p class="small quiet">
            {joined(`Part ${listed.number} of ${state.view?.parts.length ?? 0}`, listed.standing, listed.withoutLines)}{" "}
            {listed.isMarked && (
              <Badge icon="pass-filled" tone="good">
                read
              </Badge>
            )}
          </p>
        </div>
        <select
          aria-label="How much to show"
          value={sight.extent}
          onChange={({ currentTarget: { value } }) =>
            send("see", { extent: value as Extent, context: value === "through" ? 20 : NEAR.context })
          }
        >
          {Object.entries(EXTENTS).map(([extent, title]) => (
            <option value={extent}>{title}</option>
          ))}
        </select>
        {hasBothSides && (
          <IconButton
            icon={isSplit ? "split-vertical" : "split-horizontal"}
            label={isSplit ? "Stack the two sides" : "Put the two sides side by side"}
            onClick={() => setSplit(!isSplit)}
          />
        )}
        <IconButton icon="sparkle" label="Asks and more" onClick={() => send("partMenu", id)} />
        <Button isPrimary icon="check" onClick={() => send("markAndOpenNext")}>
          Mark and go on
        </Button>
      </header>
      <div class="about stack">
        {hasChanged && <Notice tone="warn">This part has changed since you opened it.</Notice>}
        <p>
          <Message text={part.reason} />
        </p>
        {[listed.uses, listed.testedIn].map(
          (text) =>
            text && (
              <p class="quiet">
                <Message text={text} />
              </p>
            ),
        )}
        {part.noise && (
          <p>
            <strong>Blind spot:</strong> <Coded text={part.noise.blindSpot} />
          </p>
        )}
        <Notices
          texts={[
            ...part.notes,
            ...part.notDone.flatMap(({ what, why, routine }) => (routine ? [] : `not done: ${what}: ${why}`)),
          ]}
        />
        {shown.state === "failed" && <Notices tone="bad" texts={[shown.error]} />}
        {sight.all && (
          <Notice>
            Every line is shown.{" "}
            <Link onClick={() => send("see", { all: false })}>Leave out what needs no reading</Link>
          </Notice>
        )}
      </div>
      <Said state={state} anchors={anchors.filter(({ kind }) => kind === "finding")} isAway />
      {rows && <Diff state={state} rows={rows} sight={sight} isSplit={isSplit} />}
      {part.paths.length === 1 || others.length === 0 || hasTypedThere ? (
        others
      ) : (
        <div class="about">
          <Folded summary={`${count(others.length, "file")} with no line to read`}>{others}</Folded>
        </div>
      )}
      <Around state={state} part={part} rows={rows ?? []} anchors={anchors.filter(({ kind }) => kind !== "finding")} />
    </main>
  );
}

function useIsWide(): boolean {
  const [isWide, setWide] = useState(WIDE.matches);
  useEffect(() => {
    const follow = () => setWide(WIDE.matches);
    WIDE.addEventListener("change", follow);
    return () => WIDE.removeEventListener("change", follow);
  }, []);
  return isWide;
}

/** A part opens at its start, or after a reload where it was left. One that is edited meanwhile stays where it is. */
function usePlace(id: string, hasChanged: boolean): void {
  useLayoutEffect(() => {
    const [part, top = 0] = (recall("place") ?? []) as [string?, number?];
    if (part === id || hasChanged) window.scrollTo(0, top);
    else goToStart();
    const remember = () => keep("place", [id, window.scrollY]);
    const ended = new AbortController();
    window.addEventListener("scroll", remember, ended);
    window.addEventListener("focus", focusLines, ended);
    remember();
    requestAnimationFrame(() => send("drew", id));
    return () => ended.abort();
  }, []);
}

/** The keys must go on working when the page gets the focus, and when what had it has gone. */
function focusLines(): void {
  if (!document.hasFocus() || document.activeElement !== document.body) return;
  document.querySelector<HTMLElement>(".diff")?.focus({ preventScroll: true });
}
