import type { DocLink, Review } from "second-look";

import { count } from "../../shared/text";
import { send } from "../host";
import { Badge, Button, Folded, Message, Notice, Notices, WebLink } from "./controls";

export function DocLinks({ review: { docLinks }, isRunning }: { review: Review; isRunning: boolean }) {
  if (!docLinks && isRunning) return <Notice icon="loading">Finding documentation links…</Notice>;
  if (!docLinks) {
    return (
      <div class="actions">
        <Button icon="search" onClick={() => send("findDocLinks")}>
          Find documentation links
        </Button>
        <span class="quiet">This downloads the indexes of the libraries that the change uses.</span>
      </div>
    );
  }
  const { links, unlinked, notRead, leftOut, notes } = docLinks;
  return (
    <>
      {links.length + unlinked.length === 0 && (
        <Notice>No use of a pinned library was found in the changed lines.</Notice>
      )}
      <ul class="stack">
        {links.map((link) => (
          <DocLinkItem link={link} />
        ))}
      </ul>
      {unlinked.length > 0 && (
        <Folded summary={`${count(unlinked.length, "name")} with no link`}>
          {unlinked.map(({ api, why }) => (
            <p>
              <code>{api.name}</code> <Message text={why} />
            </p>
          ))}
        </Folded>
      )}
      <Notices texts={[...notRead.map(({ path, why }) => `Not read: ${path}: ${why}`), ...leftOut, ...notes]} />
    </>
  );
}

export function DocLinkItem({ link: { api, url, origin } }: { link: DocLink }) {
  return (
    <li>
      <WebLink url={url}>{api.name}</WebLink> <span class="quiet">{`${api.library} ${api.version}`}</span>{" "}
      {origin === "agent" && (
        <Badge icon="warning" tone="warn">
          from the agent, unchecked
        </Badge>
      )}
    </li>
  );
}
