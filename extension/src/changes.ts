/** "Show What Changed": a stale member's C# as it was ported, beside what it is now. */

import * as vscode from "vscode";

import { membersMeant, register } from "./commands";
import type { Given } from "./commands";
import { Pages } from "./documents";
import { changesRequest } from "./protocol";
import type { Server } from "./server";

export function registerChanges(server: Server): vscode.Disposable {
  const pages = new Pages("autoclaude-changes");
  const showChanges = async (given: Given): Promise<void> => {
    const meant = membersMeant(given);
    const found = meant && (await server.ask((client) => client.sendRequest(changesRequest, meant)));
    if (found) {
      const [before, after] = [pages.put("As ported.cs", found.before), pages.put("Now.cs", found.after)];
      await vscode.commands.executeCommand("vscode.diff", before, after, `${found.member}: as ported ↔ now`);
    }
  };
  return vscode.Disposable.from(pages, register({ showChanges }));
}
