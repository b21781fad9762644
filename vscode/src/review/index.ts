// Puts the review in the side bar together, and names what its pages and commands can do.

import * as vscode from "vscode";

import type { Actions, Page, Step } from "../../shared/protocol";
import type { Credentials } from "../credentials";
import { ReviewFiles } from "../editor/files";
import { revealValues } from "../editor/hidden-values";
import { provideDocLinks } from "../editor/hover";
import { closeOldFiles, openCitation, openLines, openUrl, showIndentation } from "../editor/opening";
import { Cursor } from "../editor/selection";
import { SCHEME } from "../editor/uris";
import { Engines } from "../engines";
import { commands } from "../notify";
import { Store } from "../store";
import { Pages } from "../views/pages";
import { Panels } from "../views/panels";
import { showStatus } from "../views/status";
import { Asks } from "./asks";
import { PendingComments } from "./comments";
import { Names } from "./names";
import { Parts } from "./parts";
import { Picker } from "./pick";
import { Runs } from "./runs";
import { Sender } from "./send";
import { Session } from "./session";
import { Setup } from "./setup";
import { Typing } from "./typing";

/** Each presses a button of the finding, thread or comment that has the focus. They are there to be given keys. */
const ON_A_CARD = [
  ...["commentOnFinding", "draftComment", "suggestFix", "dismissFinding"],
  ...["addComment", "cancelComment", "reply", "replyAndResolve"],
  ...["editComment", "dropComment", "saveComment", "cancelEdit"],
];

