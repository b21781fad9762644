import type { LineTally } from "second-look";

export function LinesBar({ lines }: { lines: LineTally }) {
  const words = { read: "read", left: "to read", folded: "folded", confirmed: "confirmed noise" };
  const kinds = (["read", "left", "folded", "confirmed"] as const).filter((kind, at) => at < 2 || lines[kind] > 0);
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
