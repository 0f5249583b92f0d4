/** The commands that only gather an argument and pass it to the server. */

import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { Range } from "vscode-languageclient/node";

import { locationOf } from "./cursors";
import type { Cursors } from "./cursors";
import { progressRequest } from "./protocol";
import type { Members, TreeNode } from "./protocol";
import type { Server } from "./server";

/** What a command is given: a node of the tree, a lens's argument, or from a menu the file's URI. */
export type Given = TreeNode | Members | vscode.Uri | undefined;

export function register(handlers: Record<string, (...args: never[]) => unknown>): vscode.Disposable {
  return vscode.Disposable.from(
    ...Object.entries(handlers).map(([name, handler]) =>
      vscode.commands.registerCommand(`autoclaude.${name}`, handler),
    ),
  );
}

/** The members that a command is about: those given, or else those at the cursor. */
export function membersMeant(given: Given): Members | undefined {
  if (given && !(given instanceof vscode.Uri)) {
    if (!("kind" in given)) {
      return given;
    }
    const { uri, member, line } = given;
    const range = line === null ? undefined : Range.create(line, 0, line, 0);
    return uri === null ? undefined : { uri, members: member === null ? undefined : [member], range };
  }
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.scheme === "file") {
    return locationOf(editor);
  }
  void vscode.window.showInformationMessage("Put the cursor in a C# or Rust file of this folder first.");
  return undefined;
}

export function registerCommands(server: Server, cursors: Cursors, extensionId: string): vscode.Disposable {
  const onMembers =
    (command: string, more: (meant: Members) => object | Promise<object | undefined>) =>
    async (given: Given): Promise<void> => {
      const meant = membersMeant(given);
      const rest = meant && (await more(meant));
      if (rest) {
        await server.execute(command, { ...meant, ...rest });
      }
    };
  const onPair = (command: string, advice: string) => async (): Promise<void> => {
    const [csharp, rust] = [cursors.of("csharp"), cursors.of("rust")];
    await (csharp && rust ? server.execute(command, { csharp, rust }) : vscode.window.showInformationMessage(advice));
  };
  return register({
    convertSelection: onMembers("autoclaude.convert", () => ({})),
    convertFile: onMembers("autoclaude.convert", () => ({ members: undefined, range: undefined })),
    goToCounterpart: onMembers("autoclaude.jump", ({ range }) => ({ position: range?.start })),
    unlinkMember: onMembers("autoclaude.unlink", ({ range }) => ({ position: range?.start })),
    markUpToDate: onMembers("autoclaude.mark", () => ({ state: "ported" })),
    markPending: onMembers("autoclaude.mark", () => ({ state: "pending" })),
    markSkipped: onMembers("autoclaude.mark", async () => {
      const reason = await vscode.window.showInputBox({
        title: "Skip",
        prompt: "Why is it not to be ported? Optional.",
      });
      return reason === undefined ? undefined : { state: "skipped", reason };
    }),
    rememberPair: onPair("autoclaude.teach", "Select some C# in one editor, and the Rust that ports it in another."),
    linkPair: onPair("autoclaude.link", "Put one cursor in a C# member, and another in the Rust that ports it."),
    adoptPort: onFolder((uri) => adopt(server, uri)),
    refreshDrafts: onFolder((uri) => server.execute("autoclaude.refresh", { uri: uri.toString() })),
    restoreMemory: onFolder(async (uri) => {
      const detail = "What the memory has learned since then is set aside in a backup of its own. No Rust changes.";
      if (await vscode.window.showWarningMessage("Restore the last good backup?", { modal: true, detail }, "Restore")) {
        await server.execute("autoclaude.restore", { uri: uri.toString() });
      }
    }),
    pauseLearning: () => server.execute("autoclaude.pause", { paused: true }),
    resumeLearning: () => server.execute("autoclaude.pause", { paused: false }),
    lookAgain: () => server.ask((client) => client.sendRequest(progressRequest)),
    showPort: () => vscode.commands.executeCommand("autoclaude.port.focus"),
    openWalkthrough: () => openWalkthrough(`${extensionId}#start`),
    restartServer: () => server.restart(),
    reinstallServer: () => server.restart({ reinstall: true }),
    showLog: () => server.log.show(),
  });
}

/** VS Code reads walkthroughs only when first asked, and meanwhile shows its own. A step's command fails until then. */
async function openWalkthrough(id: string): Promise<void> {
  for (let tries = 0; tries < 50; tries += 1) {
    try {
      await vscode.commands.executeCommand("welcome.markStepIncomplete", `${id}#resume`);
      break;
    } catch {
      await sleep(200);
    }
  }
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", id);
}

async function adopt(server: Server, folder: vscode.Uri): Promise<void> {
  const [rust] =
    (await vscode.window.showOpenDialog({
      title: "The folder of the Rust port",
      openLabel: "Choose",
      defaultUri: folder,
      canSelectFiles: false,
      canSelectFolders: true,
    })) ?? [];
  const at =
    rust &&
    (await vscode.window.showInputBox({
      title: "Adopt an Existing Port",
      prompt: "Which git revision of the C# was ported? Leave it empty for the C# as it is now. A dry run comes first.",
    }));
  if (rust && at !== undefined) {
    await server.execute("autoclaude.adopt", { uri: folder.toString(), rust: rust.toString(), at: at.trim() || null });
  }
}

function onFolder(work: (uri: vscode.Uri) => Promise<unknown>): () => Promise<void> {
  return async () => {
    const folders = vscode.workspace.workspaceFolders ?? [];
    const folder = folders.length > 1 ? await vscode.window.showWorkspaceFolderPick() : folders[0];
    if (folder) {
      await work(folder.uri);
    } else if (folders.length === 0) {
      void vscode.window.showInformationMessage("Open the folder of your C# first.");
    }
  };
}
