import "@vscode/codicons/dist/codicon.css";
import "./styles/base.css";
import "./styles/blocks.css";
import "./styles/pages.css";
import "./styles/part.css";
import "./styles/steps.css";

import { options, render, type FunctionComponent } from "preact";

import type { Page, State } from "../shared/protocol";
import { visible } from "../shared/text";
import { follow, PAGE } from "./host";
import { Overview } from "./overview";
import { PartPage } from "./part";
import { SendPage } from "./send";
import { Steps } from "./steps";

const PAGES: Record<Page, FunctionComponent<{ state: State }>> = {
  steps: Steps,
  part: PartPage,
  overview: Overview,
  send: SendPage,
};

function spelledOut(value: unknown): unknown {
  return typeof value === "string" ? visible(value) : Array.isArray(value) ? value.map(spelledOut) : value;
}

// Preact makes every string a text node. Here, where no component can forget it, invisible characters are spelled out.
options.vnode = ({ props }) => {
  if (typeof props !== "object") return;
  const all = props as Record<string, unknown>;
  for (const name of ["children", "title", "aria-label"]) {
    if (name in all) all[name] = spelledOut(all[name]);
  }
};

const Shown = PAGES[PAGE];
const root = document.querySelector("#root") as HTMLElement;
follow((state) => render(<Shown state={state} />, root));
