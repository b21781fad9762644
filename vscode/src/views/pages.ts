import { randomUUID } from "node:crypto";

import * as vscode from "vscode";

import type { Actions, Cue, FromPage, Page, State, ToPage } from "../../shared/protocol";
import { attempt } from "../notify";
import type { Store } from "../store";

/** Connects webviews to the state and the actions. */
export class Pages {
  readonly #store: Store;
  readonly #folder: vscode.Uri;
  readonly #actions: () => Actions;
  readonly #wake: (page: Page) => Promise<void>;
  /** How to cue each page that has drawn. */
  readonly #ready = new Map<Page, (cue: Cue) => void>();
  /** The last cue of each page, until the page has taken it. */
  readonly #waiting = new Map<Page, Cue>();

  /** `wake` does the work that is put off until a page is first seen. */
  constructor(store: Store, extension: vscode.Uri, actions: () => Actions, wake: (page: Page) => Promise<void>) {
    this.#store = store;
    this.#folder = vscode.Uri.joinPath(extension, "dist", "page");
    this.#actions = actions;
    this.#wake = wake;
  }

  cue(page: Page, cue: Cue): void {
    this.#waiting.set(page, cue);
    this.#ready.get(page)?.(cue);
  }

  cueAll(cue: Cue): void {
    this.#ready.forEach((give) => give(cue));
  }

  connect(webview: vscode.Webview, page: Page): vscode.Disposable {
    webview.options = { enableScripts: true, enableForms: true, localResourceRoots: [this.#folder] };
    const post = (message: ToPage) => void webview.postMessage(message);
    // Changes that come close together go as one message.
    let unsent: Partial<State> | undefined;
    let isReady = false;
    const flush = () => {
      if (unsent) post({ kind: "state", changed: unsent });
      unsent = undefined;
    };
    const give = (cue: Cue) => {
      flush();
      // A hidden page takes no message, and starts afresh when it is shown.
      void webview.postMessage({ kind: "cue", cue } satisfies ToPage).then((isTaken) => {
        if (isTaken && this.#waiting.get(page) === cue) this.#waiting.delete(page);
      });
    };
    const listeners = vscode.Disposable.from(
      this.#store.onDidChange((changed) => {
        if (!isReady) return;
        if (!unsent) setImmediate(flush);
        unsent = { ...unsent, ...changed };
      }),
      webview.onDidReceiveMessage(async (message: FromPage) => {
        if (message.kind === "ready") {
          await attempt(() => this.#wake(page));
          [isReady, unsent] = [true, undefined];
          post({ kind: "start", state: this.#store.state });
          this.#ready.set(page, give);
          const cue = this.#waiting.get(page);
          if (cue) give(cue);
        } else if (Object.hasOwn(this.#actions(), message.name)) {
          const action = this.#actions()[message.name] as (...values: unknown[]) => unknown;
          const ok = await attempt(() => action(...message.values));
          flush();
          if (isReady) post({ kind: "settled", id: message.id, ok });
        }
      }),
      { dispose: () => ([isReady, unsent] = [false, undefined]) },
      { dispose: () => this.#ready.get(page) === give && this.#ready.delete(page) },
    );
    webview.html = this.#shell(webview, page);
    return listeners;
  }

  /** The only HTML there is. Trusted Types, with no policy, make the browser refuse to parse any other string as HTML. */
  #shell(webview: vscode.Webview, page: Page): string {
    const file = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(this.#folder, name)).toString();
    const nonce = randomUUID();
    const policy = [
      "default-src 'none'",
      `script-src 'nonce-${nonce}'`,
      `style-src ${webview.cspSource}`,
      `font-src ${webview.cspSource}`,
      "base-uri 'none'",
      "form-action 'none'",
      "require-trusted-types-for 'script'",
      "trusted-types 'none'",
    ];
    return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Second Look</title>
    <link rel="stylesheet" href="${file("main.css")}">
  </head>
  <body data-page="${page}">
    <div id="root"></div>
    <script nonce="${nonce}" src="${file("main.js")}"></script>
  </body>
</html>`;
  }
}
