import * as vscode from "vscode";

import { valueOf, type State } from "../../shared/protocol";
import { sentence, visible } from "../../shared/text";
import { currentStage, describeChoice, hasAgent } from "../../shared/words";
import { forLabel } from "../escape";
import type { Store } from "../store";

/** Shows who would do the model work and on which account, any warning, and the stage of a review that runs. */
export function showStatus(store: Store): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("secondLook.status", vscode.StatusBarAlignment.Right, 100);
  item.name = "Second Look";
  const update = (state: State) => {
    if (!hasAgent(state.choice) && !state.run) {
      item.hide();
      return;
    }
    const [stage, warnings] = [currentStage(state), warningsOf(state)];
    const words = [stage && `${stage}…`, forLabel(describeChoice(state.choice, valueOf(state.probe)))]
      .filter(Boolean)
      .join(" · ");
    item.text = `$(${stage ? "loading~spin" : warnings.length > 0 ? "warning" : "eye"}) ${words}`;
    const whole = [`Second Look: ${words}`, ...warnings.map((warning) => visible(sentence(warning)))].join("\n");
    item.tooltip = whole;
    item.accessibilityInformation = { label: whole, role: "button" };
    item.backgroundColor = warnings.length > 0 ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    item.command = { title: "Show", command: "secondLook.showStep", arguments: [stage ? "run" : "setup"] };
    item.show();
  };
  update(store.state);
  return vscode.Disposable.from(item, store.watch(["choice", "probe", "run", "review"], update));
}

function warningsOf({ probe, review }: State): string[] {
  const probed = probe?.state === "failed" ? [probe.error] : (valueOf(probe)?.warnings ?? []);
  const stamped = review?.passes.flatMap(({ stamps }) => stamps).flatMap(({ warnings }) => warnings) ?? [];
  return [...new Set([...probed, ...stamped])];
}
