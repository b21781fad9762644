// Each place in the editor reads its own markup in a string. These keep others' text from being read as any.

import { splitAtCode, visible } from "../shared/text";

/** For a `MarkdownString`. Code spans stay code spans, and nothing else takes effect. */
export function forMarkdown(text: string): string {
  const pieces = splitAtCode(visible(text).replace(/\s+/g, " "));
  return pieces.map((piece, index) => (index % 2 ? `\`${piece}\`` : piece.replace(/[!-/:-@[-`{-~]/g, "\\$&"))).join("");
}

/** For a notification or a progress title, where `[words](command:…)` is a link. */
export function forNotification(text: string): string {
  return visible(text).replaceAll("](", "] (").replaceAll("$(", "$ (");
}

/** For a tab, a quick pick or the status bar, where `$(name)` is an icon. */
export function forLabel(text: string): string {
  return visible(text).replace(/\s+/g, " ").replaceAll("$(", "$ (");
}
