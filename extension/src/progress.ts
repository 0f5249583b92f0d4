/** The status bar item: how much of the current module is ported. */

import * as path from "node:path";
import * as vscode from "vscode";

import { withoutIcons } from "./messages";
import type { ModuleProgress } from "./protocol";
import type { Server } from "./server";

export class ProgressItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("progress", vscode.StatusBarAlignment.Left);
  private readonly subscriptions: vscode.Disposable;
  /** Kept while the user looks at a file that is in no module. */
  private currentUri: string | undefined;

  constructor(private readonly server: Server) {
    this.item.name = "Porting Progress";
    this.subscriptions = vscode.Disposable.from(
      this.item,
      server.onDidChange(() => this.draw()),
      vscode.window.onDidChangeActiveTextEditor(() => this.draw()),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private draw(): void {
    const { phase, progress } = this.server;
    if (phase === "failed") {
      this.show("$(warning) AutoClaude", "AutoClaude Memory is not working. Click to see its log.", "showLog");
    } else if (phase === "starting") {
      this.show("$(loading~spin) AutoClaude", "AutoClaude Memory is starting. Click to see its log.", "showLog");
    } else {
      this.drawShare(progress?.modules ?? []);
    }
  }

  private drawShare(modules: ModuleProgress[]): void {
    const file = vscode.window.activeTextEditor?.document.uri;
    const module = (file && moduleOf(file, modules)) ?? modules.find(({ uri }) => uri === this.currentUri);
    this.currentUri = module?.uri ?? this.currentUri;
    const shown = module ? [module] : modules;
    const [first] = shown;
    if (first === undefined) {
      this.item.hide();
      return;
    }
    const sum = (key: Exclude<keyof ModuleProgress, "name" | "uri">): number =>
      shown.reduce((total, each) => total + each[key], 0);
    const name = shown.length === 1 ? first.name : `${shown.length} modules`;
    const [ported, total] = [sum("members_ported"), sum("members_total") - sum("members_skipped")];
    const share = total > 0 ? Math.floor((100 * ported) / total) : 100;
    const staleness = sum("members_stale") > 0 ? `, ${sum("members_stale")} stale` : "";
    this.show(
      `$(arrow-swap) ${withoutIcons(name)}: ${ported}/${total} ported (${share}%)${staleness}`,
      `${name}: ${ported} of ${total} members and ${sum("files_converted")} of ${sum("files_total")} files ` +
        `are ported to Rust${staleness}. Click to see what is next.`,
      "showPort",
    );
  }

  private show(text: string, tooltip: string, command: string): void {
    this.item.text = text;
    this.item.tooltip = tooltip;
    this.item.command = `autoclaude.${command}`;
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
