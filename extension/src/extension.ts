/** Wires the parts together. The extension draws; the server decides. */

import * as vscode from "vscode";

import { Preview } from "./preview";
import { ProgressItem } from "./progress";
import { COMMAND_SETTING, Server } from "./server";
import { SessionKeeper } from "./session";

let shutDown: (() => Promise<void>) | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = new Server();
  const session = new SessionKeeper(server);
  const restart = async (): Promise<void> => {
    // Without a folder there is no workspace to port. Opening one activates the extension again.
    if (vscode.workspace.workspaceFolders) {
      await server.restart();
    }
  };
  context.subscriptions.push(
    session,
    new ProgressItem(server),
    new Preview(server),
    vscode.commands.registerCommand("autoclaude.restartServer", restart),
    vscode.commands.registerCommand("autoclaude.showLog", () => server.log.show()),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration(COMMAND_SETTING)) {
        await restart();
      }
    }),
  );
  shutDown = async () => {
    await session.flush();
    await server.stop();
  };
  void restart();
}

export async function deactivate(): Promise<void> {
  await shutDown?.();
}
