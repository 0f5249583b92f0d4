/** Tells the server which files are open and where their cursors are, and reopens them the next time. */

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

import { withoutIcons } from "./messages";
import { meanwhileRequest, saveSession, sessionRequest } from "./protocol";
import type { EditorState, Session } from "./protocol";
import type { Server } from "./server";

const SAVE_DELAY_MS = 500;

export class SessionKeeper implements vscode.Disposable {
  private readonly subscriptions: vscode.Disposable;
  /** VS Code tells only of the cursors of visible editors, so those of hidden tabs are kept here. */
  private readonly cursors = new Map<string, vscode.Position>();
  private readonly line = vscode.window.createStatusBarItem("meanwhile", vscode.StatusBarAlignment.Left, -1);
  private active: string | undefined;
  private restoring: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly server: Server) {
    this.line.name = "Since the Last Session";
    this.line.command = "autoclaude.showPort";
    this.subscriptions = vscode.Disposable.from(
      this.line,
      server.onDidStart((client) => {
        const complain = (error: unknown): void => client.error("Could not restore the session.", error);
        if (this.restoring === undefined) {
          this.restoring = this.restore(client).catch(complain);
          // The line invites the user back to work, and restoring would take the focus from them.
          this.restoring.then(() => this.tellMeanwhile(client)).catch(complain);
        }
        // Files that were opened while no server ran are a part of the session too.
        if (openFiles().length > 0) {
          this.saveSoon();
        }
      }),
      vscode.workspace.onDidSaveTextDocument(() => this.line.hide()),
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
    const editors = openFiles().map((file) => {
      const { line, character } = this.cursors.get(file.uri) ?? new vscode.Position(0, 0);
      return { ...file, line, character };
    });
    return { editors, active: editors.find(({ uri }) => uri === this.active)?.uri ?? null };
  }

  private async restore(client: LanguageClient): Promise<void> {
    const session = await client.sendRequest(sessionRequest);
    const editors = session?.editors.map((each) => ({ ...each, uri: vscode.Uri.parse(each.uri).toString() })) ?? [];
    for (const { uri, line, character } of editors) {
      this.cursors.set(uri, this.cursors.get(uri) ?? new vscode.Position(line, character));
    }
    // What VS Code restored itself, or the user has opened meanwhile, stays as it is.
    if (openFiles().length > 0 || !vscode.workspace.getConfiguration("autoclaude").get("restoreSession", true)) {
      return;
    }
    // A group whose files are all gone leaves no hole.
    const columns = [...new Set(editors.map(({ column }) => column ?? 1))].toSorted((left, right) => left - right);
    const placed = editors
      .map((each) => ({ ...each, column: columns.indexOf(each.column ?? 1) + 1 }))
      .toSorted((left, right) => left.column - right.column);
    const active = session?.active && vscode.Uri.parse(session.active).toString();
    // In their order, and then some again to bring them to the front.
    for (const editor of [...placed, ...placed.filter(({ visible }) => visible)]) {
      await this.reopen(editor, { preserveFocus: true });
    }
    for (const editor of placed.filter(({ uri }) => uri === active)) {
      await this.reopen(editor, { preserveFocus: false });
    }
  }

  private async reopen({ uri, line, character, column }: EditorState, how: { preserveFocus: boolean }): Promise<void> {
    try {
      const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
      const cursor = document.validatePosition(new vscode.Position(line, character));
      const selection = new vscode.Range(cursor, cursor);
      await vscode.window.showTextDocument(document, { ...how, viewColumn: column, preview: false, selection });
    } catch (error) {
      this.server.log.info(`Did not reopen ${uri}: ${String(error)}`);
    }
  }

  /** It stays until the user gets back to work. */
  private async tellMeanwhile(client: LanguageClient): Promise<void> {
    const { text } = await client.sendRequest(meanwhileRequest);
    if (text) {
      this.line.text = `$(history) ${withoutIcons(text)}`;
      this.line.tooltip = text;
      this.line.show();
    }
  }
}

function openFiles(): Pick<EditorState, "uri" | "column" | "visible">[] {
  const files = vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .flatMap(({ input, group, isActive }) =>
      input instanceof vscode.TabInputText && input.uri.scheme === "file"
        ? [{ uri: input.uri.toString(), column: group.viewColumn, visible: isActive }]
        : [],
    );
  return files.filter((file, at) => files.findIndex(({ uri }) => uri === file.uri) === at);
}
