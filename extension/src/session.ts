/** Tells the server which files are open and where their cursors are, and reopens them the next time. */

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

import { saveSession, sessionRequest } from "./protocol";
import type { EditorState, Session } from "./protocol";
import type { Server } from "./server";

const SAVE_DELAY_MS = 500;

export class SessionKeeper implements vscode.Disposable {
  private readonly subscriptions: vscode.Disposable;
  /** VS Code tells only of the cursors of visible editors, so those of hidden tabs are kept here. */
  private readonly cursors = new Map<string, vscode.Position>();
  private active: string | undefined;
  private restoring: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      server.onDidStart((client) => {
        this.restoring ??= this.restore(client).catch((error: unknown) => {
          client.error("Could not restore the session.", error);
        });
      }),
      vscode.window.tabGroups.onDidChangeTabs(() => this.saveSoon()),
      vscode.window.onDidChangeActiveTextEditor(() => this.saveSoon()),
      vscode.window.onDidChangeTextEditorSelection(() => this.saveSoon()),
    );
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  /** Sends the changes that are still waiting for the user to pause. */
  async flush(): Promise<void> {
    if (this.timer === undefined) {
      return;
    }
    clearTimeout(this.timer);
    this.timer = undefined;
    // Saving any earlier would replace the session with a half-restored one.
    await this.restoring;
    const client = this.server.running;
    await client?.sendNotification(saveSession, this.snapshot()).catch((error: unknown) => {
      client.error("Could not save the session.", error);
    });
  }

  private saveSoon(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      this.cursors.set(editor.document.uri.toString(), editor.selection.active);
    }
    const document = vscode.window.activeTextEditor?.document;
    if (document?.uri.scheme === "file") {
      this.active = document.uri.toString();
    }
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.flush(), SAVE_DELAY_MS);
  }

  private snapshot(): Session {
    const files = openFiles();
    const editors = files.map((uri) => {
      const { line, character } = this.cursors.get(uri) ?? new vscode.Position(0, 0);
      return { uri, line, character };
    });
    return { editors, active: files.find((uri) => uri === this.active) ?? null };
  }

  private async restore(client: LanguageClient): Promise<void> {
    const session = await client.sendRequest(sessionRequest);
    if (session === null) {
      return;
    }
    for (const { uri, line, character } of session.editors) {
      const key = vscode.Uri.parse(uri).toString();
      this.cursors.set(key, this.cursors.get(key) ?? new vscode.Position(line, character));
    }
    // What VS Code restored itself, or the user has opened meanwhile, stays as it is.
    if (openFiles().length > 0) {
      return;
    }
    // In their order, and then the active one again to bring it to the front.
    for (const editor of [...session.editors, ...session.editors.filter(({ uri }) => uri === session.active)]) {
      await this.reopen(editor);
    }
  }

  private async reopen({ uri, line, character }: EditorState): Promise<void> {
    try {
      const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
      const cursor = document.validatePosition(new vscode.Position(line, character));
      await vscode.window.showTextDocument(document, { preview: false, selection: new vscode.Range(cursor, cursor) });
    } catch (error) {
      this.server.log.info(`Did not reopen ${uri}: ${String(error)}`);
    }
  }
}

function openFiles(): string[] {
  const uris = vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .flatMap(({ input }) => (input instanceof vscode.TabInputText && input.uri.scheme === "file" ? [input.uri] : []));
  return [...new Set(uris.map((uri) => uri.toString()))];
}
