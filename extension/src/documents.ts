/** Shows the Rust that the server points at, without hiding the C# that it came from. */

import * as vscode from "vscode";
import type { ShowDocumentParams, ShowDocumentResult } from "vscode-languageclient/node";

export async function showBeside({ uri, selection, takeFocus }: ShowDocumentParams): Promise<ShowDocumentResult> {
  const file = vscode.Uri.parse(uri);
  const visible = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === file.toString());
  await vscode.window.showTextDocument(file, {
    viewColumn: visible?.viewColumn ?? vscode.ViewColumn.Beside,
    preview: false,
    preserveFocus: !takeFocus,
    selection:
      selection &&
      new vscode.Range(selection.start.line, selection.start.character, selection.end.line, selection.end.character),
  });
  return { success: true };
}
