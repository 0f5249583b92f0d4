/** The Port view: the server's tree of what is next, and of modules, files and members. */

import * as vscode from "vscode";

import { columnFor } from "./documents";
import { treeRequest } from "./protocol";
import type { TreeNode } from "./protocol";
import type { Server } from "./server";

const icon = (id: string, colour?: string): vscode.ThemeIcon =>
  new vscode.ThemeIcon(id, colour === undefined ? undefined : new vscode.ThemeColor(colour));
/** By a node's state, or else by its kind. */
const ICONS: Record<string, vscode.ThemeIcon> = {
  pending: icon("circle-large-outline", "descriptionForeground"),
  drafted: icon("edit", "charts.blue"),
  ported: icon("pass", "testing.iconPassed"),
  stale: icon("warning", "list.warningForeground"),
  skipped: icon("circle-slash", "descriptionForeground"),
  claimed: icon("account"),
  queued: icon("circle-large-outline", "descriptionForeground"),
  folder: icon("root-folder"),
  module: icon("package"),
  file: icon("file-code"),
  next: icon("list-ordered"),
  tasks: icon("checklist"),
  orphans: icon("debug-disconnect"),
  orphan: icon("debug-disconnect"),
  waiting: icon("loading~spin"),
};
const FOLDING = {
  collapsed: vscode.TreeItemCollapsibleState.Collapsed,
  expanded: vscode.TreeItemCollapsibleState.Expanded,
};

export class PortView implements vscode.TreeDataProvider<TreeNode>, vscode.Disposable {
  private readonly subscriptions: vscode.Disposable;

  readonly onDidChangeTreeData: vscode.Event<void>;

  constructor(private readonly server: Server) {
    this.onDidChangeTreeData = server.onDidChange;
    const view = vscode.window.createTreeView("autoclaude.port", { treeDataProvider: this, showCollapseAll: true });
    this.subscriptions = vscode.Disposable.from(
      view,
      view.onDidChangeVisibility(() => server.redrawLenses()),
      server.onDidChange(() => {
        const stale = server.progress?.stale.length ?? 0;
        view.badge = { value: stale, tooltip: `${stale} stale` };
      }),
      vscode.commands.registerCommand("autoclaude.openNode", open),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  async getChildren(parent?: TreeNode): Promise<TreeNode[]> {
    const nodes = this.server.running?.sendRequest(treeRequest, { parent: parent?.id });
    return (await nodes?.catch((error: unknown) => this.server.log.warn(String(error)))) ?? [];
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    return Object.assign(new vscode.TreeItem(node.label), {
      id: node.id,
      description: node.description,
      tooltip: node.tooltip || node.label,
      iconPath: ICONS[node.state ?? node.kind],
      contextValue: node.kind === "member" || node.kind === "file" ? (node.state ?? node.kind) : undefined,
      collapsibleState: node.children ? FOLDING[node.children] : vscode.TreeItemCollapsibleState.None,
      command: node.line === null ? undefined : { title: "Open", command: "autoclaude.openNode", arguments: [node] },
    });
  }
}

async function open({ uri, line }: TreeNode): Promise<void> {
  if (uri !== null && line !== null) {
    const file = vscode.Uri.parse(uri);
    await vscode.window.showTextDocument(file, {
      viewColumn: columnFor(file),
      selection: new vscode.Range(line, 0, line, 0),
    });
  }
}
