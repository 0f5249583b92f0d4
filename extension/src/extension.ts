/** Wires the parts together. The extension draws; the server decides. */

import * as vscode from "vscode";

import { registerChanges } from "./changes";
import { registerCommands } from "./commands";
import { Cursors } from "./cursors";
import { Installer } from "./install";
import { LessonsView } from "./lessons";
import { registerMcp } from "./mcp";
import { Preview } from "./preview";
import { ProgressItem } from "./progress";
import { Server } from "./server";
import { SessionKeeper } from "./session";
import { PortView } from "./tree";

let shutDown: (() => Promise<void>) | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("AutoClaude Memory", { log: true });
  const server = new Server(new Installer(context, log), log);
  const session = new SessionKeeper(server);
  const cursors = new Cursors();
  context.subscriptions.push(
    session,
    cursors,
    new ProgressItem(server),
    new Preview(server, cursors),
    new PortView(server),
    new LessonsView(server),
    registerChanges(server),
    registerMcp(server),
    registerCommands(server, cursors, context.extension.id),
    // VS Code drops an update of its lenses that is still waiting when their editor loses the focus.
    vscode.window.onDidChangeActiveTextEditor(() => server.redrawLenses()),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (["autoclaude.server.command", "autoclaude.python"].some((name) => event.affectsConfiguration(name))) {
        await server.restart();
      } else if (event.affectsConfiguration("autoclaude.codeLens")) {
        server.redrawLenses();
      }
    }),
  );
  shutDown = async () => {
    await session.flush();
    await server.stop();
  };
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await shutDown?.();
}
