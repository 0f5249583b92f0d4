/** "Show Rust for Selection": the server's suggestions beside the C#, each to accept, copy or reject. */

import * as path from "node:path";
import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";

import { membersMeant, register } from "./commands";
import type { Given } from "./commands";
import type { Cursors } from "./cursors";
import { columnFor, Pages } from "./documents";
import { withoutIcons } from "./messages";
import { suggestRequest } from "./protocol";
import type { Server } from "./server";
import { layOut } from "./sheet";
import type { Section, Sheet } from "./sheet";

const SCHEME = "autoclaude-preview";
const tinted = (colour: string): vscode.TextEditorDecorationType =>
  vscode.window.createTextEditorDecorationType({ isWholeLine: true, backgroundColor: new vscode.ThemeColor(colour) });

interface Shown {
  csharp: Location;
  isWhole: boolean;
  sheet: Sheet;
}

export class Preview implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly pages = new Pages(SCHEME);
  private readonly lensesChanged = new vscode.EventEmitter<void>();
  private readonly tints = {
    heading: tinted("editor.rangeHighlightBackground"),
    removed: tinted("diffEditor.removedLineBackground"),
    added: tinted("diffEditor.insertedLineBackground"),
  };
  private readonly subscriptions: vscode.Disposable;
  private shown: Shown | undefined;

  readonly onDidChangeCodeLenses = this.lensesChanged.event;

  constructor(
    private readonly server: Server,
    private readonly cursors: Cursors,
  ) {
    this.subscriptions = vscode.Disposable.from(
      this.pages,
      this.lensesChanged,
      ...Object.values(this.tints),
      vscode.languages.registerCodeLensProvider({ scheme: SCHEME }, this),
      vscode.window.onDidChangeVisibleTextEditors(() => this.draw()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === SCHEME && this.draw()),
      register({
        showRust: (given: Given) => this.showMeant(given),
        acceptSuggestion: (at: unknown) => this.withSection(at, (...meant) => this.accept(...meant)),
        copySuggestion: (at: unknown) => this.withSection(at, (_, section) => copy(section)),
        rejectSuggestion: (at: unknown) => this.withSection(at, (...meant) => this.reject(...meant)),
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  provideCodeLenses(): vscode.CodeLens[] {
    const shown = this.shown;
    if (shown === undefined) {
      return [];
    }
    const rust = this.cursors.of("rust");
    const cursor = rust && `${path.basename(vscode.Uri.parse(rust.uri).path)}:${rust.range.start.line + 1}`;
    return shown.sheet.sections.flatMap((section) => {
      const accept = hasOwnPlace(shown, section) ? "Accept" : `Insert at ${cursor ?? "the Rust cursor"}`;
      const actions = [
        [withoutIcons(accept), "autoclaude.acceptSuggestion"],
        ["Copy", "autoclaude.copySuggestion"],
        ["Reject…", "autoclaude.rejectSuggestion"],
      ] as const;
      const { line } = section;
      return actions.map(
        ([title, command]) =>
          new vscode.CodeLens(new vscode.Range(line, 0, line, 0), { title, command, arguments: [line] }),
      );
    });
  }

  private async showMeant(given: Given): Promise<void> {
    const meant = membersMeant(given);
    if (meant?.range) {
      await this.show({ uri: meant.uri, range: meant.range });
    }
  }

  private async show(csharp: Location): Promise<void> {
    const asked = { textDocument: { uri: csharp.uri }, range: csharp.range };
    const found = await this.server.ask((client) => client.sendRequest(suggestRequest, asked));
    if (found?.suggestions.length === 0) {
      void vscode.window.showInformationMessage("There is no C# to translate here. Select a member or statements.");
    } else if (found) {
      this.shown = { csharp, isWhole: found.members.length > 0, sheet: layOut(found) };
      const page = this.pages.put("Suggested Rust.rs", this.shown.sheet.text);
      await vscode.window.showTextDocument(page, { viewColumn: columnFor(page), preserveFocus: true });
      this.draw();
    }
  }

  private draw(): void {
    this.lensesChanged.fire();
    for (const editor of vscode.window.visibleTextEditors.filter(({ document }) => document.uri.scheme === SCHEME)) {
      for (const [name, tint] of Object.entries(this.tints)) {
        const lines = this.shown?.sheet.tints.filter((each) => each.name === name) ?? [];
        editor.setDecorations(
          tint,
          lines.map(({ line }) => new vscode.Range(line, 0, line, 0)),
        );
      }
    }
  }

  /** A lens gives its line. From the palette, the cursor's counts. */
  private async withSection(given: unknown, work: (shown: Shown, section: Section) => Promise<void>): Promise<void> {
    const line = typeof given === "number" ? given : (vscode.window.activeTextEditor?.selection.active.line ?? 0);
    const sections = this.shown?.sheet.sections ?? [];
    const section = sections.findLast((each) => each.line <= line) ?? sections[0];
    if (this.shown && section) {
      await work(this.shown, section);
    }
  }

  private async accept(shown: Shown, section: Section): Promise<void> {
    const at = hasOwnPlace(shown, section) ? undefined : this.cursors.of("rust");
    if (await this.server.execute("autoclaude.choose", { ...shown.csharp, rust: section.suggestion.rust, at })) {
      const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
      await vscode.window.tabGroups.close(
        tabs.filter(({ input }) => input instanceof vscode.TabInputText && input.uri.scheme === SCHEME),
      );
    }
  }

  private async reject({ csharp }: Shown, { suggestion: { rust } }: Section): Promise<void> {
    const prompt = "What is wrong with it? The reason is shown whenever this is suggested again.";
    const reason = await vscode.window.showInputBox({ title: "Reject Suggestion", prompt });
    if (reason !== undefined && (await this.server.execute("autoclaude.reject", { ...csharp, rust, reason }))) {
      await this.show(csharp);
    }
  }
}

function hasOwnPlace({ isWhole }: Shown, { suggestion }: Section): boolean {
  return isWhole && suggestion.kind !== "fuzzy";
}

async function copy({ suggestion }: Section): Promise<void> {
  await vscode.env.clipboard.writeText(suggestion.rust);
  vscode.window.setStatusBarMessage("$(copy) Copied the Rust", 3000);
}
