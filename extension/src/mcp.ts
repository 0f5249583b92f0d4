/** Offers each port's memory to VS Code's coding agents, through `autoclaude mcp`. */

import * as os from "node:os";
import * as vscode from "vscode";

import type { Server } from "./server";

export function registerMcp(server: Server): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  return vscode.Disposable.from(
    changed,
    server.onDidStart(() => changed.fire()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration("autoclaude.mcp") && changed.fire(),
    ),
    vscode.lm.registerMcpServerDefinitionProvider("autoclaude", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () => definitions(server),
    }),
  );
}

function definitions({ command }: Server): vscode.McpStdioServerDefinition[] {
  const folders = vscode.workspace.workspaceFolders ?? [];
  // The same program as the language server's, with another command in place of `serve`.
  const [program, ...args] = command?.slice(0, Math.max(command.lastIndexOf("serve"), 0)) ?? [];
  if (program === undefined || !vscode.workspace.getConfiguration("autoclaude").get("mcp", true)) {
    return [];
  }
  return folders.map(({ name, uri }) => {
    const label = folders.length > 1 ? `AutoClaude Memory (${name})` : "AutoClaude Memory";
    const definition = new vscode.McpStdioServerDefinition(label, program, [...args, "-C", uri.fsPath, "mcp"]);
    definition.cwd = vscode.Uri.file(os.homedir());
    return definition;
  });
}
