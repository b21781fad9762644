import type * as vscode from "vscode";

import { Credentials } from "./credentials";
import { Engines } from "./engines";
import { whenGitIsReady } from "./git";
import { attempt } from "./notify";
import { registerReview } from "./review";
import { Staged } from "./staged";

/** Only registers things. The addon is loaded when the side bar is opened, or when something is staged. */
export function activate(context: vscode.ExtensionContext): void {
  const credentials = new Credentials(context.secrets);
  const picker = registerReview(context, credentials);
  const staged = new Staged(() => new Engines(context, credentials, { usesGitHub: false }));
  context.subscriptions.push(credentials, staged);
  void attempt(async () => {
    const git = await whenGitIsReady();
    picker.follow(git);
    staged.follow(git);
  });
}