export function registerReview(context: vscode.ExtensionContext, credentials: Credentials): Picker {
  const keep = <T extends vscode.Disposable>(disposable: T): T => {
    context.subscriptions.push(disposable);
    return disposable;
  };
  const store = new Store();
  const engines = keep(new Engines(context, credentials, { usesGitHub: true }));
  const session = keep(new Session(store, engines));
  const setup = keep(new Setup(store, engines, credentials));
  const pages = new Pages(store, context.extensionUri, () => actions, wake);
  const panels = keep(new Panels(store, pages, vscode.Uri.joinPath(context.extensionUri, "media", "icon.png")));
  const cursor = new Cursor(store, panels);
  const typing = new Typing(store, session, pages);
  const asks = new Asks(store, session, panels, cursor, typing);
  const parts = new Parts(store, session, pages, panels, asks);
  const runs = keep(new Runs(store, engines, session, parts, context.workspaceState));
  const picker = keep(new Picker(store, engines, credentials, runs));
  const names = keep(new Names(store, session));
  const comments = new PendingComments(store, session);
  const sender = keep(new Sender(store, session, panels));

  async function wake(page: Page): Promise<void> {
    await runs.restore();
    if (page === "steps") setup.probeOnce();
    if (page === "steps" && store.state.step === "pick" && !store.state.pulls) void picker.list();
  }

  function goTo(step: Step): void {
    const isNewToPick = step === "pick" && (store.state.step !== "pick" || !store.state.pulls);
    session.goTo(step);
    if (isNewToPick) void picker.list();
  }

  async function showStep(step: Step): Promise<void> {
    goTo(step);
    await vscode.commands.executeCommand("secondLook.steps.focus");
  }

  async function commentOnSelection(): Promise<void> {
    const { selected } = cursor;
    if (!selected) throw new Error("put the cursor on a line of the review first");
    const { path, side, from, to, isOnPage } = selected;
    await typing.start({ kind: "place", place: { kind: "lines", path, side, from, to } }, isOnPage ? "part" : "steps");
  }

  const actions: Actions = {
    goTo,
    choose: (setting, value) => setup.choose(setting, value),
    probe: () => setup.probe(),
    setKey: () => setup.setKey(),
    openSettings: () => vscode.commands.executeCommand("workbench.action.openSettings", `@ext:${context.extension.id}`),
    signIn: () => picker.signIn(),
    list: () => picker.list(),
    reviewNamed: (name) => picker.reviewNamed(name),
    reviewLocal: (repository, target) => picker.reviewLocal(repository, target),
    reviewAgain: () => runs.startAgain(),
    retry: () => runs.retry(),
    cancel: () => runs.cancel(),
    read: () => parts.read(),
    openPart: (part) => parts.open(part),
    see: (sight) => parts.see(sight),
    drew: (part) => parts.drew(part),
    select: (selected) => cursor.follow(selected),
    focusList: async () => {
      await showStep("parts");
      pages.cue("steps", { kind: "list" });
    },
    markAndOpenNext: () => parts.markAndOpenNext(),
    mark: (part, isRead) => parts.mark(part, isRead),
    partMenu: (part) => parts.menu(part),
    openLines: (path, side, line) => openLines(session, path, side, line),
    openAnchor: async (anchor, path) => (await parts.openAt(anchor)) || openLines(session, path, "head", null),
    goToDefinition: (at, word) => names.goToDefinition(at, word),
    openCitation: (citation, claim) => openCitation(session, citation, claim),
    openUrl,
    openOverview: () => panels.show("overview"),
    verify: (claim) => asks.verify(claim),
    verifySelection: () => asks.verifySelection(),
    readLog: (claim) => asks.readLog(claim),
    fetch: (claim, decompile) => asks.fetch(claim, decompile),
    findDocLinks: () => asks.findDocLinks(),
    dismiss: (finding, undo) => comments.dismiss(finding, undo),
    commentOnFinding: (finding) => comments.addFinding(finding),
    suggestFix: (finding) => comments.suggestFix(finding),
    draft: (finding, page) => asks.draft(finding, page),
    startTyping: (on, page) => typing.start(on, page),
    type: (name, text) => typing.write(name, text),
    addTyped: (name, resolve) => typing.add(name, resolve),
    dropTyped: (name) => typing.drop(name),
    removeComment: (comment) => comments.remove(comment),
    keepComment: (comment) => comments.keep(comment),
    copyComments: () => comments.copy(),
    openSend: () => sender.open(),
    preview: (submitAs) => sender.preview(submitAs),
    send: (preview) => sender.send(preview),
  };

  /** A command may be the first thing that the reviewer does after a reload. */
  const restored =
    <T extends unknown[]>(run: (...values: T) => unknown) =>
    async (...values: T) => {
      await runs.restore();
      await run(...values);
    };

  context.subscriptions.push(
    vscode.workspace.registerFileSystemProvider(SCHEME, new ReviewFiles(store, session, () => runs.restore()), {
      isReadonly: new vscode.MarkdownString("A file under review is read-only."),
      isCaseSensitive: true,
    }),
    vscode.window.registerWebviewViewProvider("secondLook.steps", {
      resolveWebviewView(view) {
        const connection = pages.connect(view.webview, "steps");
        view.onDidDispose(() => void connection.dispose());
      },
    }),
    provideDocLinks(store),
    closeOldFiles(store),
    showStatus(store),
    store.watch(["review", "run"], ({ review, run }) => {
      const state = run?.state === "running" ? "running" : review ? "open" : "none";
      void vscode.commands.executeCommand("setContext", "secondLook.review", state);
    }),
    commands({
      reviewPullRequest: restored(() => showStep("pick")),
      showStep: restored(showStep),
      reviewAgain: restored(actions.reviewAgain),
      cancelRun: actions.cancel,
      closeReview: async () => {
        await runs.close();
        await panels.close("part");
        void picker.list();
      },
      openOverview: restored(actions.openOverview),
      markAndOpenNext: restored(actions.markAndOpenNext),
      askAboutPart: restored(() => parts.askAboutOpen()),
      showIndentation,
      verifyClaim: restored(() => asks.pickClaim()),
      verifySelection: restored(actions.verifySelection),
      revealValues: restored(() => revealValues(session, cursor)),
      commentOnSelection: restored(commentOnSelection),
      copyComments: restored(actions.copyComments),
      send: restored(actions.openSend),
      setKey: actions.setKey,
      signIn: actions.signIn,
      openSettings: actions.openSettings,
      ...Object.fromEntries(ON_A_CARD.map((command) => [command, () => pages.cueAll({ kind: "press", command })])),
    }),
  );
  return picker;
}
