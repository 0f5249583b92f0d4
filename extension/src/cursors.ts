/** Where the user is in each of the two languages. */

import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";

type Language = "csharp" | "rust";

export class Cursors implements vscode.Disposable {
  private readonly last = new Map<string, vscode.TextEditor>();
  private readonly subscriptions = vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor((editor) => this.note(editor)),
    vscode.workspace.onDidCloseTextDocument((document) => {
      if (this.last.get(document.languageId)?.document === document) {
        this.last.delete(document.languageId);
      }
    }),
  );

  constructor() {
    this.note(vscode.window.activeTextEditor);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** The selection of the editor that was last in use, unless it is hidden and another is visible. */
  of(language: Language): Location | undefined {
    const last = this.last.get(language);
    const visible = vscode.window.visibleTextEditors.filter(
      ({ document }) => document.languageId === language && document.uri.scheme === "file",
    );
    const editor = visible.find((each) => each === last) ?? visible[0] ?? last;
    return editor && locationOf(editor);
  }

  private note(editor: vscode.TextEditor | undefined): void {
    if (editor?.document.uri.scheme === "file") {
      this.last.set(editor.document.languageId, editor);
    }
  }
}

export function locationOf({ document, selection: { start, end } }: vscode.TextEditor): Location {
  return {
    uri: document.uri.toString(),
    range: {
      start: { line: start.line, character: start.character },
      end: { line: end.line, character: end.character },
    },
  };
}
