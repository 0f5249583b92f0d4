/** The status bar item: how much of the current module is ported. */

import * as path from "node:path";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

import { withoutIcons } from "./messages";
import { progressChanged, progressRequest } from "./protocol";
import type { ModuleProgress, Progress } from "./protocol";
import type { Server } from "./server";

export class ProgressItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("progress", vscode.StatusBarAlignment.Left);
  private readonly subscriptions: vscode.Disposable;
  private modules: ModuleProgress[] = [];
  /** Kept while the user looks at a file that is in no module. */
  private currentName: string | undefined;

  constructor(server: Server) {
    this.item.name = "Porting Progress";
    this.subscriptions = vscode.Disposable.from(
      this.item,
      server.onDidStart((client) => this.follow(client)),
      server.onDidFail(() => this.showFailure()),
      vscode.window.onDidChangeActiveTextEditor(() => this.draw()),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private follow(client: LanguageClient): void {
    const update = (progress: Progress): void => {
      this.modules = progress.modules;
      this.item.hide();
      this.draw();
    };
    client.onNotification(progressChanged, update);
    client.sendRequest(progressRequest).then(update, (error: unknown) => {
      client.error("Could not get the progress.", error);
      this.showFailure();
    });
  }

  private showFailure(): void {
    this.modules = [];
    this.show("$(warning) AutoClaude", "AutoClaude Memory is not working. Click to see its log.", "autoclaude.showLog");
  }

  private draw(): void {
    const file = vscode.window.activeTextEditor?.document.uri;
    const module =
      (file && moduleOf(file, this.modules)) ?? this.modules.find(({ name }) => name === this.currentName);
    this.currentName = module?.name ?? this.currentName;
    const shown = module ? [module] : this.modules;
    const [first] = shown;
    if (first === undefined) {
      return;
    }
    const sum = (key: Exclude<keyof ModuleProgress, "name" | "uri">): number =>
      shown.reduce((total, each) => total + each[key], 0);
    const name = shown.length === 1 ? first.name : `${shown.length} modules`;
    const [ported, total, stale] = [sum("members_ported"), sum("members_total"), sum("members_stale")];
    const staleness = stale > 0 ? `, ${stale} stale` : "";
    this.show(
      `$(arrow-swap) ${withoutIcons(name)}: ${ported}/${total} ported${staleness}`,
      `${name}: ${ported} of ${total} members and ${sum("files_converted")} of ${sum("files_total")} files ` +
        `are ported to Rust${staleness}`,
    );
  }

  private show(text: string, tooltip: string, command?: string): void {
    this.item.text = text;
    this.item.tooltip = tooltip;
    this.item.command = command;
    this.item.show();
  }
}

/** The innermost module whose folder holds a C# file. */
function moduleOf(file: vscode.Uri, modules: ModuleProgress[]): ModuleProgress | undefined {
  if (file.scheme !== "file" || path.extname(file.fsPath).toLowerCase() !== ".cs") {
    return undefined;
  }
  return modules
    .filter(({ uri }) => holds(vscode.Uri.parse(uri), file))
    .toSorted((left, right) => right.uri.length - left.uri.length)[0];
}

function holds(folder: vscode.Uri, file: vscode.Uri): boolean {
  const relative = path.relative(folder.fsPath, file.fsPath);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}
