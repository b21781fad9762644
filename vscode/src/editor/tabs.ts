import * as vscode from "vscode";

function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
}

/** The file that a tab of one file or of one diff shows. */
export function fileOf(tab: vscode.Tab): vscode.Uri | undefined {
  const input = tab.input as { uri?: vscode.Uri; modified?: vscode.Uri } | undefined;
  return input?.uri ?? input?.modified;
}

export async function closeTabs(matches: (tab: vscode.Tab) => boolean): Promise<void> {
  await vscode.window.tabGroups.close(allTabs().filter(matches), true);
}
