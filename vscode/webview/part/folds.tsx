import type { Row } from "second-look";

import type { Sight, State } from "../../shared/protocol";
import { count } from "../../shared/text";
import { Coded, Folded, Icon, Link, Message } from "../blocks/controls";
import { Lines } from "../blocks/evidence";
import { send } from "../host";

/** More exceptions than these are listed only on request. */
const IN_SIGHT = 3;

interface FoldProps {
  state: State;
  row: Extract<Row, { kind: "fold" }>;
  sight: Sight;
}

/** A fold's rule. In the one part that the engine gives its notes to, it has its places and exceptions too. */
export function FoldRow({
  state: { review, view, part },
  row: { fold: id, text, lines, isOpen, notes },
  sight,
}: FoldProps) {
  const fold = review?.folds.find((fold) => fold.id === id);
  const number = view?.folds.find((fold) => fold.id === id)?.part;
  const home = view?.parts.find((shown) => shown.number === number && shown.id !== part?.id);
  const unfold = isOpen ? sight.unfold.filter((other) => other !== id) : [...sight.unfold, id];
  const { exceptions = [], places = [] } = notes.length > 0 && fold ? fold : {};
  const odd = exceptions.map(({ path, side, line, note }) => (
    <p class="notice">
      <Icon name="warning" tone="warn" />
      <span>
        Except at <Lines path={path} line={line} side={side} />: <Coded text={note} />
      </span>
    </p>
  ));
  const [block, ...otherBlocks] = fold?.blocks ?? [];
  const toggle = () => send("see", { unfold, all: false });
  return (
    <div class="fold stack">
      <div class="rule">
        {lines === 0 ? (
          <p>
            <Message text={text} />
          </p>
        ) : (
          <button type="button" class="notice" aria-expanded={isOpen} onClick={toggle}>
            <Icon name={isOpen ? "chevron-down" : "chevron-right"} />
            <span>
              <Message text={text} />
            </span>
          </button>
        )}
        {home && fold?.example.length !== 0 && <Link onClick={() => send("openPart", home.id)}>Example</Link>}
        {block &&
          otherBlocks.length === 0 &&
          Object.entries({ From: block.from, To: block.to }).map(([end, { path, side, from }]) => (
            <Link onClick={() => send("openLines", path, side, from)}>{end}</Link>
          ))}
      </div>
      {odd.slice(0, IN_SIGHT)}
      {odd.length > IN_SIGHT && (
        <Folded summary={count(odd.length - IN_SIGHT, "more exception")}>{odd.slice(IN_SIGHT)}</Folded>
      )}
      {otherBlocks.length > 0 && (
        <Folded summary={`Both ends of ${count(otherBlocks.length + 1, "block")}`}>
          {fold?.blocks.map(({ from, to }) => (
            <p>
              <Lines path={from.path} line={from.from} side={from.side} /> to{" "}
              <Lines path={to.path} line={to.from} side={to.side} />
            </p>
          ))}
        </Folded>
      )}
      {!block && places.length > 1 && (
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
