import type { DocLink } from "second-look";
import * as vscode from "vscode";

import { webAddress } from "../../shared/text";
import { forMarkdown } from "../escape";
import type { Store } from "../store";
import { parseUri, SCHEME } from "./uris";

/** Gives a library name on the head side its documentation link. */
export function provideDocLinks(store: Store): vscode.Disposable {
  return vscode.languages.registerHoverProvider(
    { scheme: SCHEME },
    {
      provideHover(document, position) {
        const [file, { review }] = [parseUri(document.uri), store.state];
        const range = document.getWordRangeAtPosition(position);
        if (!range || file?.side !== "head" || file.snapshot !== review?.snapshot) return undefined;
        const word = document.getText(range);
        const links = (review.docLinks?.links ?? []).filter(
          ({ api }) =>
            api.name.split(/[^\p{L}\p{N}_$]+/u).includes(word) &&
            api.uses.some(({ path, line }) => path === file.path && line === position.line + 1),
        );
        return links.length > 0 ? new vscode.Hover(links.map(describe), range) : undefined;
      },
    },
  );
}

function describe({ api, url, origin }: DocLink): vscode.MarkdownString {
  const address = webAddress(url);
  const library = forMarkdown(`${api.library} ${api.version}`);
  const paragraphs = [
    `**${forMarkdown(api.name)}** in ${library}`,
    address && `[Documentation at ${forMarkdown(new URL(address).host)}](<${address.replace(/[<>\\()]/g, escaped)}>)`,
    origin === "agent" && "The agent suggested this link, and nothing has checked it.",
  ];
  // It is untrusted, so no command link works.
  return new vscode.MarkdownString(paragraphs.filter(Boolean).join("\n\n"));
}

function escaped(character: string): string {
  return `%${character.charCodeAt(0).toString(16)}`;
}
