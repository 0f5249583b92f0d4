/** "Show Rust for Selection": the server's suggestions, read-only, beside the C#. */

import * as vscode from "vscode";

import { reasonOf } from "./messages";
import { suggestRequest } from "./protocol";
import type { Suggestion, Suggestions } from "./protocol";
import type { Server } from "./server";

const PREVIEW = vscode.Uri.from({ scheme: "autoclaude-preview", path: "Suggested Rust.rs" });

export class Preview implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly subscriptions: vscode.Disposable;
  private text = '// Select C# and run "Show Rust for Selection".\n';

  readonly onDidChange = this.changed.event;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      vscode.workspace.registerTextDocumentContentProvider(PREVIEW.scheme, this),
      vscode.commands.registerCommand("autoclaude.showRust", () => this.showSelection()),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  provideTextDocumentContent(): string {
    return this.text;
  }

  private async showSelection(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (editor?.document.uri.scheme !== "file" || !vscode.workspace.workspaceFolders) {
      void vscode.window.showInformationMessage("Open a folder and select C# in one of its saved files first.");
      return;
    }
    const client = this.server.running;
    if (client === undefined) {
      void vscode.window.showErrorMessage('The server is not running. "AutoClaude: Show Log" says why.');
      return;
    }
    let found: Suggestions;
    try {
      found = await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Window, title: "Translating to Rust" },
        () =>
          client.sendRequest(suggestRequest, {
            textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(editor.document),
            range: client.code2ProtocolConverter.asRange(editor.selection),
          }),
      );
    } catch (error) {
      void vscode.window.showErrorMessage(reasonOf(error));
      return;
    }
    if (found.suggestions.length === 0) {
      void vscode.window.showInformationMessage("There is no C# to translate here. Select a member or statements.");
      return;
    }
    const conflicts = found.conflicts.map(({ file, line, member, text }) => `${file}:${line}: ${member}: ${text}`);
    this.text = [comments(conflicts), ...found.suggestions.map(render)].filter(Boolean).join("\n");
    this.changed.fire(PREVIEW);
    await vscode.window.showTextDocument(PREVIEW, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  }
}

function render({ rust, kind, score, explanation, gaps, notes, patterns, imports, differences }: Suggestion): string {
  const remarks = [
    `${kind}, score ${score.toFixed(2)}`,
    explanation,
    ...gaps.map(({ line, construct }) => `gap at line ${line}: ${construct}`),
    ...notes.map(({ line, text }) => `note at line ${line}: ${text}`),
    ...patterns.map((id) => `pattern: ${id}`),
    ...differences,
  ];
  const uses = imports.map((path) => `use ${path};\n`).join("");
  return [comments(remarks), uses, `${rust.trimEnd()}\n`].filter(Boolean).join("\n");
}

function comments(remarks: string[]): string {
  return remarks
    .flatMap((remark) => remark.split(/\r\n?|\n/))
    .map((line) => `// ${line}\n`)
    .join("");
}
