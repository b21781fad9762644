import type { Fold, Row } from "second-look";

import type { Sight } from "../../shared/protocol";
import { count } from "../../shared/text";
import { Folded, Icon, Message } from "../blocks/controls";
import { Lines } from "../blocks/evidence";
import { send } from "../host";

/** More than these are listed only on request. */
const IN_SIGHT = 3;

interface FoldProps {
  row: Extract<Row, { kind: "fold" }>;
  fold: Fold | undefined;
  sight: Sight;
}

/** A fold's rule. In the one part that the engine gives its notes to, it has its places and exceptions too. */
export function FoldRow({ row: { fold: id, text, lines, isOpen, notes }, fold, sight }: FoldProps) {
  const unfold = isOpen ? sight.unfold.filter((other) => other !== id) : [...sight.unfold, id];
  const { exceptions = [], places = [] } = notes.length > 0 && fold ? fold : {};
  const odd = exceptions.map(({ path, side, line, note }) => (
    <p class="notice">
      <Icon name="warning" tone="warn" />
      <span>
        Except at <Lines path={path} line={line} side={side} />: {note}
      </span>
    </p>
  ));
  const blocks = fold?.blocks ?? [];
  return (
    <div class="fold stack">
      {lines === 0 ? (
        <p>
          <Message text={text} />
        </p>
      ) : (
        <button type="button" class="notice" aria-expanded={isOpen} onClick={() => send("see", { unfold, all: false })}>
          <Icon name={isOpen ? "chevron-down" : "chevron-right"} />
          <span>
            <Message text={text} />
          </span>
        </button>
      )}
      {odd.slice(0, IN_SIGHT)}
      {odd.length > IN_SIGHT && (
        <Folded summary={count(odd.length - IN_SIGHT, "more exception")}>{odd.slice(IN_SIGHT)}</Folded>
      )}
      {blocks.length > 0 && (
        <Folded
          summary={`Both ends of ${count(blocks.length, fold?.kind === "copied" ? "copy" : "move", fold?.kind === "copied" ? "copies" : "moves")}`}
        >
          {blocks.map(({ from, to }) => (
            <p>
              <Lines path={from.path} line={from.from} side={from.side} /> to{" "}
              <Lines path={to.path} line={to.from} side={to.side} />
            </p>
          ))}
        </Folded>
      )}
      {blocks.length === 0 && places.length > 1 && (
        <Folded summary={count(places.length, "place")}>
          <p class="places">
            {places.map(({ path, side, line }) => (
              <Lines path={path} line={line} side={side} />
            ))}
          </p>
        </Folded>
      )}
    </div>
  );
}
