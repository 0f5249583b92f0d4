/** Keeps the C# and the Rust side by side, and a saved file saved. */

import * as path from "node:path";
import * as vscode from "vscode";
import { TextDocumentEdit } from "vscode-languageclient/node";
import type { ShowDocumentParams, ShowDocumentResult, WorkspaceMiddleware } from "vscode-languageclient/node";

export async function showBeside({ uri, selection, takeFocus }: ShowDocumentParams): Promise<ShowDocumentResult> {
  const file = vscode.Uri.parse(uri);
  const start = selection && new vscode.Position(selection.start.line, selection.start.character);
  await vscode.window.showTextDocument(file, {
    viewColumn: columnFor(file),
    preview: false,
    preserveFocus: !takeFocus,
    selection: start && new vscode.Range(start, start),
  });
  return { success: true };
}

/** Where the file or one of its language shows, and else opposite the other language. */
export function columnFor(file: vscode.Uri): vscode.ViewColumn {
  const editors = vscode.window.visibleTextEditors.filter(({ viewColumn }) => viewColumn !== undefined);
  const showing = (extension: string): vscode.ViewColumn | undefined =>
    editors.find(({ document }) => path.extname(document.uri.path).toLowerCase() === extension)?.viewColumn;
  const [own, other] = file.path.endsWith(".rs") ? [".rs", ".cs"] : [".cs", ".rs"];
  const same = editors.find(({ document }) => document.uri.toString() === file.toString())?.viewColumn ?? showing(own);
  const opposite = showing(other);
  if (same !== undefined || opposite === undefined) {
    return same ?? vscode.ViewColumn.Active;
  }
  return opposite === vscode.ViewColumn.One ? vscode.ViewColumn.Two : vscode.ViewColumn.One;
}

/**
 * A conversion is saved as a code action's would be. A refresh saves the files that were saved before it, since it
 * changes closed ones on disk.
 */
export const applyKeepingSaved: NonNullable<WorkspaceMiddleware["handleApplyEdit"]> = async (params, next) => {
  const edited = new Set(
    params.edit.documentChanges?.flatMap((change) =>
      TextDocumentEdit.is(change) ? [vscode.Uri.parse(change.textDocument.uri).toString()] : [],
    ),
  );
  const saved = vscode.workspace.textDocuments.filter(({ uri, isDirty }) => !isDirty && edited.has(uri.toString()));
  const isRefresh = params.label === "Refresh drafts";
  const metadata = { isRefactoring: !isRefresh };
  const result = await next({ ...params, metadata }, new vscode.CancellationTokenSource().token);
  if (isRefresh && "applied" in result && result.applied) {
    void Promise.allSettled(saved.map(async (document) => document.save()));
  }
  return result;
};

/** Read-only documents, a few for each scheme. */
export class Pages implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly subscriptions: vscode.Disposable;

  readonly onDidChange = this.changed.event;

  constructor(readonly scheme: string) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.path) ?? "// This page is from an earlier session. Ask for it again.\n";
  }

  put(name: string, text: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: this.scheme, path: `/${name}` });
    this.texts.set(uri.path, text);
    this.changed.fire(uri);
    return uri;
  }
}
