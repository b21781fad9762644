import type { Anchor, Part, Row, Typed } from "second-look";

import { valueOf, type State } from "../../shared/protocol";
import { count } from "../../shared/text";
import { Folded, Notices } from "../blocks/controls";
import { DocLinkItem } from "../blocks/doc-links";
import { Lines } from "../blocks/evidence";
import { Said } from "./diff";
import { isUnder, linesOf } from "./layout";

/** More uses than these are listed only on request. */
const IN_SIGHT = 6;

/** What bears on a part from outside its rows. */
export function Around({ state, part, rows, anchors }: { state: State; part: Part; rows: Row[]; anchors: Anchor[] }) {
  const inItsFiles = ({ place, edits }: Typed) =>
    edits === null && place.kind === "lines" && part.paths.includes(place.path);
  const typed = state.typed.filter((each) => inItsFiles(each) && !linesOf(rows).some((line) => isUnder(each, line)));
  const isOwn = (use: { path: string; line: number }) =>
    part.lines.some(
      ({ path, side, from, to }) => path === use.path && side === "head" && from <= use.line && use.line <= to,
    );
  const links = state.review?.docLinks?.links.filter(({ api }) => api.uses.some(isOwn)) ?? [];
  const places = state.uses?.part === part.id ? state.uses.places : null;
  const uses = (valueOf(places) ?? []).map(({ path, side, line, text, note }) => (
    <p class="use">
      <Lines path={path} line={line} side={side} /> <span class="small quiet">{note}</span> <code>{text}</code>
    </p>
  ));
  return (
    <>
      {anchors.length + typed.length > 0 && (
        <section aria-label="Said nearby">
          <h2 class="about">Said nearby</h2>
          <Said state={state} anchors={anchors} typed={typed} />
        </section>
      )}
      {places && (
        <section class="about stack" aria-label="Uses and tests">
          <h2>Uses and tests</h2>
          {uses.slice(0, IN_SIGHT)}
          {uses.length > IN_SIGHT && (
            <Folded summary={count(uses.length - IN_SIGHT, "more use")}>{uses.slice(IN_SIGHT)}</Folded>
          )}
          {places.state === "failed" && <Notices tone="warn" texts={[places.error]} />}
        </section>
      )}
      {links.length > 0 && (
        <section class="about stack" aria-label="Documentation">
          <h2>Documentation</h2>
          <ul>
            {links.map((link) => (
              <DocLinkItem link={link} />
            ))}
          </ul>
        </section>
      )}
    </>
  );
}
