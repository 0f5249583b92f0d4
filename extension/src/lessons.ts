/** The Lessons view: what the memory has learned, to inspect, grade, confirm or forget. */

import * as vscode from "vscode";

import { register } from "./commands";
import { Pages } from "./documents";
import { escaped, fenced, oneLine, withoutIcons } from "./messages";
import { lessonRequest, lessonsRequest } from "./protocol";
import type { Lesson, LessonDetails } from "./protocol";
import type { Server } from "./server";

const GRADES = ["Very helpful", "Helpful", "Neutral", "Unhelpful", "Harmful"];
const ICONS: Record<string, string> = { type: "symbol-class", name: "tag", improvement: "rocket", reference: "book" };

export class LessonsView implements vscode.TreeDataProvider<Lesson>, vscode.Disposable {
  private readonly pages = new Pages("autoclaude-lesson");
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly view: vscode.TreeView<Lesson>;
  private readonly subscriptions: vscode.Disposable;
  private lessons: Lesson[] = [];

  readonly onDidChangeTreeData = this.changed.event;

  constructor(private readonly server: Server) {
    this.view = vscode.window.createTreeView("autoclaude.lessons", { treeDataProvider: this });
    const onLesson = (work: (lesson: Lesson) => Promise<unknown>) => async (given?: Lesson) => {
      const lesson = given ?? (await this.pick());
      return lesson && work(lesson);
    };
    this.subscriptions = vscode.Disposable.from(
      this.pages,
      this.changed,
      this.view,
      server.onDidChangeLessons(() => this.load()),
      register({
        inspectLesson: onLesson((lesson) => this.inspect(lesson)),
        gradeLesson: onLesson((lesson) => this.grade(lesson)),
        confirmLesson: onLesson(({ id, uri }) => server.execute("autoclaude.confirm", { id, uri })),
        forgetLesson: onLesson((lesson) => this.forget(lesson)),
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  getChildren(parent?: Lesson): Lesson[] {
    return parent ? [] : this.lessons;
  }

  getTreeItem(lesson: Lesson): vscode.TreeItem {
    return Object.assign(new vscode.TreeItem(oneLine(lesson.csharp)), {
      id: `${lesson.uri} ${lesson.id}`,
      description: `→ ${oneLine(lesson.rust)}`,
      tooltip: new vscode.MarkdownString([...pair(lesson), ...facts(lesson).map(escaped)].join("\n\n")),
      iconPath: new vscode.ThemeIcon(lesson.personal ? "person" : (ICONS[lesson.kind] ?? "mortar-board")),
      contextValue: lesson.personal ? "personal" : "shared",
      command: { title: "Inspect", command: "autoclaude.inspectLesson", arguments: [lesson] },
    });
  }

  private async load(): Promise<void> {
    const found = await this.server.running?.sendRequest(lessonsRequest).catch(() => undefined);
    this.lessons = found?.lessons ?? [];
    this.view.description = found?.paused ? "learning is paused" : undefined;
    this.changed.fire();
    await vscode.commands.executeCommand("setContext", "autoclaude.paused", found?.paused);
    await vscode.commands.executeCommand("setContext", "autoclaude.hasLessons", this.lessons.length > 0);
  }

  private async pick(): Promise<Lesson | undefined> {
    const items = this.lessons.map((lesson) => ({
      label: withoutIcons(oneLine(lesson.csharp)),
      description: withoutIcons(`→ ${oneLine(lesson.rust)}`),
      lesson,
    }));
    const placeHolder = items.length > 0 ? "Which lesson?" : "There are no lessons yet.";
    return (await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true }))?.lesson;
  }

  private async inspect({ id, uri }: Lesson): Promise<void> {
    const details = await this.server.ask((client) => client.sendRequest(lessonRequest, { id, uri }));
    if (details) {
      await vscode.window.showTextDocument(this.pages.put("Lesson.md", page(details)), { preserveFocus: true });
    }
  }

  private async grade({ id, uri }: Lesson): Promise<void> {
    const grade = await vscode.window.showQuickPick(GRADES, { placeHolder: "How useful is this lesson?" });
    const isBad = grade === "Unhelpful" || grade === "Harmful";
    const prompt = "Why? The reason is shown with each suggestion that uses it.";
    const reason = isBad ? await vscode.window.showInputBox({ title: grade, prompt }) : "";
    if (grade !== undefined && reason !== undefined) {
      await this.server.execute("autoclaude.grade", { id, uri, grade: grade.toLowerCase().replace(" ", "_"), reason });
    }
  }

  private async forget({ id, uri, csharp, rust }: Lesson): Promise<void> {
    const detail = `${oneLine(csharp)} → ${oneLine(rust)}\n\nDrafts that nobody has edited lose it too.`;
    if (await vscode.window.showWarningMessage("Forget this lesson?", { modal: true, detail }, "Forget")) {
      await this.server.execute("autoclaude.forget", { id, uri });
    }
  }
}

function pair({ kind, csharp, rust }: Lesson): string[] {
  return [fenced(csharp, kind === "improvement" ? "rust" : "csharp"), fenced(rust, "rust")];
}

function facts({ origin, author, personal, scope, success_count, failure_count, score }: Lesson): string[] {
  return [
    `Origin: ${origin}${author ? `, by ${author}` : ""}`,
    ...(personal ? [`Personal${scope ? ` and only in ${scope}` : ""}, until confirmed`] : []),
    `Score ${score.toFixed(2)}, successes ${success_count}, failures ${failure_count}`,
  ];
}

/** It is shown as Markdown source, which colours the code and runs nothing. */
function page(lesson: LessonDetails): string {
  const sections = {
    Examples: lesson.examples.map(({ csharp, rust, member, origin }) =>
      [`${member || origin}:`, fenced(csharp, "csharp"), fenced(rust, "rust"), ""].join("\n"),
    ),
    "Related lessons": lesson.relations.map((each) => `- ${each.lesson} ${each.kind} ${each.other}`),
    History: lesson.history.map(
      ({ at, kind, text }) => `- ${at.slice(0, 16)}: ${kind.replace("_", " ")}${text && `, ${oneLine(text)}`}`,
    ),
  };
  const rest = Object.entries(sections).flatMap(([title, parts]) =>
    parts.length > 0 ? ["", `## ${title}`, "", ...parts] : [],
  );
  return [`# Lesson ${lesson.id}`, "", ...pair(lesson), "", ...facts(lesson), ...rest, ""].join("\n");
}
