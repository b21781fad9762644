// What a page does once when the extension asks: moving the focus or the view.

import type { Anchor } from "second-look";

import type { Cue } from "../shared/protocol";

export function nameOf(anchor: Anchor): string {
  return `${anchor.kind} ${anchor.kind === "comment" ? anchor.number : anchor.id}`;
}

function find(attribute: string, value: string, within: ParentNode = document): HTMLElement | null {
  return within.querySelector(`[data-${attribute}="${CSS.escape(value)}"]`);
}

/** Shows the top of the part, and its first changed line even if much is said above that. */
export function goToStart(): void {
  window.scrollTo(0, 0);
  const first = document.querySelector(".line:is(.added, .removed)");
  if (first && first.getBoundingClientRect().bottom > window.innerHeight) first.scrollIntoView({ block: "center" });
}

export function obey(cue: Cue): void {
  switch (cue.kind) {
    case "start":
      goToStart();
      return;
    case "show": {
      const card = find("anchor", nameOf(cue.anchor));
      card?.scrollIntoView({ block: "center" });
      return card?.focus({ preventScroll: true });
    }
    case "write":
      return find("typed", cue.name)?.focus();
    case "list":
      return document.querySelector<HTMLElement>('.parts .main[tabindex="0"]')?.focus();
    case "press": {
      const card = document.hasFocus() ? document.activeElement?.closest(".card, .writer") : null;
      return card?.querySelector<HTMLElement>(`[data-command~="${cue.command}"]`)?.click();
    }
  }
}
