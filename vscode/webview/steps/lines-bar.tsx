import type { Part } from "second-look";

import { changedLines, isProved } from "../../shared/reading";

/** Every changed line is in one of the three. Noise that is only claimed still counts as to read. */
export function LinesBar({ parts, marked }: { parts: Part[]; marked: string[] }) {
  const read = new Set(marked);
  const lines = { read: 0, left: 0, proved: 0 };
  for (const part of parts)
    lines[isProved(part) ? "proved" : read.has(part.id) ? "read" : "left"] += changedLines(part);
  const words = { read: "read", left: "to read", proved: "proved noise" };
  const kinds = ["read", "left", "proved"] as const;
  return (
    <div class="lines">
      <div class="bar" aria-hidden="true">
        {kinds.map(
          (kind) => lines[kind] > 0 && <span key={kind} class={`share-${kind}`} style={{ flexGrow: lines[kind] }} />,
        )}
      </div>
      <p class="legend" role="status">
        <span class="unseen">Lines: </span>
        {kinds.map((kind) => (
          <span key={kind}>
            <span class={`swatch share-${kind}`} />
            {`${lines[kind].toLocaleString("en")} ${words[kind]} `}
          </span>
        ))}
      </p>
    </div>
  );
}
