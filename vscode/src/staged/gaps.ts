// An empty list of findings must not pass for a clean result when something was not looked at.

import { count, sentence } from "../../shared/text";
import { hasAgent, passTitle } from "../../shared/words";
import * as settings from "../settings";
import type { Opened } from "./change";

/** What was asked for and not done. */
export function unfinished({ review }: Opened): string[] {
  const lacksAgent = settings.runsSpecialists() && !hasAgent(settings.choice()) && review.parts.length > 0;
  const passes = review.passes.filter(({ outcome }) => outcome === "fell-back" || outcome === "partial");
  return [
    ...(lacksAgent ? ["The specialists did not run: they need an agent. Choose one in the side bar's first step"] : []),
    ...passes.map(({ name, reason }) => `${passTitle(name)} did not check all of the staged change: ${reason ?? ""}`),
  ];
}

export function describeNoFindings(opened: Opened): string {
  const { review, view, memory } = opened;
  const files = count(review.files.length, "staged file");
  const gaps = view.gaps.map(({ first: { what, why, path }, otherFiles }) => {
    const others = otherFiles > 0 ? ` and ${count(otherFiles, "other file")}` : "";
    return `not done${path === null ? "" : ` for ${path}${others}`}: ${what}, since ${why}`;
  });
  const isWhole = gaps.length + unfinished(opened).length === 0;
  const open = memory.setAside.length > 0 ? "open " : "";
  return [
    isWhole ? `no ${open}findings in ${files}` : `not all of ${files} was checked`,
    memory.setAside.length > 0 && `${count(memory.setAside.length, "finding")} set aside`,
    ...gaps,
    ...unfinished(opened),
  ]
    .flatMap((text) => (text ? `${sentence(text)}.` : []))
    .join(" ");
}
