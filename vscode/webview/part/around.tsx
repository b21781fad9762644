import type { Anchor, Part } from "second-look";

import type { State } from "../../shared/protocol";
import { DocLinkItem } from "../blocks/doc-links";
import { Said } from "./diff";

/** What bears on a part from outside its rows. */
export function Around({ state, part, anchors }: { state: State; part: Part; anchors: Anchor[] }) {
  const isOwn = (use: { path: string; line: number }) =>
    part.lines.some(
      ({ path, side, from, to }) => path === use.path && side === "head" && from <= use.line && use.line <= to,
    );
  const links = state.review?.docLinks?.links.filter(({ api }) => api.uses.some(isOwn)) ?? [];
  return (
    <>
      {anchors.length > 0 && (
        <section aria-label="Said nearby">
          <h2 class="about">Said nearby</h2>
          <Said state={state} anchors={anchors} />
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
