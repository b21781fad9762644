import { posix } from "node:path";

import * as vscode from "vscode";

import type { State } from "../../shared/protocol";
import { closeTabs } from "../editor/tabs";
import { forLabel } from "../escape";
import type { Store } from "../store";
import type { Pages } from "./pages";

const TITLES = { part: "Part", overview: "Review overview", send: "Send review" };

type Name = keyof typeof TITLES;

/** The pages that open as editor tabs, at most one of each. They come back after a reload. */
export class Panels implements vscode.Disposable {
  readonly #store: Store;
  readonly #pages: Pages;
  readonly #icon: vscode.Uri;
  readonly #open = new Map<Name, vscode.WebviewPanel>();
  readonly #listeners: vscode.Disposable;

  constructor(store: Store, pages: Pages, icon: vscode.Uri) {
    this.#store = store;
    this.#pages = pages;
    this.#icon = icon;
    const serializers = (Object.keys(TITLES) as Name[]).map((name) =>
      vscode.window.registerWebviewPanelSerializer(`secondLook.${name}`, {
        deserializeWebviewPanel: (panel) => {
          if (this.#open.has(name)) panel.dispose();
          else this.#adopt(name, panel);
          return Promise.resolve();
        },
      }),
    );
    this.#listeners = vscode.Disposable.from(
      ...serializers,
      store.watch(["part"], () => this.#nameThePart()),
    );
  }

  isOpen(name: Name): boolean {
    return this.#open.has(name);
  }

  isVisible(name: Name): boolean {
    return this.#open.get(name)?.visible ?? false;
  }

  show(name: Name, { keepsFocus = false } = {}): void {
    const open = this.#open.get(name);
    if (open) {
      if (!open.visible || !keepsFocus) open.reveal(undefined, keepsFocus);
      return;
    }
    // A tab from before a reload is not handed to us until it is looked at.
    void this.close(name);
    // The reviewer leaves a part for a cited file and comes back all the time.
    const options = { enableFindWidget: true, retainContextWhenHidden: name === "part" };
    const place = { viewColumn: vscode.ViewColumn.Active, preserveFocus: keepsFocus };
    this.#adopt(name, vscode.window.createWebviewPanel(`secondLook.${name}`, TITLES[name], place, options));
  }

  close(name: Name): Promise<void> {
    return closeTabs(
      ({ input }) => input instanceof vscode.TabInputWebview && input.viewType.endsWith(`secondLook.${name}`),
    );
  }

  #adopt(name: Name, panel: vscode.WebviewPanel): void {
    panel.iconPath = this.#icon;
    const connection = this.#pages.connect(panel.webview, name);
    this.#open.set(name, panel);
    this.#nameThePart();
    panel.onDidDispose(() => {
      connection.dispose();
      this.#open.delete(name);
    });
  }

  #nameThePart(): void {
    const panel = this.#open.get("part");
    if (panel) panel.title = titleOf(this.#store.state);
  }

  dispose(): void {
    this.#listeners.dispose();
  }
}

function titleOf({ view, part }: State): string {
  const title = view?.parts.find(({ id }) => id === part?.id)?.title;
  if (!title) return TITLES.part;
  return forLabel(title.joint === " in " ? `${title.subject} in ${posix.basename(title.files)}` : title.short);
}
